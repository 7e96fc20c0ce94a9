//! The user's message: the first brings the recap, and "continue" alone the brief; then come reminders, and the nudge to save.

use super::{nudge, reminders};
use crate::ops::recap;
use crate::project::choose::Choice;
use crate::project::state::journals::Journals;
use crate::project::state::sessions::{self, Session};
use crate::session::hook::{Hook, LiveTask};
use crate::session::step::{Occasion, Step};
use crate::vocabulary::sentences::RESUME_WORDS;

pub fn on_prompt(hook: &Hook, session: &mut Session, prompt: &str, is_remembered: bool) -> Vec<Step<'static>> {
    let mut steps = Vec::new();
    // Without a record, every message would seem to be the first.
    if is_remembered && !session.started {
        // A client's own text comes as an empty prompt, and opens no conversation.
        if !prompt.trim().is_empty() {
            steps.push(first_message(hook, session, prompt.to_owned()));
        }
    } else {
        if asks_for_brief(prompt, session) {
            steps.extend(brief(hook, session));
        }
        session.started = true;
    }
    // Each of these is said once, which takes a record.
    if is_remembered {
        steps.extend(reminders::for_prompt(hook, session, prompt).map(Step::Say));
        steps.extend(nudge::before_context_fills(hook, session, None).map(Step::Say));
    }
    steps
}

pub fn first_message(hook: &Hook, session: &mut Session, message: String) -> Step<'static> {
    let is_bare_continue = asks_for_brief(&message, session);
    let mut task = None;
    if !session.context.has_brief {
        let own = hook.task_in_hand(session).and_then(|own| hook.live_task(&own));
        task = own.or_else(|| inherited_task(hook, session));
    }
    if is_bare_continue && task.is_none() {
        task = hook
            .unambiguous_task(session)
            .filter(|task| !was_last_session_elsewhere(hook, task));
    }
    // Any other message may be about anything, so its task is only shown.
    if is_bare_continue && let Some(task) = &task {
        session.bind_task(hook.project, &sessions::identity(hook.project, &task.location));
    }
    if task.is_some() && hook.task_in_hand(session).is_some() {
        session.context.has_brief = true;
    }
    session.started = true;
    Step::Recap { message, task }
}

/// Whether the latest session did not have the task, so that "continue" may as well mean that session's work.
fn was_last_session_elsewhere(hook: &Hook, task: &LiveTask) -> bool {
    let identity = sessions::identity(hook.project, &task.location);
    let journals = Journals::new(hook.env, hook.project);
    let latest = recap::recent(&journals, hook.env).next();
    latest.is_some_and(|journal| journal.head.tasks.iter().all(|mark| mark.identity != identity))
}

fn asks_for_brief(prompt: &str, session: &Session) -> bool {
    let word = prompt.trim().trim_end_matches(['.', '!']);
    let is_resume_word = RESUME_WORDS.is_in_any_case(word);
    // In mid-conversation with no task, "continue" means the conversation.
    let means_conversation = session.started && session.task.is_none();
    is_resume_word && !means_conversation && !session.context.has_brief
}

fn brief(hook: &Hook, session: &mut Session) -> Option<Step<'static>> {
    if let Some(task) = inherited_task(hook, session).or_else(|| hook.unambiguous_task(session)) {
        session.bind_task(hook.project, &sessions::identity(hook.project, &task.location));
        session.context.has_brief = true;
        let occasion = Occasion::Asked;
        return Some(Step::Brief { task, occasion });
    }
    if session.task.is_some() {
        // The session's own task is gone or over, so the hint names the others.
        return Some(Step::Hint { cleared_task: None });
    }
    // A guess among several binds nothing: a later write would inherit the guess.
    let Choice::Unclear(candidates) = hook.choice(session)? else {
        return None;
    };
    let mut live = candidates
        .into_iter()
        .filter(|task| task.live)
        .map(|task| task.location);
    let latest = live.next()?;
    session.context.has_brief = true;
    let others = live.collect();
    Some(Step::GuessedBrief { latest, others })
}

/// The task that was in hand before the context was cleared, unless the session has one of its own.
fn inherited_task(hook: &Hook, session: &Session) -> Option<LiveTask> {
    if session.task.is_some() || hook.env.task.is_some() {
        return None;
    }
    hook.live_task(session.predecessor.as_deref()?)
}
