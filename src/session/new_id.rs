//! A compaction that comes back under a new session id, which has no record and so no task.

use std::path::Path;

use super::Hook;
use crate::advice::{Call, Operation, Value, advice};
use crate::agent::event::Reply;
use crate::project::state::compacting::{self, EarlierTask};

fn transcript<'a>(hook: &'a Hook) -> Option<&'a Path> {
    Some(&hook.event.transcript.as_ref()?.path)
}

pub fn before_compaction(hook: &Hook) {
    if hook.project.has_root {
        let session = hook.session();
        let task = hook.task_in_hand(&session).or(session.likely_task);
        compacting::begin(hook.env, hook.project, transcript(hook), task);
    }
}

/// Gives the session the task that it had under its earlier id. Returns whether that could be any of several.
pub fn inherit_task(hook: &Hook) -> bool {
    let session = hook.session();
    let is_new = hook.task_in_hand(&session).is_none() && !session.started;
    let earlier = compacting::end(hook.env, hook.project, transcript(hook), is_new);
    hook.update_session(|session| match &earlier {
        EarlierTask::Certain(task) => session.bind_task(hook.project, task),
        EarlierTask::Likely(task) => session.likely_task = Some(task.clone()),
        EarlierTask::Ambiguous | EarlierTask::Unknown => {}
    });
    earlier == EarlierTask::Ambiguous
}

/// The brief of the session's likely task, which says that it is a guess. It binds nothing, since a later write would
/// inherit the guess.
pub fn likely_brief(hook: &Hook) -> Option<Reply> {
    let session = hook.session();
    if hook.task_in_hand(&session).is_some() {
        return None;
    }
    let live = hook.live_task(&session.likely_task?)?;
    let caveat = advice![
        "devdocs: This session came back under a new id, so its task is a guess: that of the session compacted just \
         before. If the summary names another, `",
        Call::new(Operation::Continue).positional(Value::Placeholder("NAME")),
        "` prints its notes. Name the task when you save."
    ];
    let caveat = caveat.spell(hook.context.spelling);
    let brief = hook.brief_of(&live.location, &[&caveat])?;
    Some(Reply::AddContext {
        text: format!("{caveat}\n{brief}"),
        user_notice: Some(format!("devdocs restored the notes of {}, as a guess", live.task.name)),
    })
}
