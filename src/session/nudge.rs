//! The two nudges to save: before the context fills and, in a team, before stopping. Each is given once between saves,
//! and a session that has touched no task is never nudged. Autosave covers a compaction but not a cleared or closed
//! session, so where it works the first nudge comes more rarely, and never because the context is full.

use super::{Hook, autosave};
use crate::advice::{Argument, Call, Operation, Value, advice};
use crate::project::state::sessions::{NEARLY_FULL_PERCENT, Session, UnsavedEdits};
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
    let tokens_since_save = window.tokens - window.tokens_at_save;
    let is_covered = autosave::covers_compactions(hook);
    let mut tokens_to_wait = hook.project.config.hooks.save_after_tokens;
    if is_covered {
        tokens_to_wait = tokens_to_wait.saturating_mul(AUTOSAVE_WAIT_FACTOR);
    }
    let cause = if !is_covered && window.percent >= NEARLY_FULL_PERCENT {
        format!("the context is {}% full", window.percent)
    } else if tokens_since_save >= tokens_to_wait {
        format!("{tokens_since_save} tokens have passed")
    } else {
        return None;
    };
    window.nudged = true;
    let what_forgets = if is_covered { "A new session" } else { "A compaction" };
    let why = format!(", and {cause}. {what_forgets} keeps only what is saved");
    text(hook, &task?, &unsaved, &why)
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
