//! What a summariser was shown of a task's notes, which is all that its note may change.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::entries::HeldEntry;
use crate::task::{Item, Task};
use crate::text::fingerprint;
use crate::vocabulary::Topic;

/// How many open items a note may tick among. It bounds the stored record.
const MAX_TICKABLE_ITEMS: usize = 2_000;

/// The notes as they were when the summariser was told of them. A person may edit them before the summary is ready.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Baseline {
    /// The fingerprint of each text that was shown whole, by its topic's heading.
    texts: BTreeMap<String, u64>,
    /// The fingerprint of each open item, by its id.
    open_items: BTreeMap<String, u64>,
    /// The entries that were shown whole, by the labels that the request gave them.
    pub labelled: BTreeMap<String, HeldEntry>,
    /// The fingerprints of the user's messages that were shown, by their labels.
    pub messages: BTreeMap<String, u64>,
}

impl Baseline {
    /// The baseline of a request that has shown no note yet.
    pub fn of_items(task: &Task) -> Self {
        let open = task.checklist.items.iter().filter(|item| item.is_unfinished());
        Self {
            open_items: open
                .take(MAX_TICKABLE_ITEMS)
                .map(|item| (item.id.clone(), item_fingerprint(item)))
                .collect(),
            ..Self::default()
        }
    }

    pub fn record_shown(&mut self, topic: Topic, text: &str) {
        self.texts
            .insert(topic.heading().to_owned(), fingerprint(text.as_bytes()));
    }

    pub fn was_shown(&self, topic: Topic, text: &str) -> bool {
        self.texts.get(topic.heading()) == Some(&fingerprint(text.as_bytes()))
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
