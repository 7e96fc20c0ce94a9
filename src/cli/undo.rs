//! `devdocs undo`: reverts a task's last change.

use anyhow::Result;

use super::output::Report;
use super::style::{BOLD, paint};
use crate::ops::Context;
use crate::ops::undo::{self, UndoRequest, Undone};

const EXAMPLES: &str = "\
Run it again to revert the change before that. It refuses if the files were
edited since.

Examples:
  devdocs undo
  devdocs undo auth";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A task's name, or the path of its folder
    task: Option<String>,
}

pub fn run(context: &Context, args: &Args) -> Result<Undone> {
    let task = args.task.clone();
    undo::run(context, UndoRequest { task })
}

impl Report for Undone {
    fn text(&self) -> String {
        let mut out = format!("{}: reverted this change\n", paint(BOLD, &self.task));
        for line in &self.reverted {
            out.push_str(&format!("  {line}\n"));
        }
        out
    }
}
