//! Labelled text, such as `Status: half done`, of which one paragraph may hold several.

use std::ops::Range;

use super::{Block, Document, Kind};
use crate::text::is_unspaced;

/// A colon further into a text than this many bytes does not end a label.
const MAX_LABEL_BYTES: usize = 48;
/// A label that is not bold starts a new entry only if it is shorter than this.
const SHORT_LABEL_BYTES: usize = 24;

/// A text such as `Status: half done`.
#[derive(Clone, Copy)]
pub struct LabelledText<'t> {
    pub label: &'t str,
    pub value: &'t str,
}

/// Divides a text at the colon after its label, if it has a label.
pub fn labelled(text: &str) -> Option<LabelledText<'_>> {
    let start = &text[..text.floor_char_boundary(MAX_LABEL_BYTES)];
    let colon = if start.is_ascii() {
        memchr::memchr(b':', start.as_bytes())
    } else {
        start.find([':', '：'])
    };
    let (label, from_colon) = text.split_at(colon?);
    let value = from_colon.trim_start_matches([':', '：']);
    // The colon in `12:30` or `std::fs` ends no label.
    let is_separator = value.is_empty()
        || value.starts_with([' ', '*', '\n'])
        || label.ends_with(is_unspaced)
        || from_colon.starts_with('：');
    if !is_separator || label.contains('`') {
        return None;
    }
    Some(LabelledText {
        label,
        value: value.trim_start_matches([' ', '*', '\n']),
    })
}

/// A title may go on with a remark, as in "Next — only the baker can do these".
pub fn without_remark(title: &str) -> &str {
    title.split_once(" — ").map_or(title, |(head, _)| head)
}

/// Whether a line of a paragraph starts an entry of its own, and is not there because the line before was full.
pub fn starts_entry(line: &str) -> bool {
    let line = line.trim_start_matches([' ', '\t', '>']);
    if let Some((bold, rest)) = line.strip_prefix("**").and_then(|rest| rest.split_once("**"))
        && (bold.ends_with([':', '：']) || rest.starts_with([':', '：']) || rest.trim().is_empty())
    {
        return true;
    }
    let starts_with_emoji = line.starts_with(|c| matches!(c, '\u{2300}'..='\u{2bff}' | '\u{1f000}'..));
    starts_with_emoji
        || labelled(line)
            .is_some_and(|text| text.label.len() < SHORT_LABEL_BYTES && !text.label.starts_with(char::is_lowercase))
}

/// The block's own text, a paragraph's divided at each line that starts an entry.
pub fn of_block(doc: &Document, block: &Block) -> Vec<Range<usize>> {
    if block.kind != Kind::Paragraph {
        return vec![block.text.clone()];
    }
    let mut ranges: Vec<Range<usize>> = Vec::new();
    for line in doc.lines_in(block.text.clone()) {
        match ranges.last_mut() {
            Some(range) if !starts_entry(doc.slice(&line)) => range.end = line.end,
            _ => ranges.push(line),
        }
    }
    ranges
}
