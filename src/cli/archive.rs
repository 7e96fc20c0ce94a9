//! `devdocs archive`: moves tasks out of `active/`, or back into it.

use anyhow::Result;

use super::output::Report;
use super::style::{BOLD, DIM, paint};
use crate::error::ErrorKind;
use crate::ops::archive::{self, ArchiveAction, ArchiveRequest, Archived, MovedTask, NoteToKeep};
use crate::ops::{Context, overview};
use crate::text::{self, plural};

/// How many of a task's dead ends are shown, and how much of each note.
const MAX_DEAD_ENDS: usize = 5;
const MAX_NOTE_CHARS: usize = 120;

const EXAMPLES: &str = "\
Tasks go to whichever of archive/, archived/, completed/, complete/ and done/
the project uses most. If one task cannot move, none does. No file is changed
or overwritten.

Examples:
  devdocs archive auth                    A finished task
  devdocs archive search billing --force  Two that were abandoned";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Tasks' names, or the paths of their folders
    #[arg(value_name = "TASK", required_unless_present = "finished")]
    tasks: Vec<String>,
    /// Archive every finished task that asks nothing of a person
    #[arg(long, conflicts_with_all = ["tasks", "force", "restore"])]
    finished: bool,
    /// Archive unfinished tasks too
    #[arg(long)]
    force: bool,
    /// Move archived tasks back to active/
    #[arg(long, conflicts_with = "force")]
    restore: bool,
}

pub fn run(context: &Context, args: &Args) -> Result<Archived> {
    let action = if args.restore {
        ArchiveAction::Restore
    } else if args.force {
        ArchiveAction::ArchiveAny
    } else {
        ArchiveAction::ArchiveFinished
    };
    let mut tasks = args.tasks.clone();
    if args.finished {
        tasks = overview::of_project(context, false)?.to_archive();
        if tasks.is_empty() {
            return Err(ErrorKind::NotFound.error(
                "no finished task is ready to archive",
                "see where they stand with `devdocs status`",
            ));
        }
    }
    archive::run(context, ArchiveRequest { tasks, action })
}

impl Report for Archived {
    fn text(&self) -> String {
        let mut out = String::new();
        for task in &self.tasks {
            out.push_str(&move_line(task, self.restored));
            for request in &task.open_requests {
                let request = text::shorten(request, MAX_NOTE_CHARS);
                out.push_str(&format!("  still needs a person: {request}\n"));
            }
            out.push_str(&note_lines(&task.keep));
        }
        if self.tasks.iter().any(|task| !task.keep.is_empty()) {
            out.push_str(
                "Those that still hold may deserve a lasting home: `devdocs rule`, `devdocs adr` or TROUBLESHOOTING.md.\n",
            );
        }
        out
    }
}

fn move_line(task: &MovedTask, is_restored: bool) -> String {
    let verb = if task.from == task.to {
        "is already at"
    } else if is_restored {
        "restored to"
    } else {
        "archived to"
    };
    let mut line = format!("{}: {verb} {}", paint(BOLD, &task.name), task.to);
    if task.unfinished > 0 {
        line.push_str(&format!(", with {}", plural(task.unfinished, "unfinished item")));
    }
    line + "\n"
}

fn note_lines(notes: &[NoteToKeep]) -> String {
    let mut out = String::new();
    let (possible_rules, dead_ends): (Vec<_>, Vec<_>) = notes.iter().partition(|note| note.command.is_some());
    for note in possible_rules.iter().chain(dead_ends.iter().take(MAX_DEAD_ENDS)) {
        let file_name = note.file.rsplit('/').next().unwrap_or_default();
        let place = paint(DIM, format!("({file_name}:{})", note.line));
        let text = text::shorten(&note.text, MAX_NOTE_CHARS);
        out.push_str(&format!("  {}: {text} {place}\n", note.kind));
        if let Some(command) = &note.command {
            out.push_str(&format!("    {command}\n"));
        }
    }
    if let Some(next) = dead_ends.get(MAX_DEAD_ENDS) {
        let more = text::and_more(dead_ends.len() - MAX_DEAD_ENDS);
        out.push_str(&format!("  {more}, from {}:{}\n", next.file, next.line));
    }
    out
}
