//! `devdocs handoff`: a dated block on top of `SESSION_STATE.md`, for whoever takes the task up next.

use anyhow::Result;
use serde::Serialize;

use super::input;
use super::output::Report;
use super::style::{self, BOLD, paint};
use crate::handoff::{HandoffSections, NEEDS, NEXT, SHIPPED, progress};
use crate::ops::Context;
use crate::ops::handoff::{self, HandoffRequest};
use crate::ops::view::ItemView;
use crate::project::choose;
use crate::task::{Counts, Effect};
use crate::text;
use crate::wording::receipt::SpelledReceipt;
use crate::wording::shell::Shell;

/// How many of the open requests the receipt names.
const MAX_REQUESTS: usize = 5;
/// How much it gives of each, and of a section.
const MAX_GIST_CHARS: usize = 100;

const EXAMPLES: &str = "\
Each flag may repeat. A note's headings are Shipped, Verified, Needs a person
and Next. The author, branch, commit, uncommitted files and progress are added.
It all goes into SESSION_STATE.md: the project's if it has one, else the task's.

Examples:
  devdocs handoff --shipped \"Token rotation\" --next \"Revoke on sign-out\"
  devdocs handoff auth --from - <<'EOF'
  ## Verified
  - cargo test auth
  ## Needs a person
  - Put the signing key in the staging vault
  EOF";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A task's name, or the path of its folder
    task: Option<String>,
    /// What was finished
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    shipped: Vec<String>,
    /// What was checked, and how
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    verified: Vec<String>,
    /// What a person must do or decide
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    needs: Vec<String>,
    /// What to do first
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    next: Vec<String>,
    /// Take these from a Markdown note
    #[arg(long, value_name = "FILE|-")]
    from: Option<String>,
}

#[derive(Serialize)]
pub struct HandoffReport {
    task: String,
    file: String,
    added: bool,
    counts: Counts,
    next: Option<ItemView>,
    sections: HandoffSections,
    /// What this handoff and the earlier ones still ask of a person.
    open_requests: Vec<String>,
    #[serde(skip)]
    hint: Option<String>,
    /// What else changed, as when a tick was merged across the task's files.
    changes: Vec<String>,
    warnings: Vec<String>,
}

pub fn run(context: &Context, args: &Args) -> Result<HandoffReport> {
    let Context { env, project, .. } = context;
    let request = HandoffRequest {
        task: choose::certain(env, project, args.task.as_deref())?,
        note: args.from.as_deref().map(|file| input::read(env, file)).transpose()?,
        shipped: args.shipped.clone(),
        verified: args.verified.clone(),
        needs: args.needs.clone(),
        next: args.next.clone(),
    };
    let handed_off = handoff::run(context, request)?;
    // `file` and `added` tell of the handoff itself.
    let mut receipt = handed_off.receipt;
    receipt
        .effects
        .retain(|effect| !matches!(effect, Effect::HandoffWritten { .. }));
    let receipt = SpelledReceipt::new(&receipt, &Shell);
    Ok(HandoffReport {
        task: handed_off.task,
        file: handed_off.file,
        added: handed_off.added,
        counts: handed_off.counts,
        next: handed_off.next,
        sections: handed_off.sections,
        open_requests: handed_off.open_requests,
        hint: handed_off.hint.map(|hint| hint.spell(&Shell)),
        changes: receipt.changes,
        warnings: receipt.warnings,
    })
}

impl Report for HandoffReport {
    fn text(&self) -> String {
        let mut out = format!("{}: {}", paint(BOLD, &self.task), progress(self.counts));
        if let Some(shipped) = self.sections.gist(SHIPPED, MAX_GIST_CHARS) {
            out.push_str(&format!(". {SHIPPED}: {shipped}"));
        }
        out.push('\n');
        let short = |request: &String| text::shorten(request, MAX_GIST_CHARS);
        let requests: Vec<String> = self.open_requests.iter().map(short).collect();
        let needs = text::list_with_more(&requests, MAX_REQUESTS, "; ");
        out.push_str(&format!(
            "{NEEDS}: {}\n",
            if needs.is_empty() { "nothing" } else { &needs }
        ));
        let next_item = self.next.as_ref().map(ItemView::label);
        let next = self.sections.gist(NEXT, MAX_GIST_CHARS).or(next_item);
        out.push_str(&format!("{NEXT}: {}\n", next.as_deref().unwrap_or("nothing")));
        let verb = if self.added { "Saved in" } else { "Already in" };
        out.push_str(&format!("{verb} {}\n", self.file));
        if let Some(hint) = &self.hint {
            out.push_str(&format!("{hint}\n"));
        }
        for change in &self.changes {
            out.push_str(&format!("  {change}\n"));
        }
        out.push_str(&style::warnings(&self.warnings));
        out
    }
}
