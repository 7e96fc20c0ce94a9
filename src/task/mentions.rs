//! Finds where a text names an item or a phase: "Task 1.1", "Phases 2 and 3", "T009".

use crate::text::{self, WordList, is_unspaced};
use crate::vocabulary::id_prefix;
use crate::vocabulary::note_words::{BEFORE_ID, START};

/// What may stand between the numbers of "Phases 1, 2 and 3".
const JOINING_WORDS: WordList = WordList::new("and|to|through|和|및|と|и|i|y|e|et|und");
const JOINING_SIGNS: [char; 8] = [' ', ',', '&', '+', '/', '~', '–', '、'];
/// A longer range, as in "Steps 1-500", is not spelled out.
const MAX_RANGE: u32 = 20;

/// Something that may be the name of an item or a phase.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mention {
    /// The word before the number, such as `phase`.
    pub word: Option<&'static str>,
    /// In lower case.
    pub number: String,
    /// The number stands where a version or a quantity could.
    pub is_doubtful: bool,
}

impl Mention {
    /// As in `phase 2` or `1.3`.
    pub fn name(&self) -> String {
        match self.word {
            Some(word) => format!("{word} {}", self.number),
            None => self.number.clone(),
        }
    }

    /// Whether the number names one thing without its word, as `1.3` and `t9` do and `3` does not.
    pub fn stands_alone(&self) -> bool {
        self.number.len() > 1 && !self.number.bytes().all(|byte| byte.is_ascii_digit())
    }
}

pub fn find(text: &str) -> Vec<Mention> {
    let tokens = tokens(text);
    let mut mentions = Vec::new();
    // The word that the numbers of a list share.
    let mut shared_word = None;
    for (index, token) in tokens.iter().enumerate() {
        if !token.gap.chars().all(|c| JOINING_SIGNS.contains(&c)) {
            shared_word = None;
        }
        let is_letter = token.text.len() == 1 && token.text.starts_with(|c: char| c.is_ascii_uppercase());
        if !is_letter && !token.text.contains(|c: char| c.is_ascii_digit()) {
            if shared_word.is_some() && !JOINING_WORDS.is(token.text) {
                shared_word = None;
            }
            continue;
        }
        let before = tokens[..index].last().map(|token| token.text.to_lowercase());
        let word_before = match &before {
            Some(before) if token.gap.trim_matches([' ', '#']).is_empty() => id_prefix::word_ending(before),
            _ => None,
        };
        shared_word = word_before
            .or_else(|| counter_after(tokens.get(index + 1)))
            .or(shared_word);
        let is_introduced = before.as_ref().is_none_or(|word| BEFORE_ID.is(word) || START.is(word));
        let is_code = token.text.starts_with(|c: char| c.is_ascii_uppercase());
        for number in numbers(token.text, shared_word.is_some()) {
            let mention = Mention {
                word: shared_word,
                number,
                is_doubtful: shared_word.is_none() && !is_introduced && !is_code,
            };
            if mention.word.is_some() || mention.stands_alone() {
                mentions.push(mention);
            }
        }
    }
    mentions
}

/// The name that a heading or an item starts with.
pub fn leading(text: &str) -> Option<Mention> {
    const MAX_BYTES: usize = 40;
    let start = &text[..text.floor_char_boundary(MAX_BYTES)];
    let mention = find(start).into_iter().next()?;
    let key = text::key(start).replace(' ', "");
    let number = text::key(&mention.number).replace(' ', "");
    let rest = key.strip_prefix(mention.word.unwrap_or_default()).unwrap_or(&key);
    rest.starts_with(&number).then_some(mention)
}

/// Korean puts the word after the number, as in "2단계".
fn counter_after(next: Option<&Token>) -> Option<&'static str> {
    let next = next?;
    if next.gap.is_empty() {
        id_prefix::word_ending(next.text)
    } else {
        None
    }
}

/// The numbers that one token gives: after a word, "2-4" is three.
fn numbers(token: &str, has_word: bool) -> Vec<String> {
    if let Some((first, last)) = token.split_once('-') {
        if has_word
            && let Ok(first) = first.parse::<u32>()
            && let Ok(last) = last.parse::<u32>()
            && first < last
            && last - first <= MAX_RANGE
        {
            return (first..=last).map(|number| number.to_string()).collect();
        }
        if first.contains('.') && last.contains('.') {
            return vec![first.to_lowercase(), last.to_lowercase()];
        }
    }
    vec![token.to_lowercase()]
}

/// A word or a number, with the dots and hyphens inside it.
struct Token<'t> {
    /// What stands between the token before and this one.
    gap: &'t str,
    text: &'t str,
}

fn tokens(text: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut rest = text;
    while let Some(start) = rest.find(char::is_alphanumeric) {
        let (gap, from_token) = rest.split_at(start);
        let after = if from_token.starts_with(is_unspaced) {
            from_token.trim_start_matches(is_unspaced)
        } else {
            from_token.trim_start_matches(|c: char| c.is_alphanumeric() && !is_unspaced(c) || ".-_".contains(c))
        };
        let text = from_token[..from_token.len() - after.len()].trim_end_matches(['.', '-', '_']);
        tokens.push(Token { gap, text });
        rest = &from_token[text.len()..];
    }
    tokens
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_and_ranges_share_their_word() {
        let names = |text| find(text).iter().map(Mention::name).collect::<Vec<_>>();
        assert_eq!(
            names("Phases 1-3 and 5, with 4 tests"),
            ["phase 1", "phase 2", "phase 3", "phase 5"]
        );
        assert_eq!(names("Finish Task 2.1, then T009."), ["task 2.1", "t009"]);
        assert_eq!(names("开始阶段2"), ["阶段 2"]);
        assert_eq!(names("3단계 시작"), ["단계 3"]);
    }
}
