//! Which entries count for which task.

use serde::{Deserialize, Serialize};

use super::{Deed, Entry, Head, Journal, Place};

/// A task, told apart from another that only has its name, as on another branch.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct TaskMark {
    pub identity: String,
    pub place: Place,
    /// Fingerprints of its goal and of its items.
    pub traits: Vec<u64>,
}

impl TaskMark {
    /// A stored mark has only the first traits, so that a journal's head stays short.
    pub fn for_storing(mut self) -> Self {
        const MAX_TRAITS: usize = 8;
        self.traits.truncate(MAX_TRAITS);
        self
    }

    /// Whether this earlier mark is of the task that `present` marks. In one place a name has one task; elsewhere, the
    /// two must have something in common.
    pub fn is_of(&self, present: &Self) -> bool {
        let is_alike = self.traits.is_empty() || self.traits.iter().any(|one| present.traits.contains(one));
        self.identity == present.identity && (self.place == present.place || is_alike)
    }
}

/// Which earlier entries a task gets when a session takes it up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Adoption {
    /// Those of the turn that led to it. What came before may have been about anything.
    ThisTurn,
    /// The same, where the session has only read the notes. They have this version, and so are older than the turn.
    ThisTurnAfterNotes(u64),
    /// Also all that count for no task, since the work grew into this one.
    AllWithoutTask,
}

impl Head {
    pub fn has_task(&self, task: &TaskMark) -> bool {
        self.tasks.iter().any(|mark| mark.is_of(task))
    }

    /// Whether a new entry needs no new mark: it counts for no task, or for the latest one in the same place.
    pub fn has_mark_for(&self, entry: &Entry) -> bool {
        let latest = self.tasks.last().filter(|mark| mark.place == entry.place);
        entry
            .tasks
            .iter()
            .all(|task| latest.is_some_and(|mark| mark.identity == *task))
    }

    /// Whether one of this journal's entries counts for the task.
    pub fn counts_for(&self, entry: &Entry, task: &TaskMark) -> bool {
        let of_that_name = || self.tasks.iter().filter(|mark| mark.identity == task.identity);
        // An adopted entry may be from before the task's branch was made.
        let mark = of_that_name()
            .find(|mark| mark.place == entry.place)
            .or(of_that_name().next());
        entry.tasks.contains(&task.identity) && mark.is_some_and(|mark| mark.is_of(task))
    }
}

impl Journal {
    pub fn entries_for<'a>(&'a self, task: &'a TaskMark) -> impl DoubleEndedIterator<Item = &'a Entry> {
        self.entries.iter().filter(|entry| self.head.counts_for(entry, task))
    }

    /// Makes the task the session's latest, or brings its mark up to date.
    pub fn take_up(&mut self, task: TaskMark, adoption: Adoption) {
        let turn_start = self.start_of_turn();
        for (index, entry) in self.entries.iter_mut().enumerate() {
            let is_adopted = if entry.tasks.is_empty() {
                index >= turn_start || adoption == Adoption::AllWithoutTask
            } else {
                index >= turn_start && matches!(entry.deed, Deed::Message(_)) && !entry.tasks.contains(&task.identity)
            };
            if is_adopted {
                entry.tasks.push(task.identity.clone());
                if let Adoption::ThisTurnAfterNotes(version) = adoption {
                    entry.notes.push(version);
                }
            }
        }
        let marks = &mut self.head.tasks;
        marks.retain(|mark| mark.identity != task.identity || mark.place != task.place);
        marks.push(task);
    }

    /// Has what counts for `task` count for the task of another identity, or for none.
    pub fn hand_over(&mut self, task: &TaskMark, to: Option<&str>) {
        for entry in &mut self.entries {
            if self.head.counts_for(entry, task) {
                entry.tasks.retain(|identity| *identity != task.identity);
                entry.tasks.extend(to.map(str::to_owned));
            }
        }
        self.head.tasks.retain(|mark| to.is_some() || !mark.is_of(task));
        for mark in self.head.tasks.iter_mut().filter(|mark| mark.is_of(task)) {
            mark.identity = to.unwrap_or_default().to_owned();
        }
    }

    pub fn forget(&mut self, task: &TaskMark) {
        self.entries.retain(|entry| !self.head.counts_for(entry, task));
        self.head.tasks.retain(|mark| !mark.is_of(task));
    }

    /// The index after the last reply before the user's last request. A bare "yes" goes on with the turn before it.
    fn start_of_turn(&self) -> usize {
        let last_request = self.entries.iter().rposition(|entry| entry.telling_message().is_some());
        let before = &self.entries[..last_request.unwrap_or(self.entries.len())];
        let last_reply = before
            .iter()
            .rposition(|entry| matches!(entry.deed, Deed::Reply { .. }));
        last_reply.map_or(0, |index| index + 1)
    }
}
