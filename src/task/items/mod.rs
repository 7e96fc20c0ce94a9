//! Finds what records a state in one file: boxes, emoji bullets and, failing both, headings, fields and table rows.

pub mod block_reason;
mod bullets;
mod checkbox;
pub mod foreign;
mod foreign_edit;
mod headings;
mod item;
mod legends;
mod marks;
pub mod not_work;
mod rows;

use std::collections::HashSet;

pub use checkbox::Checkbox;
pub use item::{Counts, Item, NotWork};
pub use marks::{MarkStyle, StateInText, starts_struck};
pub use rows::{StatusColumns, status_columns};

use crate::markdown::Document;
use crate::task::Marks;
pub use crate::vocabulary::item_words::is_status_label;

/// The checkboxes of any file.
pub fn boxes(doc: &Document) -> Vec<Checkbox> {
    if !may_hold_box(doc.text()) {
        return Vec::new();
    }
    let boxes = bullets::find(doc, Marks::default()).filter(Checkbox::is_box).collect();
    legends::remove(doc, boxes)
}

/// The items of a tasks file.
pub fn all(doc: &Document, marks: Marks) -> Vec<Checkbox> {
    let mut found = legends::remove(doc, bullets::find(doc, marks).collect());
    if found.is_empty() {
        let headings = headings::find(doc, marks);
        let rows = rows::find(doc);
        return if rows.len() > headings.len() { rows } else { headings };
    }
    if found.iter().any(Checkbox::is_box) && !found.iter().all(Checkbox::is_box) {
        keep_emoji_only_in_checklists(doc, &mut found);
    }
    found
}

/// A quick test that spares most files the parse: some pair of brackets holds one byte or an emoji.
fn may_hold_box(text: &str) -> bool {
    const MAX_MARK_BYTES: usize = 7;
    let text = text.as_bytes();
    memchr::memchr_iter(b'[', text).any(|open| match &text[open + 1..] {
        [_, b']', ..] => true,
        [first, rest @ ..] if !first.is_ascii() => rest.iter().take(MAX_MARK_BYTES).any(|&byte| byte == b']'),
        _ => false,
    })
}

/// In a file with boxes, a list of nothing but emoji such as ✅ is decoration. An emoji counts only in a list that also
/// has a box or an empty square.
fn keep_emoji_only_in_checklists(doc: &Document, found: &mut Vec<Checkbox>) {
    const EMPTY_SQUARES: [char; 2] = ['⬜', '☐'];
    let checklists: HashSet<usize> = found
        .iter()
        .filter(|checkbox| checkbox.is_box() || doc.slice(&checkbox.mark).starts_with(EMPTY_SQUARES))
        .map(|checkbox| checkbox.list(doc))
        .collect();
    found.retain(|checkbox| checklists.contains(&checkbox.list(doc)));
    for checkbox in found {
        if !checkbox.is_box() {
            checkbox.style = MarkStyle::EmojiAmongBoxes;
        }
    }
}
