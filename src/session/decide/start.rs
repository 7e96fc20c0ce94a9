//! A new context: the brief after a compaction or on resuming, and otherwise a hint at the live tasks.

use super::{instructions, new_id, prompt};
use crate::agent::event::StartCause;
use crate::project::state::plans;
use crate::project::state::sessions::{self, ContextWindow, Session};
use crate::session::hook::Hook;
use crate::session::step::{Occasion, Step};

const HINT: Step = Step::Hint { cleared_task: None };

pub fn on_start(hook: &Hook, session: &mut Session, cause: StartCause) -> Vec<Step<'static>> {
    let mut steps = match cause {
        StartCause::New => vec![HINT],
        StartCause::Resumed => vec![after_resume(hook, session)],
        StartCause::Forked => {
            session.started = true;
            vec![HINT]
        }
        StartCause::Cleared => after_clear(hook, session),
        StartCause::Compacted => vec![Step::CountCompaction, after_compaction(hook, session)],
        StartCause::Unknown => return Vec::new(),
    };
    steps.extend(instructions::for_conversation(hook));
    steps
}

fn after_resume(hook: &Hook, session: &mut Session) -> Step<'static> {
    session.started = true;
    if session.task.is_none() {
        return HINT;
    }
    restore_notes(hook, session, Occasion::Resumed).unwrap_or(HINT)
}

fn after_clear(hook: &Hook, session: &mut Session) -> Vec<Step<'static>> {
    if hook.project.has_tasks() {
        session.predecessor = sessions::swap_cleared_task(hook.project, None);
    }
    let cleared_task = session.predecessor.clone();
    let mut steps = vec![Step::Hint { cleared_task }];
    // A plan that is approved with a clear is the new session's first message, and no event brings it.
    if let Some(plan) = plans::just_approved_with_clear(hook.env, hook.project) {
        steps.push(prompt::first_message(hook, session, plan.text));
    }
    steps
}

fn after_compaction(hook: &Hook, session: &mut Session) -> Step<'static> {
    session.context = ContextWindow::default();
    let is_ambiguous = new_id::inherit_task(hook, session);
    if !is_ambiguous && let Some(brief) = restore_notes(hook, session, Occasion::Compacted) {
        return brief;
    }
    new_id::likely_brief(hook, session).unwrap_or(Step::HintWithPins)
}

fn restore_notes(hook: &Hook, session: &mut Session, occasion: Occasion) -> Option<Step<'static>> {
    let task = hook.unambiguous_task(session)?;
    session.context.has_brief = true;
    Some(Step::Brief { task, occasion })
}
