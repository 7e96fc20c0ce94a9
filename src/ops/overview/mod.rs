//! Where every task of a project stands, in all its worktrees, and which of them need a person.

mod activity;
pub mod everywhere;
mod other_copies;
mod summaries;
mod waiting;

use std::cmp::Reverse;

use anyhow::Result;
use serde::Serialize;

use self::activity::LastSessions;
pub use self::activity::{Activity, Moment};
use self::other_copies::OtherCopies;
use self::summaries::Summaries;
pub use self::waiting::{Reason, ReasonKind};
use super::Context;
use super::status::{self, TaskStatus};
use crate::project::knowledge::SharedHandoffs;
use crate::project::state::seen;
use crate::project::worktrees::OtherWorktrees;
use crate::project::{Location, Project, discover, listing, workflows};
use crate::sys::{Env, parallel};
use crate::task::Status;

#[derive(Default, Serialize)]
pub struct Overview {
    /// By name, the archived ones last.
    pub tasks: Vec<Row>,
    /// Those that only another worktree has.
    pub tasks_elsewhere: Vec<Row>,
    /// What is in `active/` and part of no task.
    pub unrecognised: Vec<String>,
    /// How to have another workflow's tasks listed too, where the docs root hides some.
    #[serde(skip)]
    pub layouts_hint: Option<String>,
}

#[derive(Serialize)]
pub struct Row {
    #[serde(flatten)]
    pub task: TaskStatus,
    pub warnings: Vec<String>,
    /// Why the task needs a person.
    pub waiting: Vec<Reason>,
    #[serde(flatten)]
    pub activity: Activity,
    /// The worktree that has the task, if this one does not.
    pub only_in: Option<String>,
    /// The name or path by which `archive` takes it. Other workflows put their own tasks away.
    #[serde(skip)]
    pub archive_as: Option<String>,
}

pub fn of_project(context: &Context, with_archived: bool) -> Result<Overview> {
    let Context { env, project, .. } = context;
    let overview = read(context, &LastSessions::read(env, project), with_archived)?;
    // A project's first task may begin in a worktree.
    if overview.tasks_elsewhere.is_empty() || project.dir_in_main_checkout.is_some() {
        project.require_root(env)?;
    }
    seen::remember(env, project);
    Ok(overview)
}

/// A task that the overview lists as only in another worktree, in detail, with that worktree's path.
pub fn task_elsewhere(context: &Context, typed: &str) -> Option<(TaskStatus, String)> {
    let Context { env, project, .. } = context;
    let worktrees = OtherWorktrees::find(project)?;
    let here = listing::list(project, false).ok()?.tasks;
    let rows = OtherCopies::list(&worktrees).only_there(env, &LastSessions::read(env, project), &here);
    for checkout in &worktrees.checkouts {
        let theirs = &checkout.project;
        let path = project.display_path(&theirs.dir);
        let tasks = listing::list(theirs, false).unwrap_or_default().tasks;
        if let [task] = discover::matching(&tasks, typed)[..]
            && rows
                .iter()
                .any(|row| row.task.name == task.name && row.only_in.as_ref() == Some(&path))
        {
            return Some((status::of_location(theirs, task).ok()?, path));
        }
    }
    None
}

fn read(context: &Context, sessions: &LastSessions, with_archived: bool) -> Result<Overview> {
    let Context { env, project, .. } = context;
    let listing = listing::list(project, with_archived)?;
    let worktrees = OtherWorktrees::find(project);
    let copies = worktrees.as_ref().map(OtherCopies::list);
    let handoffs = SharedHandoffs::read(project);
    let unreadable = |location: &Location, why: String| {
        let task = TaskStatus::unread(project, location, Some(why));
        Row::new(task, Activity::default())
    };
    let read_row = |location: &Location| {
        let task = match location.load_summary(project) {
            Ok(task) => task,
            Err(error) => return unreadable(location, format!("{error:#}")),
        };
        let mut row = Row::of(
            env,
            project,
            location,
            TaskStatus::new(project, location, &task),
            sessions,
        );
        row.task.warnings = task.warnings(false);
        row.waiting = waiting::reasons(project, location, &task, &handoffs);
        if let Some(copies) = &copies {
            copies.add_to(env, &mut row, location, &task);
        }
        row
    };
    let summaries = match copies {
        // Comparing a task with its other copies takes its text.
        Some(_) => None,
        None => Summaries::open(env, project, listing.tasks.len(), with_archived),
    };
    let mut tasks = match summaries {
        None => parallel::map(&listing.tasks, read_row),
        Some(summaries) => {
            let rows = parallel::map(&listing.tasks, |location| {
                let key = summaries.key(location, &handoffs);
                let Some(summary) = key.and_then(|key| summaries.get(key)) else {
                    return (read_row(location), key);
                };
                let mut row = Row::of(env, project, location, summary.status(project, location), sessions);
                row.waiting.clone_from(&summary.waiting);
                (row, key)
            });
            summaries.replace(&rows);
            rows.into_iter().map(|(row, _)| row).collect()
        }
    };
    for row in &mut tasks {
        let warnings = row.task.warnings.iter();
        row.warnings = warnings.map(|advice| advice.spell(context.spelling)).collect();
    }
    for (location, why) in listing.unreadable {
        tasks.push(unreadable(&location, why));
    }
    let unrecognised = listing.unrecognised.iter();
    Ok(Overview {
        tasks,
        tasks_elsewhere: copies.map_or_else(Vec::new, |copies| copies.only_there(env, sessions, &listing.tasks)),
        unrecognised: unrecognised.map(|path| project.display_path(path)).collect(),
        layouts_hint: project.has_root.then(|| workflows::unlisted_hint(project)).flatten(),
    })
}

impl Overview {
    /// First what needs a person, then the latest. Paused and archived tasks come after those that are in hand.
    pub fn most_urgent_first(&self) -> Vec<&Row> {
        let mut rows: Vec<&Row> = self.tasks.iter().chain(&self.tasks_elsewhere).collect();
        rows.sort_by_cached_key(|row| {
            (
                !row.needs_person(),
                row.task.status == Status::Archived,
                row.task.status == Status::Paused,
                Reverse(row.activity.recency()),
            )
        });
        rows
    }

    /// What `archive --finished` moves.
    pub fn to_archive(&self) -> Vec<String> {
        let settled = self.tasks.iter().filter(|row| row.is_settled());
        settled.filter_map(|row| row.archive_as.clone()).collect()
    }
}

impl Row {
    fn new(task: TaskStatus, activity: Activity) -> Self {
        Self {
            task,
            warnings: Vec::new(),
            waiting: Vec::new(),
            activity,
            only_in: None,
            archive_as: None,
        }
    }

    fn of(env: &Env, project: &Project, location: &Location, task: TaskStatus, sessions: &LastSessions) -> Self {
        let mut activity = sessions.of_task(project, location);
        let updated = task.updated.as_ref().and_then(|date| date.parse().ok());
        activity.add(activity::last_change(env, location, updated));
        Self {
            archive_as: location.layout.is_none().then(|| location.argument().to_owned()),
            ..Self::new(task, activity)
        }
    }

    pub fn needs_person(&self) -> bool {
        !self.waiting.is_empty()
    }

    /// Finished in this worktree, with nothing left to ask of anyone.
    pub fn is_settled(&self) -> bool {
        self.task.status == Status::Finished && !self.needs_person() && self.only_in.is_none()
    }
}
