//! Saving at a compaction: the summariser is asked for a note, and the note in its summary is applied once.

mod in_journal;

use std::fs;

use anyhow::{Result, bail};

use super::{autosave_notice, journal};
use crate::capture::autosave::note::Note;
use crate::capture::autosave::{kept, request};
use crate::git::Git;
use crate::ops::autosave::{self, AutosaveRequest, Autosaved};
use crate::ops::resume::BriefJournals;
use crate::project::Location;
use crate::project::state::autosave::{AutosaveRecord, NoteRequest, keep_note, mark_as_working, set_unsaved_notice};
use crate::project::state::sessions::{self, Session};
use crate::session::hook::{Hook, LiveTask};
use crate::task::Task;

/// The summariser works in a full context, so even an agent that would take more is asked in no more than this.
const MAX_REQUEST_UNITS: usize = 10_000;

/// The instructions for the summariser. There are none where its answer could not be recognised.
pub fn request_note(hook: &Hook, live: Option<&LiveTask>) -> Option<String> {
    if !hook.asks_for_notes() || live.is_none() && !hook.may_journal_summaries() {
        return None;
    }
    let id = format!("{:016x}", getrandom::u64().ok()?);
    let vocabulary = &hook.project.config.sections;
    let max_len = hook.capabilities.reply_limit.max().min(MAX_REQUEST_UNITS);
    let request = match live {
        Some(live) => {
            let task = live.location.load(hook.project).ok()?;
            let said = BriefJournals::read(hook.context, Some((&live.location, &task))).unretired_messages();
            request::compose(&task, &said, vocabulary, &id, max_len)
        }
        None => in_journal::request(hook, &id, max_len),
    };
    AutosaveRecord::update(hook.env, hook.project, |record| {
        record.request = Some(NoteRequest {
            id,
            task: live.map(|live| sessions::identity(hook.project, &live.location)),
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

/// Records what the session's own summary says, and saves its note. A subagent's summary and a repeat are passed over.
pub fn on_summarised(hook: &Hook, session: &Session, summary: &str) {
    // A request shows that the project had opted in, even if the branch that is now checked out has no docs root.
    if !hook.project.config.hooks.autosave || hook.event.in_subagent && !hook.asks_for_notes() {
        return;
    }
    if hook.event.in_subagent {
        AutosaveRecord::update(hook.env, hook.project, |record| {
            record.subagents_compacting = record.subagents_compacting.saturating_sub(1);
        });
        return;
    }
    // This precedes the save, so that a brief does not take the summary for newer than the notes that came from it.
    let record_summary = || journal::record_summary(hook, session, summary);
    if !hook.capabilities.can_guide_summary {
        return record_summary();
    }
    let Some(request) = AutosaveRecord::read(hook.env, hook.project).request else {
        return;
    };
    let Some(note) = Note::find(summary, &request.id, &request.baseline, &hook.project.config.sections) else {
        if answer_without_note(hook) {
            record_summary();
        }
        return;
    };
    match &request.task {
        Some(task) => save_once(hook, &request, task, &note, record_summary),
        None => keep_once(hook, &request, &note, record_summary),
    }
}

/// Returns whether the summary is taken for the answer. The request stays, since this summary may be a subagent's after
/// all, with the session's own still to come.
fn answer_without_note(hook: &Hook) -> bool {
    let answered = AutosaveRecord::update(hook.env, hook.project, |record| match &mut record.request {
        Some(request) if record.subagents_compacting == 0 => !std::mem::replace(&mut request.is_answered, true),
        _ => false,
    });
    answered == Some(true)
}

/// As `save_once`, for a session that has no task.
fn keep_once(hook: &Hook, request: &NoteRequest, note: &Note, record_summary: impl FnOnce()) {
    let Hook { env, project, .. } = *hook;
    let take = |record: &mut AutosaveRecord| record.request.take_if(|stored| stored.id == request.id);
    if AutosaveRecord::update(env, project, take).flatten().is_none() {
        return;
    }
    record_summary();
    let outcome = in_journal::save(hook, note, &request.baseline);
    if matches!(outcome, Ok(0)) && note.refused.is_empty() {
        retire_messages(hook, note, None);
    }
    if outcome.is_ok() {
        mark_as_working(env, project);
    }
    let notice = autosave_notice::of_keeping(hook, note, &outcome);
    AutosaveRecord::update(env, project, |record| record.notices.push(notice));
}

/// Whoever takes the request out of the record saves the note, so two hooks that run at once save it once.
fn save_once(hook: &Hook, request: &NoteRequest, task: &str, note: &Note, record_summary: impl FnOnce()) {
    let Hook { env, project, .. } = *hook;
    let taken = AutosaveRecord::update(env, project, |record| {
        record.request.take_if(|stored| stored.id == request.id)?;
        // The note is kept and its notice is set first, so that a hook which is killed from here on loses nothing.
        let file = keep_note(env, project, &request.id, &kept::markdown(note, env.today())).ok();
        let notice = autosave_notice::of_failure(hook, task, note, file.as_deref(), "it was interrupted");
        set_unsaved_notice(env, project, &request.id, Some(notice));
        Some(file)
    });
    let Some(file) = taken.flatten() else {
        return;
    };
    record_summary();
    match save(hook, request, task, note) {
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
            let notice = autosave_notice::of_failure(hook, task, note, file.as_deref(), &error.to_string());
            set_unsaved_notice(env, project, &request.id, Some(notice));
        }
    }
}

fn save(hook: &Hook, request: &NoteRequest, task: &str, note: &Note) -> Result<(Task, Autosaved)> {
    match request.branch.as_deref() {
        Some(asked_on) if asked_on == branch(hook) => {}
        Some("") => bail!("it was written before this branch was checked out"),
        Some(asked_on) => bail!("it belongs to the branch {asked_on}, which is no longer checked out"),
        None => {}
    }
    note.require_whole()?;
    let Some(live) = hook.live_task(task) else {
        bail!("{task} is gone, unreadable, paused or finished");
    };
    let request = AutosaveRequest {
        task: &live.location,
        note,
        baseline: &request.baseline,
    };
    let saved = autosave::run(hook.context, &request)?;
    mark_as_working(hook.env, hook.project);
    if saved.tally.is_whole() {
        retire_messages(hook, note, Some(&live.location));
    }
    Ok((*live.task, saved))
}

/// Only for a note that was saved whole, since the part that was not may be what a message was retired for.
fn retire_messages(hook: &Hook, note: &Note, location: Option<&Location>) {
    if note.retired_messages.is_empty() || !note.held_back.is_empty() {
        return;
    }
    let Ok(task) = location.map(|location| location.load(hook.project)).transpose() else {
        return;
    };
    BriefJournals::read(hook.context, location.zip(task.as_ref())).retire(&note.retired_messages);
}

/// Empty on a detached HEAD, and outside git.
fn branch(hook: &Hook) -> String {
    let branch = Git::around(&hook.project.dir).and_then(|git| git.branch());
    branch.unwrap_or_default()
}
