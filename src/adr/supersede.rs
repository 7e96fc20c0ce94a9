//! Marks a record as replaced by a later one.

use std::ops::Range;

use anyhow::Result;

use super::fields::{AdrField, FieldLayout, in_case_of, status_field};
use super::reference::AdrReference;
use super::title::title_heading;
use crate::markdown::{Document, Edit, literal};
use crate::text;

/// The old record with its status changed. A status that said more than one word is kept after the new one.
pub fn supersede(doc: &Document, by: &AdrReference) -> Result<Document> {
    let edit = match status_field(doc) {
        Some(field) => replace_status(doc, &field, by),
        None => add_status(doc, by),
    };
    doc.apply(vec![edit])
}

/// The number of the record that a status such as "Superseded by ADR-0008" names.
pub fn successor(status: &str) -> Option<u64> {
    status
        .split(|c: char| !c.is_ascii_digit())
        .find_map(|digits| digits.parse().ok())
}

fn add_status(doc: &Document, by: &AdrReference) -> Edit {
    let line = format!("Status: Superseded by {}", by.link(FieldLayout::Line));
    if let Some(title) = title_heading(doc) {
        doc.insert_after(title.end, &line, true)
    } else if let Some(first) = doc.blocks().first() {
        doc.insert_before(first.start, &line)
    } else {
        doc.insert_after(doc.content_end(), &line, true)
    }
}

fn replace_status(doc: &Document, field: &AdrField, by: &AdrReference) -> Edit {
    let range = bare_value(doc, field);
    let old = doc.slice(&range);
    let mut new = in_case_of(old, &format!("Superseded by {}", by.link(field.layout)));
    if doc.text()[..range.start].ends_with(':') {
        new.insert(0, ' ');
    }
    if text::key(old).contains(' ') {
        new.push_str(&format!(" (was {})", literal::line(old)));
    } else if old.ends_with("**") && !old.starts_with("**") {
        // The bold of `**Status: Accepted**` opened before the label.
        new.push_str("**");
    }
    Edit::new(range, new)
}

/// A field's value without the quotes around it or a YAML comment after it.
fn bare_value(doc: &Document, field: &AdrField) -> Range<usize> {
    let start = field.value.start;
    let written = doc.slice(&field.value).trim_end();
    for quote in ['"', '\''] {
        if let Some(quoted) = written.strip_prefix(quote)
            && let Some(length) = quoted.find(quote)
        {
            let inside = start + quote.len_utf8();
            return inside..inside + length;
        }
    }
    if field.layout == FieldLayout::FrontMatter
        && let Some(comment) = written.find(" #")
    {
        return start..start + comment;
    }
    start..start + written.len()
}
