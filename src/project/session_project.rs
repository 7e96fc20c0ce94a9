//! Which project an agent's session works in. The agent may walk into a worktree, a submodule or a nested repository
//! in the middle of a task, and the task must come along.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::state::sessions::{self, Session};
use super::{Location, Project};
use crate::sys::Env;
use crate::sys::env::FolderChoice;

/// The project of the working folder, unless the caller's session belongs to another and has only walked in here.
pub fn find(env: &Env) -> Result<Project> {
    let here = Project::find(env);
    if !may_come_from_elsewhere(env) {
        return here;
    }
    let is_event = matches!(env.folder_choice, FolderChoice::OfEvent { .. });
    let found = match &here {
        Ok(here) if !here.has_root => other_projects(env, Some(here)).find(|other| knows_session(env, other)),
        // A nested project's own tasks stay within reach of commands. A worktree is no other project.
        Ok(here) if !is_event && here.dir_in_main_checkout.is_none() => None,
        Ok(here) => task_elsewhere(env, here).map(|elsewhere| elsewhere.project),
        Err(_) if is_event => other_projects(env, None).find(|other| task_of_session(env, other).is_some()),
        Err(_) => None,
    };
    let Some(mut project) = found else {
        return here;
    };
    // An opt-out holds where the session has walked in, too.
    project.config.obey_others(env, &project.notes_home, &[&env.cwd]);
    if is_main_checkout_of(&project, here.as_ref().ok()) {
        // They would check the main checkout, and the edits are in the worktree.
        project.config.verify.clear();
    }
    Ok(project)
}

pub struct TaskElsewhere {
    pub project: Project,
    pub task: Location,
}

/// The session's task, if it lies in another project and the session has none in this one.
pub fn task_elsewhere(env: &Env, here: &Project) -> Option<TaskElsewhere> {
    if !may_come_from_elsewhere(env) {
        return None;
    }
    let elsewhere = other_projects(env, Some(here)).find_map(|project| {
        let task = task_of_session(env, &project)?;
        Some(TaskElsewhere { project, task })
    })?;
    if task_of_session(env, here).is_some() {
        return None;
    }
    Some(elsewhere)
}

fn may_come_from_elsewhere(env: &Env) -> bool {
    env.actor.session().is_some() && env.root.is_none() && env.folder_choice != FolderChoice::Deliberate
}

fn is_main_checkout_of(project: &Project, here: Option<&Project>) -> bool {
    here.and_then(|here| here.dir_in_main_checkout.as_ref())
        .is_some_and(|main_checkout| project.dir.starts_with(main_checkout))
}

fn start_folder(env: &Env) -> Option<&Path> {
    match &env.folder_choice {
        FolderChoice::OfEvent { start_folder } => start_folder.as_deref(),
        _ => None,
    }
}

/// Whether the session has been in the project, or began there.
fn knows_session(env: &Env, project: &Project) -> bool {
    if Session::is_recorded(env, project) {
        return true;
    }
    let start = start_folder(env).and_then(|folder| project_around(env, folder));
    start.is_some_and(|start| start.dir == project.dir)
}

/// The task that the session has in the project, or that the context before its own had.
fn task_of_session(env: &Env, project: &Project) -> Option<Location> {
    let identity = if Session::is_recorded(env, project) {
        let session = Session::read(env, project);
        session.task.or(session.likely_task).or(session.predecessor)?
    } else if start_folder(env).is_some_and(|start| start.starts_with(&project.dir)) {
        sessions::cleared_task(project)?
    } else {
        return None;
    };
    sessions::locate(project, &identity)
}

/// The projects with a docs root that a session could have come from: the main checkout, those that hold the working
/// folder from the inside out, and the one that it began in.
fn other_projects<'a>(env: &'a Env, here: Option<&'a Project>) -> impl Iterator<Item = Project> + 'a {
    let mut folders: Vec<PathBuf> = Vec::new();
    let inner = here.map_or(env.cwd.as_path(), |here| &here.dir);
    folders.extend(here.and_then(|here| here.dir_in_main_checkout.clone()));
    for above in inner.ancestors().skip(1) {
        // Every project that a session has been in has this folder, and looking for it is cheap.
        if above.join(super::layout::LOCAL_STATE).is_dir() {
            folders.push(above.to_owned());
        }
    }
    if let Some(start) = start_folder(env)
        && start != inner
    {
        folders.push(start.to_owned());
    }
    let projects = folders.into_iter().filter_map(|folder| project_around(env, &folder));
    projects.filter(move |project| project.has_root && project.dir != inner)
}

fn project_around(env: &Env, folder: &Path) -> Option<Project> {
    let mut there = env.clone();
    folder.clone_into(&mut there.cwd);
    Project::find(&there).ok()
}

/// Whether the working folder by itself would lead to another project.
pub fn is_away_from(env: &Env, project: &Project) -> bool {
    Project::find(env).ok().is_none_or(|here| here.dir != project.dir)
}
