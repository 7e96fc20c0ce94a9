//! What a task's notes hold, under the topics that a summariser's note can change.

use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize};

use super::REPLACED_TOPICS;
use crate::markdown::{Block, Document, Kind};
use crate::task::{Item, Role, Task};
use crate::text::fingerprint;
use crate::vocabulary::{Topic, Vocabulary, says_nothing};

/// How many open items a note may tick among. It bounds the stored record.
const MAX_TICKABLE_ITEMS: usize = 2_000;

/// A bullet, paragraph or row of the context file that is in force.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct HeldEntry {
    /// The title of the section that it stands in.
    pub heading: String,
    /// Its own words, without markup.
    pub plain: String,
    /// Its Markdown, with all that is nested in it.
    pub source: String,
}

/// The notes as they were when the summariser was told of them. A person may edit them before the summary is ready.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Baseline {
    /// The fingerprint of each replaced topic's text, by its heading.
    texts: BTreeMap<String, u64>,
    /// The fingerprint of each open item, by its id.
    open_items: BTreeMap<String, u64>,
    /// The entries that the request showed, by the labels that it gave them.
    pub labelled: BTreeMap<String, HeldEntry>,
}

impl Baseline {
    pub fn new(task: &Task, vocabulary: &Vocabulary, labelled: BTreeMap<String, HeldEntry>) -> Self {
        let text_of = |topic: Topic| (topic.heading().to_owned(), text_fingerprint(task, vocabulary, topic));
        let open = task.checklist.items.iter().filter(|item| item.is_unfinished());
        Self {
            texts: REPLACED_TOPICS.map(text_of).into(),
            open_items: open
                .take(MAX_TICKABLE_ITEMS)
                .map(|item| (item.id.clone(), item_fingerprint(item)))
                .collect(),
            labelled,
        }
    }

    pub fn has_same_text(&self, task: &Task, vocabulary: &Vocabulary, topic: Topic) -> bool {
        self.texts.get(topic.heading()) == Some(&text_fingerprint(task, vocabulary, topic))
    }

    /// Whether the item was open, with the id, the words and the state that it has.
    pub fn has_same_item(&self, item: &Item) -> bool {
        self.open_items.get(&item.id) == Some(&item_fingerprint(item))
    }

    /// The id of an open item that `text` starts with. An id may hold a space, so the longest wins.
    pub fn id_at_start(&self, text: &str) -> Option<&str> {
        let starts_text = |id: &&String| {
            text.strip_prefix(id.as_str()).is_some_and(|rest| {
                let rest = rest.trim_start_matches([':', '.', ',', ')']);
                rest.is_empty() || rest.starts_with(' ')
            })
        };
        let longest = self.open_items.keys().filter(starts_text).max_by_key(|id| id.len());
        longest.map(String::as_str)
    }
}

fn item_fingerprint(item: &Item) -> u64 {
    fingerprint(format!("{} {}", item.state.word(), item.key()).as_bytes())
}

fn text_fingerprint(task: &Task, vocabulary: &Vocabulary, topic: Topic) -> u64 {
    fingerprint(replaceable_text(task, vocabulary, topic).as_bytes())
}

/// The Markdown, without comments, of the section that saving `topic` replaces.
pub fn replaceable_text(task: &Task, vocabulary: &Vocabulary, topic: Topic) -> String {
    let Some(doc) = context_of(task) else {
        return String::new();
    };
    let Some(section) = vocabulary.section_to_write(doc, topic) else {
        return String::new();
    };
    let mut blocks = Vec::new();
    for block in doc.subtree(section) {
        if block.parent.is_none() && !doc.is_comment(block) {
            blocks.push(&doc.text()[block.start..block.end]);
        }
    }
    blocks.join("\n")
}

/// The entries under every heading with this topic, in the order of the file.
pub fn entries(task: &Task, vocabulary: &Vocabulary, topic: Topic) -> Vec<HeldEntry> {
    let Some(doc) = context_of(task) else {
        return Vec::new();
    };
    let has_topic = |&section: &usize| {
        let mut outwards = std::iter::successors(Some(section), |&inner| doc.sections()[inner].parent);
        let nearest = outwards.find_map(|outer| vocabulary.plain_topic(&doc.sections()[outer].title));
        nearest == Some(topic) && !vocabulary.is_earlier(doc, section)
    };
    let sections: HashSet<usize> = (0..doc.sections().len()).filter(has_topic).collect();

    let mut entries = Vec::new();
    for (index, block) in doc.blocks().iter().enumerate() {
        if sections.contains(&block.section) && is_entry(block, index) {
            entries.push(HeldEntry {
                heading: doc.sections()[block.section].title.clone(),
                plain: doc.plain(block),
                source: doc.text()[block.text.start..block.end].to_owned(),
            });
        }
    }
    entries.retain(|entry| !entry.plain.is_empty() && !says_nothing(&entry.plain));
    entries
}

fn is_entry(block: &Block, index: usize) -> bool {
    let is_header = block.kind == Kind::Heading || block.kind == Kind::Row { header: index };
    block.is_prose() && block.parent.is_none() && !is_header
}

fn context_of(task: &Task) -> Option<&Document> {
    Some(&task.file(Role::Context)?.doc)
}
