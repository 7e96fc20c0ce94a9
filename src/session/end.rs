//! The end of a session. Clearing the context starts one with a new id, which is to hear of this one's task.

use super::Hook;
use crate::agent::event::Reply;
use crate::project::state::{plans, sessions};

pub fn on_end(hook: &Hook, was_cleared: bool) -> Reply {
    if was_cleared {
        plans::mark_cleared(hook.env, hook.project);
    }
    if was_cleared && hook.project.has_tasks() {
        let session = hook.session();
        sessions::swap_cleared_task(hook.project, session.task.or(session.predecessor));
    }
    Reply::Silence
}
