//! One event that arrives through several hooks is answered and kept once. That happens when devdocs is installed for both
//! the user and the project, when the plugin stands beside `init`, and in the clients that also run other agents' hooks.

use crate::agent::event::{Event, EventKind};
use crate::project::state::sessions::{AnsweredEvent, Session};
use crate::text::fingerprint;

/// A client runs the hooks of one event together, or one after the other.
const MAX_DELAY_SECONDS: i64 = 60;
/// Tools and subagents run side by side, so other events can come between the reports of one.
const MAX_REMEMBERED: usize = 32;

/// Whether another hook has answered this event already. `origin` tells this hook from the others: an equal event that
/// comes through the same hook again has really happened again, unless its id says otherwise.
pub fn is_answered_elsewhere(session: &mut Session, event: &Event, origin: &str, now: i64) -> bool {
    if !would_repeat(event) {
        return false;
    }
    let content = fingerprint(format!("{:?}", (&event.kind, &event.command, &event.subagent_id)).as_bytes());
    let origin = fingerprint(origin.as_bytes());
    let answered = &mut session.answered;
    answered.retain(|earlier| now.saturating_sub(earlier.at) <= MAX_DELAY_SECONDS);
    let is_same = |earlier: &&mut AnsweredEvent| match (earlier.id, event.id) {
        (Some(earlier_id), Some(id)) => earlier_id == id,
        _ => earlier.event == content && !earlier.origins.contains(&origin),
    };
    if let Some(earlier) = answered.iter_mut().find(is_same) {
        earlier.origins.push(origin);
        return true;
    }
    answered.drain(..answered.len().saturating_sub(MAX_REMEMBERED - 1));
    answered.push(AnsweredEvent {
        event: content,
        id: event.id,
        at: now,
        origins: vec![origin],
    });
    false
}

/// Whether a second report would be shown or kept a second time.
fn would_repeat(event: &Event) -> bool {
    match &event.kind {
        EventKind::ToolUsed { edited_files } => !edited_files.is_empty() || event.command.is_some(),
        EventKind::Start(_)
        | EventKind::Prompt { .. }
        | EventKind::PlanApproved { .. }
        | EventKind::BeforeCompaction
        | EventKind::Replied { .. }
        | EventKind::TurnEnd { .. }
        | EventKind::End { .. } => true,
        EventKind::PlanProposed { .. }
        | EventKind::BeforeOwnCommand
        | EventKind::AfterOwnCommand
        | EventKind::Summarised { .. } => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::agent::DEFAULT_AGENT;

    fn edit(file: &str) -> Event {
        let payload = serde_json::json!({"hook_event_name": "PostToolUse", "tool_name": "Edit", "tool_input": {"file_path": file}});
        DEFAULT_AGENT.decode(payload.to_string().as_bytes()).unwrap().unwrap()
    }

    #[test]
    fn only_a_prompt_report_through_another_hook_is_a_repeat() {
        let mut session = Session::default();
        let reports = [("user", 0), ("project", 1), ("project", 2), ("user", 100)];
        let repeats = reports.map(|(origin, now)| is_answered_elsewhere(&mut session, &edit("a"), origin, now));
        assert_eq!(repeats, [false, true, false, false]);
    }

    #[test]
    fn other_events_may_come_between_two_reports() {
        let mut session = Session::default();
        let reports = [("a", "user"), ("b", "user"), ("a", "project"), ("b", "project")];
        let repeats = reports.map(|(file, origin)| is_answered_elsewhere(&mut session, &edit(file), origin, 0));
        assert_eq!(repeats, [false, false, true, true]);
    }
}
