//! Reading inside a line: its tokens, its plain text, list markers, boxes and table cells.

mod plain;
mod tokens;

use std::ops::Range;

pub use plain::{plain, plain_with_strikes};
pub use tokens::{COMMENT_CLOSE, COMMENT_OPEN, TokenKind, code_span, tokens};

use crate::text::visible::EMOJI_SELECTOR;

/// CommonMark's limit on the number of an ordered list's entry.
const MAX_MARKER_DIGITS: usize = 9;

/// The length of the list marker (`-`, `12.`, `3)`) that starts `text`, or 0.
pub fn list_marker(text: &str) -> usize {
    let digits = text
        .bytes()
        .take(MAX_MARKER_DIGITS)
        .take_while(u8::is_ascii_digit)
        .count();
    let has_sign = match text.as_bytes().get(digits) {
        Some(b'-' | b'+' | b'*') => digits == 0,
        Some(b'.' | b')') => digits > 0,
        _ => false,
    };
    let length = digits + 1;
    if has_sign && text[length..].chars().next().is_none_or(char::is_whitespace) {
        length
    } else {
        0
    }
}

/// The mark in a box such as `[x]` that starts `text`. A link such as `[a](b)` is not a box.
pub fn box_mark(text: &str) -> Option<Range<usize>> {
    let inner = text.strip_prefix('[')?;
    let mark = inner.chars().next().filter(|c| !matches!(c, ']' | '\n' | '\r'))?;
    let after_mark = inner[mark.len_utf8()..].trim_start_matches(EMOJI_SELECTOR);
    let after_box = after_mark.strip_prefix(']')?.chars().next();
    let is_spaced = after_box.is_none_or(char::is_whitespace) || optional_sign(&after_mark["]".len()..]).is_some();
    // Only the usual marks may run straight into the text.
    let is_usual = matches!(mark, ' ' | 'x' | 'X') && !matches!(after_box, Some('(' | '[' | ':'));
    (is_spaced || is_usual).then_some("[".len()..text.len() - after_mark.len())
}

/// The star that marks an optional item, given the text after its box. Formatters escape it.
pub fn optional_sign(after_box: &str) -> Option<&'static str> {
    let is_there = |sign: &&str| after_box.strip_prefix(sign).is_some_and(|rest| rest.starts_with(' '));
    ["*", "\\*"].into_iter().find(is_there)
}

/// The trimmed cells of a table row, as ranges in `row`. The bars at either end are optional.
pub fn cells(row: &str) -> Vec<Range<usize>> {
    let mut cells = Vec::new();
    let mut start = 0;
    for bar in memchr::memchr_iter(b'|', row.as_bytes()) {
        if row[..bar].ends_with('\\') {
            continue;
        }
        if bar > 0 {
            cells.push(trimmed_cell(row, start..bar));
        }
        start = bar + 1;
    }
    let has_no_bar = start == 0 && !row.is_empty();
    if has_no_bar || !row[start..].trim().is_empty() {
        cells.push(trimmed_cell(row, start..row.len()));
    }
    cells
}

/// An empty cell's range is where its text would be typed: after one space, if it has any.
fn trimmed_cell(row: &str, range: Range<usize>) -> Range<usize> {
    let cell = &row[range.clone()];
    let length = cell.trim().len();
    let start = if length > 0 {
        range.end - cell.trim_start().len()
    } else if cell.starts_with(' ') {
        range.start + 1
    } else {
        range.start
    };
    start..start + length
}

/// As `text::shorten`, but a code span that the cut falls in is closed.
pub fn shorten(plain: &str, max_chars: usize) -> String {
    let mut short = crate::text::shorten(plain, max_chars);
    if short != plain {
        let cut = short.len() - '…'.len_utf8();
        let mut spans = tokens(plain).filter(|token| token.kind == TokenKind::Code);
        if let Some(span) = spans.find(|span| span.range.start < cut && cut < span.range.end) {
            short.extend(span.source.chars().take_while(|&c| c == '`'));
        }
    }
    short
}
