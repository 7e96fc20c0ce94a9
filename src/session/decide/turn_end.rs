//! The end of a turn: the agent's reply is kept, and the files edited in the turn are checked. At most one extra turn
//! comes of that.

use super::{nudge, reminders};
use crate::project::Location;
use crate::project::state::running;
use crate::project::state::sessions::{self, Session};
use crate::session::hook::Hook;
use crate::session::step::Step;

pub fn on_turn_end<'a>(hook: &Hook, session: &mut Session, was_extended: bool, reply: &'a str) -> Vec<Step<'a>> {
    running::end_all(hook.env, hook.project);
    let mut steps = Vec::new();
    if !reply.is_empty()
        && let Some(task) = task_at_work(hook, session)
    {
        steps.push(Step::KeepReply { task, reply });
    }
    let edited = std::mem::take(&mut session.edited_this_turn);
    if !edited.is_empty() && !was_extended {
        let mut remarks = Vec::from_iter(reminders::for_files(hook, session, &edited));
        remarks.extend(nudge::before_stopping(hook, session));
        steps.push(Step::Verify { edited, remarks });
    }
    steps
}

/// A session that has neither taken up a task nor been given its brief may be talking of anything.
fn task_at_work(hook: &Hook, session: &Session) -> Option<Location> {
    if !hook.project.config.hooks.autosave || !hook.project.has_opted_in() {
        return None;
    }
    match hook.task_in_hand(session) {
        Some(task) => sessions::locate(hook.project, &task),
        None if session.context.has_brief => Some(hook.unambiguous_task(session)?.location),
        None => None,
    }
}
