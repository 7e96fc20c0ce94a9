//! The summariser's note of a session that has no task. The latest entry of that kind is the whole note.

use super::{Deed, Entry, Journal};

impl Journal {
    /// The note, unless a task has taken it over.
    pub fn open_note(&self) -> Option<&Entry> {
        let latest = self.entries.iter().rfind(|entry| is_note(entry))?;
        latest.tasks.is_empty().then_some(latest)
    }

    pub fn set_note(&mut self, note: Entry) {
        self.entries.retain(|entry| !is_note(entry));
        self.entries.push(note);
    }
}

pub(super) fn is_note(entry: &Entry) -> bool {
    matches!(entry.deed, Deed::Note { .. })
}
