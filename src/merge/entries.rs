//! A version as a flat list, so that an entry can be found wherever in the file it stands.

use super::shape::Shape;
use super::tree::{self, Node};
use crate::markdown::Document;
use crate::task::ids;
use crate::task::keys::note_key;
use crate::vocabulary::Vocabulary;

/// A node without its place, its state and what is nested in it.
pub struct Entry {
    pub shape: Shape,
    /// Whether the entry is a checklist item.
    pub is_item: bool,
    /// The id in lower case, without a word such as `Task`. An item that has none goes by its list number.
    pub id: Option<String>,
    /// The key of the text without the id.
    pub words: String,
    /// What the entry is recognised by: its words, or for a row, whose cells merge one by one, its name.
    pub name: String,
}

pub fn read(doc: &Document, vocabulary: &Vocabulary) -> Vec<Entry> {
    let mut entries = Vec::new();
    collect(&tree::read(doc, false, vocabulary).nodes, &mut entries);
    entries
}

fn collect(nodes: &[Node], entries: &mut Vec<Entry>) {
    for node in nodes {
        entries.push(entry_of(node));
        collect(&node.children, entries);
    }
}

fn entry_of(node: &Node) -> Entry {
    let fields = node.fields();
    let is_bullet = node.shape == Shape::Bullet;
    let is_item = is_bullet && fields.has_mark();
    // A note that starts with "1.4" speaks of that item, while one that starts with "H2" is the one so named.
    let (series, _) = ids::split(fields.id());
    let has_id = !fields.id().is_empty() && (is_item || !is_bullet || !series.is_empty());
    let words = if has_id {
        note_key(&fields.words())
    } else {
        note_key(fields.id_and_words())
    };
    let id = if has_id {
        fields.id().rsplit(' ').next().map(str::to_lowercase)
    } else if is_item {
        fields.list_number().map(|number| number.to_string())
    } else {
        None
    };
    let name = node.name.clone().unwrap_or_else(|| words.clone());
    Entry {
        shape: node.shape,
        is_item,
        id,
        words,
        name,
    }
}
