//! What devdocs does at each event of a session, whichever agent it is. Nothing here fails: what cannot be done is
//! left unsaid.
//!
//! An event reads the session's record once. `decide/` changes that record and returns the steps to take, and the record
//! is written once. Then `act/` takes the steps, which may be slow, so no lock is held meanwhile.

mod act;
mod decide;
mod hook;
mod step;
mod unmarked;

use self::hook::Hook;
use crate::advice::Spelling;
use crate::agent::Agent;
use crate::agent::event::{Event, EventKind, Reply, StartCause};
use crate::error::{ErrorKind, as_warning};
use crate::ops::Context;
use crate::project::lessons;
use crate::project::state::seen;
use crate::project::state::sessions::Session;

/// `origin` is whatever tells the hook that brought the event from another that the same agent may run.
pub fn handle(context: &Context, event: &mut Event, agent: &dyn Agent, origin: &str) -> Reply {
    unmarked::mark_subagent(context, event);
    let hook = Hook {
        context,
        env: &context.env,
        project: &context.project,
        event,
        agent,
        capabilities: agent.capabilities_at(event),
    };
    let decide = |session: &mut Session, is_remembered| {
        let steps = decide::steps(&hook, session, origin, is_remembered)?;
        Some((steps, session.clone()))
    };
    let mut remembered = None;
    if hook.may_remember_session() {
        if matches!(event.kind, EventKind::Start(cause) if cause != StartCause::Compacted) && !event.in_subagent {
            lessons::refresh(hook.env, hook.project);
            if hook.keeps_journal() {
                seen::remember(hook.env, hook.project);
            }
        }
        remembered = Session::update(hook.env, hook.project, |session| decide(session, true));
    }
    match remembered.unwrap_or_else(|| decide(&mut Session::read(hook.env, hook.project), false)) {
        Some((steps, session)) => act::take(&hook, &session, &steps),
        None => Reply::Silence,
    }
}

/// The reply when the project cannot be opened. A refused docs root is told at the start of a session, since it would
/// otherwise look like a hook that does nothing.
pub fn handle_without_project(event: &Event, refusal: &anyhow::Error, spelling: &dyn Spelling) -> Reply {
    let is_start = matches!(event.kind, EventKind::Start(_)) && !event.in_subagent;
    if !is_start || ErrorKind::of(refusal) != ErrorKind::Forbidden {
        return Reply::Silence;
    }
    let text = format!(
        "devdocs cannot read this project's notes: {}",
        as_warning(refusal).spell(spelling)
    );
    Reply::AddContext {
        user_notice: Some(text.clone()),
        text,
    }
}
