//! Giving a task another name on disk, and in the records that name it.

use anyhow::Result;

use super::moves::{Planner, TaskMove};
use super::state::journals::Journals;
use super::state::sessions;
use super::state::undo::UndoLog;
use super::unfinished_move::{self, UnfinishedMove};
use super::{Location, Project, discover, listing};
use crate::error::ErrorKind;
use crate::sys::Env;

/// The caller holds the lock on the docs root, so that the name stays free.
pub fn plan(project: &Project, task: &Location, name: &str) -> Result<TaskMove> {
    let all_tasks = listing::list(project, true)?.tasks;
    Planner::new(project, &all_tasks, unfinished_move::steps_made).plan_rename(task, name)
}

/// The task that `typed` named before its rename to `name` was interrupted, if nothing is left under the old name.
pub fn interrupted(env: &Env, project: &Project, typed: &str, name: &str) -> Result<Option<Location>> {
    if !project.has_root {
        return Ok(None);
    }
    let all_tasks = listing::list(project, true)?.tasks;
    for renamed in all_tasks.iter().filter(|task| task.short_name() == name) {
        let Some(record) = UnfinishedMove::read(project, &renamed.identity()) else {
            continue;
        };
        let old_name = record.from.file_name().unwrap_or_default().to_string_lossy();
        let mut old = renamed.with_files(Vec::new());
        old.name = format!("{}{old_name}", renamed.name.strip_suffix(name).unwrap_or_default());
        if !old.loose {
            old.dir.set_file_name(&*old_name);
        }
        let is_named =
            env.path(typed) == old.identity() || !discover::matching(std::slice::from_ref(&old), typed).is_empty();
        if is_named && all_tasks.iter().all(|task| task.identity() != old.identity()) {
            return Ok(Some(old));
        }
    }
    Ok(None)
}

/// Returns the task under its new name. The caller marks the move as finished.
pub fn perform(env: &Env, project: &Project, planned: &TaskMove) -> Result<Location> {
    unfinished_move::perform(project, std::slice::from_ref(planned), |_| true, |_| Ok(()))?;
    let mut all_tasks = listing::list(project, true)?.tasks.into_iter();
    let Some(renamed) = all_tasks.find(|task| task.identity() == planned.to) else {
        return Err(ErrorKind::NotFound.error(
            format!("{} is not found as a task", project.display_path(&planned.to)),
            "its files are whole; move them back by hand",
        ));
    };
    if !UnfinishedMove::read(project, &planned.to).is_some_and(|record| record.have_records_followed) {
        hand_over_records(env, project, planned, &renamed);
        unfinished_move::save(project, planned, true);
    }
    Ok(renamed)
}

fn hand_over_records(env: &Env, project: &Project, planned: &TaskMove, renamed: &Location) {
    let old = sessions::identity(project, &planned.task);
    let new = sessions::identity(project, renamed);
    sessions::follow_rename(project, &old, &new);
    Journals::new(env, project).follow_move(&planned.task, renamed);
    UndoLog::new(env, project, &planned.task).hand_to(renamed, |path| planned.new_path(path));
}
