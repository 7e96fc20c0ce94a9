//! Reads the ID that a heading or an item starts with, such as `2.1`, `T009`, `Task 3` or `Phase B`.

use super::sentences::clauses;
use crate::text::{self, WordList};

/// Words that make a number an ID, as in "Task 2.1".
const ID_WORDS: WordList = WordList::verbatim(
    "task|subtask|step|sub-step|phase|stage|item|milestone|part|sprint|任务|步骤|阶段|단계|작업|タスク|ステップ|フェーズ|задача|шаг|этап|фаза|zadanie|krok|faza|etap|tarea|paso|fase|tarefa|passo|etapa|tâche|étape|aufgabe|schritt",
);

/// An ID's first digit is within this many bytes of the start.
const MAX_BYTES_BEFORE_NUMBER: usize = 24;
/// The most bytes in a code such as the `AUTH-` of `AUTH-12`.
const MAX_CODE_BYTES: usize = 6;
/// Without a code, a longer first part is a year or a quantity.
const MAX_FIRST_PART_BYTES: usize = 3;
const MAX_LATER_PART_BYTES: usize = 4;

/// What stands between the parts of `2.1` or `2-1`.
const fn is_separator(c: char) -> bool {
    matches!(c, '.' | '-')
}

/// An ID at the start of a plain text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IdPrefix<'a> {
    pub id: &'a str,
    /// The text after the ID and its punctuation.
    pub rest: &'a str,
    /// The ID could be an ordinary word, like "S3" or "UTF-8", unless its neighbours are numbered alike.
    pub doubtful: bool,
}

impl IdPrefix<'_> {
    /// What precedes the first digit.
    pub fn series(&self) -> &str {
        split(self.id).0
    }
}

/// Whether a word in lower case makes a number an ID.
pub fn is_id_word(word: &str) -> bool {
    ID_WORDS.is(word)
}

/// An id's series and its number: `Task ` and `2.1`.
pub fn split(id: &str) -> (&str, &str) {
    id.split_at(id.find(|c: char| c.is_ascii_digit()).unwrap_or(id.len()))
}

/// The word such as `phase` that a word in lower case is, is the plural of, or in a script without spaces ends in.
pub fn word_ending(word: &str) -> Option<&'static str> {
    ID_WORDS.phrases().find(|&listed| {
        let is_unspaced_end = listed.starts_with(text::is_unspaced) && word.ends_with(listed);
        word == listed || word.strip_suffix('s') == Some(listed) || is_unspaced_end
    })
}

/// The ID that a plain text starts with.
pub fn leading(text: &str) -> Option<IdPrefix<'_>> {
    let is_bracketed = text.starts_with('[');
    let text = text.strip_prefix('[').unwrap_or(text);
    let candidate = IdCandidate::at_start_of(text)?;
    if !candidate.is_well_formed() {
        return None;
    }
    let after = &text[candidate.id.len()..];
    let punctuated_rest = strip_punctuation(after, is_bracketed);
    if punctuated_rest.is_none() {
        let ends_at_space = after.is_empty() || after.starts_with(' ');
        if is_bracketed || candidate.is_bare_number() || !ends_at_space {
            return None;
        }
    }
    Some(IdPrefix {
        id: candidate.id,
        rest: punctuated_rest.unwrap_or(after).trim_start_matches([' ', ':']),
        doubtful: punctuated_rest.is_none() && candidate.could_be_a_word(),
    })
}

/// The text after the punctuation that closes an ID, if there is any.
fn strip_punctuation(after_id: &str, is_bracketed: bool) -> Option<&str> {
    let closers: &[char] = if is_bracketed {
        &[']']
    } else {
        &[':', '.', ')', '：', '、']
    };
    let rest = after_id
        .strip_prefix(closers)
        .or_else(|| after_id.strip_prefix(" — "))
        .or_else(|| after_id.strip_prefix(" - "))?;
    // In `[2](notes.md)` the number is the text of a link.
    if rest.starts_with('(') { None } else { Some(rest) }
}

/// What may be an ID, in its pieces. `Task AB-2.1` has a word, the code `AB-` and the number `2.1`.
struct IdCandidate<'a> {
    id: &'a str,
    has_word: bool,
    code: &'a str,
    number: &'a str,
}

impl<'a> IdCandidate<'a> {
    fn at_start_of(text: &'a str) -> Option<Self> {
        let number_start = text
            .bytes()
            .take(MAX_BYTES_BEFORE_NUMBER)
            .position(|byte| byte.is_ascii_digit())?;
        let word = text[..number_start].trim_end_matches(|c: char| c.is_ascii_uppercase() || is_separator(c));
        if !word.is_empty() && !ID_WORDS.is(&word.trim_end().to_lowercase()) {
            return None;
        }
        let after = text[number_start..].trim_start_matches(|c: char| c.is_ascii_alphanumeric() || is_separator(c));
        let id = text[..text.len() - after.len()].trim_end_matches(is_separator);
        Some(Self {
            id,
            has_word: !word.is_empty(),
            code: &id[word.len()..number_start],
            number: &id[number_start..],
        })
    }

    /// The number is ASCII, and bytes are quicker to go through than characters.
    fn parts(&self) -> impl Iterator<Item = &[u8]> {
        self.number.as_bytes().split(|&byte| is_separator(char::from(byte)))
    }

    fn is_well_formed(&self) -> bool {
        self.code.len() <= MAX_CODE_BYTES
            && !self.code.starts_with(is_separator)
            && self.is_first_part_well_formed()
            && self.are_later_parts_well_formed()
    }

    /// The first part is digits with at most one letter. Alone, `2a` can be an ID, while `2D` and `4K` are words.
    fn is_first_part_well_formed(&self) -> bool {
        let first_part = self.parts().next().unwrap_or_default();
        if self.code.is_empty() && first_part.len() > MAX_FIRST_PART_BYTES {
            return false;
        }
        let digits = first_part.iter().take_while(|byte| byte.is_ascii_digit()).count();
        match &first_part[digits..] {
            [] => true,
            [letter] => letter.is_ascii_lowercase() || self.has_word || self.number.contains(is_separator),
            _ => false,
        }
    }

    /// The last part is a single letter or has a digit, so that `3-way` is not an ID.
    fn are_later_parts_well_formed(&self) -> bool {
        let mut is_last_part_sound = true;
        for part in self.parts().skip(1) {
            if !(1..=MAX_LATER_PART_BYTES).contains(&part.len()) {
                return false;
            }
            is_last_part_sound = part.len() == 1 || part.iter().any(u8::is_ascii_digit);
        }
        is_last_part_sound
    }

    /// Nothing but digits, as in "3 retries".
    fn is_bare_number(&self) -> bool {
        self.id.bytes().all(|byte| byte.is_ascii_digit())
    }

    fn could_be_a_word(&self) -> bool {
        !self.has_word && !self.number.contains('.') && !self.number.starts_with('0')
    }
}

/// Words for a phase that are joined to their number, before or after it.
const JOINED_WORDS: WordList = WordList::new("阶段|단계|段階|フェーズ|ステップ");
const NUMERALS: &str = "第一二三四五六七八九十";
const ROMAN_DIGITS: &str = "ivx";
const MAX_TITLE_BYTES: usize = 80;

/// The label that makes a heading one of a series of phases: "Phase 2", "Stage B", "3." or "第二阶段".
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PhaseLabel {
    /// What the phases of one series share, in lower case. Empty where they are only numbered.
    pub series: String,
    pub number: String,
}

impl PhaseLabel {
    /// Of a heading or an item, as plain text.
    pub fn of(title: &str) -> Option<Self> {
        let title = title.trim_start_matches(|c: char| !c.is_alphanumeric());
        let title = &title[..title.floor_char_boundary(MAX_TITLE_BYTES)];
        if let Some(prefix) = leading(title) {
            let (series, number) = split(prefix.id);
            return Some(Self::new(&series.trim().to_lowercase(), number));
        }
        let key = text::key(clauses(title).next()?);
        let mut words = key.split(' ');
        let first = words.next()?;
        if is_id_word(first)
            && let Some(second) = words.next()
            && (second.len() == 1 || second.chars().all(|c| ROMAN_DIGITS.contains(c)))
        {
            return Some(Self::new(first, second));
        }
        let word = JOINED_WORDS.phrases().find(|word| first.contains(word))?;
        let number = first.replace(word, "");
        let is_number = !number.is_empty() && number.chars().all(|c| c.is_ascii_digit() || NUMERALS.contains(c));
        is_number.then(|| Self::new(word, &number))
    }

    fn new(series: &str, number: &str) -> Self {
        Self {
            series: series.to_owned(),
            number: number.to_owned(),
        }
    }
}
