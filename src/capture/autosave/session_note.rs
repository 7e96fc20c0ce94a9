//! The note of a session that has no task. Each compaction's note is merged into it by the rules that hold for a task's
//! context file, but it keeps no history and has no checklist.

use std::collections::HashSet;

use super::entries::{self, HeldEntry};
use super::held::Baseline;
use super::note::Note;
use super::saved_text::SavedText;
use super::{LISTED_TOPICS, MAX_ENTRIES, MAX_ENTRY_CHARS, MAX_TEXT_CHARS};
use crate::journal::MAX_NOTE_CHARS;
use crate::markdown::{Document, literal};
use crate::task::keys::note_key;
use crate::task::{Role, Task, TaskFile};
use crate::text;
use crate::vocabulary::{Topic, Vocabulary};

const TEXT_TOPICS: [Topic; 2] = [Topic::State, Topic::Next];

pub struct SessionNote {
    /// In the order of `TEXT_TOPICS`. A text may be empty.
    texts: Vec<(Topic, String)>,
    /// In the order of `LISTED_TOPICS`, each with its oldest entry first.
    lists: Vec<(Topic, Vec<String>)>,
}

/// The stored note as a task that has only a context file, which is what a request can quote.
pub fn as_task(markdown: &str) -> Task {
    let mut files = enum_map::EnumMap::default();
    files[Role::Context] = Some(TaskFile {
        path: String::new(),
        doc: Document::new(markdown),
    });
    Task::new("", files)
}

impl SessionNote {
    pub fn read(markdown: &str, vocabulary: &Vocabulary) -> Self {
        let task = as_task(markdown);
        let text = |topic| SavedText::find(&task, vocabulary, topic).map(|saved| saved.whole());
        let list = |topic| {
            let entries = entries::under(&task, vocabulary, topic).into_iter();
            entries.map(|entry| one_line(&entry.held)).collect()
        };
        Self {
            texts: TEXT_TOPICS.map(|topic| (topic, text(topic).unwrap_or_default())).into(),
            lists: LISTED_TOPICS.map(|topic| (topic, list(topic))).into(),
        }
    }

    /// Changes only what the summariser was shown whole. Returns how many entries there was no room for.
    pub fn merge(&mut self, note: &Note, baseline: &Baseline) -> usize {
        for (topic, saved) in &mut self.texts {
            let Some(new) = note.texts.iter().find(|new| new.topic == *topic) else {
                continue;
            };
            let mut text = literal::block(&new.text);
            if new.is_addition || !baseline.was_shown(*topic, saved) {
                text = format!("{text}\n\n{saved}");
            }
            *saved = text::shorten(text.trim_end(), MAX_TEXT_CHARS);
        }
        for (topic, list) in &mut self.lists {
            let retired = note.retirements.iter().map(|retirement| &retirement.entry);
            for entry in retired.filter(|entry| entry.heading == topic.heading()) {
                list.retain(|saved| *saved != one_line(entry));
            }
        }
        let saved = self.lists.iter().flat_map(|(_, list)| list);
        let mut known: HashSet<String> = saved.map(|entry| note_key(entry)).collect();
        let mut new_entries = note.entries.iter().filter(|entry| known.insert(note_key(&entry.text)));
        for entry in new_entries.by_ref().take(MAX_ENTRIES) {
            if let Some((_, list)) = self.lists.iter_mut().find(|(topic, _)| *topic == entry.topic) {
                list.push(text::shorten(&entry.text, MAX_ENTRY_CHARS));
            }
        }
        new_entries.count() + self.drop_what_does_not_fit()
    }

    /// The longest list gives up its oldest entry, so that many decisions cannot push out the user's few rules.
    fn drop_what_does_not_fit(&mut self) -> usize {
        let mut dropped = 0;
        while self.markdown().chars().count() > MAX_NOTE_CHARS
            && let Some((_, longest)) = self.lists.iter_mut().max_by_key(|(_, list)| list.len())
            && !longest.is_empty()
        {
            longest.remove(0);
            dropped += 1;
        }
        dropped
    }

    /// Each topic that has anything, with its lines of Markdown.
    pub fn sections(&self) -> Vec<(Topic, Vec<String>)> {
        let mut sections = Vec::new();
        for (topic, text) in &self.texts {
            sections.push((*topic, Vec::from_iter(text.lines().map(str::to_owned))));
        }
        for (topic, list) in &self.lists {
            sections.push((*topic, list.iter().map(|entry| format!("- {entry}")).collect()));
        }
        sections.retain(|(_, lines)| !lines.is_empty());
        sections
    }

    pub fn markdown(&self) -> String {
        let spell = |(topic, lines): (Topic, Vec<String>)| format!("## {}\n{}\n", topic.heading(), lines.join("\n"));
        self.sections().into_iter().map(spell).collect::<Vec<_>>().join("\n")
    }
}

fn one_line(entry: &HeldEntry) -> String {
    literal::flat_entry(&entry.source)
}
