//! `devdocs status`: a table of the tasks, or one task's phases and items.

mod detail;
mod table;

use anyhow::Result;
use serde::Serialize;

use super::output::Report;
use crate::ops::Context;
use crate::ops::status::{self, TaskStatus};
use crate::wording::shell::Shell;

const EXAMPLES: &str = "\
Examples:
  devdocs status              A row for each task
  devdocs status auth         Its phases and unfinished items, with their ids";

const BAR_COLUMNS: usize = 10;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A task's name, or the path of its folder
    task: Option<String>,
    /// With TASK, show every item, even those that are closed
    #[arg(long)]
    all: bool,
    /// List the archived tasks too
    #[arg(long)]
    archived: bool,
}

#[derive(Serialize)]
pub struct StatusReport {
    tasks: Vec<TaskReport>,
    unrecognised: Vec<String>,
    #[serde(skip)]
    shows_all_items: bool,
    #[serde(skip)]
    layouts_hint: Option<String>,
}

#[derive(Serialize)]
struct TaskReport {
    #[serde(flatten)]
    task: TaskStatus,
    warnings: Vec<String>,
}

pub fn run(context: &Context, args: &Args) -> Result<StatusReport> {
    let overview = match &args.task {
        Some(typed) => status::Overview {
            tasks: vec![status::of_task(context, typed)?],
            unrecognised: Vec::new(),
            layouts_hint: None,
        },
        None => status::of_project(context, args.archived)?,
    };
    let spell = |task: TaskStatus| TaskReport {
        warnings: task.warnings.iter().map(|warning| warning.spell(&Shell)).collect(),
        task,
    };
    Ok(StatusReport {
        tasks: overview.tasks.into_iter().map(spell).collect(),
        unrecognised: overview.unrecognised,
        shows_all_items: args.all,
        layouts_hint: overview.layouts_hint,
    })
}

impl Report for StatusReport {
    fn text(&self) -> String {
        if let [only] = &self.tasks[..]
            && let Some(items) = &only.task.items
        {
            return detail::text(only, items, self.shows_all_items);
        }
        let mut text = table::text(&self.tasks, &self.unrecognised);
        if let Some(hint) = &self.layouts_hint {
            text.push_str(&format!("note: {hint}\n"));
        }
        text
    }
}
