//! Long work that has no task: the agent is told once how to make one.

use crate::advice::{Advice, Call, Operation, Value, advice};
use crate::project::state::sessions::Session;
use crate::session::hook::Hook;
use crate::session::step::Step;

const LONG_WORK_SECONDS: i64 = 30 * 60;
/// A longer time between two edits was a break, and not work.
const MAX_PAUSE_SECONDS: i64 = 60 * 60;

pub fn count_edit(hook: &Hook, session: &mut Session) {
    let now = hook.env.unix_time();
    if let Some(last) = session.editing.last_at.replace(now)
        && let pause @ 0..=MAX_PAUSE_SECONDS = now.saturating_sub(last)
    {
        session.editing.seconds = session.editing.seconds.saturating_add(pause);
    }
}

/// `steps` are the others that answer the event.
pub fn suggest_task(hook: &Hook, session: &mut Session, steps: &[Step]) -> Option<String> {
    let has_compacted = steps.iter().any(|step| matches!(step, Step::CountCompaction));
    let is_long = has_compacted || session.editing.seconds >= LONG_WORK_SECONDS;
    let may_have_task = session.task.is_some() || session.likely_task.is_some() || hook.env.task.is_some();
    let can_tell = hook.keeps_journal() && hook.event.kind.can_add_context();
    if !is_long || may_have_task || !can_tell || session.was_told_to_make_task {
        return None;
    }
    session.was_told_to_make_task = true;
    Some(text(hook, session).spell(hook.context.spelling))
}

fn text(hook: &Hook, session: &Session) -> Advice {
    let create = Call::new(Operation::Create)
        .positional(Value::Placeholder("NAME"))
        .named("goal", Value::Example("…"));
    match hook.unambiguous_task(session) {
        Some(live) => advice![
            format!(
                "devdocs: This session has no task. If its work is on {}, `",
                live.task.name
            ),
            Call::on_task(Operation::Continue, &live.task.argument),
            "` takes that up. If it is other work that will go on, `",
            create,
            "` makes it a task."
        ],
        None => advice![
            "devdocs: This long session has no task. If the work will go on, `",
            create,
            "` makes it one, with what has been kept of the session."
        ],
    }
}
