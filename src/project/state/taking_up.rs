//! What the stored state notes when a command takes a task up for the caller's session.

use super::journals::Journals;
use super::sessions::{Session, UnsavedEdits, identity};
use crate::journal::Adoption;
use crate::project::{Location, Project};
use crate::sys::Env;

/// After the session was given the task's brief: binds it to the task.
pub fn after_brief(env: &Env, project: &Project, task: &Location) {
    Session::update(env, project, |session| {
        session.bind_task(project, &identity(project, task));
        session.context.has_brief = true;
    });
    note_in_journal(env, project, task, Adoption::ThisTurn);
}

/// After a write to the task: binds the session and, if notes were saved, forgets the edits that they cover.
pub fn after_write(env: &Env, project: &Project, task: &Location, saved_notes: bool) {
    note_in_journal(env, project, task, Adoption::ThisTurn);
    let task = identity(project, task);
    let in_session = Session::update(env, project, |session| session.bind_task(project, &task)).is_some();
    // A person who uses no agent should get no record of edits.
    if saved_notes && (in_session || !UnsavedEdits::read(project, &task).files.is_empty()) {
        UnsavedEdits::update(project, &task, UnsavedEdits::mark_saved);
    }
}

/// After the task was made: all that the session did with no task has led to it.
pub fn after_creation(env: &Env, project: &Project, task: &Location) {
    note_in_journal(env, project, task, Adoption::AllWithoutTask);
    after_write(env, project, task, true);
}

fn note_in_journal(env: &Env, project: &Project, task: &Location, adoption: Adoption) {
    if let Some(session) = env.actor.session() {
        Journals::new(env, project).take_up(session, task, adoption);
    }
}
