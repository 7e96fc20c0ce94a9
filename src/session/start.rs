//! A new context: the brief after a compaction or on resuming, and otherwise a hint at the live tasks.

use super::{Hook, LiveTask, autosave, new_id, task_hint};
use crate::agent::event::{Reply, StartCause};
use crate::ops::resume;
use crate::project::session_project;
use crate::project::state::said;
use crate::project::state::sessions::{self, ContextWindow, Session};
use crate::text;
use crate::text::visible::PrintablePath;

pub fn on_start(hook: &Hook, cause: StartCause) -> Reply {
    if hook.event.in_subagent {
        // A subagent has an errand of its own, so it never gets the session's brief.
        return match cause {
            StartCause::Compacted => hint(hook, None),
            _ => Reply::Silence,
        };
    }
    match cause {
        StartCause::New => hint(hook, None),
        StartCause::Resumed => after_resume(hook),
        StartCause::Forked => {
            hook.update_session(|session| session.started = true);
            hint(hook, None)
        }
        StartCause::Cleared => after_clear(hook),
        StartCause::Compacted => after_compaction(hook),
        StartCause::Unknown => Reply::Silence,
    }
}

fn hint(hook: &Hook, cleared_task: Option<&str>) -> Reply {
    Reply::context([task_hint::text(hook, cleared_task)])
}

fn after_resume(hook: &Hook) -> Reply {
    hook.update_session(|session| session.started = true);
    let session = hook.session();
    if session.task.is_some()
        && let Some(restored) = restore_notes(hook, &session)
    {
        return Reply::context([restored.brief]);
    }
    hint(hook, None)
}

fn after_clear(hook: &Hook) -> Reply {
    let cleared_task = if hook.project.has_tasks() {
        sessions::swap_cleared_task(hook.project, None)
    } else {
        None
    };
    hook.update_session(|session| session.predecessor.clone_from(&cleared_task));
    hint(hook, cleared_task.as_deref())
}

fn after_compaction(hook: &Hook) -> Reply {
    autosave::after_compaction(hook);
    hook.update_session(|session| session.context = ContextWindow::default());
    let is_ambiguous = new_id::inherit_task(hook);
    if !is_ambiguous && let Some(restored) = restore_notes(hook, &hook.session()) {
        return Reply::AddContext {
            text: restored.brief,
            user_notice: Some(restored.user_notice),
        };
    }
    if let Some(guess) = new_id::likely_brief(hook) {
        return guess;
    }
    let hint = task_hint::text(hook, None);
    if !hook.project.has_tasks() {
        return Reply::context([hint]);
    }
    let pins = hook.fitting_brief(&[&hint], |budget| {
        Some(resume::pins_and_recent_work(hook.context, budget))
    });
    Reply::context([hint, pins.unwrap_or_default()])
}

struct RestoredNotes {
    brief: String,
    user_notice: String,
}

/// Composes the brief of the session's task, and records that the context has it.
fn restore_notes(hook: &Hook, session: &Session) -> Option<RestoredNotes> {
    let LiveTask { location, task } = hook.unambiguous_task(session)?;
    hook.update_session(|session| {
        session.hand_edits_to(hook.project, &sessions::identity(hook.project, &location));
        session.context.has_brief = true;
    });
    said::hand_to_task(hook.env, hook.project, &sessions::identity(hook.project, &location));
    let base_of_paths = base_of_paths(hook);
    let brief = format!("{base_of_paths}{}", hook.brief_of(&location, &[&base_of_paths])?);
    let mut user_notice = format!("devdocs restored the notes of {}", task.name);
    let counts = task.checklist.counts();
    if counts.total > 0 {
        user_notice += &format!(" ({})", text::progress(counts.done, counts.total));
    }
    Some(RestoredNotes { brief, user_notice })
}

/// A line for an agent that is in another work tree than its notes, where their paths would mislead. Else it is empty.
fn base_of_paths(hook: &Hook) -> String {
    if !session_project::is_away_from(hook.env, hook.project) {
        return String::new();
    }
    format!(
        "devdocs: The paths below start from {}.\n",
        hook.project.dir.printable()
    )
}
