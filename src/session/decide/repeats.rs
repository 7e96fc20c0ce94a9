//! One event that arrives through two hooks is answered once. That happens when devdocs is installed for both the user
//! and the project, when the plugin stands beside `init`, and in Copilot CLI, which also runs Claude Code's hooks.

use crate::agent::event::EventKind;
use crate::project::state::sessions::{AnsweredEvent, Session};
use crate::text::fingerprint;

/// A client runs the hooks of one event together, or one after the other.
const MAX_DELAY_SECONDS: i64 = 60;

/// Whether another hook has answered this event already. `origin` tells this hook from the others: an equal event that
/// comes through the same hook again has really happened again.
pub fn is_answered_elsewhere(session: &mut Session, event: &EventKind, origin: &str, now: i64) -> bool {
    // A second report of any other event changes nothing that is shown.
    let would_repeat = matches!(
        event,
        EventKind::Start(_)
            | EventKind::Prompt { .. }
            | EventKind::PlanApproved { .. }
            | EventKind::BeforeCompaction
            | EventKind::TurnEnd { .. }
    );
    if !would_repeat {
        return false;
    }
    let event = fingerprint(format!("{event:?}").as_bytes());
    let origin = fingerprint(origin.as_bytes());
    if let Some(last) = &mut session.last_answered
        && last.event == event
        && now.saturating_sub(last.at) <= MAX_DELAY_SECONDS
        && !last.origins.contains(&origin)
    {
        last.origins.push(origin);
        return true;
    }
    session.last_answered = Some(AnsweredEvent {
        event,
        at: now,
        origins: vec![origin],
    });
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_prompt_report_through_another_hook_is_a_repeat() {
        let mut session = Session::default();
        let reports = [("user", 0), ("project", 1), ("project", 2), ("user", 100)];
        let repeats =
            reports.map(|(origin, now)| is_answered_elsewhere(&mut session, &EventKind::BeforeCompaction, origin, now));
        assert_eq!(repeats, [false, true, false, false]);
    }
}
