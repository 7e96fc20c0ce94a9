//! `devdocs status`: where every task stands, or one task in detail.

mod view;

use anyhow::Result;
use serde::Serialize;

use super::output::Report;
use crate::ops::view::ItemView;
use crate::project::{Location, Project, discover};
use crate::sys::{Env, parallel};
use crate::task::{Counts, Role, Status, Task};

const EXAMPLES: &str = "\
Examples:
  devdocs status              A row for each task
  devdocs status auth         Its phases and unfinished items, with their ids
  devdocs status auth --json  All its items, for a script";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A task's name, or the path of its folder
    task: Option<String>,
    /// With TASK, show the done and dropped items too
    #[arg(long)]
    all: bool,
    /// List the archived tasks too
    #[arg(long)]
    archived: bool,
}

#[derive(Serialize)]
pub struct Overview {
    tasks: Vec<Row>,
    /// What is in `active/` and part of no task.
    unrecognised: Vec<String>,
    #[serde(skip)]
    all: bool,
}

#[derive(Serialize)]
struct Row {
    name: String,
    dir: String,
    status: Status,
    updated: Option<String>,
    error: Option<String>,
    files: Files,
    counts: Counts,
    next: Option<ItemView>,
    #[serde(skip_serializing_if = "Option::is_none")]
    items: Option<Vec<ItemView>>,
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct Files {
    plan: Option<String>,
    context: Option<String>,
    tasks: Option<String>,
}

pub fn run(env: &Env, args: &Args) -> Result<Overview> {
    let project = Project::find(env)?;
    if let Some(typed) = &args.task {
        let location = discover::named(env, &project, typed)?;
        let task = location.load(&project)?;
        let items = task
            .checklist
            .items
            .iter()
            .filter_map(|item| ItemView::new(&task, item))
            .collect();
        let row = Row {
            items: Some(items),
            warnings: task.warnings(true).iter().map(ToString::to_string).collect(),
            ..Row::new(&project, &location, &task)
        };
        return Ok(Overview {
            tasks: vec![row],
            unrecognised: Vec::new(),
            all: args.all,
        });
    }
    project.require_root(env)?;
    let listing = discover::list(&project, args.archived)?;
    let mut tasks = parallel::map(&listing.tasks, |location| match location.load_summary(&project) {
        Ok(task) => Row {
            warnings: task.warnings(false).iter().map(ToString::to_string).collect(),
            ..Row::new(&project, location, &task)
        },
        Err(error) => Row::bare(&project, location, Some(format!("{error:#}"))),
    });
    tasks.extend(
        listing
            .unreadable
            .into_iter()
            .map(|(location, why)| Row::bare(&project, &location, Some(why))),
    );
    Ok(Overview {
        tasks,
        unrecognised: listing
            .unrecognised
            .iter()
            .map(|path| project.display_path(path))
            .collect(),
        all: args.all,
    })
}

impl Row {
    fn new(project: &Project, location: &Location, task: &Task) -> Self {
        Self {
            status: task.status(),
            updated: task.updated().map(|date| date.to_string()),
            counts: task.checklist.counts(),
            next: task.next_item().and_then(|item| ItemView::new(task, item)),
            ..Self::bare(project, location, None)
        }
    }

    /// What is known without reading the files.
    fn bare(project: &Project, location: &Location, error: Option<String>) -> Self {
        let [plan, context, tasks] = Role::ALL.map(|role| location.path(role).map(|path| project.display_path(&path)));
        Self {
            name: location.name.clone(),
            dir: project.display_path(&location.dir),
            status: if location.archived {
                Status::Archived
            } else {
                Status::Active
            },
            updated: None,
            error,
            files: Files { plan, context, tasks },
            counts: Counts::default(),
            next: None,
            items: None,
            warnings: Vec::new(),
        }
    }
}

impl Report for Overview {
    fn text(&self) -> String {
        match &self.tasks[..] {
            [row @ Row { items: Some(items), .. }] => view::detail(row, items, self.all),
            rows => view::table(rows, &self.unrecognised),
        }
    }
}
