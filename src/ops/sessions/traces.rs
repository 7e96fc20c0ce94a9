//! Deletes what the hooks have stored of a session's words outside its journal. Wherever `only` is `None`, every
//! session is meant.

use std::fs;
use std::io;
use std::path::Path;

use serde_json::Value;

use crate::git::Git;
use crate::journal::{Deed, Journal};
use crate::ops::Context;
use crate::project::Project;
use crate::project::state::store::{self, Store};
use crate::project::state::{autosave, plans, transcripts};
use crate::sys::{Env, resolve};

/// `slack_seconds` is how long before or after a compaction's entry its note may have been stored.
pub fn delete(context: &Context, only: Option<&Journal>, slack_seconds: i64) -> io::Result<()> {
    let Context { env, project, .. } = context;
    let id = only.map(|journal| journal.head.session.as_str());
    // Without its request, a note that is still being written is never saved.
    let requests = Store::private(env, project, autosave::RECORDS);
    delete_files(&requests, |file| {
        id.is_none_or(|id| requests.path(id).as_deref() == Some(file))
    })?;
    delete_unsaved_notes(context, only, slack_seconds)?;
    for checkout in other_checkouts(context).iter().chain([project]) {
        take_from_list(&Store::in_project(checkout, plans::STORE), plans::KEY, id)?;
        let copies = transcripts::store(checkout);
        delete_files(&copies, |file| {
            // A repository could ship a link to have some other folder emptied.
            let is_in_place = resolve(file).is_ok_and(|real| real == file);
            is_in_place && id.is_none_or(|id| is_transcript_of(&copies, file, id))
        })?;
    }
    Ok(())
}

/// A note's notice names its session. Once the notice has been given, only the note's time tells whose it is.
fn delete_unsaved_notes(context: &Context, only: Option<&Journal>, slack_seconds: i64) -> io::Result<()> {
    let Context { env, project, .. } = context;
    let notes = Store::private(env, project, autosave::UNSAVED_NOTES);
    let notices = Store::private(env, project, autosave::UNSAVED_NOTICES);
    let waiting: Vec<Value> = notices.read(autosave::WHOLE_PROJECT);
    let is_of = |file: &Path, journal: &Journal| {
        let is_about_file = |notice: &&Value| {
            let path = notice["request_id"].as_str().and_then(|request| notes.path(request));
            path.is_some_and(|path| path.file_stem() == file.file_stem())
        };
        if let Some(notice) = waiting.iter().find(is_about_file) {
            return notice["session"] == journal.head.session;
        }
        let idle_time = file.metadata().map(|file| store::idle_time(&file)).unwrap_or_default();
        let written = env.unix_time().saturating_sub_unsigned(idle_time.as_secs());
        let compactions = journal.entries.iter().filter(|entry| entry.deed == Deed::Compacted);
        let mut times = compactions.map(|entry| entry.at).chain([journal.last_active()]);
        times.any(|at| (at - written).abs() <= slack_seconds)
    };
    delete_files(&notes, |file| only.is_none_or(|journal| is_of(file, journal)))?;
    take_from_list(
        &notices,
        autosave::WHOLE_PROJECT,
        only.map(|journal| journal.head.session.as_str()),
    )
}

/// A copy is named after its session and its length.
fn is_transcript_of(copies: &Store, file: &Path, id: &str) -> bool {
    let length = file.metadata().map(|file| file.len()).unwrap_or_default();
    let path = copies.path(transcripts::key(Some(id), length));
    path.is_some_and(|path| path.file_stem() == file.file_stem())
}

/// For a record that is a list, each of whose members names its session.
fn take_from_list(store: &Store, key: &str, id: Option<&str>) -> io::Result<()> {
    let is_meant = |member: &Value| id.is_none_or(|id| member["session"] == id);
    if !store.read::<Vec<Value>>(key).iter().any(is_meant) {
        return Ok(());
    }
    store.update(key, |list: &mut Vec<Value>| list.retain(|member| !is_meant(member)))
}

fn delete_files(store: &Store, is_meant: impl Fn(&Path) -> bool) -> io::Result<()> {
    for file in store.files().iter().filter(|file| is_meant(file)) {
        fs::remove_file(file)?;
    }
    Ok(())
}

/// The same project in the repository's other worktrees, each of which has local state of its own.
fn other_checkouts(context: &Context) -> Vec<Project> {
    let Some(git) = Git::around(&context.project.dir) else {
        return Vec::new();
    };
    let below_top = context.project.dir.strip_prefix(&git.top).unwrap_or(Path::new(""));
    let project_in = |top: &Path| {
        let env = Env::read(Some(&top.join(below_top)), None, context.env.actor.clone());
        Project::find(&env.ok()?).ok()
    };
    let others = git.other_worktrees();
    others.iter().filter_map(|other| project_in(&other.git.top)).collect()
}
