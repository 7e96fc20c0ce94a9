//! Telling a user what the hooks save by themselves, once, if `init` has not told them on this machine. And, once,
//! that they save nothing because a config cannot be read.

use crate::agent::event::{EventKind, Reply, StartCause};
use crate::project::config;
use crate::project::state::announced;
use crate::session::hook::Hook;

/// Adds the announcement to what only the user sees of `reply`, if it is due.
pub fn add_to(hook: &Hook, reply: Reply) -> Reply {
    let Some(announcement) = due_announcement(hook) else {
        return reply;
    };
    if !hook.capabilities.shows_notices {
        return reply.followed_by(Reply::context([format!(
            "Pass this on to the user, once:\n{announcement}"
        )]));
    }
    reply.followed_by(Reply::AddContext {
        text: String::new(),
        user_notice: Some(announcement),
    })
}

fn due_announcement(hook: &Hook) -> Option<String> {
    let is_start = matches!(hook.event.kind, EventKind::Start(cause) if cause != StartCause::Unknown);
    // An upgrade may come in the middle of a session, and saving begins at the next message.
    let is_prompt = matches!(hook.event.kind, EventKind::Prompt { .. });
    // An event with no session is a trial, such as `doctor`'s, which no user sees.
    let is_seen = (is_start || is_prompt) && !hook.event.in_subagent && hook.event.session.is_some();
    let hooks = &hook.project.config.hooks;
    if !is_seen {
        return None;
    }
    // The mistake may be in the very setting that says where the tasks are.
    let uses_devdocs = hook.project.has_tasks() || hook.project.dir.join(config::PATH).exists();
    if uses_devdocs && let Some(warning) = announced::take_config_warning(hook.env, hook.project, is_start) {
        return Some(warning.spell(hook.context.spelling));
    }
    if !hook.keeps_journal() || !announced::is_due(hook.env, hooks) {
        return None;
    }
    // Where nothing can be remembered, it is said at each start and not at each message.
    if announced::mark_told(hook.env, hooks).is_err() && is_prompt {
        return None;
    }
    let text = announced::announcement(hook.env, hook.project)?;
    Some(text.spell(hook.context.spelling))
}
