//! Cuts a text into clauses, and tells what a sentence's or a prompt's own words say about it, wherever it stands.

use enum_map::EnumMap;

use super::phrase_index;
use super::phrase_table::{Cue, WARNING_SIGNS};
use crate::text::{self, WordList};

/// The parts of `text` between brackets, colons, dashes and emoji.
pub fn clauses(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| is_dividing_punctuation(c) || is_arrow_or_emoji(c))
        .flat_map(between_dashes)
        .map(str::trim)
        .filter(|clause| !clause.is_empty())
}

/// As `split(" - ")`, which takes longer to set up its search than to go through a heading.
fn between_dashes(text: &str) -> impl Iterator<Item = &str> {
    const DASH: &[u8] = b" - ";
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let text = rest?;
        let dash = text.as_bytes().windows(DASH.len()).position(|bytes| bytes == DASH);
        rest = dash.map(|at| &text[at + DASH.len()..]);
        Some(&text[..dash.unwrap_or(text.len())])
    })
}

fn is_dividing_punctuation(c: char) -> bool {
    matches!(
        c,
        '(' | ')' | '[' | ']' | ':' | ',' | ';' | '|' | '—' | '–' | '（' | '）' | '：' | '，' | '【' | '】'
    )
}

fn is_arrow_or_emoji(c: char) -> bool {
    matches!(c, '\u{2190}'..='\u{2bff}' | '\u{fe0f}' | '\u{1f000}'..='\u{1faff}')
}

/// The cues in one text.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cues(EnumMap<Cue, bool>);

impl Cues {
    pub fn of(text: &str) -> Self {
        let mut cues = EnumMap::default();
        cues[Cue::Rule] = !text.is_ascii() && text.contains(WARNING_SIGNS);
        phrase_index::scan(text, |phrase| {
            if let Some(cue) = phrase.meaning.cue {
                cues[cue] = true;
            }
        });
        Self(cues)
    }

    pub fn has(self, cue: Cue) -> bool {
        self.0[cue]
    }
}

/// Whether an entry only says that its section is empty, as "None yet" or a blank to fill in does.
pub fn says_nothing(text: &str) -> bool {
    const MAX_BYTES: usize = 40;
    if text.len() >= MAX_BYTES {
        return false;
    }
    let is_blank_to_fill = text.starts_with("___") && !text.contains(char::is_alphanumeric);
    is_blank_to_fill || phrase_index::whole(text).is_nothing
}

/// Their full stop does not end a sentence.
const ABBREVIATIONS: [&str; 5] = ["e.g.", "i.e.", " vs.", "np.", "z.B."];

pub fn ends_with_abbreviation(text: &str) -> bool {
    ABBREVIATIONS.iter().any(|abbreviation| text.ends_with(abbreviation))
}

/// Words with which a sentence leans on the one before it.
const OPENERS: WordList = WordList::new(
    "it|this|that|they|these|those|yes|no|not|neither|both|same|true|false|wrong|correct|да|нет|это|tak|nie|sí|sim|não|oui|non|ja|nein|das|是|不是|否|예|아니오|はい|いいえ",
);

/// Whether a text starts as "It is not" does, and so says something else where it follows another sentence.
pub fn refers_back(text: &str) -> bool {
    let first_word = text.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
    OPENERS.is(&text::key(first_word))
}

/// A message with fewer letters and digits only picks an option or agrees.
const MIN_TELLING_CHARS: usize = 3;

const ACKNOWLEDGEMENTS: WordList = WordList::new(
    "agreed|ahead|alright|and|approved|awesome|carry|cheers|continue|cool|correct|do|done|excellent|fine|for|go|\
    going|good|got|great|hello|hey|hi|it|keep|lets|lgtm|looks|me|next|nice|no|nope|ok|okay|on|perfect|please|pls|\
    proceed|resume|right|sorry|sounds|sure|thank|thanks|that|thats|thx|to|yeah|yep|yes|you|yup",
);

/// Whether a message means nothing without the reply before it.
pub fn is_acknowledgement(message: &str) -> bool {
    if message.chars().filter(|c| c.is_alphanumeric()).count() < MIN_TELLING_CHARS {
        return true;
    }
    let plain = message.to_lowercase().replace(['\'', '’'], "");
    let mut words = plain.split(|c: char| !c.is_alphanumeric());
    words.all(|word| word.is_empty() || ACKNOWLEDGEMENTS.is(word))
}

/// A prompt that is only one of these asks to take up the task again.
pub const RESUME_WORDS: WordList = WordList::new("continue|resume");

/// What may follow a reminder's word in a prompt: nothing, or a plural's ending.
pub const NOUN_ENDINGS: [&str; 3] = ["", "s", "es"];

/// An instruction with one of these is a firm rule, which a compaction must not lose.
pub const FIRM_RULE_WORDS: WordList = WordList::new("must|never");
