//! Quoting a text that is removed or replaced.

use super::shorten;

/// How much of a removed or replaced text is quoted.
pub const MAX_QUOTED_CHARS: usize = 200;

/// The text on one line, in quotation marks. A long one is cut short, and says how long it was.
pub fn quote(text: &str) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let length = line.chars().count();
    let start = shorten(&line, MAX_QUOTED_CHARS);
    if length > MAX_QUOTED_CHARS {
        format!("{start:?} ({length} characters)")
    } else {
        format!("{start:?}")
    }
}
