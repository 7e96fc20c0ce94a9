//! Which task a command means when none is named.

use std::cmp::Reverse;
use std::path::Path;
use std::time::{Duration, UNIX_EPOCH};

use anyhow::Result;
use jiff::civil::Date;

use super::layout_table::{Layout, Pointer, feature_number};
use super::names::normalise;
use super::state::sessions;
use super::{Location, Project, discover, listing, session_project, workflows};
use crate::advice::{Call, Operation, Value, advice};
use crate::error::ErrorKind;
use crate::git::Git;
use crate::sys::{Env, parallel};
use crate::task::{Counts, Status, Task};
use crate::text::shell_word;
use crate::text::visible::PrintablePath;

const MAX_NAMES_IN_ERROR: usize = 12;
/// A fresh clone gives every file much the same time. Within this many seconds, the written date says more.
const CHECKOUT_SECONDS: u64 = 10;

/// What it takes to choose among tasks and to name them, without holding their files.
#[derive(Clone, Debug)]
pub struct TaskSummary {
    pub location: Location,
    /// An unreadable task is live: in doubt, work is unfinished.
    pub live: bool,
    pub counts: Counts,
    branch: Option<String>,
    recency: Recency,
}

/// Compared field by field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Recency {
    modified_roughly: u64,
    written: Option<Date>,
    modified: Duration,
}

pub enum Choice {
    Clear(Box<Location>),
    /// Nothing decides. Holds the tasks in the order of `candidates`.
    Unclear(Vec<TaskSummary>),
}

impl Choice {
    fn clear(task: Location) -> Self {
        Self::Clear(Box::new(task))
    }
}

/// The task that is named or that the circumstances single out. It never guesses, so writes use it.
pub fn certain(env: &Env, project: &Project, typed: Option<&str>) -> Result<Location> {
    match choose(env, project, typed)? {
        Choice::Clear(task) => Ok(*task),
        Choice::Unclear(candidates) => Err(match workflows::unreadable_pointer(project) {
            Some(fault) if candidates.len() > 1 => ErrorKind::Ambiguous.error(
                format!("{}; {fault}", unclear(&candidates)),
                "mend that file, or name the task after the command",
            ),
            _ => unclear(&candidates),
        }),
    }
}

pub fn choose(env: &Env, project: &Project, typed: Option<&str>) -> Result<Choice> {
    if let Some(typed) = typed.or(env.task.as_deref()) {
        return match discover::named(env, project, typed) {
            Ok(task) => Ok(Choice::clear(task)),
            Err(error) => match session_project::task_elsewhere(env, project) {
                Some(elsewhere) if elsewhere.task.argument() == typed => Err(in_another_project(&elsewhere)),
                _ => Err(error),
            },
        };
    }
    // A session may have taken up one file as its task, in a project that has no others.
    if let Some(task) = task_holding(project, &env.cwd)?.or_else(|| sessions::task(env, project)) {
        return Ok(Choice::clear(task));
    }
    project.require_root(env)?;
    if let Some(elsewhere) = session_project::task_elsewhere(env, project) {
        return Err(in_another_project(&elsewhere));
    }
    among_candidates(env, project)
}

/// The same for a hook, which has the session's record open and has followed the session to its project.
pub fn for_session(env: &Env, project: &Project, own_task: Option<Location>) -> Result<Choice> {
    if let Some(name) = &env.task {
        return discover::named(env, project, name).map(Choice::clear);
    }
    match task_holding(project, &env.cwd)?.or(own_task) {
        Some(task) => Ok(Choice::clear(task)),
        None => among_candidates(env, project),
    }
}

fn among_candidates(env: &Env, project: &Project) -> Result<Choice> {
    let tasks = candidates(project)?;
    let branch = Git::around(&env.cwd).and_then(|git| git.branch());
    let chosen = branch
        .as_deref()
        .and_then(|branch| task_of_branch(&tasks, branch))
        .or_else(|| current_in_workflow(project, &tasks, branch.as_deref()))
        .or_else(|| the_only(&tasks, |task| task.live))
        .or_else(|| the_only(&tasks, |_| true));
    Ok(chosen.map_or(Choice::Unclear(tasks), Choice::clear))
}

fn in_another_project(elsewhere: &session_project::TaskElsewhere) -> anyhow::Error {
    let folder = elsewhere.project.dir.printable();
    ErrorKind::Ambiguous.error(
        format!(
            "this session's task, {}, is in another project",
            shell_word(elsewhere.task.argument())
        ),
        format!("run the command in {folder}, or name one of this project's tasks after it"),
    )
}

/// The task that was made on the branch or is named after its last segment. Of several made on it, the live one.
fn task_of_branch(tasks: &[TaskSummary], branch: &str) -> Option<Location> {
    let last_segment = normalise(branch.rsplit('/').next().unwrap_or(branch));
    let was_made_on_it = |task: &TaskSummary| task.branch.as_deref() == Some(branch);
    the_only(tasks, |task| {
        was_made_on_it(task) || normalise(task.location.short_name()) == last_segment
    })
    .or_else(|| the_only(tasks, |task| was_made_on_it(task) && task.live))
}

/// The task that another workflow's tool takes as its current one. Two tools that each have one decide nothing.
fn current_in_workflow(project: &Project, tasks: &[TaskSummary], branch: Option<&str>) -> Option<Location> {
    let mut current = project.layouts.iter().filter_map(|&layout| {
        let mut pointers = layout.current.iter();
        pointers.find_map(|pointer| pointed_at(project, layout, pointer, tasks, branch))
    });
    let first = current.next()?;
    current.next().is_none().then_some(first)
}

fn pointed_at(
    project: &Project,
    layout: &Layout,
    pointer: &Pointer,
    tasks: &[TaskSummary],
    branch: Option<&str>,
) -> Option<Location> {
    let is_in_layout = |task: &TaskSummary| task.location.layout == Some(layout);
    if *pointer == Pointer::BranchNumber {
        let number = feature_number(branch?.rsplit('/').next()?)?;
        return the_only(tasks, |task| {
            let own_number = feature_number(task.location.short_name());
            is_in_layout(task) && own_number.is_some_and(|own| own.eq_ignore_ascii_case(number))
        });
    }
    let dir = workflows::folder_named_by(project, layout, pointer).ok()??;
    // The path may be a stranger's, so it is never opened, only compared with folders that have passed the boundary.
    // Nothing clears such a file when the work ends, so it counts only for a live task.
    the_only(tasks, |task| {
        is_in_layout(task) && task.live && task.location.dir == dir
    })
}

fn the_only(tasks: &[TaskSummary], fits: impl Fn(&TaskSummary) -> bool) -> Option<Location> {
    let mut fitting = tasks.iter().filter(|task| fits(task));
    match (fitting.next(), fitting.next()) {
        (Some(only), None) => Some(only.location.clone()),
        _ => None,
    }
}

/// The task whose folder holds `path`.
fn task_holding(project: &Project, path: &Path) -> Result<Option<Location>> {
    let is_below_a_bucket = |dir: &&Path| {
        dir.strip_prefix(&project.root)
            .is_ok_and(|below| below.iter().count() > 1)
    };
    for dir in path.ancestors().take_while(is_below_a_bucket) {
        if let Some(task) = discover::at(project, dir)? {
            return Ok(Some(task));
        }
    }
    for dir in path
        .ancestors()
        .take_while(|dir| dir.starts_with(&project.dir) && *dir != project.dir)
    {
        if let Some(task) = workflows::counted_at(project, dir)? {
            return Ok(Some(task));
        }
    }
    Ok(None)
}

/// The tasks in `active/`: the live ones first, the most recently changed of them first.
pub fn candidates(project: &Project) -> Result<Vec<TaskSummary>> {
    let mut tasks = parallel::map(&listing::list(project, false)?.tasks, |location| {
        summarise(project, location)
    });
    tasks.sort_by_key(|task| Reverse((task.live, task.recency)));
    Ok(tasks)
}

fn summarise(project: &Project, location: &Location) -> TaskSummary {
    let task = location.load_summary(project).ok();
    let task = task.as_ref();
    let modified = location
        .modified()
        .and_then(|time| time.duration_since(UNIX_EPOCH).ok())
        .unwrap_or_default();
    TaskSummary {
        location: location.clone(),
        live: task.is_none_or(|task| task.status() == Status::Active && !has_work_only_in_parts(task)),
        counts: task.map(|task| task.checklist.counts()).unwrap_or_default(),
        branch: task.and_then(|task| task.branch()),
        recency: Recency {
            modified_roughly: modified.as_secs() / CHECKOUT_SECONDS,
            written: task.and_then(|task| task.updated()),
            modified,
        },
    }
}

/// Its parts are tasks themselves, and the ones to choose among.
fn has_work_only_in_parts(task: &Task) -> bool {
    !task.unfinished_parts.is_empty() && task.next_item().is_none()
}

/// The error for a command that needs one task.
pub fn unclear(candidates: &[TaskSummary]) -> anyhow::Error {
    let create = Call::new(Operation::Create).positional(Value::Placeholder("NAME"));
    if candidates.is_empty() {
        return ErrorKind::NotFound.error("there is no active task", advice!["start one with `", create, "`"]);
    }
    let live: Vec<&TaskSummary> = candidates.iter().filter(|task| task.live).collect();
    if live.is_empty() {
        return ErrorKind::Ambiguous.error(
            format!(
                "every task is finished or paused: {}",
                names_of(&Vec::from_iter(candidates))
            ),
            advice!["name one after the command, or start one with `", create, "`"],
        );
    }
    ErrorKind::Ambiguous.error(
        format!("several tasks are live: {}", names_of(&live)),
        "name the one that you mean after the command, or set DEVDOCS_TASK",
    )
}

fn names_of(tasks: &[&TaskSummary]) -> String {
    let named = tasks.iter().take(MAX_NAMES_IN_ERROR);
    let mut names: Vec<String> = named.map(|task| shell_word(task.location.argument())).collect();
    if tasks.len() > names.len() {
        names.push(format!("and {} more", tasks.len() - names.len()));
    }
    names.join(", ")
}
