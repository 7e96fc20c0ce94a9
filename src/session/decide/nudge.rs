//! The two nudges to save: before the context fills and, in a team, before stopping. Each is given once between saves,
//! and a session that has touched no task is never nudged. Autosave covers a compaction but not a cleared or closed
//! session, so where it works the first nudge comes more rarely, and never because the context is full.

use crate::advice::{Argument, Call, Operation, Value, advice};
use crate::project::state::sessions::{ContextWindow, NEARLY_FULL_PERCENT, Session, UnsavedEdits};
use crate::session::hook::Hook;
use crate::text::plural;

/// One edited file is too little to hold up a stop for.
const MIN_FILES_AT_STOP: usize = 2;
/// Where autosave works, this many times as many tokens pass before a nudge.
const AUTOSAVE_WAIT_FACTOR: u64 = 2;

/// `just_read` is the task's unsaved edits, where the caller has them already.
pub fn before_context_fills(hook: &Hook, session: &mut Session, just_read: Option<UnsavedEdits>) -> Option<String> {
    let task = hook.task_in_hand(session);
    let unsaved = match (just_read, &task) {
        (Some(unsaved), _) => unsaved,
        (None, Some(task)) => UnsavedEdits::read(hook.project, task),
        (None, None) => UnsavedEdits::default(),
    };
    restart_if_saved(session, &unsaved);

    let window = &mut session.context;
    if let Some(tokens) = hook.event.tokens_in_use() {
        window.tokens = tokens;
    }
    window.tokens_at_save = window.tokens_at_save.min(window.tokens);
    if window.nudged || unsaved.files.is_empty() {
        return None;
    }
    let is_covered = hook.autosave_covers_compactions();
    let cause = cause_to_nudge(window, hook.project.config.hooks.save_after_tokens, is_covered)?;
    window.nudged = true;
    let what_forgets = if is_covered { "A new session" } else { "A compaction" };
    let why = format!(", and {cause}. {what_forgets} keeps only what is saved");
    text(hook, &task?, &unsaved, &why)
}

fn cause_to_nudge(window: &ContextWindow, mut tokens_to_wait: u64, is_covered_by_autosave: bool) -> Option<String> {
    let tokens_since_save = window.tokens - window.tokens_at_save;
    if is_covered_by_autosave {
        tokens_to_wait = tokens_to_wait.saturating_mul(AUTOSAVE_WAIT_FACTOR);
    } else if window.percent >= NEARLY_FULL_PERCENT {
        return Some(format!("the context is {}% full", window.percent));
    }
    (tokens_since_save >= tokens_to_wait).then(|| format!("{tokens_since_save} tokens have passed"))
}

pub fn before_stopping(hook: &Hook, session: &mut Session) -> Option<String> {
    if !hook.project.config.team {
        return None;
    }
    let task = hook.task_in_hand(session)?;
    let unsaved = UnsavedEdits::read(hook.project, &task);
    restart_if_saved(session, &unsaved);
    if unsaved.files.len() < MIN_FILES_AT_STOP || session.asked_at_stop {
        return None;
    }
    session.asked_at_stop = true;
    text(hook, &task, &unsaved, ". Teammates resume from those notes")
}

/// Starts the count afresh if the task's notes were saved since the session last looked.
fn restart_if_saved(session: &mut Session, unsaved: &UnsavedEdits) {
    if session.saves_seen != unsaved.saves {
        session.saves_seen = unsaved.saves;
        session.context.tokens_at_save = session.context.tokens;
        session.context.nudged = false;
        session.asked_at_stop = false;
    }
}

fn text(hook: &Hook, identity: &str, unsaved: &UnsavedEdits, why: &str) -> Option<String> {
    let task = hook.live_task(identity)?.task;
    let files = plural(unsaved.files.len(), "file");
    let save = Call::on_task(Operation::Update, &task.argument)
        .named("state", Value::Example("…"))
        .named("next", Value::Example("…"));
    let nudge = advice![
        format!(
            "devdocs: {files} changed since the notes of {} were saved{why}: ",
            task.name
        ),
        save,
        " (also ",
        Argument::Flag("done"),
        ", ",
        Argument::Flag("decision"),
        ", ",
        Argument::Flag("avoid"),
        ")"
    ];
    Some(nudge.spell(hook.context.spelling))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn autosave_doubles_the_wait_and_leaves_a_full_context_alone() {
        let window = ContextWindow {
            tokens: 150,
            percent: 90,
            ..ContextWindow::default()
        };
        assert_eq!(cause_to_nudge(&window, 100, false).unwrap(), "the context is 90% full");
        assert_eq!(cause_to_nudge(&window, 100, true), None);
        assert_eq!(cause_to_nudge(&window, 75, true).unwrap(), "150 tokens have passed");
    }
}
