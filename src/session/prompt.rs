//! UserPromptSubmit: "continue" alone brings the brief; then reminders, and the nudge to save.

use super::{Hook, nudge, reminders, task_hint};
use crate::agent::claude::event::{MAX_UNITS, Reply};
use crate::ops::resume;
use crate::project::state::sessions::{self, Session};
use crate::text::utf16_len;

pub fn answer(hook: &Hook) -> Reply {
    let mut before = None;
    let notes = hook.remember(|session| {
        before = Some(session.clone());
        session.started = true;
        [
            reminders::for_prompt(hook, session),
            nudge::before_it_fills(hook, session, None),
        ]
    });
    let before = before.unwrap_or_else(|| Session::read(&hook.env, &hook.project));
    let notes = notes.unwrap_or_default();
    let word = hook.event.prompt.trim().trim_end_matches(['.', '!']);
    // In mid-conversation with no task, "continue" means the conversation.
    let wants_brief = ["continue", "resume"]
        .iter()
        .any(|wanted| word.eq_ignore_ascii_case(wanted))
        && !before.context.has_brief
        && (before.task.is_some() || !before.started);
    let room = MAX_UNITS.saturating_sub(notes.iter().map(|note| utf16_len(note) + 1).sum());
    let brief = wants_brief
        .then(|| brief(hook, &before, hook.project.config.budget.min(room)))
        .flatten();
    Reply::context(brief.into_iter().chain(notes))
}

fn brief(hook: &Hook, session: &Session, budget: usize) -> Option<String> {
    let Hook { env, project, .. } = hook;
    let inherited = session
        .predecessor
        .as_deref()
        .filter(|_| session.task.is_none() && env.task.is_none());
    let inherited = inherited.and_then(|task| hook.if_live(sessions::locate(project, task)?));
    if let Some((location, _)) = inherited.or_else(|| hook.clear_task(session)) {
        sessions::tie(env, project, &location);
        return resume::brief(&hook.context(), &location, budget).ok();
    }
    // A guess among several says that it is one, and ties nothing: a later write would inherit the guess.
    let guess = session
        .task
        .is_none()
        .then(|| resume::guessed_brief(&hook.context(), budget))
        .flatten();
    hook.remember(|session| session.context.has_brief = guess.is_some());
    guess.or_else(|| session.task.as_ref().map(|_| task_hint::text(hook, None)))
}
