//! A new context that cannot be answered when it begins, since the agent reports no event for it or would lose the
//! reply. It is answered with the next prompt or tool instead.

use super::Hook;
use crate::agent::event::{EventKind, StartCause};
use crate::agent::{CompactionSign, StartReply};
use crate::project::state::sessions::{LateStart, Session};

/// Notes a start that must wait. Returns whether the event is one, and so needs no answer now.
pub fn put_off(hook: &Hook) -> bool {
    let EventKind::Start(cause) = hook.event.kind else {
        return false;
    };
    if hook.capabilities.start_reply == StartReply::Delivered {
        return false;
    }
    let late = match cause {
        StartCause::New | StartCause::Forked => LateStart::New,
        StartCause::Resumed => LateStart::Resumed,
        StartCause::Cleared => LateStart::Cleared,
        StartCause::Compacted => LateStart::Compacted,
        StartCause::Unknown => return true,
    };
    hook.update_session(|session| session.late_start = Some(late));
    true
}

/// For an agent that only announces a compaction. What is added from now on outlasts it.
pub fn before_compaction(hook: &Hook) {
    if hook.capabilities.compaction_sign == CompactionSign::EventBefore {
        hook.update_session(|session| session.late_start = Some(LateStart::Compacted));
    }
}

/// The start that is still to be answered, if this event can carry the answer. Each is given out once.
pub fn take(hook: &Hook) -> Option<StartCause> {
    let is_never_late = hook.capabilities.start_reply == StartReply::Delivered
        && hook.capabilities.compaction_sign == CompactionSign::EventAfter;
    if is_never_late || hook.event.in_subagent || !hook.event.kind.can_add_context() {
        return None;
    }
    let late = hook.update_session(|session| {
        let is_compacted = has_compaction_in_transcript(hook, session);
        let noted = session.late_start.take();
        if is_compacted {
            Some(LateStart::Compacted)
        } else {
            noted
        }
    });
    Some(match late.flatten()? {
        LateStart::New => StartCause::New,
        LateStart::Resumed => StartCause::Resumed,
        LateStart::Cleared => StartCause::Cleared,
        LateStart::Compacted => StartCause::Compacted,
    })
}

fn has_compaction_in_transcript(hook: &Hook, session: &mut Session) -> bool {
    let transcript = hook.event.transcript.as_ref();
    transcript.is_some_and(|transcript| transcript.has_compaction_since(&mut session.searched_for_compaction))
}
