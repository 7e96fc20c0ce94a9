//! Reading inside a line: its tokens, its plain text, boxes and table cells.

mod plain;
mod tokens;

use std::ops::Range;

pub use super::skeleton::list_marker;
pub use crate::text::visible::is_invisible;
pub use plain::{plain, plain_with_strikes};
pub use tokens::{COMMENT_CLOSE, COMMENT_OPEN, Token, TokenKind, code_span, tokens};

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
