//! What a session remembers between asking a summariser for a note and telling the user of it. The id in it decides
//! what gets written, so the record is private: a clone cannot bring one.

use std::io;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::private::PrivateStore;
use crate::capture::autosave::held::Baseline;
use crate::project::Project;
use crate::sys::Env;

const RECORDS: &str = "autosave";
const WORKING_PROJECTS: &str = "autosave-works";
/// The key of a record that a project has only one of.
const WHOLE_PROJECT: &str = "";
const UNSAVED_NOTES: &str = "unsaved-notes";

#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct AutosaveRecord {
    /// The latest request, until its note comes.
    pub request: Option<NoteRequest>,
    /// How many subagents are in the middle of a compaction of their own.
    pub subagents_compacting: usize,
    /// What the user has yet to be told.
    pub notices: Vec<Notice>,
}

#[derive(Debug, Deserialize, Serialize)]
pub struct NoteRequest {
    pub id: String,
    /// The task's identity.
    pub task: String,
    pub baseline: Baseline,
    /// A summary without the note has been taken for the answer.
    pub is_answered: bool,
}

#[derive(Debug, Deserialize, Serialize)]
pub struct Notice {
    pub text: String,
    /// The agent is told as well, since there is something for it to do.
    pub is_for_agent_too: bool,
}

impl AutosaveRecord {
    /// The record of the caller's session.
    pub fn read(env: &Env, project: &Project) -> Self {
        match env.actor.session() {
            Some(id) => PrivateStore::new(env, project, RECORDS).read(id),
            None => Self::default(),
        }
    }

    /// Changes the record of the caller's session, if there is a session and its record can be written.
    pub fn update<R>(env: &Env, project: &Project, change: impl FnOnce(&mut Self) -> R) -> Option<R> {
        let id = env.actor.session()?;
        PrivateStore::new(env, project, RECORDS).update(id, change).ok()
    }
}

/// Whether a summariser's note has been saved in this project, recently enough for its record to be kept.
pub fn has_worked(env: &Env, project: &Project) -> bool {
    PrivateStore::new(env, project, WORKING_PROJECTS).read(WHOLE_PROJECT)
}

pub fn mark_as_working(env: &Env, project: &Project) {
    let store = PrivateStore::new(env, project, WORKING_PROJECTS);
    let _ = store.update(WHOLE_PROJECT, |has_worked| *has_worked = true);
}

/// Stores a note that could not be applied, and returns its file.
pub fn keep_note(env: &Env, project: &Project, request_id: &str, markdown: &str) -> io::Result<PathBuf> {
    PrivateStore::new(env, project, UNSAVED_NOTES).write_markdown(request_id, markdown)
}
