//! Shows or deletes the user's messages that the hooks have kept.

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;
use serde::Serialize;

use super::Context;
use crate::error::ErrorKind;
use crate::journal::{Entry, Journal, MAX_MESSAGES, TaskMark};
use crate::project::discover;
use crate::project::state::journals::{Journals, marks};
use crate::project::state::off_record::OffRecord;
use crate::project::state::sessions;
use crate::sys::read;
use crate::task::said::Message;
use crate::text::visible::PrintablePath;

pub struct SaidRequest {
    /// A task's name or folder. With none, all that is kept for the project.
    pub task: Option<String>,
    pub forget: bool,
}

#[derive(Serialize)]
pub struct SaidReport {
    /// Whether `hooks.keep_prompts` is in effect.
    pub keeping: bool,
    pub forgotten: bool,
    pub records: Vec<SaidRecord>,
}

#[derive(Serialize)]
pub struct SaidRecord {
    pub task: Option<String>,
    /// The id of the session, where it has no task.
    pub session: Option<String>,
    pub file: String,
    pub count: usize,
    /// Empty once they are forgotten, and while keeping is switched off.
    pub messages: Vec<Message>,
}

/// Whom messages are listed under.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Owner {
    /// The id of a session, for what counts for no task.
    Session(String),
    /// A task's identity.
    Task(String),
}

#[derive(Default)]
struct Kept {
    /// The id of the latest session that has any.
    session: String,
    messages: Vec<(i64, Message)>,
}

pub fn run(context: &Context, request: &SaidRequest) -> Result<SaidReport> {
    let Context { env, project, .. } = context;
    let stored = Journals::new(env, project);
    let task = match &request.task {
        Some(typed) => Some(marks::of(env, project, &discover::named(env, project, typed)?)),
        None => None,
    };
    let journals: Vec<Journal> = stored
        .stored(|head| task.as_ref().is_none_or(|task| head.has_task(task)))
        .collect();
    if request.forget {
        forget(context, &journals, task.as_ref())?;
    }
    let keeping = project.config.hooks.keep_prompts;
    let mut records = Vec::new();
    for (owner, kept) in by_owner(&journals, task.as_ref()) {
        let messages = without_repeats(kept.messages, |message| message);
        let (task, session) = match owner {
            Owner::Task(identity) => {
                let location = sessions::locate(project, &identity);
                (Some(location.map_or(identity, |location| location.name)), None)
            }
            Owner::Session(id) => (None, Some(id)),
        };
        records.push(SaidRecord {
            task,
            session,
            file: stored.path(&kept.session).unwrap_or_default().printable(),
            count: messages.len(),
            messages: if keeping && !request.forget {
                messages
            } else {
                Vec::new()
            },
        });
    }
    Ok(SaidReport {
        keeping,
        forgotten: request.forget,
        records,
    })
}

/// The latest messages, the oldest first. What was said again stands last, since it may overrule what came in between.
pub fn without_repeats<T>(mut dated: Vec<(i64, T)>, message_of: impl Fn(&T) -> &Message) -> Vec<T> {
    dated.sort_by_key(|(at, _)| *at);
    let mut seen = HashSet::new();
    let latest_first = dated.into_iter().rev().map(|(_, one)| one);
    let mut kept: Vec<T> = latest_first
        .filter(|one| seen.insert(message_of(one).fingerprint()))
        .take(MAX_MESSAGES)
        .collect();
    kept.reverse();
    kept
}

/// `journals` has the latest first.
fn by_owner(journals: &[Journal], task: Option<&TaskMark>) -> BTreeMap<Owner, Kept> {
    let mut owners: BTreeMap<Owner, Kept> = BTreeMap::new();
    for journal in journals.iter().rev() {
        for entry in &journal.entries {
            let Some(message) = entry.telling_message() else {
                continue;
            };
            for owner in owners_of(journal, entry, task) {
                let kept = owners.entry(owner).or_default();
                kept.session.clone_from(&journal.head.session);
                kept.messages.push((entry.at, message.clone()));
            }
        }
    }
    owners
}

fn owners_of(journal: &Journal, entry: &Entry, only: Option<&TaskMark>) -> Vec<Owner> {
    match only {
        Some(task) if journal.head.counts_for(entry, task) => vec![Owner::Task(task.identity.clone())],
        Some(_) => Vec::new(),
        None if entry.tasks.is_empty() => vec![Owner::Session(journal.head.session.clone())],
        None => entry.tasks.iter().cloned().map(Owner::Task).collect(),
    }
}

fn forget(context: &Context, journals: &[Journal], task: Option<&TaskMark>) -> Result<()> {
    let Context { env, project, .. } = context;
    let failure = |what: &str, error: &std::io::Error| {
        ErrorKind::System.error(
            format!("{what}: {}", read::cause(error)),
            "check the state folder's permissions and free space, and run the command again",
        )
    };
    // A transcript's rows name no task, so all of the past is closed to reading. That comes first, so that no hook
    // reads back what is about to go, and a failure does not hold up the deleting.
    let ids: Vec<&str> = journals.iter().map(|journal| journal.head.session.as_str()).collect();
    let closed = OffRecord::forget(env, project, &ids, 0);
    let stored = Journals::new(env, project);
    for journal in journals {
        let session = &journal.head.session;
        match task {
            Some(task) => stored.update(session, |journal| journal.forget(task)),
            None => stored.forget(session),
        }
        .map_err(|error| failure("cannot delete what is kept", &error))?;
    }
    closed.map_err(|error| {
        failure(
            "the messages are deleted, but a transcript could bring them back",
            &error,
        )
    })
}
