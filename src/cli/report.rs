//! `devdocs report`: what happened, as Markdown to paste.

use anyhow::Result;

use super::output::Report;
use crate::ops::Context;
use crate::ops::report::{self, PeriodReport, ReportRequest};
use crate::wording;

const EXAMPLES: &str = "\
It compares the notes in git at the start of the period with those on disk, and
prints Markdown. Without --since, the period is the last 7 days or, with TASK,
that task's whole life.

Examples:
  devdocs report                      The last week, for a stand-up
  devdocs report --since 2026-01-31   From that day on
  devdocs report --since origin/main  This branch's work, for a pull request";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A task's name or path [default: every task]
    task: Option<String>,
    /// Start at the merge base with REV, or on DATE
    #[arg(long, value_name = "REV|DATE", allow_hyphen_values = true)]
    since: Option<String>,
    /// Leave nothing out, however long the report gets
    #[arg(long)]
    all: bool,
}

pub fn run(context: &Context, args: &Args) -> Result<PeriodReport> {
    let request = ReportRequest {
        task: args.task.as_deref(),
        since: args.since.as_deref(),
        all: args.all,
    };
    report::run(context, &request)
}

impl Report for PeriodReport {
    fn text(&self) -> String {
        wording::report::markdown(self)
    }
}
