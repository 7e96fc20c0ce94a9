//! What a task's brief takes from the journals: the user's earlier messages, and an agent's last word.

use jiff::Timestamp;

use super::Asker;
use crate::advice::{Call, Operation, Value};
use crate::brief::{EarlierMessage, LastWord, Said};
use crate::journal::{Deed, Entry, Journal, MAX_MESSAGES, Place, TaskMark, summary};
use crate::ops::Context;
use crate::ops::recap::Recap;
use crate::ops::said::without_repeats;
use crate::project::Location;
use crate::project::state::journals::{Journals, marks};
use crate::task::Task;

/// The journals that one brief draws on.
pub struct BriefJournals<'a> {
    context: &'a Context,
    task: Option<(&'a Location, TaskMark)>,
    /// Those of the task and the caller's own, the oldest first.
    journals: Vec<Journal>,
    recap: Option<&'a Recap>,
}

impl<'a> BriefJournals<'a> {
    pub fn read(context: &'a Context, task: Option<(&'a Location, &Task)>) -> Self {
        let Context { env, project, .. } = context;
        let stored = Journals::new(env, project);
        let task = task.map(|(location, task)| (location, marks::of_loaded(env, project, location, task)));
        let mut journals = Vec::new();
        if let Some((_, mark)) = &task {
            let mut messages = 0;
            for journal in stored.of_task(mark) {
                messages += journal.entries_for(mark).filter_map(Entry::telling_message).count();
                journals.push(journal);
                if messages >= MAX_MESSAGES {
                    break;
                }
            }
        }
        journals.reverse();
        if let Some(id) = env.actor.session()
            && journals.iter().all(|journal| journal.head.session != id)
        {
            journals.extend(stored.of_session(id));
        }
        Self {
            context,
            task,
            journals,
            recap: None,
        }
    }

    /// Leaves out what the reader is given in a recap.
    pub fn after(self, recap: Option<&'a Recap>) -> Self {
        Self { recap, ..self }
    }

    /// What the user said for the task, and in the caller's own session for no task. With no task, all that was said there.
    pub fn said(&self, asker: Asker) -> Said {
        let mut dated = Vec::new();
        for journal in &self.journals {
            let is_own = self.is_own(journal);
            let mut compactions_since = journal
                .entries
                .iter()
                .filter(|entry| entry.deed == Deed::Compacted)
                .count();
            for entry in &journal.entries {
                compactions_since -= usize::from(entry.deed == Deed::Compacted);
                let is_meant = match &self.task {
                    Some((_, mark)) => journal.head.counts_for(entry, mark) || is_own && entry.tasks.is_empty(),
                    None => true,
                };
                let is_in_context = asker == Asker::Hook && is_own && compactions_since == 0;
                if is_meant
                    && !is_in_context
                    && let Some(message) = entry.telling_message()
                    && !self.recap.is_some_and(|recap| recap.messages.contains(message))
                {
                    let earlier = EarlierMessage {
                        message: message.clone(),
                        is_known: is_own && compactions_since <= 1,
                    };
                    dated.push((entry.at, earlier));
                }
            }
        }
        let mut call = Call::new(Operation::Said);
        if let Some((location, _)) = &self.task {
            call = call.positional(Value::Text(location.argument().to_owned()));
        }
        Said {
            messages: without_repeats(dated, |earlier| &earlier.message),
            command: self.context.spelling.call(&call),
        }
    }

    /// What an agent last said of the task, if the caller has not heard it and it is newer than the notes.
    pub fn last_word(&self) -> Option<LastWord> {
        let (location, mark) = self.task.as_ref()?;
        let is_word = |entry: &&Entry| matches!(entry.deed, Deed::Reply { .. } | Deed::Summary { .. });
        let last_of_each = self
            .journals
            .iter()
            .filter_map(|journal| Some((journal, journal.entries_for(mark).rfind(is_word)?)));
        let (journal, entry) = last_of_each.max_by_key(|(_, entry)| entry.at)?;
        let (origin, lines, notes) = match &entry.deed {
            Deed::Reply { text, notes } => ("The agent's last reply", summary::of_reply(text), notes),
            Deed::Summary { text, notes } => ("From its summary", text.lines().map(str::to_owned).collect(), notes),
            _ => return None,
        };
        let quoted = self.recap.and_then(|recap| recap.session.as_ref());
        let is_heard = self.is_own(journal) || quoted.is_some_and(|quoted| quoted.id == journal.head.session);
        if is_heard || lines.is_empty() || *notes != marks::fingerprints_of_notes(location) {
            return None;
        }
        let time = Timestamp::from_second(entry.at).ok()?;
        let date = self.context.env.now().time_zone().to_datetime(time).date();
        let elsewhere = elsewhere(&entry.place, &mark.place);
        Some(LastWord {
            label: format!("{origin} ({date}{elsewhere}), newer than the notes and not checked"),
            lines,
        })
    }

    fn is_own(&self, journal: &Journal) -> bool {
        self.context.env.actor.session() == Some(&journal.head.session)
    }
}

/// Names where something was said, unless that is here: what it says of files may not hold in this checkout.
fn elsewhere(there: &Place, here: &Place) -> String {
    let mut remarks = String::new();
    if there.worktree != here.worktree {
        remarks += &match &there.worktree {
            Some(folder) => format!(", in the worktree {folder}"),
            None => ", in the main checkout".to_owned(),
        };
    }
    if let Some(branch) = there.branch.as_ref().filter(|_| there.branch != here.branch) {
        remarks += &format!(", on the branch {branch}");
    }
    remarks
}
