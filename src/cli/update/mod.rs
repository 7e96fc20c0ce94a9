//! `devdocs update`: ticks, new items and notes, all in one write.

mod flags;

use std::collections::HashSet;

use anyhow::Result;
use serde::Serialize;

use self::flags::{Request, Requests};
use super::output::Report;
use super::plan_source::{Plan, PlanSource};
use super::receipt::SpelledReceipt;
use super::style::{self, BOLD, paint};
use crate::capture::{note, plan};
use crate::edit::Editor;
use crate::error::fail;
use crate::git;
use crate::ops::view::ItemView;
use crate::project::boundary::Purpose;
use crate::project::revise::{Revised, Revision};
use crate::project::state::sessions;
use crate::project::{Location, Project, choose};
use crate::sys::{Changeset, Env, read};
use crate::task::{Change, Counts, Effect, Role, Status};
use crate::text::{self, shell_word};
use crate::vocabulary::Topic;

const EXAMPLES: &str = "\
Every flag under Items and Notes may repeat. With no change, it merges ticks across the files.

Examples:
  devdocs update auth --done 1.4 --start 1.5
  devdocs update --state \"Rotation works\" --next \"Log the headers in refresh.ts:78\"
  devdocs update --decision \"Tokens, not sessions: the API runs on several hosts\"
  devdocs update --from - <<'EOF'
  ## Current State
  Rotation works, but no cookie is set.
  ## Avoid
  - SameSite=Strict: it breaks the OAuth redirect
  ## Checklist
  - [x] 1.4
  EOF";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A task's name, or the path of its folder
    task: Option<String>,
    /// Show the diff and write nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    requests: Requests,
    #[command(flatten, next_help_heading = "The task")]
    plan: PlanSource,
}

#[derive(Serialize)]
pub struct Updated {
    task: String,
    status: Status,
    #[serde(flatten)]
    receipt: SpelledReceipt,
    /// The files that changed or, in a dry run, would.
    files: Vec<String>,
    counts: Counts,
    next: Option<ItemView>,
    dry_run: bool,
    diff: Option<String>,
    /// What to do about the outcome, where there is something.
    hint: Option<String>,
}

pub fn run(env: &Env, args: &Args) -> Result<Updated> {
    let project = Project::find(env)?;
    let location = choose::certain(env, &project, args.task.as_deref())?;
    let changes = changes(env, &project, args)?;
    let plan = args.plan.read(env, &project)?;
    let revision = Revision {
        env,
        project: &project,
        location: &location,
        wording: &crate::cli::advice::Shell,
        dry_run: args.dry_run,
    };
    let Revised {
        task,
        mut receipt,
        changeset,
    } = revision.run(|editor, location, changeset| {
        if let Some(plan) = &plan {
            plan.apply(editor, &project)?;
            adopt(env, &project, location, plan, editor, changeset)?;
        }
        editor.apply_all(&changes)?;
        sign(env, &project, editor)
    })?;
    if !args.dry_run {
        sessions::record_write(env, &project, &location, receipt.has_saved_notes());
        plan.iter().for_each(|plan| plan.mark_used(&project));
    }
    receipt.warnings.extend(task.hidden_warning().map(Into::into));
    let hint = if changes.is_empty() && plan.is_none() {
        Some("No notes were saved: pass --state, --next, --decision or --from.".to_owned())
    } else {
        (task.status() == Status::Finished).then(|| {
            format!(
                "All done. Put it away with `devdocs archive {}`.",
                crate::text::shell_word(&task.argument)
            )
        })
    };
    Ok(Updated {
        task: task.name.clone(),
        status: task.status(),
        receipt: SpelledReceipt::new(&receipt),
        files: changeset.shown(),
        counts: task.checklist.counts(),
        next: task.next_item().and_then(|item| ItemView::new(&task, item)),
        dry_run: args.dry_run,
        diff: args.dry_run.then(|| changeset.diff()),
        hint,
    })
}

/// The changes that the flags ask for, with each note read. No input is waited for while the lock is held.
fn changes(env: &Env, project: &Project, args: &Args) -> Result<Vec<Change>> {
    let mut changes = Vec::new();
    let mut stdin_is_taken = args.plan.plan.as_deref() == Some("-");
    for request in &args.requests.0 {
        match request {
            Request::Change(change) => changes.push(change.clone()),
            Request::From(source) if source == "-" && std::mem::replace(&mut stdin_is_taken, true) => {
                return Err(fail(
                    "standard input is named twice, and can be read only once",
                    "give one of the two as a file",
                ));
            }
            Request::From(source) => {
                match note::changes(&crate::cli::input::read(env, source)?, &project.config.sections) {
                    found if found.is_empty() => {
                        return Err(fail(
                            "the note holds nothing to save",
                            "`devdocs update --help` shows an example",
                        ));
                    }
                    found => changes.extend(found),
                }
            }
        }
    }
    Ok(changes)
}

/// Stores a new plan, and keeps the earlier one beside it. A bug's log stays where it is, with the plan beside it.
fn adopt(
    env: &Env,
    project: &Project,
    location: &Location,
    plan: &Plan,
    editor: &mut Editor,
    changeset: &mut Changeset,
) -> Result<()> {
    let current = editor.task.file(Role::Plan).map(|file| &file.doc);
    if current.is_some_and(|current| current.text() == plan.doc.text()) {
        return Ok(());
    }
    let is_log = editor.task.has_investigation();
    let keys = |plan| {
        plan::derive(plan, &project.config.sections)
            .into_iter()
            .map(|step| text::key(&step.text))
    };
    let kept: HashSet<String> = keys(&plan.doc).collect();
    let dropped: HashSet<String> = current
        .into_iter()
        .flat_map(keys)
        .filter(|key| !kept.contains(key))
        .collect();
    let left = editor
        .task
        .checklist
        .items
        .iter()
        .filter(|item| !item.state.is_closed() && dropped.contains(&item.key()));
    let left = left.map(|item| item.id.as_str()).collect::<Vec<_>>().join(",");
    if !left.is_empty() {
        editor.receipt.warnings.push(
            format!(
                "the new plan lacks steps that are still open; `--drop {}` drops them",
                shell_word(&left)
            )
            .into(),
        );
    }
    let mut lines = Vec::new();
    if let Some(kept) = if is_log { Some(&plan.doc) } else { current } {
        for suffix in std::iter::once(String::new()).chain((2..).map(|number| format!("-{number}"))) {
            let path = location.new_path(&format!("plan-{}{suffix}", env.today()));
            let shown = project.display_path(&path);
            location.admit(project, &path, Purpose::Edit)?;
            match read::optional_document(&path, &shown)? {
                Some(there) if there.text() != kept.text() => continue,
                Some(_) => {}
                None => {
                    changeset.write(path, &shown, None, kept)?;
                    lines.push(if is_log {
                        Effect::PlanKept { file: shown }
                    } else {
                        Effect::EarlierPlanKept { file: shown }
                    });
                }
            }
            break;
        }
    }
    if !is_log {
        let path = location.writable_path(project, Role::Plan)?;
        changeset.write(path.clone(), &project.display_path(&path), current, &plan.doc)?;
        lines.push(Effect::PlanAdopted);
    }
    editor.receipt.effects.append(&mut lines);
    Ok(())
}

/// In a team, records who saved notes, when and what.
pub fn sign(env: &Env, project: &Project, editor: &mut Editor) -> Result<()> {
    if !project.config.team || !editor.receipt.has_saved_notes() {
        return Ok(());
    }
    let saved = editor.receipt.saved_headings().join(", ");
    let effects_before = editor.receipt.effects.len();
    editor.apply(&Change::note(
        Topic::Contributors.heading(),
        &format!("{} {}: {}", env.today(), git::author(env), saved),
    ))?;
    // The signature is no note of the caller's, so the receipt leaves it out.
    editor.receipt.effects.truncate(effects_before);
    Ok(())
}

impl Report for Updated {
    fn text(&self) -> String {
        let progress = if self.counts.total > 0 {
            format!("{} of {} done", self.counts.done, self.counts.total)
        } else {
            "no checklist".to_owned()
        };
        let outcome = match (self.files.is_empty(), self.dry_run) {
            (true, _) => ", nothing to change",
            (false, true) => " after this change (dry run: nothing was written)",
            (false, false) => "",
        };
        let mut out = self.diff.as_deref().map(style::diff).unwrap_or_default();
        out.push_str(&format!("{}: {progress}{outcome}\n", paint(BOLD, &self.task)));
        out.extend(self.receipt.lines().iter().map(|line| format!("  {line}\n")));
        out.push_str(&style::warnings(&self.receipt.warnings));
        out.extend(
            self.next
                .iter()
                .filter(|_| self.status == Status::Active)
                .map(|next| format!("Next: {}\n", next.label())),
        );
        out.extend(self.hint.iter().map(|hint| format!("{hint}\n")));
        out
    }
}
