//! Moves the messages and last words that 0.2.0 stored into journals. Each old file goes once its content is safe.

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::Path;

use serde::Deserialize;

use super::{Journals, marks};
use crate::journal::{Deed, Entry, Journal, Place, TaskMark};
use crate::project::state::sessions;
use crate::project::state::store::{self, Store};
use crate::project::{Location, Project, listing};
use crate::sys::{Env, absolute, read};
use crate::task::said::Message;
use crate::text::fingerprint;

/// The first line of a file of messages.
#[derive(Deserialize)]
struct Owner {
    task: Option<String>,
}

/// Each further line.
#[derive(Deserialize)]
struct KeptMessage {
    #[serde(flatten)]
    message: Message,
    session: String,
    /// How many the session had been through when this was said.
    compactions: usize,
}

#[derive(Default, Deserialize)]
struct Bookmark {
    compactions: usize,
}

#[derive(Deserialize)]
struct LastWord {
    origin: String,
    lines: Vec<String>,
    session: Option<String>,
    notes: Vec<u64>,
}

/// Must come before any other use of the journals, so that the old entries are the first.
pub fn run(env: &Env, project: &Project) {
    let journals = &Journals::new(env, project);
    let outside = project.of_outside_root();
    // The project as 0.2.0 saw it, by which the old records are named.
    let earlier = outside.as_ref().unwrap_or(project);
    let said = Store::private(env, earlier, "said");
    for file in said.files_latest_first().iter().rev() {
        let bytes = said.read_file(file);
        let task = owner(&bytes).map(|task| absolute(&earlier.dir, Path::new(&task)));
        // The folder above an outside root may be a project too, and its other records are its own.
        if outside.is_some() && !task.as_ref().is_some_and(|task| task.starts_with(&project.root)) {
            continue;
        }
        let task = task.map(|task| project.path_text(&task));
        if move_messages(journals, earlier, file, &bytes, task).is_ok() {
            let _ = fs::remove_file(file);
        }
    }
    let replies = Store::private(env, earlier, "replies");
    let files = replies.files_latest_first();
    if files.is_empty() {
        return;
    }
    // Only the hash in a file's name tells its task.
    let tasks = listing::list(project, true)
        .map(|listing| listing.tasks)
        .unwrap_or_default();
    for file in files.iter().rev() {
        let task = tasks
            .iter()
            .find(|task| replies.path(sessions::identity(earlier, task)).as_ref() == Some(file));
        if outside.is_some() && task.is_none() {
            continue;
        }
        if move_last_word(journals, file, &replies.read_file(file), task).is_ok() {
            let _ = fs::remove_file(file);
        }
    }
}

/// The task that a file of messages belongs to.
fn owner(bytes: &[u8]) -> Option<String> {
    let first_line = bytes.split(|&byte| byte == b'\n').next()?;
    serde_json::from_slice::<Owner>(first_line).ok()?.task
}

fn move_messages(
    journals: &Journals,
    earlier: &Project,
    file: &Path,
    bytes: &[u8],
    task: Option<String>,
) -> io::Result<()> {
    let lines = bytes.split(|&byte| byte == b'\n').skip(1);
    let kept: Vec<KeptMessage> = lines.filter_map(|line| serde_json::from_slice(line).ok()).collect();
    let bookmarks = Store::private(journals.env, earlier, "bookmarks");
    let latest = store::last_written(journals.env, file);
    let mut by_session: BTreeMap<&str, Vec<(i64, &KeptMessage)>> = BTreeMap::new();
    // The messages had no times. A second between each two keeps their order across sessions.
    for (at, one) in (latest + 1 - kept.len() as i64..).zip(&kept) {
        by_session.entry(&one.session).or_default().push((at, one));
    }
    for (session, messages) in by_session {
        let compactions = bookmarks.read::<Bookmark>(session).compactions;
        journals.update(session, |journal| {
            for (at, one) in messages {
                add_compactions(journal, at, one.compactions);
                add(journal, at, task.as_ref(), Deed::Message(one.message.clone()));
            }
            add_compactions(journal, journal.last_active(), compactions);
        })?;
    }
    Ok(())
}

fn move_last_word(journals: &Journals, file: &Path, bytes: &[u8], task: Option<&Location>) -> io::Result<()> {
    let Ok(LastWord {
        origin,
        lines,
        session,
        notes,
    }) = serde_json::from_slice(bytes)
    else {
        return Ok(());
    };
    let deed = match origin.as_str() {
        "summary" => Deed::Summary { text: lines.join("\n") },
        _ => Deed::Reply {
            text: lines.join("\n\n"),
        },
    };
    let at = store::last_written(journals.env, file);
    let identity = task.map(|task| sessions::identity(journals.project, task));
    let unchanged = task.filter(|task| fingerprints_of_files(task) == notes);
    let version = unchanged.map(|task| marks::version_of_notes(journals.project, task));
    journals.update(session.as_deref().unwrap_or("unknown"), |journal| {
        add(journal, at, identity.as_ref(), deed.clone());
        if let Some(entry) = journal.entries.iter_mut().rfind(|entry| entry.deed == deed) {
            entry.notes = Vec::from_iter(version);
        }
    })
}

/// What a last word has of its task's files.
fn fingerprints_of_files(task: &Location) -> Vec<u64> {
    let contents = task.paths().filter_map(|path| read::optional_bytes(&path, "").ok()?);
    contents.map(|bytes| fingerprint(&bytes)).collect()
}

fn add_compactions(journal: &mut Journal, at: i64, total: usize) {
    for _ in journal.compactions().count()..total {
        add(journal, at, None, Deed::Compacted);
    }
}

fn add(journal: &mut Journal, at: i64, task: Option<&String>, deed: Deed) {
    if let Some(identity) = task
        && journal.head.tasks.iter().all(|mark| mark.identity != *identity)
    {
        journal.head.tasks.push(TaskMark {
            identity: identity.clone(),
            place: Place::default(),
            traits: Vec::new(),
        });
    }
    let tasks = Vec::from_iter(task.cloned());
    // Another process may have moved the same file, or this one before it was killed.
    let is_there = |entry: &Entry| entry.deed == deed && entry.tasks == tasks;
    if deed == Deed::Compacted || !journal.entries.iter().any(is_there) {
        journal.entries.push(Entry {
            tasks,
            ..Entry::new(at, "", Place::default(), deed)
        });
    }
}
