//! Others' text in a recap. It never starts a line or closes its quotation marks, so it cannot pass for devdocs' own.

use crate::text::visible::without_invisible;
use crate::text::{shorten, start_and_end};

const MAX_NAME_CHARS: usize = 160;

/// The text on one line, with straight quotation marks in place of those that enclose it.
pub fn flat(text: &str) -> String {
    let words: Vec<&str> = text.split_whitespace().collect();
    without_invisible(&words.join(" ")).replace(['“', '”'], "\"")
}

pub fn in_marks(flat: &str) -> String {
    format!("“{flat}”")
}

/// The start of the text, in quotation marks.
pub fn quoted(text: &str, max_chars: usize) -> String {
    in_marks(&shorten(&flat(text), max_chars))
}

/// A path, a branch or an id. One that could read as a sentence is put in quotation marks.
pub fn name(text: &str) -> String {
    const MAX_BARE_WORDS: usize = 2;
    let name = start_and_end(&flat(text), MAX_NAME_CHARS);
    if name.split(' ').count() > MAX_BARE_WORDS {
        return in_marks(&name);
    }
    name
}
