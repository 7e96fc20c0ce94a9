//! Saving at a compaction: the summariser is asked for a note, and the note in its summary is applied once.

use std::fs;

use anyhow::{Result, bail};

use super::autosave_notice;
use crate::capture::autosave::note::Note;
use crate::capture::autosave::{kept, request};
use crate::git::Git;
use crate::ops::autosave::{self, AutosaveRequest, Autosaved};
use crate::project::state::autosave::{AutosaveRecord, NoteRequest, keep_note, mark_as_working, set_unsaved_notice};
use crate::project::state::sessions;
use crate::session::hook::{Hook, LiveTask};
use crate::task::Task;

/// The summariser works in a full context, so even an agent that would take more is asked in no more than this.
const MAX_REQUEST_UNITS: usize = 10_000;

/// What a reported summary turned out to be.
#[derive(Debug, PartialEq, Eq)]
pub enum Summary {
    /// A subagent's, one that has been reported before, or one that no note was asked of.
    NotAwaited,
    /// The session's own, with the note. That has been saved, or kept.
    WithNote,
    /// The session's own, with no note.
    WithoutNote,
}

/// The instructions for the summariser. There are none where its answer could not be recognised.
pub fn request_note(hook: &Hook, live: &LiveTask) -> Option<String> {
    if !hook.asks_for_notes() {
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
            branch: Some(branch(hook)),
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
    if hook.asks_for_notes() {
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
    // A request shows that the project had opted in, even if the branch that is now checked out has no docs root.
    if !hook.project.config.hooks.autosave || hook.event.in_subagent && !hook.asks_for_notes() {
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

/// The request stays, since this summary may be a subagent's after all, with the session's own still to come.
fn answer_without_note(hook: &Hook) -> Summary {
    let answered = AutosaveRecord::update(hook.env, hook.project, |record| {
        let request = record.request.as_mut()?;
        if request.is_answered || record.subagents_compacting > 0 {
            return None;
        }
        request.is_answered = true;
        Some(Summary::WithoutNote)
    });
    answered.flatten().unwrap_or(Summary::NotAwaited)
}

/// Whoever takes the request out of the record saves the note, so two hooks that run at once save it once.
fn save_once(hook: &Hook, request: &NoteRequest, note: &Note) -> Summary {
    let Hook { env, project, .. } = *hook;
    let taken = AutosaveRecord::update(env, project, |record| {
        record.request.take_if(|stored| stored.id == request.id)?;
        // The note is kept and its notice is set first, so that a hook which is killed from here on loses nothing.
        let file = keep_note(env, project, &request.id, &kept::markdown(note, env.today())).ok();
        let notice = autosave_notice::of_failure(hook, request, note, file.as_deref(), "it was interrupted");
        set_unsaved_notice(env, project, &request.id, Some(notice));
        Some(file)
    });
    let Some(file) = taken.flatten() else {
        return Summary::NotAwaited;
    };
    match save(hook, request, note) {
        Ok((task, saved)) => {
            let notice = autosave_notice::of_save(hook, &task, note, &saved, file.as_deref());
            AutosaveRecord::update(env, project, |record| record.notices.extend(notice));
            set_unsaved_notice(env, project, &request.id, None);
            if saved.tally.is_whole()
                && let Some(file) = file
            {
                let _ = fs::remove_file(file);
            }
        }
        Err(error) => {
            let notice = autosave_notice::of_failure(hook, request, note, file.as_deref(), &error.to_string());
            set_unsaved_notice(env, project, &request.id, Some(notice));
        }
    }
    Summary::WithNote
}

fn save(hook: &Hook, request: &NoteRequest, note: &Note) -> Result<(Task, Autosaved)> {
    match request.branch.as_deref() {
        Some(asked_on) if asked_on == branch(hook) => {}
        Some("") => bail!("it was written before this branch was checked out"),
        Some(asked_on) => bail!("it belongs to the branch {asked_on}, which is no longer checked out"),
        None => {}
    }
    if note.breaks_off {
        bail!("the summary ends in the middle of it");
    }
    let Some(live) = hook.live_task(&request.task) else {
        bail!("{} is gone, unreadable, paused or finished", request.task);
    };
    let request = AutosaveRequest {
        task: &live.location,
        note,
        baseline: &request.baseline,
    };
    let saved = autosave::run(hook.context, &request)?;
    mark_as_working(hook.env, hook.project);
    Ok((*live.task, saved))
}

/// Empty on a detached HEAD, and outside git.
fn branch(hook: &Hook) -> String {
    let branch = Git::around(&hook.project.dir).and_then(|git| git.branch());
    branch.unwrap_or_default()
}
