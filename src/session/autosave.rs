//! Saving at a compaction: the summariser is asked for a note, and the note in its summary is applied once.

use anyhow::Result;

use super::{Hook, LiveTask, autosave_notice};
use crate::capture::autosave::note::Note;
use crate::capture::autosave::request;
use crate::ops::autosave::{self, AutosaveRequest};
use crate::project::state::autosave::{AutosaveRecord, NoteRequest, Notice, has_worked, mark_as_working};
use crate::project::state::sessions;

/// The summariser works in a full context, so even an agent that would take more is asked in no more than this.
const MAX_REQUEST_UNITS: usize = 10_000;

/// What a reported summary turned out to be.
#[derive(Debug, PartialEq, Eq)]
pub enum Summary {
    /// A subagent's, one that has been reported before, or one that no note was asked of.
    NotAwaited,
    /// The session's own, with the note. That has been saved, or kept.
    WithNote,
    /// The session's own, with no note. `task` is the identity of the task that one was asked for.
    WithoutNote { task: String },
}

/// The instructions for the summariser. There are none where its answer could not be recognised.
pub fn request_note(hook: &Hook, live: &LiveTask) -> Option<String> {
    if !is_on(hook) {
        return None;
    }
    let id = format!("{:016x}", getrandom::u64().ok()?);
    let task = live.location.load(hook.project).ok()?;
    let vocabulary = &hook.project.config.sections;
    let max_len = hook.capabilities.reply_limit.max().min(MAX_REQUEST_UNITS);
    let request = request::compose(&task, vocabulary, &id, max_len);
    AutosaveRecord::update(hook.env, hook.project, |record| {
        record.request = Some(NoteRequest {
            id,
            task: sessions::identity(hook.project, &live.location),
            baseline: request.baseline,
            is_answered: false,
        });
    })?;
    Some(request.text)
}

/// Withdraws the request of an earlier compaction, so that its id is worth nothing in this one.
pub fn forget_request(hook: &Hook) {
    if AutosaveRecord::read(hook.env, hook.project).request.is_some() {
        AutosaveRecord::update(hook.env, hook.project, |record| record.request = None);
    }
}

/// A subagent's summary is reported just as the session's is, so the record says that one is on its way.
pub fn before_subagent_compaction(hook: &Hook) {
    if is_on(hook) {
        AutosaveRecord::update(hook.env, hook.project, |record| {
            record.subagents_compacting += 1;
            record.request.take_if(|request| request.is_answered);
        });
    }
}

/// A subagent's compaction that failed never reports its end, so the session's own compaction starts the count afresh.
pub fn after_compaction(hook: &Hook) {
    if AutosaveRecord::read(hook.env, hook.project).subagents_compacting > 0 {
        AutosaveRecord::update(hook.env, hook.project, |record| record.subagents_compacting = 0);
    }
}

pub fn on_summarised(hook: &Hook, summary: &str) -> Summary {
    if !is_on(hook) {
        return Summary::NotAwaited;
    }
    if hook.event.in_subagent {
        AutosaveRecord::update(hook.env, hook.project, |record| {
            record.subagents_compacting = record.subagents_compacting.saturating_sub(1);
        });
        return Summary::NotAwaited;
    }
    let Some(request) = AutosaveRecord::read(hook.env, hook.project).request else {
        return Summary::NotAwaited;
    };
    match Note::find(summary, &request.id, &request.baseline, &hook.project.config.sections) {
        Some(note) => save_once(hook, &request, &note),
        None => answer_without_note(hook),
    }
}

/// Whether autosave can be relied on. The setting alone does not say so: an install may lack the hooks that bring a summary.
pub fn covers_compactions(hook: &Hook) -> bool {
    is_on(hook) && has_worked(hook.env, hook.project)
}

fn is_on(hook: &Hook) -> bool {
    hook.capabilities.can_guide_summary && hook.project.has_opted_in() && hook.project.config.hooks.autosave
}

/// The request stays, since this summary may be a subagent's after all, with the session's own still to come.
fn answer_without_note(hook: &Hook) -> Summary {
    let task = AutosaveRecord::update(hook.env, hook.project, |record| {
        let request = record.request.as_mut()?;
        if request.is_answered || record.subagents_compacting > 0 {
            return None;
        }
        request.is_answered = true;
        Some(request.task.clone())
    });
    match task.flatten() {
        Some(task) => Summary::WithoutNote { task },
        None => Summary::NotAwaited,
    }
}

/// Whoever takes the request out of the record saves the note, so two hooks that run at once save it once.
fn save_once(hook: &Hook, request: &NoteRequest, note: &Note) -> Summary {
    let taken = AutosaveRecord::update(hook.env, hook.project, |record| {
        record.request.take_if(|stored| stored.id == request.id)
    });
    if taken.flatten().is_none() {
        return Summary::NotAwaited;
    }
    let notice =
        save(hook, request, note).unwrap_or_else(|error| Some(autosave_notice::keep(hook, request, note, &error)));
    AutosaveRecord::update(hook.env, hook.project, |record| record.notices.extend(notice));
    Summary::WithNote
}

fn save(hook: &Hook, request: &NoteRequest, note: &Note) -> Result<Option<Notice>> {
    let Some(live) = hook.live_task(&request.task) else {
        anyhow::bail!("{} is gone, unreadable, paused or finished", request.task);
    };
    let request = AutosaveRequest {
        task: &live.location,
        note,
        baseline: &request.baseline,
    };
    let saved = autosave::run(hook.context, &request)?;
    mark_as_working(hook.env, hook.project);
    Ok(autosave_notice::of_save(hook, &live.task, &saved))
}
