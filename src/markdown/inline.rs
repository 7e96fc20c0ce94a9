//! Reading inside a line: plain text, the key that two texts are compared by, boxes, code spans and table cells.

use std::borrow::Cow;
use std::ops::Range;

use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

pub use super::skeleton::list_marker;
pub use crate::text::visible::is_invisible;
use crate::text::visible::is_kept;

/// `text` without the colour codes that pasted terminal output brings along.
pub fn without_colour(text: &str) -> Cow<'_, str> {
    match text.split_once('\x1b') {
        Some((first, rest)) => std::iter::once(first)
            .chain(rest.split('\x1b').map(after_escape))
            .collect(),
        None => text.into(),
    }
}

/// What follows an escape character, without the rest of a colour code.
pub fn after_escape(text: &str) -> &str {
    let code = text
        .strip_prefix('[')
        .map(|code| code.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';'));
    code.and_then(|code| code.strip_prefix('m')).unwrap_or(text)
}

/// Markdown as one line to show: no bold or strike marks, comments, escapes or invisible characters, and in NFC.
/// Code spans and links stay as they are.
pub fn plain(source: &str) -> String {
    let mut out = String::with_capacity(source.len());
    let (mut rest, mut bold) = (source.trim(), false);
    // Once a search for a closing mark has failed it is not repeated, which keeps this linear.
    let (mut bold_closes, mut comment_closes, mut code_closes) = (true, true, true);
    loop {
        let special = push_ordinary(&mut out, rest);
        let Some(c) = special.chars().next() else { break };
        rest = &special[c.len_utf8()..];
        match c {
            '\\' if rest.starts_with(|c| "#*`<>[]|~_-=+.".contains(c)) && !out.ends_with(char::is_alphabetic)
                || c == '\\' && rest.starts_with(['_', '<', '|']) =>
            {
                out.push_str(&rest[..1]);
                rest = &rest[1..];
            }
            '`' if code_closes => match code_span(special) {
                Some(length) => {
                    let mut code = &special[..length];
                    while let Some(c) = code.chars().next() {
                        push_char(&mut out, c, &code[c.len_utf8()..]);
                        code = push_ordinary(&mut out, &code[c.len_utf8()..]);
                    }
                    rest = &special[length..];
                }
                None => {
                    code_closes = false;
                    out.push(c);
                }
            },
            '<' if comment_closes && special.starts_with("<!--") => match special.find("-->") {
                Some(end) => rest = &special[end + 3..],
                None => {
                    comment_closes = false;
                    out.push(c);
                }
            },
            '*' if rest.starts_with('*') => {
                rest = &rest[1..];
                // `src/**/*.ts` and `a ** b` are not bold.
                let opens = !bold && !out.ends_with('/') && !rest.starts_with(['/', ' ']) && {
                    bold_closes = bold_closes && rest.contains("**");
                    bold_closes
                };
                if !opens && !bold {
                    out.push_str("**");
                }
                bold = opens;
            }
            '\x1b' => rest = after_escape(rest),
            '~' if rest.starts_with('~') => rest = &rest[1..],
            '\n' | '\r' => {
                rest = rest.trim_start_matches(|c: char| c.is_whitespace() || c == '>');
                push_char(&mut out, ' ', rest);
            }
            _ => push_char(&mut out, c, rest),
        }
    }
    out.truncate(out.trim_end().len());
    if out.is_ascii() || is_nfc_quick(out.chars()) == IsNormalized::Yes {
        out
    } else {
        out.nfc().collect()
    }
}

/// Copies what needs no thought from the start of `text`, and returns the rest. Listings spend much of their time here.
fn push_ordinary<'a>(out: &mut String, text: &'a str) -> &'a str {
    const SPACE: u8 = 1;
    const SPECIAL: u8 = 2;
    static CLASSES: [u8; 256] = {
        let (mut classes, mut byte) = ([SPECIAL; 256], b' ');
        while byte < 0x7f {
            classes[byte as usize] = match byte {
                b' ' => SPACE,
                b'*' | b'~' | b'`' | b'<' | b'\\' => SPECIAL,
                _ => 0,
            };
            byte += 1;
        }
        classes
    };
    let mut previous = if out.is_empty() || out.ends_with(' ') { SPACE } else { 0 };
    // A second space in a row adds up to a special byte.
    let ends = |byte: u8| std::mem::replace(&mut previous, CLASSES[usize::from(byte)]) + previous >= SPECIAL;
    let (ordinary, rest) = text.split_at(text.bytes().position(ends).unwrap_or(text.len()));
    out.push_str(ordinary);
    rest
}

fn push_char(out: &mut String, c: char, after: &str) {
    if c.is_whitespace() {
        if !out.is_empty() && !out.ends_with(' ') {
            out.push(' ');
        }
    } else if is_kept(out, c, after) {
        out.push(c);
    }
}

/// The length of the code span that starts `text`, backticks included.
pub fn code_span(text: &str) -> Option<usize> {
    let run = |text: &str| text.bytes().take_while(|&byte| byte == b'`').count();
    let opening = Some(run(text)).filter(|&length| length > 0)?;
    let mut at = opening;
    loop {
        at += text[at..].find('`')?;
        let closing = run(&text[at..]);
        at += closing;
        if closing == opening {
            return Some(at);
        }
    }
}

/// The mark in a box such as `[x]` that starts `text`. A link such as `[a](b)` is not a box.
pub fn box_mark(text: &str) -> Option<Range<usize>> {
    let inner = text.strip_prefix('[')?;
    let mark = inner.chars().next().filter(|&c| c != ']' && c != '\n' && c != '\r')?;
    let closing = inner[mark.len_utf8()..].trim_start_matches('\u{fe0f}');
    let after = closing.strip_prefix(']')?.chars().next();
    let spaced = after.is_none_or(char::is_whitespace);
    let usual = matches!(mark, ' ' | 'x' | 'X') && !matches!(after, Some('(' | '[' | ':'));
    (spaced || usual).then(|| 1..text.len() - closing.len())
}

/// The trimmed cells of a table row, as ranges in `row`.
pub fn cells(row: &str) -> Vec<Range<usize>> {
    let mut edges: Vec<usize> = row
        .match_indices('|')
        .map(|(at, _)| at)
        .filter(|&at| !row[..at].ends_with('\\'))
        .collect();
    if edges.last().is_none_or(|&last| !row[last + 1..].trim().is_empty()) {
        edges.push(row.len());
    }
    let mut start = 0;
    let mut cells = Vec::with_capacity(edges.len());
    for edge in edges {
        if edge > 0 {
            let cell = &row[start..edge];
            let first = if cell.trim().is_empty() {
                edge.min(start + usize::from(cell.starts_with(' ')))
            } else {
                edge - cell.trim_start().len()
            };
            cells.push(first..first + cell.trim().len());
        }
        start = edge + 1;
    }
    cells
}
