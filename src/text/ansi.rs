//! The colour codes that pasted terminal output brings along.
//!
//! anstream's `strip_str` does not fit here: it also drops control characters and other sequences, and with an
//! unfinished sequence the user's text that follows.

use std::borrow::Cow;

pub const ESCAPE: char = '\x1b';

/// `text` without colour codes and escape characters.
pub fn without_colour(text: &str) -> Cow<'_, str> {
    let Some((first, rest)) = text.split_once(ESCAPE) else {
        return text.into();
    };
    let mut out = first.to_owned();
    for piece in rest.split(ESCAPE) {
        out.push_str(after_escape(piece));
    }
    out.into()
}

/// What follows an escape character, without the rest of a colour code such as `[1;31m`.
pub fn after_escape(text: &str) -> &str {
    let Some(code) = text.strip_prefix('[') else {
        return text;
    };
    let after_numbers = code.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
    after_numbers.strip_prefix('m').unwrap_or(text)
}
