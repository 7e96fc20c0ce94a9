//! A heading says nothing by itself, so a search that finds one gives the entries under it.

use crate::markdown::{Block, Document, Kind};
use crate::vocabulary::{Topic, Vocabulary, dates};

/// The blocks to show for a block that matched. A heading with nothing under it stands for itself, as a decision or an
/// item may, unless it only names a topic or the file.
pub fn shown_for(doc: &Document, index: usize, vocabulary: &Vocabulary) -> Vec<usize> {
    let block = &doc.blocks()[index];
    if block.kind != Kind::Heading {
        return vec![index];
    }
    let section = block.section;
    let entries = if doc.is_title(section) {
        Vec::from_iter(first_entry(doc, section))
    } else {
        entries_under(doc, section)
    };
    let names_topic = vocabulary.plain_topic(&doc.sections()[section].title).is_some();
    if entries.is_empty() && !names_topic && !doc.is_title(section) {
        return vec![index];
    }
    entries
}

/// The one block to show of a decision record. For its title, that is what was decided.
pub fn shown_for_record(doc: &Document, index: usize, vocabulary: &Vocabulary) -> usize {
    let block = &doc.blocks()[index];
    if block.kind != Kind::Heading {
        return index;
    }
    let mut section = block.section;
    if doc.is_title(section) {
        let title = |inner: &usize| &doc.sections()[*inner].title;
        let nested = || doc.sections()[block.section].nested.clone();
        let plainly = nested().find(|inner| vocabulary.plain_topic(title(inner)) == Some(Topic::Decisions));
        let loosely = || nested().rfind(|inner| vocabulary.topic(title(inner)) == Some(Topic::Decisions));
        section = plainly.or_else(loosely).unwrap_or(section);
    }
    first_entry(doc, section).unwrap_or(index)
}

/// The section's first paragraph and its outermost bullets and rows, then the first entry of each subsection, or its heading if it has none.
fn entries_under(doc: &Document, section: usize) -> Vec<usize> {
    let own = &doc.sections()[section];
    let mut entries = Vec::new();
    // A handoff opens with who left it and where. What it says is in its subsections.
    let is_preface = !own.nested.is_empty() && dates::find(&own.title).is_some();
    for index in own.body.clone().filter(|&index| !is_preface && is_entry(doc, index)) {
        if entries.is_empty() || is_listed(&doc.blocks()[index]) {
            entries.push(index);
        }
    }
    for inner in own
        .nested
        .clone()
        .filter(|&inner| doc.sections()[inner].parent == Some(section))
    {
        entries.extend(first_entry(doc, inner).or(doc.sections()[inner].heading));
    }
    entries
}

fn first_entry(doc: &Document, section: usize) -> Option<usize> {
    let start = doc.sections()[section].body.start;
    (start..start + doc.subtree(section).len()).find(|&index| is_entry(doc, index))
}

fn is_listed(block: &Block) -> bool {
    matches!(block.kind, Kind::Bullet { .. } | Kind::Row { .. })
}

fn is_entry(doc: &Document, index: usize) -> bool {
    let block = &doc.blocks()[index];
    let label = doc.slice(&block.text).split_once(':').map(|(label, _)| label);
    match block.kind {
        _ if block.parent.is_some() || label.is_some_and(dates::is_stamp_label) => false,
        Kind::Heading | Kind::Html | Kind::Rule => false,
        Kind::Row { header } => header != index,
        _ => true,
    }
}
