//! The short fingerprint that stands in a generated text, and shows whether someone has edited the text since.

use crate::text::fingerprint;

const SENTENCE: &str = "devdocs init wrote this file, and leaves it alone once it is edited: ";

/// A checkout that changes the line endings is no edit.
pub fn of(text: &str) -> String {
    let whole = fingerprint(text.replace('\r', "").trim().as_bytes());
    format!("{:08x}", whole as u32)
}

/// The comment that ends a generated file, in that file's language.
pub struct StampComment {
    pub open: &'static str,
    pub close: &'static str,
}

impl StampComment {
    pub fn add_to(&self, source: &str) -> String {
        format!("{source}\n{}{SENTENCE}{}{}\n", self.open, of(source), self.close)
    }

    /// Whether devdocs wrote `text`, even if it was edited since.
    pub fn is_in(&self, text: &str) -> bool {
        text.contains(&format!("{}{SENTENCE}", self.open))
    }

    /// Whether `text` is as some version of devdocs wrote it.
    pub fn is_untouched(&self, text: &str) -> bool {
        text.rsplit_once(&format!("{}{SENTENCE}", self.open))
            .is_some_and(|(source, rest)| rest.trim_end() == format!("{}{}", of(source), self.close))
    }
}
