//! Taking an entry out of its file.

use std::ops::Range;

use crate::markdown::{Document, Edit};

/// Removes the lines of `extent`. Between two blank lines, it takes one of them along.
pub fn remove_note_lines(doc: &Document, extent: &Range<usize>) -> Edit {
    let is_blank = |line: &Range<usize>| doc.slice(line).trim().is_empty();
    let mut removal = doc.remove_lines(extent);
    let before = &doc.text()[..removal.range.start];
    if let Some(up_to_ending) = before.strip_suffix("\r\n").or(before.strip_suffix(['\n', '\r'])) {
        let above = doc.line_at(up_to_ending.len());
        if is_blank(&above) && is_blank(&doc.line_at(removal.range.end)) {
            removal.range.start = above.start;
        }
    }
    removal
}
