//! What the stored state notes when a command takes a task up for the caller's session.

use super::journals::{Journals, marks};
use super::sessions::{Origin, Session, UnsavedEdits, identity, locate};
use crate::journal::Adoption;
use crate::project::{Location, Project};
use crate::sys::Env;

/// After the session was given the task's brief: binds it to the task.
pub fn after_brief(env: &Env, project: &Project, task: &Location) {
    Session::update(env, project, |session| {
        session.bind_task(project, &identity(project, task));
        session.context.has_brief = true;
    });
    let adoption = Adoption::ThisTurnAfterNotes(marks::version_of_notes(project, task));
    note_in_journal(env, project, task, adoption);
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

/// After the task was made: it adopts the journals that led to it. An agent's sandbox may keep a command from seeing
/// or writing them, and then the session's record passes that on to the next hook.
pub fn after_creation(env: &Env, project: &Project, task: &Location, origin: Origin) {
    let journals = Journals::new(env, project);
    let is_adopted = journals.adopt(task, &origin).is_ok();
    let is_in_sight = env.actor.session().is_some_and(|id| journals.has(id));
    if !is_adopted || !is_in_sight {
        // What another session says for the task from now on is not a deleted namesake's.
        let origin = Origin {
            is_new: origin.is_new && !is_adopted,
            ..origin
        };
        Session::update(env, project, |session| {
            session.unadopted.push((identity(project, task), origin))
        });
    }
    after_write(env, project, task, true);
}

pub fn finish_adoptions(env: &Env, project: &Project, session: &mut Session) {
    for (task, origin) in std::mem::take(&mut session.unadopted) {
        if let Some(task) = locate(project, &task) {
            let _ = Journals::new(env, project).adopt(&task, &origin);
        }
    }
}

fn note_in_journal(env: &Env, project: &Project, task: &Location, adoption: Adoption) {
    if let Some(session) = env.actor.session() {
        Journals::new(env, project).take_up(session, task, adoption);
    }
}
