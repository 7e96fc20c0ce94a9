//! A heading says nothing by itself, so a search that finds one gives the entries under it.

use crate::markdown::Kind;
use crate::task::notes::{Entry, FileNotes};
use crate::vocabulary::{Topic, dates};

/// The blocks to show for a block that matched. A heading with nothing under it stands for itself, as a decision or an
/// item may, unless it only names a topic or the file.
pub fn shown_for(notes: &FileNotes, index: usize) -> Vec<usize> {
    let doc = notes.doc;
    let block = &doc.blocks()[index];
    if block.kind != Kind::Heading {
        return vec![index];
    }
    let section = block.section;
    let entries = if doc.is_title(section) {
        Vec::from_iter(first_entry(notes, section))
    } else {
        entries_under(notes, section)
    };
    let names_topic = notes.plain_topic(section).is_some();
    if entries.is_empty() && !names_topic && !doc.is_title(section) {
        return vec![index];
    }
    entries
}

/// The one block to show of a decision record. For its title, that is what was decided.
pub fn shown_for_record(notes: &FileNotes, index: usize) -> usize {
    let doc = notes.doc;
    let block = &doc.blocks()[index];
    if block.kind != Kind::Heading {
        return index;
    }
    let mut section = block.section;
    if doc.is_title(section) {
        let title = |inner: &usize| &doc.sections()[*inner].title;
        let nested = || doc.sections()[block.section].nested.clone();
        let plainly = nested().find(|&inner| notes.plain_topic(inner) == Some(Topic::Decisions));
        let loosely = || nested().rfind(|inner| notes.vocabulary.topic(title(inner)) == Some(Topic::Decisions));
        section = plainly.or_else(loosely).unwrap_or(section);
    }
    first_entry(notes, section).unwrap_or(index)
}

/// The section's first paragraph and its outermost bullets and rows, then the first entry of each subsection, or its heading if it has none.
fn entries_under(notes: &FileNotes, section: usize) -> Vec<usize> {
    let doc = notes.doc;
    let own = &doc.sections()[section];
    let mut entries = Vec::new();
    // A handoff opens with who left it and where. What it says is in its subsections.
    let is_preface = !own.nested.is_empty() && dates::find(&own.title).is_some();
    for entry in notes
        .entries(section)
        .iter()
        .filter(|entry| !is_preface && is_shown(entry))
    {
        if entries.is_empty() || matches!(entry.block.kind, Kind::Bullet { .. } | Kind::Row { .. }) {
            entries.push(entry.block_index);
        }
    }
    for inner in own
        .nested
        .clone()
        .filter(|&inner| doc.sections()[inner].parent == Some(section))
    {
        entries.extend(first_entry(notes, inner).or(doc.sections()[inner].heading));
    }
    entries
}

fn first_entry(notes: &FileNotes, section: usize) -> Option<usize> {
    let sections = section..notes.doc.sections()[section].nested.end;
    let first = sections
        .flat_map(|inner| notes.entries(inner))
        .find(|entry| is_shown(entry))?;
    Some(first.block_index)
}

fn is_shown(entry: &Entry) -> bool {
    entry.is_outermost() && !dates::is_stamp_label(entry.label)
}
