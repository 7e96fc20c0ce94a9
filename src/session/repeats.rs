//! One event that arrives through two hooks is answered once. That happens when devdocs is installed for both the user
//! and the project, when the plugin stands beside `init`, and in Copilot CLI, which also runs Claude Code's hooks.

use super::Hook;
use crate::agent::event::EventKind;
use crate::project::state::sessions::AnsweredEvent;
use crate::text::fingerprint;

/// A client runs the hooks of one event together, or one after the other.
const MAX_DELAY_SECONDS: i64 = 60;

/// Whether another hook has answered this event already. `origin` tells this hook from the others: an equal event that
/// comes through the same hook again has really happened again.
pub fn is_answered_elsewhere(hook: &Hook, origin: &str) -> bool {
    // A second report of any other event finds nothing left to do.
    let would_repeat = matches!(
        hook.event.kind,
        EventKind::Start(_) | EventKind::Prompt { .. } | EventKind::PlanApproved { .. } | EventKind::BeforeCompaction
    );
    if !would_repeat || hook.event.in_subagent {
        return false;
    }
    let event = fingerprint(format!("{:?}", hook.event.kind).as_bytes());
    let origin = fingerprint(origin.as_bytes());
    let now = hook.env.unix_time();
    let is_repeat = hook.update_session(|session| {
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
    });
    is_repeat.unwrap_or(false)
}
