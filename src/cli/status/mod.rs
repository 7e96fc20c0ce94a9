//! `devdocs status`: a table of the tasks, or one task's phases and items.

mod detail;
mod listing;
mod table;

use std::process::ExitCode;

use anyhow::Result;
use serde::Serialize;

use self::listing::{AllProjects, OneProject};
use super::output::{Output, Report};
use crate::error::ErrorKind;
use crate::ops::Context;
use crate::ops::overview::{self, everywhere};
use crate::ops::status::{self, TaskStatus};
use crate::ops::turn::{self, Turn};
use crate::sys::Env;
use crate::wording::shell::Shell;

const EXAMPLES: &str = "\
Examples:
  devdocs status               What needs you, then the latest tasks
  devdocs status --everywhere  The same for all your projects
  devdocs status auth          Its phases and unfinished items, with their ids";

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
    /// Show every project that devdocs has seen on this machine
    #[arg(long, conflicts_with = "task")]
    everywhere: bool,
    /// Exit 0 if done, 1 if an agent can go on, 3 if it needs you
    #[arg(long, requires = "task")]
    exit_code: bool,
}

/// One task, in the shape of a listing.
#[derive(Serialize)]
pub struct StatusReport {
    tasks: [TaskReport; 1],
    unrecognised: [String; 0],
    #[serde(skip)]
    shows_all_items: bool,
}

#[derive(Serialize)]
struct TaskReport {
    #[serde(flatten)]
    task: TaskStatus,
    warnings: Vec<String>,
    /// The worktree that has the task, if this one does not.
    #[serde(skip_serializing_if = "Option::is_none")]
    only_in: Option<String>,
}

pub fn run(env: Env, args: &Args, output: Output) -> Result<ExitCode> {
    let now = env.unix_time();
    if args.everywhere {
        let projects = everywhere::run(&env, &Shell, args.archived);
        return output.print(&AllProjects { projects, now });
    }
    let context = &Context::new(env, &Shell)?;
    let Some(typed) = &args.task else {
        let overview = overview::of_project(context, args.archived)?;
        return output.print(&OneProject { overview, now });
    };
    let (task, only_in) = match status::of_task(context, typed) {
        Ok(task) => (task, None),
        // A loop that asks whether to go on cannot work on another worktree's task.
        Err(error) if ErrorKind::of(&error) == ErrorKind::NotFound && !args.exit_code => {
            let (task, worktree) = overview::task_elsewhere(context, typed).ok_or(error)?;
            (task, Some(worktree))
        }
        Err(error) => return Err(error),
    };
    let warnings = task.warnings.iter().map(|warning| warning.spell(&Shell)).collect();
    let turn = args.exit_code.then(|| turn::of_task(context, typed)).transpose()?;
    let printed = output.print(&StatusReport {
        tasks: [TaskReport {
            task,
            warnings,
            only_in,
        }],
        unrecognised: [],
        shows_all_items: args.all,
    })?;
    // 2 is the status of an error.
    Ok(match turn {
        None | Some(Turn::Nobody) => printed,
        Some(Turn::Agent) => ExitCode::from(1),
        Some(Turn::Person) => ExitCode::from(3),
    })
}

impl Report for StatusReport {
    fn text(&self) -> String {
        let [only] = &self.tasks;
        detail::text(
            only,
            only.task.items.as_deref().unwrap_or_default(),
            self.shows_all_items,
        )
    }
}
