//! What a session remembers between asking a summariser for a note and telling the user of it. The id in it decides
//! what gets written, so the record is private: a clone cannot bring one.

use std::io;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::store::{self, Store};
use crate::capture::autosave::held::Baseline;
use crate::project::Project;
use crate::sys::Env;

const RECORDS: &str = "autosave";
const WORKING_PROJECTS: &str = "autosave-works";
/// The key of a record that a project has only one of.
const WHOLE_PROJECT: &str = "";
const UNSAVED_NOTES: &str = "unsaved-notes";
const UNSAVED_NOTICES: &str = "unsaved-notices";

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
    /// The task's identity. With none, the note is for the session's journal.
    pub task: Option<String>,
    /// The branch that was checked out, or "" for none. A record of 0.2.0 does not say.
    #[serde(default)]
    pub branch: Option<String>,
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
            Some(id) => Store::private(env, project, RECORDS).read(id),
            None => Self::default(),
        }
    }

    /// Changes the record of the caller's session, if there is a session and its record can be written.
    pub fn update<R>(env: &Env, project: &Project, change: impl FnOnce(&mut Self) -> R) -> Option<R> {
        let id = env.actor.session()?;
        Store::private(env, project, RECORDS).update(id, change).ok()
    }
}

/// Whether a summariser's note has been saved in this project, recently enough for its record to be kept.
pub fn has_worked(env: &Env, project: &Project) -> bool {
    Store::private(env, project, WORKING_PROJECTS).read(WHOLE_PROJECT)
}

pub fn mark_as_working(env: &Env, project: &Project) {
    let store = Store::private(env, project, WORKING_PROJECTS);
    let _ = store.update(WHOLE_PROJECT, |has_worked| *has_worked = true);
}

/// Stores a note until it is known to be saved whole, and returns its file.
pub fn keep_note(env: &Env, project: &Project, request_id: &str, markdown: &str) -> io::Result<PathBuf> {
    Store::private(env, project, UNSAVED_NOTES).write_markdown(request_id, markdown)
}

/// Word of a note that is not saved. It is the project's, because the session may have been killed with its hook.
#[derive(Deserialize, Serialize)]
struct UnsavedNotice {
    session: Option<String>,
    request_id: String,
    notice: Notice,
}

/// Sets what is to be said of a request's unsaved note, in place of what was set before.
pub fn set_unsaved_notice(env: &Env, project: &Project, request_id: &str, notice: Option<Notice>) {
    let store = Store::private(env, project, UNSAVED_NOTICES);
    let _ = store.update(WHOLE_PROJECT, |waiting: &mut Vec<UnsavedNotice>| {
        waiting.retain(|unsaved| unsaved.request_id != request_id);
        waiting.extend(notice.map(|notice| UnsavedNotice {
            session: env.actor.session().map(str::to_owned),
            request_id: request_id.to_owned(),
            notice,
        }));
    });
}

/// Takes the notices that wait for the caller's session. One that `is_starting` also gets those of others' unsaved notes.
pub fn take_notices(env: &Env, project: &Project, is_starting: bool) -> Vec<Notice> {
    let mut notices = Vec::new();
    if !AutosaveRecord::read(env, project).notices.is_empty() {
        AutosaveRecord::update(env, project, |record| notices.append(&mut record.notices));
    }
    let store = Store::private(env, project, UNSAVED_NOTICES);
    let is_due = |unsaved: &UnsavedNotice| is_starting || unsaved.session.as_deref() == env.actor.session();
    if store.read::<Vec<UnsavedNotice>>(WHOLE_PROJECT).iter().any(is_due) {
        let _ = store.update(WHOLE_PROJECT, |waiting: &mut Vec<UnsavedNotice>| {
            let due = waiting.extract_if(.., |unsaved| is_due(unsaved));
            notices.extend(due.map(|unsaved| unsaved.notice));
        });
    }
    notices
}

/// Deletes the request, the unsaved notes and the notices of one session or, with `None`, of all. Once a note's notice
/// has been given only its time tells whose it is, and `is_sessions_time` judges that.
pub fn forget(
    env: &Env,
    project: &Project,
    session: Option<&str>,
    is_sessions_time: impl Fn(i64) -> bool,
) -> io::Result<()> {
    // Without its request, a note that is still being written is never saved.
    let requests = Store::private(env, project, RECORDS);
    requests.remove_files(|file| session.is_none_or(|id| requests.is_file_of(id, file)))?;

    let notes = Store::private(env, project, UNSAVED_NOTES);
    let notices = Store::private(env, project, UNSAVED_NOTICES);
    let is_meant = |unsaved: &UnsavedNotice| session.is_none() || unsaved.session.as_deref() == session;
    let waiting: Vec<UnsavedNotice> = notices.read(WHOLE_PROJECT);
    notes.remove_files(|file| {
        match waiting
            .iter()
            .find(|unsaved| notes.is_file_of(&unsaved.request_id, file))
        {
            Some(unsaved) => is_meant(unsaved),
            None => session.is_none() || is_sessions_time(store::last_written(env, file)),
        }
    })?;
    notices.remove_from_list(WHOLE_PROJECT, is_meant)
}
