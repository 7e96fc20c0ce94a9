//! What is remembered of a Claude Code session: its task, and the edits that the notes do not cover yet.
//!
//! These records only help. A failure to keep one never fails a command.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::local::Shelf;
use super::{Env, Location, Project, absolute, discover};

#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Session {
    /// The identity of its task, from the project.
    pub task: Option<String>,
}

impl Session {
    pub fn read(env: &Env, project: &Project) -> Self {
        env.session.as_deref().map(|id| Shelf::new(project, "sessions").read(id)).unwrap_or_default()
    }

    /// Changes the record of the session, if there is a session and its record can be written.
    pub fn update<R>(env: &Env, project: &Project, change: impl FnOnce(&mut Self) -> R) -> Option<R> {
        Shelf::new(project, "sessions").update(env.session.as_deref()?, change).ok()
    }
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

pub fn tie(env: &Env, project: &Project, task: &Location) {
    Session::update(env, project, |session| session.task = Some(project.show(&task.identity())));
}

/// After a write to the task: ties the session and, if notes were saved, forgets the edits that they now cover.
pub fn record_write(env: &Env, project: &Project, task: &Location, saved_notes: bool) {
    tie(env, project, task);
    if saved_notes && !unsaved_edits(project, task).is_empty() {
        let _ = Shelf::new(project, "edits").update(&project.show(&task.identity()), Vec::<String>::clear);
    }
}

/// The files that sessions tied to the task have edited since its notes were saved, from the project.
pub fn unsaved_edits(project: &Project, task: &Location) -> Vec<String> {
    Shelf::new(project, "edits").read(&project.show(&task.identity()))
}
