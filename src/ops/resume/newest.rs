//! Which is the newest account of where a task stands: its notes, its handoff, or what the journals have.

use jiff::civil::DateTime;

use crate::brief::{QuotedHandoff, Repository};
use crate::journal::Entry;
use crate::project::history::for_brief::Saved;
use crate::project::state::journals::marks;
use crate::project::{Location, Project};
use crate::task::{Task, handoffs};

/// The written accounts that stand. A journal's entry must be newer to be told as news.
#[derive(Default)]
pub struct Accounts {
    /// The notes' present version. There is none without a task.
    notes: Option<u64>,
    /// When a handoff was written that the notes have not superseded.
    handoff: Option<DateTime>,
}

/// Marks a handoff that the notes have superseded, and returns what stands.
pub fn choose(
    project: &Project,
    location: &Location,
    task: &Task,
    handoff: Option<&mut QuotedHandoff>,
    saved: Saved,
    repositories: &[Repository],
) -> Accounts {
    let mut accounts = Accounts {
        notes: Some(marks::version_of_notes(project, location)),
        handoff: None,
    };
    if let Some(handoff) = handoff {
        handoff.is_superseded =
            have_notes_changed(handoff, task, project) && were_notes_saved_later(handoff, saved, repositories, project);
        if !handoff.is_superseded {
            accounts.handoff = Some(handoff.block.date.to_datetime(handoff.block.time.unwrap_or_default()));
        }
    }
    accounts
}

impl Accounts {
    /// Whether the notes were already as they are now, if the entry knows. No clock is asked: a checkout changes the files'
    /// times, and a written date has no hour.
    pub fn is_after_notes(&self, entry: &Entry) -> Option<bool> {
        let present = self.notes?;
        (!entry.notes.is_empty()).then(|| entry.notes.contains(&present))
    }

    /// Whether no handoff has taken the place of what an agent said at this time.
    pub fn is_after_handoff(&self, time: DateTime) -> bool {
        self.handoff.is_none_or(|written| time >= written)
    }
}

/// Whether the notes say something other than they did when the handoff was written.
fn have_notes_changed(handoff: &QuotedHandoff, task: &Task, project: &Project) -> bool {
    let written = handoff.file.doc.slice(&handoff.block.range);
    handoffs::stamp_of_notes(task, &project.config.sections).is_some_and(|stamp| !written.contains(&stamp))
}

/// Whether the notes were saved after a handoff was written. The files' times only settle a tie of the written dates,
/// since a copy or a checkout changes them. In doubt the handoff stands, with its date in view.
fn were_notes_saved_later(
    handoff: &QuotedHandoff,
    saved: Saved,
    repositories: &[Repository],
    project: &Project,
) -> bool {
    let Some(notes_date) = saved.written else {
        return false;
    };
    if notes_date != handoff.block.date {
        return notes_date > handoff.block.date;
    }
    if repositories.iter().any(|repository| repository.has_committed_notes) {
        return false;
    }
    let metadata = project.dir.join(&handoff.file.path).metadata();
    metadata
        .and_then(|metadata| metadata.modified())
        .is_ok_and(|handoff_time| saved.modified > Some(handoff_time))
}
