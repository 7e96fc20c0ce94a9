//! Which characters may be shown: in notes, and in the names of files and folders.

use std::borrow::Cow;

/// The variation selector that makes the character before it show as an emoji.
pub const EMOJI_SELECTOR: char = '\u{fe0f}';
/// From here on Unicode has only tags, selectors and private characters, which can spell a hidden message.
pub const FIRST_TAG_CHARACTER: char = '\u{e0000}';

/// Characters that show nothing, and could hide text from the person who reads the file.
pub fn is_invisible(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{180e}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}'
            | '\u{2060}'..='\u{206f}' | '\u{3164}' | '\u{fe00}'..='\u{fe0e}' | '\u{feff}' | '\u{fff9}'..='\u{fffb}' | FIRST_TAG_CHARACTER..)
}

/// The zero-width non-joiner and joiner, which are part of Persian and Indic spelling and of many emoji.
pub fn is_joiner(c: char) -> bool {
    matches!(c, '\u{200c}' | '\u{200d}')
}

/// Whether `c` is kept between the texts around it. A joiner is, next to a character that it could shape.
pub fn is_kept(before: &str, c: char, after: &str) -> bool {
    let can_be_shaped = |neighbour: char| !neighbour.is_ascii() && !is_invisible(neighbour);
    !is_invisible(c) || is_joiner(c) && (before.ends_with(can_be_shaped) || after.starts_with(can_be_shaped))
}

/// `text` without what shows nothing. Line feeds and tabs stay.
pub fn without_invisible(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        if c == '\n' || c == '\t' || is_kept(&text[..at], c, &text[at + c.len_utf8()..]) {
            out.push(c);
        }
    }
    out
}

/// Characters that end a line, drive a terminal or reorder the text around them.
pub fn is_steering(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// A name or a path to show. It may hold anything, and must neither steer the terminal nor start a line of its own.
pub fn printable(name: &str) -> Cow<'_, str> {
    if name.contains(is_steering) {
        name.replace(is_steering, "?").into()
    } else {
        name.into()
    }
}

/// What messages use in place of `Path::display`.
pub trait PrintablePath {
    fn printable(&self) -> String;
}

impl PrintablePath for std::path::Path {
    fn printable(&self) -> String {
        printable(&self.to_string_lossy()).into_owned()
    }
}
