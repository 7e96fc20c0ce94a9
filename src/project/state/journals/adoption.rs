//! What a new task takes over from the sessions that led to it.

use std::io;

use super::{Journals, marks};
use crate::journal::Adoption;
use crate::project::Location;
use crate::project::state::sessions::Origin;

/// How many sessions of one chain are adopted.
const MAX_CHAIN: usize = 20;

impl Journals<'_> {
    /// The note of the caller's session, unless a task has taken it over.
    pub fn own_note(&self) -> Option<String> {
        self.note_of(self.env.actor.session()?)
    }

    pub fn note_of(&self, session: &str) -> Option<String> {
        Some(self.of_session(session)?.open_note()?.deed.text().to_owned())
    }

    /// Has all that led to a task count for it: the work without a task of the caller's session, of the planner's, and
    /// of those that they carry on. After a failure it can be run again.
    pub fn adopt(&self, task: &Location, origin: &Origin) -> io::Result<()> {
        if origin.is_new {
            // A task of this name may have been deleted by hand, and what was said for it is not this one's.
            let namesake = marks::by_name(self.env, self.project, task);
            for journal in self.stored(|head| head.has_task(&namesake)) {
                self.update(&journal.head.session, |journal| journal.hand_over(&namesake, None))?;
            }
        }
        let mark = marks::of(self.env, self.project, task).for_storing();
        let latest = [self.env.actor.session(), origin.planner.as_deref()];
        let sessions: Vec<String> = latest.into_iter().flatten().flat_map(|id| self.chain(id)).collect();
        for session in sessions {
            self.update(&session, |journal| {
                journal.take_up(mark.clone(), Adoption::AllWithoutTask)
            })?;
        }
        Ok(())
    }

    /// A session and those that it carries on. The chain ends before one that had a task, since its work led to that.
    fn chain(&self, latest: &str) -> Vec<String> {
        let mut chain = Vec::new();
        let mut next = self.of_session(latest);
        while let Some(journal) = next
            && chain.len() < MAX_CHAIN
            && !chain.contains(&journal.head.session)
        {
            chain.push(journal.head.session);
            let earlier = journal.head.follows.and_then(|id| self.of_session(&id));
            next = earlier.filter(|earlier| earlier.head.tasks.is_empty());
        }
        chain
    }

    /// For a conversation that goes on under a new id: gives the caller's session the note that it had under the old.
    pub fn inherit_note(&self, earlier: &str) {
        if let Some(session) = self.env.actor.session()
            && let Some(note) = self.of_session(earlier).and_then(|old| old.open_note().cloned())
            && self.own_note().is_none()
        {
            let _ = self.update(session, |journal| {
                journal.head.follows = Some(earlier.to_owned());
                journal.set_note(note);
            });
        }
    }
}
