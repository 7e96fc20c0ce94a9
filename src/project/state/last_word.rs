//! What an agent last said of a task, kept for a later session until the notes are saved again.

use serde::{Deserialize, Serialize};

use super::sessions;
use super::store::Store;
use crate::project::{Location, Project};
use crate::sys::{Env, read};
use crate::text::fingerprint;

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    Reply,
    Summary,
}

#[derive(Debug, Deserialize, Serialize)]
pub struct LastWord {
    pub origin: Origin,
    pub lines: Vec<String>,
    pub date: String,
    session: Option<String>,
    /// The task's files as they were then. Their times would change with every checkout.
    notes: Vec<u64>,
}

fn store(env: &Env, project: &Project) -> Store {
    Store::private(env, project, "replies")
}

/// Replaces what was kept, unless there is nothing to keep.
pub fn keep(env: &Env, project: &Project, task: &Location, origin: Origin, lines: Vec<String>) {
    if lines.is_empty() {
        return;
    }
    let last_word = LastWord {
        origin,
        lines,
        date: env.today().to_string(),
        session: env.actor.session().map(str::to_owned),
        notes: fingerprints_of_notes(task),
    };
    let _ = store(env, project).update(&sessions::identity(project, task), |kept| *kept = Some(last_word));
}

/// What the caller has not heard and the notes do not cover: it is another session's, and newer than the notes.
pub fn unheard(env: &Env, project: &Project, task: &Location) -> Option<LastWord> {
    let kept = store(env, project).read::<Option<LastWord>>(&sessions::identity(project, task))?;
    let is_own = kept.session.is_some() && kept.session.as_deref() == env.actor.session();
    (!is_own && kept.notes == fingerprints_of_notes(task)).then_some(kept)
}

pub fn forget(env: &Env, project: &Project, task: &Location) {
    store(env, project).remove(&sessions::identity(project, task));
}

pub fn forget_all(env: &Env, project: &Project) {
    for file in store(env, project).files() {
        let _ = std::fs::remove_file(file);
    }
}

fn fingerprints_of_notes(task: &Location) -> Vec<u64> {
    let contents = task.paths().filter_map(|path| read::optional_bytes(&path, "").ok()?);
    contents.map(|bytes| fingerprint(&bytes)).collect()
}
