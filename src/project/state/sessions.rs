//! What is remembered of a Claude Code session: its task, and the edits that the notes do not cover yet.
//!
//! These records only help. A failure to keep one never fails a command.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::store::RecordStore;
use crate::project::{Location, Project, discover};
use crate::sys::{Env, absolute};

const MAX_FILES: usize = 200;

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Session {
    /// The identity of its task, from the project.
    pub task: Option<String>,
    /// The task of the session that `/clear` ended just before this one began.
    pub predecessor: Option<String>,
    /// A conversation is under way.
    pub started: bool,
    /// The files edited since the last Stop.
    pub turn: Vec<String>,
    /// The files edited while it had no task.
    pub unclaimed: Vec<String>,
    /// How many saves of its task it has taken note of.
    pub saves: u64,
    /// It has been asked to save before stopping, and has not saved since.
    pub asked_at_stop: bool,
    pub context: Context,
}

/// What holds until the next compaction.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Context {
    pub has_brief: bool,
    /// The tokens in use when last seen, and at the last save.
    pub tokens: u64,
    pub tokens_at_save: u64,
    /// How full the status line last found it.
    pub percent: u8,
    pub nudged: bool,
    /// Fingerprints of the reminders that were given.
    pub reminded: Vec<u64>,
}

impl Session {
    pub fn read(env: &Env, project: &Project) -> Self {
        env.actor
            .session()
            .map(|id| RecordStore::new(project, "sessions").read(id))
            .unwrap_or_default()
    }

    /// Changes the record of the session, if there is a session and its record can be written.
    pub fn update<R>(env: &Env, project: &Project, change: impl FnOnce(&mut Self) -> R) -> Option<R> {
        RecordStore::new(project, "sessions")
            .update(env.actor.session()?, change)
            .ok()
    }

    /// Makes `task` its task. The edits that it made before it had one count as that task's.
    pub fn tie(&mut self, project: &Project, task: &str) {
        if self.task.as_deref() != Some(task) {
            self.task = Some(task.to_owned());
            self.context.has_brief = false;
            self.saves = Unsaved::read(project, task).saves;
        }
        self.claim(project, task);
    }

    /// Hands the edits that it made with no task over to `task`.
    pub fn claim(&mut self, project: &Project, task: &str) {
        if !self.unclaimed.is_empty() {
            Unsaved::update(project, task, |unsaved| {
                self.unclaimed
                    .drain(..)
                    .for_each(|file| remember(&mut unsaved.files, file))
            });
        }
    }
}

/// A task's edits since its notes were last saved, from every session.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Unsaved {
    /// From the project, the latest last.
    pub files: Vec<String>,
    /// Counts the saves, so that a session notices one that was made elsewhere.
    pub saves: u64,
}

impl Unsaved {
    pub fn read(project: &Project, task: &str) -> Self {
        RecordStore::new(project, "edits").read(task)
    }

    /// The record after the change.
    pub fn update(project: &Project, task: &str, change: impl FnOnce(&mut Self)) -> Self {
        let changed = RecordStore::new(project, "edits").update(task, |unsaved| {
            change(unsaved);
            unsaved.clone()
        });
        changed.unwrap_or_default()
    }

    pub fn save(&mut self) {
        *self = Self {
            files: Vec::new(),
            saves: self.saves + 1,
        };
    }
}

/// Adds a file to a bounded list that holds each once.
pub fn remember(files: &mut Vec<String>, file: String) {
    if !files.contains(&file) {
        files.push(file);
        files.drain(..files.len().saturating_sub(MAX_FILES));
    }
}

/// What a record calls the task.
pub fn identity(project: &Project, task: &Location) -> String {
    crate::sys::relative(&project.dir, &task.identity())
}

/// The task that the session is tied to, if it is still there.
pub fn task(env: &Env, project: &Project) -> Option<Location> {
    locate(project, &Session::read(env, project).task?)
}

/// The task that a record names, if it lies in the project.
pub fn locate(project: &Project, identity: &str) -> Option<Location> {
    let path = absolute(&project.dir, Path::new(identity));
    let inside = path.starts_with(&project.dir) || path.starts_with(&project.root);
    discover::at(project, Some(&path).filter(|_| inside)?).ok()?
}

/// Ties the session to a task whose brief it has just been given.
pub fn tie(env: &Env, project: &Project, task: &Location) {
    Session::update(env, project, |session| {
        session.tie(project, &identity(project, task));
        session.context.has_brief = true;
    });
}

/// After a write to the task: ties the session and, if notes were saved, forgets the edits that they now cover.
pub fn record_write(env: &Env, project: &Project, task: &Location, saved_notes: bool) {
    let task = identity(project, task);
    let in_session = Session::update(env, project, |session| session.tie(project, &task)).is_some();
    if saved_notes && (in_session || !Unsaved::read(project, &task).files.is_empty()) {
        Unsaved::update(project, &task, Unsaved::save);
    }
}

/// The files that sessions have edited for the task since its notes were saved, from the project.
pub fn unsaved_edits(project: &Project, task: &Location) -> Vec<String> {
    let mut files = Unsaved::read(project, &identity(project, task)).files;
    files.drain(..files.len().saturating_sub(MAX_FILES));
    files.retain(|file| absolute(&project.dir, Path::new(file)).starts_with(&project.dir));
    files
}

/// Keeps the task of a session that `/clear` ends, and gives it to the one that begins.
pub fn pass_on(project: &Project, task: Option<String>) -> Option<String> {
    RecordStore::new(project, "cleared")
        .update("task", |kept| std::mem::replace(kept, task))
        .ok()?
}
