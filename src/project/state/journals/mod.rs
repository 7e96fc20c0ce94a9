//! The journals of a repository's sessions. They are private, bounded, and go when they have been idle for 30 days.

mod adoption;
pub mod marks;
pub mod migration;

use std::io::{self, Read, Seek, SeekFrom};
use std::path::PathBuf;
use std::time::Duration;

use super::store::{KEPT_FOR, Store};
use crate::journal::{self, Adoption, Entry, Head, Journal, TaskMark};
use crate::project::{Location, Project};
use crate::sys::Env;

const KIND: &str = "journals";
/// A journal is thinned each time that it grows past a multiple of this.
const THINNING_STEP_BYTES: u64 = 64 * 1024;
/// Enough for the longest entry.
const END_BYTES: u64 = 64 * 1024;

pub struct Journals<'a> {
    env: &'a Env,
    project: &'a Project,
}

impl<'a> Journals<'a> {
    pub fn new(env: &'a Env, project: &'a Project) -> Self {
        Self { env, project }
    }

    /// The journal of one session, without what the settings say not to keep.
    pub fn of_session(&self, session: &str) -> Option<Journal> {
        let store = self.store();
        self.load(&store, store.path(session)?)
            .map(|journal| self.shown(journal))
    }

    /// Each journal, the latest first, without what the settings say not to keep. One is read only when it is asked for.
    pub fn latest_first(&self) -> impl Iterator<Item = Journal> {
        self.stored(|_| true).map(|journal| self.shown(journal))
    }

    /// The same, for the sessions that had the task.
    pub fn of_task(&self, task: &TaskMark) -> impl Iterator<Item = Journal> {
        self.stored(|head| head.has_task(task))
            .map(|journal| self.shown(journal))
    }

    /// The journals with a wanted head, the latest first, with all that they hold.
    pub fn stored(&self, is_wanted: impl Fn(&Head) -> bool) -> impl Iterator<Item = Journal> {
        let store = self.store();
        store.files_latest_first().into_iter().filter_map(move |file| {
            Head::parse(&store.read_first_line(&file)).filter(&is_wanted)?;
            self.load(&store, file)
        })
    }

    /// The first line of each journal, the latest first.
    pub fn heads(&self) -> impl Iterator<Item = Head> {
        let store = self.store();
        let files = store.files_latest_first().into_iter();
        files.filter_map(move |file| Head::parse(&store.read_first_line(&file)))
    }

    /// The last entry that the settings allow. Only the end of the journal is read.
    pub fn last_entry(&self, session: &str) -> Option<Entry> {
        let mut file = self.store().open_to_read(session)?;
        let start = file.metadata().ok()?.len().saturating_sub(END_BYTES);
        let mut end = Vec::new();
        file.seek(SeekFrom::Start(start)).ok()?;
        file.read_to_end(&mut end).ok()?;
        let hooks = &self.project.config.hooks;
        end.rsplit(|&byte| byte == b'\n')
            .filter_map(|line| serde_json::from_slice::<Entry>(line).ok())
            .find(|entry| entry.deed.is_allowed(hooks.keep_prompts, hooks.autosave))
    }

    pub fn path(&self, session: &str) -> Option<PathBuf> {
        self.store().path(session)
    }

    pub fn has(&self, session: &str) -> bool {
        self.path(session).is_some_and(|file| file.is_file())
    }

    /// Adds to a session's journal. `task` is the one that the session has in hand.
    pub fn add(&self, session: &str, entries: &[Entry], task: Option<&Location>) -> io::Result<()> {
        let store = self.store();
        let lines = journal::as_lines(entries)?;
        // This is what nearly every event comes to, and it needs none of the earlier entries.
        if let Some(head) = head_in(&store, session)
            && entries.iter().all(|entry| head.has_mark_for(entry))
            && store.append(session, &lines, THINNING_STEP_BYTES)?
        {
            return Ok(());
        }
        let mark = task.map(|task| marks::of(self.env, self.project, task));
        self.update(session, |journal| {
            if let Some(mark) = mark {
                journal.take_up(mark.for_storing(), Adoption::ThisTurn);
            }
            journal.entries.extend_from_slice(entries);
            journal.thin();
        })
    }

    /// Notes that a session has the task, as the task is now. A session with no journal is given none.
    pub fn take_up(&self, session: &str, task: &Location, adoption: Adoption) {
        let Some(head) = head_in(&self.store(), session) else {
            return;
        };
        let mark = marks::of(self.env, self.project, task).for_storing();
        if adoption == Adoption::AllWithoutTask || head.tasks.last() != Some(&mark) {
            let _ = self.update(session, |journal| journal.take_up(mark, adoption));
        }
    }

    /// Has all that counts for a task count for the task of another identity, or for none.
    pub fn hand_over(&self, task: &TaskMark, to: Option<&str>) {
        for journal in self.stored(|head| head.has_task(task)) {
            let _ = self.update(&journal.head.session, |journal| journal.hand_over(task, to));
        }
    }

    /// After a change to the task was undone: the notes may no longer hold what a message was retired for.
    pub fn bring_back_retired(&self, task: &Location) {
        let task = marks::of(self.env, self.project, task);
        for journal in self.stored(|head| head.has_task(&task)) {
            if journal.entries_for(&task).any(|entry| entry.is_retired) {
                let _ = self.update(&journal.head.session, |Journal { head, entries }| {
                    for entry in entries.iter_mut().filter(|entry| head.counts_for(entry, &task)) {
                        entry.is_retired = false;
                    }
                });
            }
        }
    }

    /// After a task was renamed, archived or restored.
    pub fn follow_move(&self, old: &Location, new: &Location) {
        // A task of the new name may have been deleted by hand, and what was said for it is not this one's.
        self.hand_over(&marks::by_name(self.env, self.project, new), None);
        let moved = marks::of(self.env, self.project, new);
        let before = TaskMark {
            traits: moved.traits,
            ..marks::by_name(self.env, self.project, old)
        };
        self.hand_over(&before, Some(&moved.identity));
    }

    pub fn forget(&self, session: &str) -> io::Result<()> {
        self.path(session).map_or(Ok(()), std::fs::remove_file)
    }

    /// Changes a session's journal, which is made if there is none.
    pub fn update(&self, session: &str, change: impl FnOnce(&mut Journal)) -> io::Result<()> {
        let store = Store::of_repository(self.env, self.project, KIND)?;
        let last_active = store.update_bytes(session, |bytes| {
            let mut journal = Journal::parse(bytes).unwrap_or_else(|| Journal::new(session));
            change(&mut journal);
            *bytes = journal.to_bytes()?;
            Ok(journal.entries.iter().map(|entry| entry.at).max())
        })?;
        // The file's time orders the journals and lets them expire, so it must be that of the session's last activity.
        if let Some(last_active) = last_active {
            store.set_idle_time(session, self.time_since(last_active));
        }
        Ok(())
    }

    fn load(&self, store: &Store, file: PathBuf) -> Option<Journal> {
        let journal = Journal::parse(&store.read_file(&file))?;
        if !journal.entries.is_empty() && self.time_since(journal.last_active()) > KEPT_FOR {
            store.remove(&journal.head.session);
            return None;
        }
        Some(journal)
    }

    fn shown(&self, mut journal: Journal) -> Journal {
        let hooks = &self.project.config.hooks;
        journal
            .entries
            .retain(|entry| entry.deed.is_allowed(hooks.keep_prompts, hooks.autosave));
        journal
    }

    fn time_since(&self, unix_time: i64) -> Duration {
        Duration::from_secs(self.env.unix_time().saturating_sub(unix_time).try_into().unwrap_or(0))
    }

    fn store(&self) -> Store {
        Store::of_known_repository(self.env, self.project, KIND)
    }
}

fn head_in(store: &Store, session: &str) -> Option<Head> {
    Head::parse(&store.read_first_line(&store.path(session)?))
}
