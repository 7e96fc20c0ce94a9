//! What a journal notes of a task and of a place, read from the disk.

use crate::git::Git;
use crate::journal::{Place, TaskMark};
use crate::markdown::inline::list_marker;
use crate::project::state::sessions;
use crate::project::{Location, Project};
use crate::report;
use crate::sys::Env;
use crate::task::{Role, Task, TaskFile};
use crate::text::{self, fingerprint};
use crate::vocabulary::dates;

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

/// A fingerprint of what the notes say: the context file, or without one the other files. A tick is no save of the
/// notes, so boxes and the "Last Updated" line do not count. Nor does spacing, which a checkout may change.
pub fn version_of_notes(project: &Project, location: &Location) -> u64 {
    let paths = match location.path(Role::Context) {
        Some(context) => vec![context],
        None => location.paths().collect(),
    };
    // Every edit and prompt comes here, so the files are not parsed into a task.
    let files: Result<Vec<TaskFile>, _> = paths.iter().map(|path| location.read_file(project, path)).collect();
    let Ok(files) = files else { return 0 };
    let mut words = Vec::new();
    for TaskFile { doc, .. } in &files {
        let stamps = dates::stamps(doc);
        for range in doc.lines_in(0..doc.text().len()) {
            let line = doc.slice(&range).trim_start();
            let is_box = matches!(line.as_bytes()[list_marker(line)..], [b'[', _, b']', ..]);
            if !is_box && !stamps.iter().any(|stamp| range.contains(&stamp.range.start)) {
                words.extend(line.split_whitespace());
            }
        }
    }
    fingerprint(words.join(" ").as_bytes())
}
