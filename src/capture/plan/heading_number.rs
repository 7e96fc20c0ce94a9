//! The number that a plan's heading starts with: "2", "Step 2", "Session 3" or "Phase A".

use crate::task::ids;
use crate::vocabulary::id_prefix::is_id_word;
use crate::vocabulary::plan_words::{PHASE_WORDS, STEP_WORDS};

/// What may stand between a heading's number and its words.
const AFTER_NUMBER: [char; 8] = [' ', ':', '：', '.', ')', '-', '–', '—'];

pub struct HeadingNumber<'a> {
    /// The word before the number in lower case, or empty.
    pub word: String,
    /// The number with its word.
    pub id: &'a str,
    /// The heading's words after the number.
    pub rest: &'a str,
}

impl<'a> HeadingNumber<'a> {
    pub fn of(title: &'a str) -> Option<Self> {
        let title = title.trim_start_matches(|c: char| !c.is_alphanumeric());
        let id = match ids::leading(title) {
            Some(prefix) if !prefix.doubtful => prefix.id,
            _ => id_with_plan_word(title)?,
        };
        let first_word = id.split(|c: char| !c.is_alphabetic()).next()?.to_lowercase();
        // The letters of "A1" and "T001" are part of the number.
        let is_word = is_id_word(&first_word) || is_plan_word(&first_word);
        Some(Self {
            word: if is_word { first_word } else { String::new() },
            id,
            rest: title.split_once(id)?.1.trim_start_matches(AFTER_NUMBER),
        })
    }

    pub fn is_bare(&self) -> bool {
        self.word.is_empty()
    }

    /// Whether the heading holds steps, as opposed to being one.
    pub fn is_phase(&self) -> bool {
        PHASE_WORDS.is(&self.word)
    }
}

fn is_plan_word(word: &str) -> bool {
    PHASE_WORDS.is(word) || STEP_WORDS.is(word)
}

/// "Session 3" or "Step A", which number a heading though they would not number an item.
fn id_with_plan_word(title: &str) -> Option<&str> {
    let (word, after_word) = title.split_once(' ')?;
    let number = after_word
        .split([' ', ':', '：', '—', '–'])
        .next()?
        .trim_end_matches(AFTER_NUMBER);
    let is_digits = !number.is_empty() && number.chars().all(|c| c.is_ascii_digit() || c == '.' || c == '-');
    let is_letter = matches!(number.as_bytes(), [letter] if letter.is_ascii_uppercase());
    let lower_case = word.to_lowercase();
    // In "Fix 404 page" the number is no place in a series.
    let is_set_off = after_word[number.len()..]
        .trim_start()
        .chars()
        .next()
        .is_none_or(|c| !c.is_alphanumeric());
    let is_numbered =
        PHASE_WORDS.is(&lower_case) || (is_set_off && (is_plan_word(&lower_case) || is_id_word(&lower_case)));
    if is_numbered && (is_digits || is_letter) {
        Some(&title[..word.len() + " ".len() + number.len()])
    } else {
        None
    }
}
