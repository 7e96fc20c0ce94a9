//! Reading the boxes in another workflow's checklist: what its marks and tags mean.

use super::checkbox::Checkbox;
use super::foreign_edit::{BLOCKED_REMARK, status_remark};
use super::marks::MarkStyle;
use crate::markdown::{Document, inline};
use crate::task::{Conventions, Marks, State};

/// Reads the checkboxes again as their own tool does.
pub fn reread(doc: &Document, checkboxes: &mut Vec<Checkbox>, conventions: Conventions) {
    if conventions.has_tags {
        checkboxes.retain(|checkbox| !checkbox.is_box() || doc.slice(&checkbox.mark) != "P");
    }
    for checkbox in checkboxes {
        checkbox.marks = conventions.marks;
        if conventions.marks == Marks::PhaseStatus && checkbox.style == MarkStyle::Word && checkbox.state == State::Open
        {
            checkbox.state = status_remark(doc, &checkbox.mark).state;
        }
        if !checkbox.is_box() {
            continue;
        }
        if conventions.marks == Marks::Kiro {
            match doc.slice(&checkbox.mark) {
                "-" => checkbox.state = State::Doing,
                // Kiro has queued the item, and not started it.
                "~" => checkbox.state = State::Open,
                _ => {}
            }
        }
        if is_optional(doc, checkbox) {
            checkbox.text = checkbox.text.trim_start_matches(['*', ' ']).to_owned();
        }
        if checkbox.state == State::Open
            && let Some(words) = checkbox.text.strip_suffix(BLOCKED_REMARK)
        {
            checkbox.text = words.to_owned();
            checkbox.state = State::Blocked;
        }
    }
}

/// An item's Markdown without the remark that blocks it in another workflow's checklist.
pub fn without_blocked_remark<'a>(checkbox: &Checkbox, words: &'a str) -> &'a str {
    match words.strip_suffix(BLOCKED_REMARK) {
        Some(before) if checkbox.state == State::Blocked && checkbox.marks != Marks::Devdocs => before,
        _ => words,
    }
}

pub fn is_optional(doc: &Document, checkbox: &Checkbox) -> bool {
    checkbox.marks == Marks::Kiro
        && checkbox.is_box()
        && inline::optional_sign(&doc.text()[checkbox.mark.end + "]".len()..]).is_some()
}

/// The length of the tags that start `text`, with the spaces after them. Tags that are the whole text count as words.
pub fn tags_length(text: &str) -> usize {
    let mut rest = text;
    while let Some((tag, after)) = rest.strip_prefix('[').and_then(|inside| inside.split_once("] "))
        && tag.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit())
    {
        rest = after.trim_start();
    }
    text.len() - rest.len()
}
