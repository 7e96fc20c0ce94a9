//! The user's message: "continue" alone brings the brief; then come reminders, and the nudge to save.

use super::{Hook, LiveTask, nudge, reminders, task_hint};
use crate::agent::event::Reply;
use crate::ops::resume;
use crate::project::state::sessions::{self, Session};
use crate::vocabulary::sentences::RESUME_WORDS;

pub fn on_prompt(hook: &Hook, prompt: &str) -> Reply {
    let mut before_prompt = None;
    let notes = hook.update_session(|session| {
        before_prompt = Some(session.clone());
        session.started = true;
        [
            reminders::for_prompt(hook, session, prompt),
            nudge::before_context_fills(hook, session, None),
        ]
    });
    let mut parts: Vec<String> = notes
        .unwrap_or_default()
        .into_iter()
        .map(Option::unwrap_or_default)
        .collect();

    let session = before_prompt.unwrap_or_else(|| hook.session());
    if asks_for_brief(prompt, &session) {
        let notes: Vec<&str> = parts.iter().map(String::as_str).collect();
        if let Some(brief) = brief(hook, &session, &notes) {
            parts.insert(0, brief);
        }
    }
    Reply::context(parts)
}

fn asks_for_brief(prompt: &str, session: &Session) -> bool {
    let word = prompt.trim().trim_end_matches(['.', '!']);
    let is_resume_word = RESUME_WORDS.is_in_any_case(word);
    // In mid-conversation with no task, "continue" means the conversation.
    let means_conversation = session.started && session.task.is_none();
    is_resume_word && !means_conversation && !session.context.has_brief
}

fn brief(hook: &Hook, session: &Session, other_parts: &[&str]) -> Option<String> {
    if let Some(live) = inherited_task(hook, session).or_else(|| hook.unambiguous_task(session)) {
        sessions::record_brief(hook.env, hook.project, &live.location);
        return hook.brief_of(&live.location, other_parts);
    }
    if session.task.is_some() {
        // The session's own task is gone or over, so the hint names the others.
        return Some(task_hint::text(hook, None));
    }
    // A guess among several says that it is one, and binds nothing: a later write would inherit the guess.
    let guess = hook.fitting_brief(other_parts, |budget| resume::guessed_brief(hook.context, budget));
    hook.update_session(|session| session.context.has_brief = guess.is_some());
    guess
}

/// The task that was in hand before the context was cleared, unless the session has one of its own.
fn inherited_task(hook: &Hook, session: &Session) -> Option<LiveTask> {
    if session.task.is_some() || hook.env.task.is_some() {
        return None;
    }
    hook.live_task(session.predecessor.as_deref()?)
}
