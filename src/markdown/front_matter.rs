//! Reading and changing the top-level `key: value` lines of YAML front matter. Other keys are never reprinted.

use std::ops::Range;

use super::front_matter_bounds::{self as bounds, key_of};
use super::{Document, Edit};

/// The lines between the two `---`, if the file starts with front matter.
pub fn body(doc: &Document) -> Option<Range<usize>> {
    bounds::body(doc.text())
}

/// Where the Markdown starts.
pub fn end(doc: &Document) -> usize {
    bounds::end(doc.text())
}

fn line_of(doc: &Document, key: &str) -> Option<Range<usize>> {
    doc.lines_in(body(doc)?)
        .find(|line| key_of(doc.slice(line)).is_some_and(|found| found.eq_ignore_ascii_case(key)))
}

/// The key's value, if that is a text and not empty.
pub fn get(doc: &Document, key: &str) -> Option<String> {
    let (_, written) = doc.slice(&line_of(doc, key)?).split_once(':')?;
    let value: String = yaml_serde::from_str(written.trim()).ok()?;
    if value.is_empty() { None } else { Some(value) }
}

/// Sets the key, and adds front matter if there is none.
pub fn set(doc: &Document, key: &str, value: &str) -> Edit {
    let scalar = yaml_serde::to_string(value).unwrap_or_default();
    let entry = format!("{key}: {}", scalar.trim_end());
    let ending = doc.line_ending(0);
    if let Some(line) = line_of(doc, key) {
        Edit::new(line, entry)
    } else if let Some(body) = body(doc) {
        Edit::new(body.end..body.end, entry + ending)
    } else {
        Edit::new(0..0, format!("---{ending}{entry}{ending}---{ending}"))
    }
}

/// Removes the key, and the front matter with it when nothing else is there.
pub fn remove(doc: &Document, key: &str) -> Option<Edit> {
    let removal = doc.remove_lines(&line_of(doc, key)?);
    if body(doc)? == removal.range {
        Some(Edit::new(0..end(doc), ""))
    } else {
        Some(removal)
    }
}
