//! A new context that cannot be answered when it begins, since the agent reports no event for it or would lose the
//! reply. It is answered with the next prompt or tool instead.

use crate::agent::event::{Event, EventKind, StartCause};
use crate::agent::{Capabilities, CompactionSign, StartReply};
use crate::project::state::sessions::{LateStart, Session};

/// Notes a start that must wait. Returns whether the event is one, and so needs no answer now.
pub fn put_off(session: &mut Session, event: &EventKind, agent: Capabilities) -> bool {
    let EventKind::Start(cause) = event else {
        return false;
    };
    if agent.start_reply == StartReply::Delivered {
        return false;
    }
    session.late_start = Some(match cause {
        StartCause::New | StartCause::Forked => LateStart::New,
        StartCause::Resumed => LateStart::Resumed,
        StartCause::Cleared => LateStart::Cleared,
        StartCause::Compacted => LateStart::Compacted,
        StartCause::Unknown => return true,
    });
    true
}

/// For an agent that only announces a compaction. What is added from now on outlasts it.
pub fn before_compaction(session: &mut Session, agent: Capabilities) {
    if agent.compaction_sign == CompactionSign::EventBefore {
        session.late_start = Some(LateStart::Compacted);
    }
}

/// The start that is still to be answered, if this event can carry the answer. Each is given out once.
pub fn take(session: &mut Session, event: &Event, agent: Capabilities) -> Option<StartCause> {
    let is_never_late =
        agent.start_reply == StartReply::Delivered && agent.compaction_sign == CompactionSign::EventAfter;
    if is_never_late || !event.kind.can_add_context() {
        return None;
    }
    if let Some(transcript) = &event.transcript
        && transcript.has_compaction_since(&mut session.searched_for_compaction)
    {
        session.late_start = Some(LateStart::Compacted);
    }
    Some(match session.late_start.take()? {
        LateStart::New => StartCause::New,
        LateStart::Resumed => StartCause::Resumed,
        LateStart::Cleared => StartCause::Cleared,
        LateStart::Compacted => StartCause::Compacted,
    })
}
