//! The two nudges to save: before the context fills and, in a team, before stopping. Each is given once.

use super::Hook;
use crate::agent::claude::transcript;
use crate::project::discover;
use crate::project::state::sessions::{self, Session, Unsaved};
use crate::text::plural;

const FULL_PERCENT: u8 = 80;

/// The identity of the task that the session has taken up. One that has touched no task is never nudged.
pub fn task_in_hand(hook: &Hook, session: &Session) -> Option<String> {
    match &hook.env.task {
        Some(name) => Some(sessions::identity(
            &hook.project,
            &discover::named(&hook.env, &hook.project, name).ok()?,
        )),
        None => session.task.clone(),
    }
}

/// Starts the count afresh if the task's notes were saved since the session last looked.
fn notice_save(session: &mut Session, unsaved: &Unsaved) {
    if std::mem::replace(&mut session.saves, unsaved.saves) != unsaved.saves {
        session.context.tokens_at_save = session.context.tokens;
        session.context.nudged = false;
        session.asked_at_stop = false;
    }
}

/// `known` is the task's unsaved edits, where the caller has just read them.
pub fn before_it_fills(hook: &Hook, session: &mut Session, known: Option<Unsaved>) -> String {
    let task = task_in_hand(hook, session);
    let unsaved = known
        .or_else(|| Some(Unsaved::read(&hook.project, task.as_ref()?)))
        .unwrap_or_default();
    notice_save(session, &unsaved);
    let context = &mut session.context;
    context.tokens = hook
        .event
        .transcript_path
        .as_deref()
        .and_then(transcript::tokens_in_use)
        .unwrap_or(context.tokens);
    context.tokens_at_save = context.tokens_at_save.min(context.tokens);
    let passed = context.tokens - context.tokens_at_save;
    let why = match context.percent {
        _ if context.nudged || unsaved.files.is_empty() => return String::new(),
        percent @ FULL_PERCENT.. => format!("the context is {percent}% full"),
        _ if passed >= hook.project.config.hooks.save_after_tokens => format!("{passed} tokens have passed"),
        _ => return String::new(),
    };
    context.nudged = true;
    text(
        hook,
        task,
        &unsaved,
        &format!(", and {why}. A compaction keeps only what is saved"),
    )
}

pub fn before_stopping(hook: &Hook, session: &mut Session) -> String {
    let Some(task) = task_in_hand(hook, session).filter(|_| hook.project.config.team) else {
        return String::new();
    };
    let unsaved = Unsaved::read(&hook.project, &task);
    notice_save(session, &unsaved);
    if unsaved.files.len() < 2 || std::mem::replace(&mut session.asked_at_stop, true) {
        return String::new();
    }
    text(hook, Some(task), &unsaved, ". Teammates resume from those notes")
}

fn text(hook: &Hook, task: Option<String>, unsaved: &Unsaved, why: &str) -> String {
    let Some((_, task)) = task.and_then(|task| hook.if_live(sessions::locate(&hook.project, &task)?)) else {
        return String::new();
    };
    format!(
        "devdocs: {} changed since the notes of {} were saved{why}: devdocs update {} --state \"…\" --next \"…\" (also --done, --decision, --avoid)",
        plural(unsaved.files.len(), "file"),
        task.name,
        crate::text::shell_word(&task.argument)
    )
}
