//! What a journal notes of a task and of a place, read from the disk.

use crate::git::Git;
use crate::journal::{Head, Place, TaskMark};
use crate::project::state::sessions;
use crate::project::{Location, Project};
use crate::report;
use crate::sys::{Env, read};
use crate::task::Task;
use crate::text::{self, fingerprint};

/// Where the caller is.
pub fn place(env: &Env) -> Place {
    let Some(git) = Git::around(&env.cwd) else {
        return Place::default();
    };
    Place {
        branch: git.branch(),
        worktree: git.main_checkout().map(|_| git.top.to_string_lossy().into_owned()),
    }
}

/// The task as it is now. One that cannot be read has no traits.
pub fn of(env: &Env, project: &Project, location: &Location) -> TaskMark {
    match location.load(project) {
        Ok(task) => of_loaded(env, project, location, &task),
        Err(_) => by_name(env, project, location),
    }
}

pub fn of_loaded(env: &Env, project: &Project, location: &Location, task: &Task) -> TaskMark {
    let goal = report::notes::goal(task, &project.config.sections);
    let texts = goal.iter().chain(task.checklist.items.iter().map(|item| &item.text));
    TaskMark {
        traits: texts.map(|text| fingerprint(text::key(text).as_bytes())).collect(),
        ..by_name(env, project, location)
    }
}

/// Whichever task has had this one's name here.
pub fn by_name(env: &Env, project: &Project, location: &Location) -> TaskMark {
    TaskMark {
        identity: sessions::identity(project, location),
        place: place(env),
        traits: Vec::new(),
    }
}

/// Whether the journal knows already that its session has the task here. The task's files are not read.
pub fn is_latest(env: &Env, project: &Project, head: &Head, task: &Location) -> bool {
    let named = by_name(env, project, task);
    head.tasks
        .last()
        .is_some_and(|mark| mark.identity == named.identity && mark.place == named.place)
}

/// The task's files as they are now. Their times would change with every checkout.
pub fn fingerprints_of_notes(task: &Location) -> Vec<u64> {
    let contents = task.paths().filter_map(|path| read::optional_bytes(&path, "").ok()?);
    contents.map(|bytes| fingerprint(&bytes)).collect()
}
