//! Giving a task another name on disk, and in the records that name it.

use anyhow::Result;

use super::moves::{self, Planner, TaskMove};
use super::state::said::{Owner, SaidStore};
use super::state::undo::Journal;
use super::state::{last_word, sessions};
use super::{Location, Project, listing};
use crate::error::ErrorKind;
use crate::sys::Env;

/// The caller holds the lock on the docs root, so that the name stays free.
pub fn plan(project: &Project, task: &Location, name: &str) -> Result<TaskMove> {
    let all_tasks = listing::list(project, true)?.tasks;
    Planner::new(project, &all_tasks).plan_rename(task, name)
}

/// Returns the task under its new name.
pub fn perform(env: &Env, project: &Project, planned: &TaskMove) -> Result<Location> {
    moves::perform(project, std::slice::from_ref(planned), |_| Ok(()))?;
    let mut all_tasks = listing::list(project, true)?.tasks.into_iter();
    let Some(renamed) = all_tasks.find(|task| task.identity() == planned.to) else {
        return Err(ErrorKind::NotFound.error(
            format!("{} is not found as a task", project.display_path(&planned.to)),
            "its files are whole; move them back by hand",
        ));
    };
    let old = sessions::identity(project, &planned.task);
    let new = sessions::identity(project, &renamed);
    sessions::follow_rename(project, &old, &new);
    let said = SaidStore::new(env, project);
    // A task of the new name may have been deleted by hand, and what was said for it is not this one's.
    said.forget(&Owner::Task(new.clone()));
    said.transfer(&Owner::Task(old), &Owner::Task(new));
    last_word::forget(env, project, &planned.task);
    Journal::new(env, project, &planned.task).hand_to(&renamed, |path| planned.new_path(path));
    Ok(renamed)
}
