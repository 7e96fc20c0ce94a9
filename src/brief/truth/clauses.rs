//! An entry's text as clauses, which are weighed one by one.

use std::ops::Range;

use crate::markdown::Document;
use crate::markdown::inline::{self, TokenKind};
use crate::text;
use crate::vocabulary::note_words::THEN;

/// The longest word for "then" fits in this many bytes.
const THEN_BYTES: usize = 24;

/// The sentences and steps in `range`, each with the punctuation and space after it. Text that was typed into `update`
/// is not wrapped, so there each line is a clause.
pub fn of(doc: &Document, range: &Range<usize>, lines_are_clauses: bool) -> Vec<Range<usize>> {
    let source = doc.slice(range);
    let mut starts = vec![0];
    let mut depth: usize = 0;
    for token in inline::tokens(source).filter(|token| token.kind == TokenKind::Text) {
        for (at, c) in token.source.char_indices() {
            let at = token.range.start + at;
            let after = &source[at + c.len_utf8()..];
            let is_end = match c {
                '(' | '（' => {
                    depth += 1;
                    false
                }
                ')' | '）' => {
                    depth = depth.saturating_sub(1);
                    false
                }
                ';' | '；' | '。' => true,
                '.' | '!' | '?' => after.starts_with(char::is_whitespace) && !starts_in_lower_case(after),
                ',' | '，' => THEN.starts(&text::key(&after[..after.floor_char_boundary(THEN_BYTES)])),
                '\n' => lines_are_clauses,
                _ => false,
            };
            if is_end && depth == 0 && at >= starts[starts.len() - 1] {
                starts.push(source.len() - after.trim_start().len());
            }
        }
    }
    starts.push(source.len());
    starts.dedup();
    let to_range = |pair: &[usize]| range.start + pair[0]..range.start + pair[1];
    starts.windows(2).map(to_range).collect()
}

fn starts_in_lower_case(text: &str) -> bool {
    text.trim_start().starts_with(char::is_lowercase)
}
