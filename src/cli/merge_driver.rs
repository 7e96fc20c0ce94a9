//! `devdocs merge-driver`: what git runs to merge two branches' notes.

use std::path::PathBuf;

use anyhow::Result;

use super::output::Report;
use crate::merge::Doubt;
use crate::ops::merge_driver::{self, MergeRequest, MergedFile};
use crate::sys::Env;
use crate::text;

/// How many new numbers the report names.
const MAX_RENUMBERED: usize = 10;

const EXAMPLES: &str = "\
Git runs this once `devdocs init --merge-driver` has set it up. The exit status
is 0 for a clean merge, 1 if conflict markers were written, and 2 for a failure,
which leaves OURS untouched.

Example:
  devdocs merge-driver base.md ours.md theirs.md dev/active/auth/auth-tasks.md";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The common ancestor's version
    base: PathBuf,
    /// The current branch's version, which receives the result
    ours: PathBuf,
    /// The incoming version
    theirs: PathBuf,
    /// The file's path in the repository
    path: PathBuf,
}

pub fn run(env: &Env, args: &Args) -> Result<MergedFile> {
    let request = MergeRequest {
        base: args.base.clone(),
        ours: args.ours.clone(),
        theirs: args.theirs.clone(),
        path: args.path.clone(),
    };
    merge_driver::run(env, request)
}

fn reason(doubt: &Doubt) -> String {
    const MAX_TEXT_LENGTH: usize = 72;
    match doubt {
        Doubt::Tick => "one side ticked an item that the other reworded".to_owned(),
        Doubt::Entry { text } => format!(
            "both sides moved, reworded or deleted \"{}\"",
            text::shorten(text, MAX_TEXT_LENGTH)
        ),
        Doubt::Reference { id } => format!("the task's notes mention {id}, which is not the same on both sides"),
    }
}

impl Report for MergedFile {
    /// Git reports a conflict itself, but not a reason that the markers do not show, nor a new number.
    fn text(&self) -> String {
        if let Some(doubt) = &self.doubt {
            return format!("{}: {}; combine the two sides by hand\n", self.file, reason(doubt));
        }
        if self.renumbered.is_empty() {
            return String::new();
        }
        let changes: Vec<String> = self
            .renumbered
            .iter()
            .map(|number| format!("{} is now {}", number.from, number.to))
            .collect();
        format!(
            "{}: both sides used the same number, so the incoming {}\n",
            self.file,
            text::list_with_more(&changes, MAX_RENUMBERED, ", ")
        )
    }

    fn found_problem(&self) -> bool {
        self.conflicts > 0
    }
}
