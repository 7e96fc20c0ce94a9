//! Finds the task that a name or a path means.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::names::normalise;
use super::{Location, Project, folder, layout, listing, workflows};
use crate::advice::{Call, Operation, advice};
use crate::error::ErrorKind;
use crate::sys::{Env, absolute, relative};
use crate::text::visible::printable;
use crate::text::{nearest, shell_word};

/// A shorter text is part of too many names to suggest one.
const MIN_SUGGESTING_BYTES: usize = 3;

/// The task at `path`: its folder, one of its role files, or its identity.
pub fn at(project: &Project, path: &Path) -> Result<Option<Location>> {
    let (Some(parent), Some(name)) = (path.parent(), path.file_name()) else {
        return Ok(None);
    };
    if let Some(task) = workflows::at(project, path)? {
        return Ok(Some(task));
    }
    if let Some(task) = workflows::one_file(project, path)? {
        return Ok(Some(task));
    }
    let name = name.to_string_lossy();
    let found = if path.is_dir() {
        in_folder(project, path, parent)?
    } else if is_bucket(parent) && parent.is_dir() {
        loose_in(project, parent, &name)?
    } else if path.is_file() && layout::role_of(&name).is_some() {
        return at(project, parent);
    } else {
        None
    };
    let Some(mut task) = found.filter(Location::has_role_file) else {
        return Ok(None);
    };
    let from_project = relative(&project.notes_home, &task.identity());
    task.archived = listing::is_under_archive(&from_project);
    if task.archived || !task.identity().starts_with(project.active()) {
        task.reach_by_path(project);
    }
    Ok(Some(task))
}

fn is_bucket(dir: &Path) -> bool {
    dir.file_name().is_some_and(layout::is_bucket)
}

fn in_folder(project: &Project, dir: &Path, parent: &Path) -> Result<Option<Location>> {
    let is_own_bucket = |dir: &Path| is_bucket(dir) && dir.parent() == Some(&project.root);
    if is_own_bucket(dir) {
        return Ok(None);
    }
    let bucket = parent.ancestors().find(|above| is_own_bucket(above)).unwrap_or(parent);
    Ok(Some(Location::new(
        relative(bucket, dir),
        dir.to_owned(),
        folder::contents(project, dir)?.files,
    )))
}

/// `name` is the task's, or one of its files'.
fn loose_in(project: &Project, bucket: &Path, name: &str) -> Result<Option<Location>> {
    let wanted = match layout::role_of(name) {
        Some(role) => role.loose_task_name(),
        None => printable(name).into_owned(),
    };
    let tasks = listing::loose_tasks(bucket, &folder::contents(project, bucket)?.files);
    Ok(tasks.into_iter().find(|task| task.name == wanted))
}

/// The task that a TASK argument means. A live one comes before an archived one of the same name.
pub fn named(env: &Env, project: &Project, typed: &str) -> Result<Location> {
    // Looking in the likely places first spares nearly every call a listing.
    for path in likely_paths(env, project, typed) {
        if let Some(task) = at(project, &project.as_listed(&path))? {
            return Ok(task);
        }
    }
    if is_plainly_a_path(typed) {
        return Err(ErrorKind::NotFound.error(
            format!(
                "{} is not a task: it has no plan, context or tasks file, and is no Markdown file with boxes",
                printable(typed)
            ),
            advice!["list the tasks with `", Call::new(Operation::Status), "`"],
        ));
    }
    let tasks = if project.has_tasks() {
        listing::list(project, true)?.tasks
    } else {
        Vec::new()
    };
    match &matching(&tasks, typed)[..] {
        [task] => Ok((*task).clone()),
        [] => {
            if !typed.is_empty()
                && let Some(task) = at(project, &project.as_listed(&env.path(typed)))?
            {
                return Ok(task);
            }
            project.require_root(env)?;
            Err(unknown_task(&tasks, typed))
        }
        several => {
            let paths: Vec<_> = several
                .iter()
                .map(|task| shell_word(&project.path_text(&task.identity())))
                .collect();
            Err(ErrorKind::Ambiguous.error(
                format!("several tasks are named {}", printable(typed)),
                format!("give the path of one: {}", paths.join(", ")),
            ))
        }
    }
}

fn is_plainly_a_path(typed: &str) -> bool {
    typed.starts_with('.') || Path::new(typed).is_absolute()
}

fn likely_paths(env: &Env, project: &Project, typed: &str) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    if !is_plainly_a_path(typed) && !typed.is_empty() {
        let in_active = [
            absolute(&project.active(), Path::new(typed)),
            project.active().join(normalise(typed)),
        ];
        paths.extend(in_active.into_iter().filter(|dir| dir.is_dir()));
    }
    if is_plainly_a_path(typed) || typed.contains(['/', std::path::MAIN_SEPARATOR]) {
        paths.extend([env.path(typed), absolute(&project.dir, Path::new(typed))]);
    }
    paths
}

/// How a typed name fits a task's, the best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum NameMatch {
    Exact,
    Normalised,
    LastSegment,
}

/// The tasks with this name: live ones if there are any, and whole names before last segments.
pub fn matching<'a>(tasks: &'a [Location], typed: &str) -> Vec<&'a Location> {
    let normalised = normalise(typed);
    let rank = |task: &Location| {
        let fit = if task.name == typed {
            NameMatch::Exact
        } else if normalised.is_empty() {
            return None;
        } else if normalise(&task.name) == normalised {
            NameMatch::Normalised
        } else if normalise(task.short_name()) == normalised {
            NameMatch::LastSegment
        } else {
            return None;
        };
        Some((task.archived, fit))
    };
    let Some(best) = tasks.iter().filter_map(rank).min() else {
        return Vec::new();
    };
    tasks.iter().filter(|task| rank(task) == Some(best)).collect()
}

fn unknown_task(tasks: &[Location], typed: &str) -> anyhow::Error {
    let wanted = normalise(typed);
    let names = || tasks.iter().map(|task| task.name.as_str());
    let suggestion = nearest(&wanted, names())
        .or_else(|| names().find(|name| wanted.len() >= MIN_SUGGESTING_BYTES && name.contains(&wanted)));
    let status = Call::new(Operation::Status);
    let help = match suggestion {
        Some(name) => advice![
            format!("did you mean {}? `", shell_word(name)),
            status,
            "` lists the tasks"
        ],
        None => advice![
            "list the tasks with `",
            status,
            "`, or start it with `",
            Call::on_task(Operation::Create, typed),
            "`"
        ],
    };
    ErrorKind::NotFound.error(format!("no task is named {}", shell_word(typed)), help)
}
