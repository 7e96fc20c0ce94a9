//! `devdocs undo`: reverts a task's last change.

use anyhow::Result;
use serde::Serialize;

use super::output::Report;
use super::style::{BOLD, paint};
use crate::project::state::undo::Journal;
use crate::project::{Project, choose};
use crate::sys::Env;

const EXAMPLES: &str = "\
Run it again to revert the change before that. It refuses if the files were edited since.

Examples:
  devdocs undo
  devdocs undo auth";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A task's name, or the path of its folder
    task: Option<String>,
}

#[derive(Serialize)]
pub struct Undone {
    task: String,
    /// The receipt of the change that was reverted.
    reverted: Vec<String>,
    files: Vec<String>,
}

pub fn run(env: &Env, args: &Args) -> Result<Undone> {
    let project = Project::find(env)?;
    let location = choose::certain(env, &project, args.task.as_deref())?;
    let change = Journal::new(env, &project, &location).undo()?;
    if !location.loose {
        // This succeeds only when undoing `create` has left the folder empty.
        let _ = std::fs::remove_dir(&location.dir);
    }
    Ok(Undone {
        task: location.name,
        reverted: change.receipt,
        files: change.changeset.shown(),
    })
}

impl Report for Undone {
    fn text(&self) -> String {
        let lines: String = self.reverted.iter().map(|line| format!("  {line}\n")).collect();
        format!("{}: reverted this change\n{lines}", paint(BOLD, &self.task))
    }
}
