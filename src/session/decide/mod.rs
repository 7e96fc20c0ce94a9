//! What an event changes in the session's record, and which steps follow. The record is locked meanwhile, so nothing
//! here may read it again, compose a brief or run a command.

mod commands;
mod fork;
mod growing;
mod instructions;
mod late_start;
mod lessons;
mod new_id;
mod nudge;
mod prompt;
mod reminders;
mod repeats;
mod start;
mod subagent;
mod tool;
mod turn_end;

use super::hook::Hook;
use super::step::Step;
use crate::agent::event::EventKind;
use crate::journal::Deed;
use crate::project::state::plans::{self, PlanApproval};
use crate::project::state::sessions::{self, Session};
use crate::project::state::{running, taking_up};

/// `None` for an event that needs no answer now. Unless the session `is_remembered`, its changes will be lost.
pub fn steps<'a>(hook: &Hook<'a>, session: &mut Session, origin: &str, is_remembered: bool) -> Option<Vec<Step<'a>>> {
    let event = hook.event;
    if is_remembered {
        taking_up::finish_adoptions(hook.env, hook.project, session);
    }
    if repeats::is_answered_elsewhere(session, event, origin, hook.env.unix_time()) {
        return None;
    }
    if event.in_subagent {
        return Some(subagent::steps(hook, session, is_remembered));
    }
    if is_remembered {
        fork::follow_parent(hook, session);
    }
    if late_start::put_off(session, &event.kind, hook.capabilities) {
        return None;
    }
    let mut steps = with_late_start(hook, session, is_remembered);
    if is_remembered {
        steps.extend(lessons::for_edits(hook, session, &steps).map(Step::Say));
        steps.extend(growing::suggest_task(hook, session, &steps).map(Step::Say));
    }
    Some(steps)
}

fn with_late_start<'a>(hook: &Hook<'a>, session: &mut Session, is_remembered: bool) -> Vec<Step<'a>> {
    let mut steps = Vec::new();
    if is_remembered && let Some(cause) = late_start::take(session, hook.event, hook.capabilities) {
        steps = start::on_start(hook, session, cause);
        // A resumed session that was compacted just before it ended needs its brief once.
        if matches!(hook.event.kind, EventKind::Start(_)) {
            return steps;
        }
    }
    steps.extend(in_conversation(hook, session, is_remembered));
    steps
}

fn in_conversation<'a>(hook: &Hook<'a>, session: &mut Session, is_remembered: bool) -> Vec<Step<'a>> {
    match &hook.event.kind {
        EventKind::Start(cause) => start::on_start(hook, session, *cause),
        EventKind::Prompt { text } => {
            commands::look_at_head(hook, session);
            prompt::on_prompt(hook, session, text, is_remembered)
        }
        // The plan is kept already, since an approval that also clears the context comes with no event.
        EventKind::PlanProposed { plan } => vec![Step::KeepPlan {
            plan,
            approval: PlanApproval::NotSeen,
        }],
        EventKind::PlanApproved { plan } => vec![Step::KeepPlan {
            plan,
            approval: PlanApproval::Seen,
        }],
        EventKind::ToolUsed { .. } | EventKind::BeforeOwnCommand | EventKind::AfterOwnCommand => {
            tool::on_tool(hook, session)
        }
        EventKind::BeforeCompaction => {
            new_id::before_compaction(hook, session);
            late_start::before_compaction(session, hook.capabilities);
            // The note is written to the task, so a task that is merely likely will not do.
            let task = hook.task_in_hand(session).and_then(|task| hook.live_task(&task));
            vec![Step::GuideSummary { task }]
        }
        EventKind::Summarised { summary } => vec![Step::SaveSummary(summary)],
        EventKind::Replied { text } => vec![Step::KeepReply(text)],
        EventKind::TurnEnd {
            was_extended,
            last_reply,
        } => turn_end::on_turn_end(hook, session, *was_extended, last_reply),
        EventKind::End { was_cleared } => {
            on_end(hook, session, *was_cleared);
            vec![Step::Record(Deed::Ended)]
        }
    }
}

/// Clearing the context starts a session with a new id, which is to hear of this one's task.
fn on_end(hook: &Hook, session: &Session, was_cleared: bool) {
    running::end_all(hook.env, hook.project);
    if was_cleared {
        plans::mark_cleared(hook.env, hook.project);
    }
    if was_cleared && hook.project.has_tasks() {
        sessions::swap_cleared_task(hook.project, session.task.clone().or(session.predecessor.clone()));
    }
}
