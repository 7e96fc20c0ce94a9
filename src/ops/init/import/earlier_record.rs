//! What devdocs already has of a session, so that its transcript doubles nothing and brings back nothing forgotten.

use std::io;
use std::mem::discriminant;

use crate::journal::{Deed, Entry, Journal};
use crate::project::Project;
use crate::project::state::journals::Journals;
use crate::project::state::listening::Listening;
use crate::sys::Env;
use crate::task::said::Message;

/// Version 0.2.0 cut a long message elsewhere, so two messages are compared by their starts.
const COMPARED_CHARS: usize = 200;

pub struct EarlierRecord {
    entries: Vec<Entry>,
    listening: Listening,
    /// The time of the latest entry that was not migrated.
    known_until: Option<i64>,
}

impl EarlierRecord {
    pub fn of(env: &Env, project: &Project, session: &str) -> Self {
        let entries = Journals::new(env, project)
            .of_session(session)
            .unwrap_or_default()
            .entries;
        let own = entries.iter().filter(|entry| !is_migrated(entry));
        Self {
            known_until: own.map(|entry| entry.at).max(),
            listening: Listening::store(env, project).read(session),
            entries,
        }
    }

    pub fn is_kept_by_hooks(&self) -> bool {
        self.known_until.is_some() && self.was_listened_to(0)
    }

    pub fn has_all_at(&self, time: i64) -> bool {
        self.known_until.is_some_and(|until| time <= until)
    }

    /// Whether a hook read the transcript's row at this offset.
    pub fn was_listened_to(&self, offset: u64) -> bool {
        offset < self.listening.bookmark.offset
    }

    /// Whether a hook heard the message. A prompt reaches the hook before its row is written.
    pub fn was_heard(&mut self, message: &Message, offset: u64) -> bool {
        let is_new = self.listening.see(message);
        if is_new {
            self.listening.unsee(message);
        }
        self.was_listened_to(offset) || !is_new && self.known_until.is_none()
    }

    pub fn has(&self, deed: &Deed) -> bool {
        self.entries.iter().any(|entry| is_same(&entry.deed, deed))
    }

    /// Stores what was read from the transcript, and tells whether any of it was new.
    pub fn add(self, env: &Env, project: &Project, read: Journal) -> io::Result<bool> {
        if read.entries.iter().all(|entry| self.has(&entry.deed)) {
            return Ok(false);
        }
        let session = &read.head.session;
        Journals::new(env, project).update(session, |journal| merge(journal, &read.entries))?;
        // If the session goes on, its hooks read the transcript's messages too.
        Listening::store(env, project).update_in_place(session, |listening: &mut Listening| {
            for entry in &read.entries {
                if let Deed::Message(message) = &entry.deed {
                    listening.see(message);
                }
            }
        })?;
        Ok(true)
    }
}

/// A migrated entry keeps its words and its tasks, and learns its true time and place from its row.
fn merge(journal: &mut Journal, read: &[Entry]) {
    let stored = journal.entries.len();
    let mut new = Vec::new();
    for entry in read {
        let is_twin = |old: &Entry| is_same(&old.deed, &entry.deed) && (is_migrated(old) || old.at == entry.at);
        match journal.entries.iter().position(is_twin) {
            Some(index) => {
                let old = journal.entries.remove(index);
                new.push(Entry {
                    tasks: old.tasks,
                    notes: old.notes,
                    is_retired: old.is_retired,
                    deed: old.deed,
                    ..entry.clone()
                });
            }
            None => new.push(entry.clone()),
        }
    }
    journal.entries.extend(new);
    if stored > 0 {
        journal.entries.sort_by_key(|entry| entry.at);
    }
    journal.thin();
}

fn is_migrated(entry: &Entry) -> bool {
    entry.agent.is_empty()
}

fn is_same(first: &Deed, second: &Deed) -> bool {
    fn start_of(deed: &Deed) -> impl Iterator<Item = char> {
        let visible = deed.text().chars().filter(|character| !character.is_whitespace());
        visible.take(COMPARED_CHARS)
    }
    discriminant(first) == discriminant(second) && start_of(first).eq(start_of(second))
}
