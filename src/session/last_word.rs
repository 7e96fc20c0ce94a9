//! Keeps what the agent last said of its work, in case the session ends before the notes are saved.

use super::Hook;
use crate::capture;
use crate::project::Location;
use crate::project::state::last_word::{self, Origin};
use crate::project::state::sessions;

pub fn keep_reply(hook: &Hook, reply: &str) {
    if !reply.is_empty()
        && let Some(task) = task_at_work(hook)
    {
        let lines = capture::last_word::of_reply(reply);
        last_word::keep(hook.env, hook.project, &task, Origin::Reply, lines);
    }
}

/// For a summary of the session's own conversation that holds no note.
pub fn keep_summary(hook: &Hook, identity: &str, summary: &str) {
    if let Some(task) = sessions::locate(hook.project, identity) {
        let lines = capture::last_word::of_summary(summary);
        last_word::keep(hook.env, hook.project, &task, Origin::Summary, lines);
    }
}

/// A session that has neither taken up a task nor been given its brief may be talking of anything.
fn task_at_work(hook: &Hook) -> Option<Location> {
    if !hook.project.config.hooks.autosave || !hook.project.has_opted_in() {
        return None;
    }
    let session = hook.session();
    match hook.task_in_hand(&session) {
        Some(task) => sessions::locate(hook.project, &task),
        None if session.context.has_brief => Some(hook.unambiguous_task(&session)?.location),
        None => None,
    }
}
