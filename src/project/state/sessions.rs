//! What is remembered of an agent's session: its task, and the edits that the notes do not cover yet.
//!
//! These records only help. A failure to keep one never fails a command. They name a task by its [`identity`], and a
//! file by its path from the project.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::listening::Bookmark;
use super::store::Store;
use crate::journal::commands::OpenFailures;
use crate::project::{Location, Project, discover};
use crate::sys::{Env, absolute};

const MAX_FILES: usize = 200;

/// From here on, a compaction is near.
pub const NEARLY_FULL_PERCENT: u8 = 80;

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Session {
    pub task: Option<String>,
    /// The task of the session that was cleared just before this one began.
    pub predecessor: Option<String>,
    /// The task of the session that was compacted just before this id first appeared. No write relies on it.
    pub likely_task: Option<String>,
    /// A conversation is under way.
    pub started: bool,
    /// The latest `MAX_FILES`, without a task's own notes.
    #[serde(rename = "turn")]
    pub edited_this_turn: Vec<String>,
    #[serde(rename = "unclaimed")]
    pub edited_without_task: Vec<String>,
    /// The task's count of saves when the session last looked.
    #[serde(rename = "saves")]
    pub saves_seen: u64,
    /// The agent has been asked to save before stopping, and has not saved since.
    pub asked_at_stop: bool,
    pub context: ContextWindow,
    /// A new context that has not had its hint or its brief yet.
    pub late_start: Option<LateStart>,
    /// How far the transcript has been searched, for an agent that shows a compaction nowhere else.
    pub searched_for_compaction: Bookmark,
    /// The oldest first.
    pub answered: Vec<AnsweredEvent>,
    pub open_failures: OpenFailures,
    pub head: Option<HeadSighting>,
    /// The session is a fork, and it is not known yet of which other.
    pub seeks_parent: bool,
    pub editing: EditingTime,
    pub was_told_to_make_task: bool,
    #[serde(flatten)]
    pub lessons: KnownLessons,
    /// The tasks that the session made with a command that could not write the journals.
    pub unadopted: Vec<(String, Origin)>,
    /// The latest subagents, in an agent that names them.
    pub subagents: Vec<Subagent>,
    pub subagent_calls: SubagentCalls,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Subagent {
    pub id: String,
    /// Its context was compacted, and has not had the task's rules since.
    pub lacks_rules: bool,
    pub lessons: KnownLessons,
    /// Since its last compaction.
    pub lesson_remarks: u8,
}

/// What a session or a subagent need not be told again.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct KnownLessons {
    /// The edited files whose lessons have been looked up.
    pub looked_up: Vec<String>,
    /// The identities of the lessons that a remark or a brief has quoted.
    #[serde(rename = "told_lessons")]
    pub told: Vec<u64>,
}

/// The subagents that are at work, in an agent that does not mark their events.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct SubagentCalls {
    pub open: usize,
    /// How far the transcript has been searched for their ends.
    pub searched: Bookmark,
}

/// How a task came to be.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Origin {
    /// The session that proposed the task's plan.
    pub planner: Option<String>,
    /// The task's folder was not there before.
    pub is_new: bool,
}

/// How long the session has been editing with no task.
#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize)]
pub struct EditingTime {
    pub seconds: i64,
    /// In seconds since 1970.
    pub last_at: Option<i64>,
}

/// When the session last looked at git's HEAD.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
pub struct HeadSighting {
    /// Changes whenever HEAD moves.
    pub moves: u64,
    /// In seconds since 1970.
    pub at: i64,
}

/// How a context began.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum LateStart {
    New,
    Resumed,
    Cleared,
    Compacted,
}

/// An event that a second hook may still report.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct AnsweredEvent {
    /// Its fingerprint.
    pub event: u64,
    pub id: Option<u64>,
    /// In seconds since 1970.
    pub at: i64,
    /// Fingerprints of the hooks that have reported it.
    pub origins: Vec<u64>,
}

/// What is known of the model's context. It holds until the next compaction.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct ContextWindow {
    pub has_brief: bool,
    /// The tokens in use when last seen.
    pub tokens: u64,
    pub tokens_at_save: u64,
    /// How full the status line last found the context.
    pub percent: u8,
    /// The agent has been nudged to save, and has not saved since.
    pub nudged: bool,
    /// Fingerprints of the reminders that were given.
    pub reminded: Vec<u64>,
    pub lesson_remarks: u8,
}

impl Session {
    /// The record of the caller's session. A caller with no session has the default one.
    pub fn read(env: &Env, project: &Project) -> Self {
        match env.actor.session() {
            Some(id) => session_store(project, id).read(id),
            None => Self::default(),
        }
    }

    pub fn is_recorded(env: &Env, project: &Project) -> bool {
        env.actor.session().is_some_and(|id| session_store(project, id).has(id))
    }

    /// Changes the record of the caller's session, if there is a session and its record can be written.
    pub fn update<R>(env: &Env, project: &Project, change: impl FnOnce(&mut Self) -> R) -> Option<R> {
        let id = env.actor.session()?;
        session_store(project, id).update_in_place(id, change).ok()
    }

    /// Makes `task` the session's task. The edits made before it had one count as that task's.
    pub fn bind_task(&mut self, project: &Project, task: &str) {
        if self.task.as_deref() != Some(task) {
            self.task = Some(task.to_owned());
            self.context.has_brief = false;
            self.saves_seen = UnsavedEdits::read(project, task).saves;
        }
        self.hand_edits_to(project, task);
    }

    /// Counts the edits that the session made with no task as unsaved edits of `task`.
    fn hand_edits_to(&mut self, project: &Project, task: &str) {
        if self.edited_without_task.is_empty() {
            return;
        }
        UnsavedEdits::update(project, task, |unsaved| {
            for file in self.edited_without_task.drain(..) {
                add_file(&mut unsaved.files, file);
            }
        });
    }
}

/// A session that walks from the main checkout into a worktree keeps the one record that it has.
fn session_store(project: &Project, id: &str) -> Store {
    let own = Store::in_project(project, "sessions");
    if !own.has(id)
        && let Some(main) = Store::in_main_checkout(project, "sessions")
        && main.has(id)
    {
        return main;
    }
    own
}

/// A task's edits since its notes were last saved, from every session.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct UnsavedEdits {
    /// The latest is last.
    pub files: Vec<String>,
    /// Counts the saves, so that a session notices one that was made elsewhere.
    pub saves: u64,
}

impl UnsavedEdits {
    pub fn read(project: &Project, task: &str) -> Self {
        Store::in_project(project, "edits").read(task)
    }

    /// Returns the record after the change.
    pub fn update(project: &Project, task: &str, change: impl FnOnce(&mut Self)) -> Self {
        let changed = Store::in_project(project, "edits").update_in_place(task, |unsaved| {
            change(unsaved);
            unsaved.clone()
        });
        changed.unwrap_or_default()
    }

    pub fn mark_saved(&mut self) {
        self.files.clear();
        self.saves += 1;
    }
}

/// Adds a file to a bounded list that holds each once.
pub fn add_file(files: &mut Vec<String>, file: String) {
    if !files.contains(&file) {
        files.push(file);
        keep_latest(files);
    }
}

fn keep_latest(files: &mut Vec<String>) {
    files.drain(..files.len().saturating_sub(MAX_FILES));
}

/// What a record calls the task.
pub fn identity(project: &Project, task: &Location) -> String {
    project.path_text(&task.identity())
}

/// The task that the session is bound to, if it is still there.
pub fn task(env: &Env, project: &Project) -> Option<Location> {
    locate(project, &Session::read(env, project).task?)
}

/// The task that a record names, if it lies in the project.
pub fn locate(project: &Project, identity: &str) -> Option<Location> {
    let path = absolute(&project.dir, Path::new(identity));
    let at = |path: &Path| {
        if !path.starts_with(&project.dir) && !path.starts_with(&project.root) {
            return None;
        }
        discover::at(project, path).ok()?
    };
    at(&path).or_else(|| at(&absolute(&project.of_outside_root()?.dir, Path::new(identity))))
}

/// Has every record that names the task `old` name it `new`.
pub fn follow_rename(project: &Project, old: &str, new: &str) {
    let rename = |task: &mut Option<String>| {
        if task.as_deref() == Some(old) {
            *task = Some(new.to_owned());
        }
    };
    Store::in_project(project, "sessions").update_each(|session: &mut Session| {
        rename(&mut session.task);
        rename(&mut session.predecessor);
    });
    Store::in_project(project, "cleared").update_each(rename);
    let unsaved = UnsavedEdits::read(project, old);
    if unsaved.saves > 0 || !unsaved.files.is_empty() {
        UnsavedEdits::update(project, new, |record| *record = unsaved);
        UnsavedEdits::update(project, old, |record| *record = UnsavedEdits::default());
    }
}

/// The files that sessions have edited for the task since its notes were saved, and the caller's own for no task.
pub fn unsaved_edits(env: &Env, project: &Project, task: &Location) -> Vec<String> {
    let mut files = UnsavedEdits::read(project, &identity(project, task)).files;
    for file in Session::read(env, project)
        .edited_without_task
        .into_iter()
        .take(MAX_FILES)
    {
        add_file(&mut files, file);
    }
    // A record that came with a clone may be of any length, and name any path.
    keep_latest(&mut files);
    files.retain(|file| absolute(&project.dir, Path::new(file)).starts_with(&project.dir));
    files
}

/// The task that a cleared session has left, and that none has taken yet.
pub fn cleared_task(project: &Project) -> Option<String> {
    Store::in_project(project, "cleared").read("task")
}

/// Stores `task` and returns what was stored before. A session that is cleared leaves its task here, and the one that
/// follows takes it.
pub fn swap_cleared_task(project: &Project, task: Option<String>) -> Option<String> {
    Store::in_project(project, "cleared")
        .update_in_place("task", |stored| std::mem::replace(stored, task))
        .ok()?
}
