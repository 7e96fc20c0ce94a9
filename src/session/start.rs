//! SessionStart: the brief after a compaction or on resuming, and otherwise the pointer.

use super::{Hook, task_hint};
use crate::agent::claude::event::{MAX_UNITS, Reply};
use crate::ops::resume;
use crate::project::state::sessions::{self, Context, Session};
use crate::text::utf16_len;

pub fn answer(hook: &Hook) -> Reply {
    let pointer = |first: Option<&str>| Reply::context([task_hint::text(hook, first)]);
    match (hook.event.source.as_str(), hook.event.agent_id.is_some()) {
        ("compact", true) | ("startup", false) => pointer(None),
        (_, true) => Reply::Silence,
        ("compact", _) => after_compaction(hook),
        ("resume" | "fork", _) => {
            let session = hook.remember(|session| {
                session.started = true;
                session.clone()
            });
            let session = session.unwrap_or_else(|| Session::read(&hook.env, &hook.project));
            let has_task = session.task.is_some() && hook.event.source == "resume";
            has_task
                .then(|| brief(hook, &session))
                .flatten()
                .map_or_else(|| pointer(None), |(text, _)| Reply::context([text]))
        }
        ("clear", _) => {
            let predecessor = hook
                .project
                .has_root
                .then(|| sessions::pass_on(&hook.project, None))
                .flatten();
            hook.remember(|session| session.predecessor.clone_from(&predecessor));
            pointer(predecessor.as_deref())
        }
        _ => Reply::Silence,
    }
}

/// SessionEnd: `/clear` starts a session with a new id, which is to hear of this one's task.
pub fn prepare(hook: &Hook) -> Reply {
    if hook.event.reason == "clear" && hook.project.has_root {
        let session = Session::read(&hook.env, &hook.project);
        sessions::pass_on(&hook.project, session.task.or(session.predecessor));
    }
    Reply::Silence
}

fn after_compaction(hook: &Hook) -> Reply {
    hook.remember(|session| session.context = Context::default());
    if let Some((text, shown)) = brief(hook, &Session::read(&hook.env, &hook.project)) {
        return Reply::Context {
            text,
            shown: Some(shown),
        };
    }
    let pointer = task_hint::text(hook, None);
    let room = hook.project.config.budget.min(MAX_UNITS - utf16_len(&pointer) - 1);
    let rest = if hook.project.has_root {
        resume::pins_and_recent_work(&hook.context(), room)
    } else {
        String::new()
    };
    Reply::context([pointer, rest])
}

/// The brief of the session's task, and a line for the user.
fn brief(hook: &Hook, session: &Session) -> Option<(String, String)> {
    let (location, task) = hook.clear_task(session)?;
    hook.remember(|session| {
        session.claim(&hook.project, &sessions::identity(&hook.project, &location));
        session.context.has_brief = true;
    });
    let text = resume::brief(&hook.context(), &location, hook.project.config.budget.min(MAX_UNITS)).ok()?;
    let counts = task.checklist.counts();
    let progress = if counts.total > 0 {
        format!(" ({} of {} done)", counts.done, counts.total)
    } else {
        String::new()
    };
    Some((text, format!("devdocs restored the notes of {}{progress}", task.name)))
}
