//! Lists that explain the marks, such as "- [x] Done", and so hold no items.

use std::collections::HashSet;

use super::checkbox::Checkbox;
use crate::markdown::{Document, Kind};
use crate::task::State;
use crate::vocabulary::{clauses, item_words};

/// `found` without the entries of legends.
pub fn remove(doc: &Document, mut found: Vec<Checkbox>) -> Vec<Checkbox> {
    let mut legends = HashSet::new();
    for entries in found.chunk_by(|a, b| a.list(doc) == b.list(doc)) {
        let list = entries[0].list(doc);
        let is_nested = doc.blocks()[list].parent.is_some();
        if !is_nested && (follows_legend_title(doc, list) || only_names_states(entries)) {
            legends.insert(list);
        }
    }
    if !legends.is_empty() {
        found.retain(|checkbox| !legends.contains(&checkbox.list(doc)));
    }
    found
}

fn follows_legend_title(doc: &Document, list: usize) -> bool {
    doc.blocks()[..list].last().is_some_and(|before| {
        matches!(before.kind, Kind::Heading | Kind::Paragraph) && item_words::is_legend_title(doc.slice(&before.text))
    })
}

/// Whether every entry starts with a state's name, and the entries are not all in one state.
fn only_names_states(entries: &[Checkbox]) -> bool {
    entries.len() > 1
        && entries.iter().all(|entry| starts_with_state_name(&entry.text))
        && entries.iter().any(|entry| entry.state != entries[0].state)
}

fn starts_with_state_name(text: &str) -> bool {
    const MAX_BYTES: usize = 80;
    if text.len() >= MAX_BYTES {
        return false;
    }
    let first_part = clauses(text)
        .flat_map(|clause| clause.split(['=', '/']))
        .find(|part| !part.trim().is_empty());
    first_part.and_then(State::of_words).is_some()
}
