//! Where a line may be cut into pieces. All lengths are in bytes.

use crate::markdown::fields;
use crate::vocabulary::sentences::ends_with_abbreviation;

// The longer a piece has grown, the weaker the break that may end it.
const MIN_SENTENCE: usize = 14;
const MIN_CLAUSE: usize = 28;
const MIN_BEFORE_ASIDE: usize = 60;
const MIN_BEFORE_COMMA: usize = 90;
const MIN_BEFORE_ANY_SPACE: usize = 150;
const MAX_PIECE: usize = 300;
/// A last piece shorter than this saves too little to be worth the mark of a cut.
const MIN_LAST_PIECE: usize = 12;

const MIN_CODE_PIECE: usize = 90;
const MIN_LAST_CODE_PIECE: usize = 45;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// Cut at sentences and clauses.
    Prose,
    /// Cut at lines.
    Code,
    /// Not cut.
    Whole,
}

/// The end of a piece.
#[derive(Clone, Copy)]
pub struct Cut {
    pub at: usize,
    /// What follows is a new thought, and so is needed less than the rest of a sentence.
    pub ends_sentence: bool,
}

impl Cut {
    fn sentence(at: usize) -> Self {
        Self {
            at,
            ends_sentence: true,
        }
    }

    fn clause(at: usize) -> Self {
        Self {
            at,
            ends_sentence: false,
        }
    }
}

/// Calls `found` with each cut of `text`, in order. The last cut is the text's end.
pub fn find(text: &str, form: Form, unbreakable_prefix: usize, mut found: impl FnMut(Cut)) {
    match form {
        Form::Prose => find_in_prose(text, unbreakable_prefix, &mut found),
        Form::Code => find_in_code(text, &mut found),
        Form::Whole => {}
    }
    found(Cut::sentence(text.len()));
}

fn find_in_code(text: &str, found: &mut impl FnMut(Cut)) {
    // The opening fence does not count towards the first piece.
    let mut start = text.find('\n').unwrap_or(0);
    for (at, _) in text.match_indices('\n') {
        if at - start >= MIN_CODE_PIECE && text.len() - at >= MIN_LAST_CODE_PIECE {
            found(Cut::clause(at));
            start = at;
        }
    }
}

fn find_in_prose(text: &str, unbreakable_prefix: usize, found: &mut impl FnMut(Cut)) {
    if text.len() < MIN_CLAUSE {
        return;
    }
    let mut start = unbreakable_prefix;
    let mut open = OpenMarks::default();
    for (at, character) in text.char_indices() {
        let length = at.saturating_sub(start);
        if character.is_ascii_alphanumeric() && length < MAX_PIECE {
            continue;
        }
        if text.len() - at < MIN_LAST_PIECE {
            break;
        }
        let here = TextPosition {
            before: &text[..at],
            character,
            after: &text[at + character.len_utf8()..],
        };
        if let Some(cut) = here.cut(length, &open) {
            found(cut);
            start = cut.at;
        }
        open.pass(&here);
    }
}

struct TextPosition<'t> {
    before: &'t str,
    character: char,
    after: &'t str,
}

impl TextPosition<'_> {
    /// The cut at this character, if it may end a piece that is `length` long.
    fn cut(&self, length: usize, open: &OpenMarks) -> Option<Cut> {
        let Self {
            before,
            character,
            after,
        } = *self;
        let here = before.len();
        let past = here + character.len_utf8();
        let is_any_space = matches!(character, ' ' | '，' | '、') && !open.code;
        if length >= MAX_PIECE || length >= MIN_BEFORE_ANY_SPACE && is_any_space {
            return Some(Cut::clause(here));
        }
        if open.any() || length < MIN_SENTENCE {
            return None;
        }
        match character {
            '。' | '！' | '？' => return Some(Cut::sentence(past)),
            ' ' | '\n' if self.is_between_sentences() => return Some(Cut::sentence(here)),
            '\n' if fields::starts_entry(after.lines().next().unwrap_or_default()) => {
                return Some(Cut::sentence(here));
            }
            _ => {}
        }
        if length < MIN_CLAUSE {
            return None;
        }
        match character {
            '；' => return Some(Cut::sentence(past)),
            ' ' if before.ends_with(';') => return Some(Cut::sentence(here)),
            '：' => return Some(Cut::clause(past)),
            ' ' if before.ends_with(':') || after.starts_with(['—', '–', '|']) || after.starts_with("- ") => {
                return Some(Cut::clause(here));
            }
            _ => {}
        }
        if length < MIN_BEFORE_ASIDE {
            return None;
        }
        match character {
            '（' => Some(Cut::clause(here)),
            ' ' if after.starts_with(['(', '→']) => Some(Cut::clause(here)),
            '，' => Some(Cut::clause(past)),
            ' ' if length >= MIN_BEFORE_COMMA && before.ends_with(',') => Some(Cut::clause(here)),
            _ => None,
        }
    }

    fn is_between_sentences(&self) -> bool {
        let before = self.before.trim_end_matches('*');
        before.ends_with(['.', '!', '?'])
            && !self.after.starts_with(char::is_lowercase)
            && !ends_with_abbreviation(before)
    }
}

/// The marks that are open at a point in a line. A cut there would leave one unclosed.
#[derive(Default)]
struct OpenMarks {
    code: bool,
    bold: bool,
    brackets: usize,
}

impl OpenMarks {
    fn any(&self) -> bool {
        self.code || self.bold || self.brackets > 0
    }

    fn pass(&mut self, position: &TextPosition) {
        match position.character {
            '`' if !position.before.ends_with('`') => self.code = !self.code,
            _ if self.code => {}
            '*' if position.after.starts_with('*') => self.bold = !self.bold,
            '(' | '（' | '[' => self.brackets += 1,
            ')' | '）' | ']' => self.brackets = self.brackets.saturating_sub(1),
            _ => {}
        }
    }
}
