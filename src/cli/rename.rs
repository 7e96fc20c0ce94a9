//! `devdocs rename`: gives a task another name.

use anyhow::Result;

use super::output::Report;
use super::style::{BOLD, paint};
use crate::ops::Context;
use crate::ops::rename::{self, RenameRequest, Renamed};

const EXAMPLES: &str = "\
Sessions, handoffs and the undo history follow the task. `devdocs undo` gives
the old name back.

Examples:
  devdocs rename auth sign-in";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A task's name, or the path of its folder
    task: String,
    /// The new name, or words to make one from
    name: String,
    /// Show the change and write nothing
    #[arg(long)]
    dry_run: bool,
}

pub fn run(context: &Context, args: &Args) -> Result<Renamed> {
    let request = RenameRequest {
        task: args.task.clone(),
        name: args.name.clone(),
        dry_run: args.dry_run,
    };
    rename::run(context, &request)
}

impl Report for Renamed {
    fn text(&self) -> String {
        let old_name = paint(BOLD, &self.old_name);
        if self.moved.is_empty() {
            return format!("{old_name}: has that name already\n");
        }
        let verb = if self.diff.is_some() {
            "would be renamed"
        } else {
            "renamed"
        };
        let mut out = format!("{old_name}: {verb} to {}\n", self.task);
        for path in &self.moved {
            out.push_str(&format!("  {} -> {}\n", path.from, path.to));
        }
        for warning in &self.warnings {
            out.push_str(&format!("  warning: {warning}\n"));
        }
        out + self.diff.as_deref().unwrap_or_default()
    }
}
