//! `devdocs update`: ticks, new items and notes, all in one write.

use anyhow::Result;
use serde::Serialize;

use super::input;
use super::output::Report;
use super::plan_source::PlanArgs;
use super::style::{self, BOLD, paint};
use super::update_flags::{ChangeFlags, ChangeSource};
use crate::error::ErrorKind;
use crate::ops::Context;
use crate::ops::update::{self, UpdateRequest};
use crate::ops::view::ItemView;
use crate::project::choose;
use crate::task::{Change, Counts, Status};
use crate::text;
use crate::wording::receipt::SpelledReceipt;
use crate::wording::shell::Shell;

const EXAMPLES: &str = "\
ITEM is an id, ids with commas, phase:NAME, or a phrase that only one item has.
A written id survives --edit and --move. In a --from note, headings name the
sections, and checkboxes set or add items. Every flag under Items and Notes may
repeat. With no flag, it merges ticks across the task's files.

Examples:
  devdocs update auth --done 1.4 --start 1.5
  devdocs update --state \"Rotation works\" --next \"Set the cookie, refresh.ts:78\"
  devdocs update --decision \"Tokens, not sessions: the API has several hosts\"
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
    changes: ChangeFlags,
    #[command(flatten, next_help_heading = "The task")]
    plan: PlanArgs,
}

#[derive(Serialize)]
pub struct UpdateReport {
    task: String,
    status: Status,
    #[serde(flatten)]
    receipt: SpelledReceipt,
    files: Vec<String>,
    counts: Counts,
    next: Option<ItemView>,
    dry_run: bool,
    diff: Option<String>,
    hint: Option<String>,
}

pub fn run(context: &Context, args: &Args) -> Result<UpdateReport> {
    let request = UpdateRequest {
        task: choose::certain(&context.env, &context.project, args.task.as_deref())?,
        changes: read_changes(context, args)?,
        plan: args.plan.read(&context.env)?,
        dry_run: args.dry_run,
    };
    let updated = update::run(context, request)?;
    Ok(UpdateReport {
        task: updated.task,
        status: updated.status,
        receipt: SpelledReceipt::new(&updated.receipt, &Shell),
        files: updated.files,
        counts: updated.counts,
        next: updated.next,
        dry_run: args.dry_run,
        diff: updated.diff,
        hint: updated.hint.map(|hint| hint.spell(&Shell)),
    })
}

/// The changes that the flags ask for, with each note read.
fn read_changes(context: &Context, args: &Args) -> Result<Vec<Change>> {
    let mut changes = Vec::new();
    let mut stdin_is_taken = args.plan.reads_stdin();
    for source in &args.changes.0 {
        match source {
            ChangeSource::Flag(change) => changes.push(change.clone()),
            ChangeSource::Note(file) => {
                if file == "-" {
                    if stdin_is_taken {
                        return Err(ErrorKind::BadInput.error(
                            "standard input is named twice, and can be read only once",
                            "give one of the two as a file",
                        ));
                    }
                    stdin_is_taken = true;
                }
                let note = input::read(&context.env, file)?;
                changes.extend(update::changes_in_note(context, &note)?);
            }
        }
    }
    Ok(changes)
}

impl Report for UpdateReport {
    fn text(&self) -> String {
        let progress = if self.counts.total > 0 {
            text::progress(self.counts.done, self.counts.total)
        } else {
            "no checklist".to_owned()
        };
        let outcome = if self.files.is_empty() {
            ", nothing to change"
        } else if self.dry_run {
            " after this change (dry run: nothing was written)"
        } else {
            ""
        };
        let mut out = self.diff.as_deref().map(style::diff).unwrap_or_default();
        out.push_str(&format!("{}: {progress}{outcome}\n", paint(BOLD, &self.task)));
        for line in self.receipt.lines() {
            out.push_str(&format!("  {line}\n"));
        }
        out.push_str(&style::warnings(&self.receipt.warnings));
        if self.status == Status::Active
            && let Some(next) = &self.next
        {
            out.push_str(&format!("Next: {}\n", next.label()));
        }
        if let Some(hint) = &self.hint {
            out.push_str(&format!("{hint}\n"));
        }
        out
    }
}
