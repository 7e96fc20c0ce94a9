//! Changes a task: ticks, new items, notes and a new plan, all in one write.

use anyhow::Result;

use super::Context;
use super::plan::{IncomingPlan, PlanSource};
use super::requests;
use super::view::ItemView;
use crate::advice::{Advice, Argument, Call, Operation, advice};
use crate::capture;
use crate::error::ErrorKind;
use crate::markdown::Document;
use crate::project::Location;
use crate::project::revise::Revision;
use crate::project::state::taking_up;
use crate::task::{Change, Counts, Receipt, Status, Task};
use crate::text::shell_word;

pub struct UpdateRequest {
    /// From `choose::certain`. The caller chooses first, so that nobody types a note for a task that is not found.
    pub task: Location,
    /// Applied in order. With none, ticks are still merged across the task's files.
    pub changes: Vec<Change>,
    /// A new plan, which is adopted before the changes are applied.
    pub plan: Option<PlanSource>,
    /// Work out the change and write nothing.
    pub dry_run: bool,
}

pub struct Updated {
    pub task: String,
    pub status: Status,
    pub receipt: Receipt,
    /// The files that changed or, in a dry run, would.
    pub files: Vec<String>,
    pub counts: Counts,
    pub next: Option<ItemView>,
    /// Given only by a dry run.
    pub diff: Option<String>,
    /// What to do about the outcome, where there is something.
    pub hint: Option<Advice>,
}

pub fn run(context: &Context, request: UpdateRequest) -> Result<Updated> {
    let Context { env, project, .. } = context;
    let plan = match request.plan {
        Some(source) => Some(IncomingPlan::load(context, source)?),
        None => None,
    };
    let revision = Revision {
        env,
        project,
        location: &request.task,
        wording: context.spelling,
        dry_run: request.dry_run,
    };
    let replaced = Change::replaced_topics(&request.changes);
    // A request may be in the project's file of handoffs, which other tasks write to.
    let mut other_folders = Vec::new();
    if request.changes.iter().any(requests::may_close) {
        other_folders.push(project.dir.as_path());
    }
    let revised = revision.run_replacing(&other_folders, &replaced, |editor, location, changeset| {
        if let Some(plan) = &plan {
            plan.adopt(context, location, editor, changeset)?;
        }
        let changes = requests::close_named(project, location, &request.changes, editor, changeset)?;
        editor.apply_all(&changes)?;
        revision.sign(editor)
    })?;
    let task = revised.task;
    let mut receipt = revised.receipt;

    let mut diff = None;
    if request.dry_run {
        diff = Some(revised.changeset.diff());
    } else {
        taking_up::after_write(env, project, &request.task, receipt.has_saved_notes());
        if let Some(plan) = &plan {
            plan.mark_used(project);
        }
    }
    if let Some(warning) = task.hidden_warning() {
        receipt.warnings.push(warning.into());
    }
    let asked_for_nothing = request.changes.is_empty() && plan.is_none();
    let has_settled_conflict = replaced.iter().any(|topic| receipt.has_settled(topic.heading()));
    let hint = if has_settled_conflict && !request.dry_run {
        let files: Vec<String> = revised.changeset.shown().iter().map(|file| shell_word(file)).collect();
        Some(advice![format!(
            "Tell git that it is settled: `git add {}`",
            files.join(" ")
        )])
    } else {
        hint(&task, asked_for_nothing)
    };
    Ok(Updated {
        task: task.name.clone(),
        status: task.status(),
        receipt,
        files: revised.changeset.shown(),
        counts: task.checklist.counts(),
        next: task.next_item().and_then(|item| ItemView::new(&task, item)),
        diff,
        hint,
    })
}

/// The changes that a Markdown note asks for: its headings name sections, and its checkboxes set or add items.
pub fn changes_in_note(context: &Context, note: &Document) -> Result<Vec<Change>> {
    let changes = capture::note::changes(note, &context.project.config.sections);
    if changes.is_empty() {
        return Err(ErrorKind::BadInput.error(
            "the note holds nothing to save",
            advice!["`", Call::new(Operation::Update).flag("help"), "` shows an example"],
        ));
    }
    Ok(changes)
}

fn hint(task: &Task, asked_for_nothing: bool) -> Option<Advice> {
    if asked_for_nothing {
        Some(advice![
            "No notes were saved: pass ",
            Argument::Flag("state"),
            ", ",
            Argument::Flag("next"),
            ", ",
            Argument::Flag("decision"),
            " or ",
            Argument::Flag("from"),
            ".",
        ])
    } else if task.status() == Status::Finished && task.conventions.is_foreign() {
        Some(advice!["All done."])
    } else if task.status() == Status::Finished {
        let archive = Call::on_task(Operation::Archive, &task.argument);
        Some(advice!["All done. Put it away with `", archive, "`."])
    } else if task.status() == Status::Active
        && task.next_item().is_none_or(|next| !task.standing_of(next).is_live())
        && let Some(note) = task.empty_phases_note()
    {
        Some(advice![
            note,
            ". Plan the work with ",
            Argument::Flag("add"),
            " and ",
            Argument::Flag("phase"),
            ".",
        ])
    } else {
        None
    }
}
