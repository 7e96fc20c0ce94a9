//! A compaction that comes back under a new session id, which has no record and so no task.

use std::path::Path;

use crate::project::state::compacting::{self, EarlierTask};
use crate::project::state::journals::Journals;
use crate::project::state::sessions::Session;
use crate::session::hook::Hook;
use crate::session::step::{Occasion, Step};

fn transcript<'a>(hook: &'a Hook) -> Option<&'a Path> {
    Some(&hook.event.transcript.as_ref()?.path)
}

pub fn before_compaction(hook: &Hook, session: &Session) {
    if hook.keeps_journal() {
        let task = hook.task_in_hand(session).or(session.likely_task.clone());
        compacting::begin(hook.env, hook.project, transcript(hook), task);
    }
}

/// Gives the session the task or the note that it had under its earlier id. Returns whether that could be any of several.
pub fn inherit_task(hook: &Hook, session: &mut Session) -> bool {
    let is_new = hook.task_in_hand(session).is_none() && !session.started;
    match compacting::end(hook.env, hook.project, transcript(hook), is_new) {
        EarlierTask::Certain { task: Some(task), .. } => session.bind_task(hook.project, &task),
        EarlierTask::Certain { session: earlier, .. } => Journals::new(hook.env, hook.project).inherit_note(&earlier),
        EarlierTask::Likely(task) => session.likely_task = Some(task),
        EarlierTask::Ambiguous => return true,
        EarlierTask::Unknown => {}
    }
    false
}

/// The brief of the session's likely task. It binds nothing, since a later write would inherit the guess.
pub fn likely_brief(hook: &Hook, session: &Session) -> Option<Step<'static>> {
    if hook.task_in_hand(session).is_some() {
        return None;
    }
    Some(Step::Brief {
        task: hook.live_task(session.likely_task.as_deref()?)?,
        occasion: Occasion::UnderNewId,
    })
}
