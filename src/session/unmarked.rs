//! Recognises a subagent's events in an agent that does not mark them: they lie between the start and the end of the
//! call that runs it.
//!
//! A call that is refused, is cancelled or crashes reports no end. The transcript still shows that, and failing that,
//! no call outlasts its turn.

use crate::agent::event::{Event, EventKind, SubagentCall};
use crate::ops::Context;
use crate::project::state::sessions::{Session, SubagentCalls};

pub fn mark_subagent(context: &Context, event: &mut Event) {
    let Context { env, project, .. } = context;
    let is_affected = match (&event.subagent_call, &event.transcript) {
        (Some(_), _) => Session::is_recorded(env, project),
        (None, Some(log)) if log.find_subagent_end.is_some() => Session::read(env, project).subagent_calls.open > 0,
        (None, _) => false,
    };
    if is_affected {
        event.in_subagent |=
            Session::update(env, project, |session| follow(&mut session.subagent_calls, event)) == Some(true);
    }
}

/// Returns whether the event is a subagent's.
fn follow(calls: &mut SubagentCalls, event: &Event) -> bool {
    if let Some(transcript) = &event.transcript
        && transcript.has_subagent_end_since(&mut calls.searched)
    {
        calls.open = 0;
    }
    match (&event.subagent_call, &event.kind) {
        (Some(SubagentCall::Begins { .. }), _) => {
            calls.open = calls.open.saturating_add(1);
            true
        }
        // The reply to this goes to the parent, even while other subagents are at work.
        (Some(SubagentCall::Ended), _) => {
            calls.open = calls.open.saturating_sub(1);
            false
        }
        (None, EventKind::ToolUsed { .. } | EventKind::BeforeOwnCommand | EventKind::AfterOwnCommand) => calls.open > 0,
        (None, _) => {
            calls.open = 0;
            false
        }
    }
}
