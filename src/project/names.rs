//! Names for the folders and files that devdocs makes.

use std::path::Path;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

const MAX_BYTES: usize = 60;
const SEPARATORS: [char; 3] = ['-', '.', '_'];
const EMOJI_SELECTOR: char = '\u{fe0f}';

/// Words as a folder name that is safe on Linux, macOS and Windows. Empty if they hold no letter or digit.
pub fn normalise(words: &str) -> String {
    let mut name = String::new();
    for c in words.nfc().flat_map(char::to_lowercase) {
        let is_in_word = !name.is_empty() && !name.ends_with(SEPARATORS);
        let may_follow_a_letter = is_combining_mark(c) && c != EMOJI_SELECTOR || c == '.' || c == '_';
        let is_apostrophe = c == '\'' || c == '’';
        if c.is_alphanumeric() || is_in_word && may_follow_a_letter {
            name.push(c);
        } else if is_in_word && !is_apostrophe {
            name.push('-');
        }
    }
    name.truncate(name.floor_char_boundary(MAX_BYTES));
    let name = name.trim_end_matches(SEPARATORS);
    let stem = name.split('.').next().unwrap_or_default();
    if is_windows_device(stem) {
        return normalise(&format!("{stem}-task{}", &name[stem.len()..]));
    }
    name.to_owned()
}

/// Windows cannot make a folder with such a name, whatever follows its first dot.
fn is_windows_device(stem: &str) -> bool {
    let port = stem.strip_suffix(|c: char| c.is_ascii_digit() || matches!(c, '¹' | '²' | '³'));
    matches!(stem, "con" | "prn" | "aux" | "nul") || matches!(port, Some("com" | "lpt"))
}

pub fn is_markdown(path: impl AsRef<Path>) -> bool {
    let extension = path.as_ref().extension().unwrap_or_default();
    extension.eq_ignore_ascii_case("md") || extension.eq_ignore_ascii_case("markdown")
}
