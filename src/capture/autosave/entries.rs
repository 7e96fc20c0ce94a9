//! The entries that the context file has in force under a topic.

use std::cell::LazyCell;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::markdown::{Document, Kind};
use crate::task::notes::{DecisionTree, Entry, FileNotes, remove_note_lines};
use crate::task::requests::names_person;
use crate::task::section_ends::subtree_end;
use crate::task::{Role, Task};
use crate::vocabulary::{Topic, Vocabulary, says_nothing};

/// A bullet, a paragraph, a row, or a heading with the text under it.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct HeldEntry {
    /// The title of the section that it stands in.
    pub heading: String,
    /// Its own words, without markup.
    pub plain: String,
    /// Its Markdown, with all that is nested in it.
    pub source: String,
}

pub struct EntryInFile {
    pub held: HeldEntry,
    /// The headings between the topic's own and the entry, outermost first.
    pub subheadings: Vec<String>,
    /// What to remove to take the entry out of the file.
    pub lines: Range<usize>,
}

impl EntryInFile {
    /// Whether its heading or its label says that it is for a person, who alone may close it.
    pub fn is_request(&self) -> bool {
        let label = self.held.plain.split_once(':').map_or("", |(label, _)| label);
        let mut headings = self.subheadings.iter().chain([&self.held.heading]);
        names_person(label) || headings.any(|heading| names_person(heading))
    }
}

/// The entries under every heading with this topic, in the order of the file.
pub fn under(task: &Task, vocabulary: &Vocabulary, topic: Topic) -> Vec<EntryInFile> {
    let Some(file) = task.file(Role::Context) else {
        return Vec::new();
    };
    let doc = &file.doc;
    let sections = doc.sections();
    let notes = FileNotes::new(doc, vocabulary);
    let names_topic = |section| notes.plain_topic(section).is_some();

    let tree = LazyCell::new(|| DecisionTree::of(&notes));
    let mut entries = Vec::new();
    let mut first_unread = 0;
    for (index, section) in sections.iter().enumerate() {
        if index < first_unread || notes.saved_topic(index) != Some(topic) || notes.is_history(index) {
            continue;
        }
        // A heading with a topic may be part of an entry too, as "Decision" under "Use Redis" is.
        let is_subheading = |&outer: &usize| !names_topic(outer) || doc.ancestry(outer).skip(1).any(names_topic);
        let path = doc.ancestry(index).take_while(is_subheading);
        let mut subheadings: Vec<String> = path.map(|outer| sections[outer].title.clone()).collect();
        subheadings.reverse();

        let holds_no_topic = !(index..section.nested.end).any(names_topic);
        if holds_no_topic && !is_group(&tree, index, topic) {
            subheadings.pop();
            entries.extend(section_as_entry(doc, index, subheadings));
            first_unread = section.nested.end;
            continue;
        }
        let is_held = |entry: &&Entry| entry.is_note() && entry.is_outermost();
        for entry in notes.entries(index).iter().filter(is_held) {
            let block = entry.block;
            entries.push(EntryInFile {
                held: HeldEntry {
                    heading: section.title.clone(),
                    plain: doc.plain(block),
                    source: doc.text()[block.text.start..block.end].to_owned(),
                },
                subheadings: subheadings.clone(),
                lines: remove_note_lines(doc, &(block.start..block.end)).range,
            });
        }
    }
    entries.retain(|entry| !entry.held.plain.is_empty() && !says_nothing(&entry.held.plain));
    entries
}

/// Whether a subheading gathers several entries, as "Storage" or a date does.
fn is_group(tree: &DecisionTree, section: usize, topic: Topic) -> bool {
    let doc = tree.doc;
    let Some(heading) = doc.sections()[section].heading else {
        return true;
    };
    let note = tree
        .notes
        .partition_point(|note| note.block.start < doc.blocks()[heading].start);
    let opens_with_list = match doc.body(section).first().map(|block| block.kind) {
        Some(Kind::Row { .. }) => true,
        // The bullets under a decision's heading may well be its reasons.
        Some(Kind::Bullet { .. }) => topic != Topic::Decisions,
        _ => false,
    };
    tree.is_group(note) || opens_with_list && !tree.is_record(note)
}

fn section_as_entry(doc: &Document, index: usize, subheadings: Vec<String>) -> Option<EntryInFile> {
    let section = &doc.sections()[index];
    let heading = &doc.blocks()[section.heading?];
    let end = subtree_end(doc, index);
    let source = format!("{}{}", doc.slice(&heading.text), &doc.text()[heading.end..end]);
    Some(EntryInFile {
        held: HeldEntry {
            heading: doc.sections()[section.parent?].title.clone(),
            plain: section.title.clone(),
            source,
        },
        subheadings,
        lines: remove_note_lines(doc, &(heading.start..end)).range,
    })
}
