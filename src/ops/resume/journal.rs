//! What a task's brief takes from the journals: what happened since the notes were saved, and the user's older messages.

use std::collections::HashSet;

use jiff::Timestamp;
use jiff::civil::DateTime;

use super::Asker;
use super::newest::Accounts;
use crate::advice::{Call, Operation, Value};
use crate::brief::{Event, Happening, Need, Said};
use crate::journal::{Deed, Entry, Head, Journal, MAX_MESSAGES, Place, TaskMark, summary};
use crate::ops::Context;
use crate::ops::recap::Recap;
use crate::project::Location;
use crate::project::state::journals::{Journals, marks};
use crate::task::Task;
use crate::task::said::Message;
use crate::text::shorten;

/// Of what is newer than the notes, this much tells where the work stopped, beside the last reply.
const LATEST_MESSAGES: usize = 2;
const LATEST_WORK_LINES: usize = 3;
const MAX_REPLIES: usize = 4;
const MAX_WORK_LINES: usize = 8;
/// What is quoted of a reply that another has followed.
const EARLIER_REPLY_CHARS: usize = 160;

/// The journals that one brief draws on.
pub struct BriefJournals<'a> {
    context: &'a Context,
    task: Option<(&'a Location, TaskMark)>,
    /// Those of the task and the caller's own, the oldest first.
    journals: Vec<Journal>,
    recap: Option<&'a Recap>,
}

/// An entry, with what the reader has of it.
struct Recorded<'j> {
    entry: &'j Entry,
    is_own: bool,
    /// How many compactions its session has been through since.
    compactions: usize,
    is_of_recapped_session: bool,
    is_newer: bool,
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

    pub(super) fn said(&self, asker: Asker, accounts: &Accounts) -> Said {
        let mut recorded = self.recorded(accounts);
        recorded.retain(|one| !(asker == Asker::Hook && one.is_own && one.compactions == 0));
        let retired = recorded.extract_if(.., |one| one.entry.is_retired).count();
        recorded.sort_by_key(|one| one.is_newer);
        let mut events = Vec::new();
        for one in &recorded {
            if let Some(happening) = self.happening(one, accounts) {
                add(&mut events, self.event(one, happening));
            }
        }
        keep_latest_work(&mut events);
        let mut call = Call::new(Operation::Said);
        if let Some((location, _)) = &self.task {
            call = call.positional(Value::Text(location.argument().to_owned()));
        }
        Said {
            events,
            retired,
            command: self.context.spelling.call(&call),
        }
    }

    /// The messages that a later brief may quote, the oldest first.
    pub fn unretired_messages(&self) -> Vec<Message> {
        let recorded = self.recorded(&Accounts::default());
        let entries = recorded.iter().map(|one| one.entry).filter(|entry| !entry.is_retired);
        entries.filter_map(Entry::telling_message).cloned().collect()
    }

    /// Keeps the messages with these fingerprints out of later briefs. One that is said again comes back.
    pub fn retire(&self, fingerprints: &[u64]) {
        let stored = Journals::new(&self.context.env, &self.context.project);
        let is_spent = |head: &Head, entry: &Entry| {
            let message = entry
                .telling_message()
                .filter(|_| !entry.is_retired && self.is_meant(head, entry));
            // A message that leads from one task to the next may be spent for only one of them.
            entry.tasks.len() <= 1 && message.is_some_and(|message| fingerprints.contains(&message.fingerprint()))
        };
        for Journal { head, entries } in &self.journals {
            if entries.iter().any(|entry| is_spent(head, entry)) {
                let _ = stored.update(&head.session, |journal| {
                    for entry in &mut journal.entries {
                        entry.is_retired |= is_spent(head, entry);
                    }
                });
            }
        }
    }

    /// Whether an entry is the task's, or a message of the caller's session that has no task. With no task, all are meant.
    fn is_meant(&self, head: &Head, entry: &Entry) -> bool {
        let is_loose_message = self.is_own(head) && entry.tasks.is_empty() && entry.telling_message().is_some();
        is_loose_message || self.task.as_ref().is_none_or(|(_, mark)| head.counts_for(entry, mark))
    }

    fn is_own(&self, head: &Head) -> bool {
        self.context.env.actor.session() == Some(&head.session)
    }

    /// The oldest come first. What was said again stands only last, since it may overrule what came in between.
    fn recorded(&self, accounts: &Accounts) -> Vec<Recorded<'_>> {
        let recapped = self.recap.and_then(|recap| recap.session.as_ref());
        let mut recorded = Vec::new();
        for journal in &self.journals {
            let is_own = self.is_own(&journal.head);
            let mut compactions = journal.compactions().count();
            for entry in &journal.entries {
                compactions -= usize::from(entry.deed == Deed::Compacted);
                if self.is_meant(&journal.head, entry) {
                    recorded.push(Recorded {
                        entry,
                        is_own,
                        compactions,
                        is_of_recapped_session: recapped.is_some_and(|session| session.id == journal.head.session),
                        is_newer: false,
                    });
                }
            }
        }
        recorded.sort_by_key(|one| one.entry.at);
        let mut is_newer = false;
        for one in recorded.iter_mut().filter(|one| !one.entry.tasks.is_empty()) {
            is_newer = accounts.is_after_notes(one.entry).unwrap_or(is_newer);
            one.is_newer = is_newer;
        }
        let mut seen = HashSet::new();
        recorded.reverse();
        recorded.retain(|one| match one.entry.telling_message() {
            Some(message) => seen.len() < MAX_MESSAGES && seen.insert(message.fingerprint()),
            None => one.is_newer,
        });
        recorded.reverse();
        recorded
    }

    fn happening(&self, one: &Recorded, accounts: &Accounts) -> Option<Happening> {
        if let Some(message) = one.entry.telling_message() {
            if self.recap.is_some_and(|recap| recap.messages.contains(message)) {
                return one.is_newer.then_some(Happening::MessagesInRecap(1));
            }
            return Some(Happening::Message(message.clone()));
        }
        if one.is_of_recapped_session {
            return None;
        }
        // A session has its own replies, or a summary of them.
        let is_news = !one.is_own && accounts.is_after_handoff(self.local_time(one.entry));
        match &one.entry.deed {
            Deed::Reply { text } if is_news => {
                let text = summary::of_reply(text).join(" ");
                (!text.is_empty()).then_some(Happening::Reply(text))
            }
            Deed::Summary { text } if is_news => Some(Happening::Summary(text.clone())),
            Deed::Commit { id, subject } => Some(Happening::Commit {
                id: id.clone(),
                subject: subject.clone(),
            }),
            Deed::Edit { file } => Some(Happening::Edits(vec![file.clone()])),
            _ => None,
        }
    }

    fn event(&self, one: &Recorded, happening: Happening) -> Event {
        let mut occasion = self.local_time(one.entry).date().to_string();
        if let Some((_, mark)) = &self.task
            && one.is_newer
        {
            occasion += &elsewhere(&one.entry.place, &mark.place);
        }
        Event {
            happening,
            occasion,
            is_newer: one.is_newer,
            need: if one.is_own && one.compactions <= 1 {
                Need::Known
            } else {
                Need::Unknown
            },
        }
    }

    fn local_time(&self, entry: &Entry) -> DateTime {
        let time = Timestamp::from_second(entry.at).unwrap_or_default();
        self.context.env.now().time_zone().to_datetime(time)
    }
}

/// Edits in a row make one event, and so do all the messages that a recap quotes.
fn add(events: &mut Vec<Event>, mut event: Event) {
    match &mut event.happening {
        Happening::Edits(files) => {
            if let Some(last) = events.last_mut().filter(|last| last.occasion == event.occasion)
                && let Happening::Edits(earlier) = &mut last.happening
            {
                earlier.retain(|file| !files.contains(file));
                return earlier.append(files);
            }
        }
        Happening::MessagesInRecap(count) => events.retain(|earlier| match earlier.happening {
            Happening::MessagesInRecap(earlier_count) => {
                *count += earlier_count;
                false
            }
            _ => true,
        }),
        _ => {}
    }
    events.push(event);
}

/// Puts the end of the story first in line for room, and drops the replies and the work from long before it.
fn keep_latest_work(events: &mut Vec<Event>) {
    let mut messages = 0;
    let mut replies = 0;
    let mut work_lines = 0;
    events.reverse();
    events.retain_mut(|event| {
        let (is_latest, is_kept) = match &mut event.happening {
            Happening::Message(_) => {
                messages += 1;
                if event.is_newer && messages <= LATEST_MESSAGES {
                    event.need = Need::Latest;
                }
                return true;
            }
            Happening::MessagesInRecap(count) => {
                messages += *count;
                (true, true)
            }
            Happening::Reply(text) | Happening::Summary(text) => {
                replies += 1;
                if replies > 1 {
                    *text = shorten(text, EARLIER_REPLY_CHARS);
                }
                (replies == 1, replies <= MAX_REPLIES)
            }
            Happening::Commit { .. } | Happening::Edits(_) => {
                work_lines += 1;
                (work_lines <= LATEST_WORK_LINES, work_lines <= MAX_WORK_LINES)
            }
        };
        event.need = if is_latest { Need::Latest } else { Need::Background };
        is_kept
    });
    events.reverse();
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
