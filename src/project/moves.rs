//! Moving tasks between `active/` and an archive folder. Nothing is overwritten, and either all move or none does.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use unicode_normalization::UnicodeNormalization;

use super::boundary::Access;
use super::layout::{self, ACTIVE, ARCHIVES};
use super::{Location, Project};
use crate::error::ErrorKind;
use crate::sys::write::Lock;
use crate::sys::{read, retry};
use crate::text::shell_word;

/// One task's move.
pub struct TaskMove {
    pub task: Location,
    /// The identity that it will have.
    pub to: PathBuf,
    /// The folder that it leaves, `active/` or an archive folder, which stays even when it is empty.
    bucket: PathBuf,
    /// Its whole folder or, where other tasks share that, each thing in it that is its own.
    renames: Vec<PathMove>,
    /// What an interrupted run of the same command has moved.
    moved_before: Vec<PathMove>,
    pub is_resumed: bool,
}

impl TaskMove {
    pub(super) fn steps(&self) -> impl Iterator<Item = &PathMove> {
        self.moved_before.iter().chain(&self.renames)
    }

    /// What is moved, in order.
    pub fn sources(&self) -> impl Iterator<Item = &Path> {
        self.steps().map(|one| one.from.as_path())
    }

    /// Where `path` is once the move is made.
    pub fn new_path(&self, path: &Path) -> PathBuf {
        let mut moved = path.to_owned();
        for one in self.steps() {
            if let Ok(below) = moved.strip_prefix(&one.from) {
                moved = one.to.components().chain(below.components()).collect();
            }
        }
        moved
    }
}

pub struct PathMove {
    pub from: PathBuf,
    pub to: PathBuf,
}

/// Finds the steps that an interrupted move of a task to an identity has made.
pub type FindStepsMade = fn(&Project, &Location, &Path) -> Vec<PathMove>;

/// Plans moves, each against what is on the disk and the moves planned before it.
pub struct Planner<'a> {
    project: &'a Project,
    steps_made: FindStepsMade,
    /// The archive folder that the project uses most.
    archive: &'static str,
    /// Every folder that holds a task somewhere below it.
    folders_above_tasks: HashSet<PathBuf>,
    /// Every task's folder.
    folders: HashSet<PathBuf>,
    /// The tasks there are and will be, by the folded path of their identity.
    tasks: HashMap<String, PathBuf>,
    /// The names in the folders that were looked at, by their folded form.
    listed: HashMap<PathBuf, HashMap<String, PathBuf>>,
}

/// A path as a file system that ignores case and accents' composition sees it. A clone may land on one.
fn folded(path: &Path) -> String {
    path.to_string_lossy().nfc().flat_map(char::to_lowercase).collect()
}

impl<'a> Planner<'a> {
    /// `all` are the project's tasks, the archived ones too.
    pub fn new(project: &'a Project, all: &[Location], steps_made: FindStepsMade) -> Self {
        let uses = |name: &&str| {
            let folder = project.root.join(name);
            (
                all.iter().filter(|task| task.dir.starts_with(&folder)).count(),
                folder.is_dir(),
            )
        };
        let folders: HashSet<PathBuf> = all
            .iter()
            .filter(|task| !task.loose)
            .map(|task| task.dir.clone())
            .collect();
        Self {
            project,
            steps_made,
            archive: ARCHIVES.into_iter().rev().max_by_key(uses).unwrap_or(ARCHIVES[0]),
            folders_above_tasks: folders
                .iter()
                .flat_map(|dir| dir.ancestors().skip(1))
                .map(Path::to_owned)
                .collect(),
            folders,
            tasks: all
                .iter()
                .map(|task| (folded(&task.identity()), task.identity()))
                .collect(),
            listed: HashMap::new(),
        }
    }

    /// The move of a live task to the archive, or of an archived one back.
    pub fn plan(&mut self, task: &Location) -> Result<TaskMove> {
        let project = self.project;
        let bucket = self.bucket_of(task)?;
        let root = if bucket.starts_with(project.active()) {
            &project.root
        } else {
            bucket.parent().unwrap_or(&bucket)
        };
        let into = root.join(if task.archived { ACTIVE } else { self.archive });
        let to = into.join(task.identity().strip_prefix(&bucket)?);
        project.boundary.admit_below(root, &to, Access::Edit)?;
        let moved_before = (self.steps_made)(self.project, task, &to);
        let is_resumed = !moved_before.is_empty();
        if let Some(other) = self.tasks.insert(folded(&to), to.clone()).filter(|_| !is_resumed) {
            return Err(self.clash(task, &other));
        }
        // A folder may be there already to hold the tasks that were nested in this one.
        let is_shared = self.folders_above_tasks.contains(&task.dir) && !task.dir.is_symlink()
            || self.folders_above_tasks.contains(&to);
        let mut renames = Vec::new();
        if task.loose || is_shared || is_resumed {
            let folder = if task.loose { &into } else { &to };
            for name in self.own_entries(task)? {
                renames.push(PathMove {
                    from: task.dir.join(&name),
                    to: folder.join(name),
                });
            }
        } else {
            renames.push(PathMove {
                from: task.dir.clone(),
                to: to.clone(),
            });
        }
        for rename in &renames {
            if let Some(other) = self.obstacle(&into, &rename.to) {
                return Err(self.clash(task, &other));
            }
        }
        self.folders_above_tasks
            .extend(to.ancestors().skip(1).map(Path::to_owned));
        Ok(TaskMove {
            task: task.clone(),
            to,
            bucket,
            renames,
            moved_before,
            is_resumed,
        })
    }

    /// The move of a task to another name in the same folder. Its files that start with its name follow.
    pub fn plan_rename(&mut self, task: &Location, name: &str) -> Result<TaskMove> {
        let bucket = self.bucket_of(task)?;
        let identity = task.identity();
        let to = identity.with_file_name(name);
        // The name may come from an undo record.
        if to.file_name() != Some(name.as_ref()) {
            return Err(ErrorKind::BadInput.error(format!("{name:?} is no name for a task"), "nothing was moved"));
        }
        self.project.boundary.admit_below(&bucket, &to, Access::Edit)?;
        if !task.loose && self.folders_above_tasks.contains(&task.dir) {
            return Err(ErrorKind::BadInput.error(
                format!("{} holds other tasks, whose names would change too", task.name),
                "nothing was moved; move those out first",
            ));
        }
        let moved_before = (self.steps_made)(self.project, task, &to);
        let is_resumed = !moved_before.is_empty();
        let has_left = is_resumed && !task.dir.exists();
        let mut entries = if has_left { Vec::new() } else { self.own_entries(task)? };
        // The new name may start with the old one.
        entries.retain(|entry| moved_before.iter().all(|one| one.to != task.dir.join(entry)));
        let mut renames = Vec::new();
        for entry in entries {
            let ending = entry.to_str().and_then(|entry| entry.strip_prefix(task.short_name()));
            if let Some(ending) = ending.filter(|ending| ending.starts_with(['-', '_', '.', ' '])) {
                renames.push(PathMove {
                    from: task.dir.join(&entry),
                    to: task.dir.join(format!("{name}{ending}")),
                });
            }
        }
        if task.loose && task.paths().any(|path| renames.iter().all(|one| one.from != path)) {
            return Err(ErrorKind::BadInput.error(
                format!("the files of {} do not all start with its name", task.name),
                "nothing was moved; rename them by hand",
            ));
        }
        if !task.loose && !has_left {
            renames.push(PathMove {
                from: task.dir.clone(),
                to: to.clone(),
            });
        }
        if let Some(other) = self
            .tasks
            .get(&folded(&to))
            .filter(|other| **other != identity && !is_resumed)
        {
            return Err(self.clash(task, other));
        }
        for rename in &renames {
            // A name that differs only in case is in its own way.
            if let Some(other) = self.obstacle(&bucket, &rename.to).filter(|other| *other != rename.from) {
                return Err(self.clash(task, &other));
            }
        }
        Ok(TaskMove {
            task: task.clone(),
            to,
            bucket,
            renames,
            moved_before,
            is_resumed,
        })
    }

    /// The bucket that the task is in: the docs root's own if it is one, else the nearest.
    fn bucket_of(&self, task: &Location) -> Result<PathBuf> {
        let identity = task.identity();
        let names: &[&str] = if task.archived { &ARCHIVES } else { &[ACTIVE] };
        let buckets = || {
            identity
                .ancestors()
                .skip(1)
                .filter(|dir| names.iter().any(|name| dir.ends_with(name)))
        };
        match buckets()
            .find(|dir| dir.parent() == Some(&self.project.root))
            .or_else(|| buckets().next())
        {
            Some(bucket) => Ok(bucket.to_owned()),
            None => Err(ErrorKind::BadInput.error(
                format!("{} is not in an active/ folder", self.project.display_path(&identity)),
                "move it by hand",
            )),
        }
    }

    /// The names of what belongs to the task in a folder that it shares.
    fn own_entries(&self, task: &Location) -> Result<Vec<std::ffi::OsString>> {
        let unreadable = |error| read::unreadable(&self.project.display_path(&task.dir), &error);
        let entries = task
            .dir
            .read_dir()
            .and_then(Iterator::collect::<Result<Vec<_>, _>>)
            .map_err(unreadable)?;
        // Of `api-v2-notes.md`, the owner is the task `api-v2` if there is one, else `api`.
        let is_loose_owner = |name: &str| match layout::role_of(name) {
            Some(role) => role.loose_task_name() == task.name,
            None => {
                let mut prefixes = name.rmatch_indices(['-', '_', '.']).map(|(end, _)| &name[..end]);
                prefixes.find(|prefix| self.tasks.contains_key(&folded(&task.dir.join(prefix)))) == Some(&task.name)
            }
        };
        let is_own = |entry: &&fs::DirEntry| {
            let path = entry.path();
            if task.loose {
                !path.is_dir() && is_loose_owner(&entry.file_name().to_string_lossy())
            } else {
                !self.folders_above_tasks.contains(&path) && !self.folders.contains(&path)
            }
        };
        let mut names: Vec<_> = entries.iter().filter(is_own).map(fs::DirEntry::file_name).collect();
        // The files that make it a task go last, so that an interrupted move leaves a task to name again.
        names.sort_by_key(|name| (layout::role_of(&name.to_string_lossy()).is_some(), name.clone()));
        Ok(names)
    }

    /// What is in the way of `target`: anything by that name, or a folder above it that is spelled in another case.
    fn obstacle(&mut self, bucket: &Path, target: &Path) -> Option<PathBuf> {
        target.ancestors().take_while(|path| *path != bucket).find_map(|path| {
            let folder = path.parent()?;
            let names = self.listed.entry(folder.to_owned()).or_insert_with(|| {
                let paths = folder
                    .read_dir()
                    .into_iter()
                    .flatten()
                    .flatten()
                    .map(|entry| entry.path());
                paths.map(|path| (folded(&path), path)).collect()
            });
            names
                .get(&folded(path))
                .filter(|&there| path == target || there != path || !there.is_dir())
                .cloned()
        })
    }

    fn clash(&self, task: &Location, other: &Path) -> anyhow::Error {
        let shown = self.project.display_path(other);
        let mut numbered_names = (2..).map(|number| format!("{shown}-{number}"));
        let help = match numbered_names.find(|name| !self.project.dir.join(name).exists()) {
            Some(free) if other.is_dir() => {
                format!(
                    "rename that first, for instance with `mv {} {}`",
                    shell_word(&shown),
                    shell_word(&free)
                )
            }
            _ => "rename one of the two first".to_owned(),
        };
        ErrorKind::Conflict.error(
            format!("cannot move {}: {shown} is in the way", task.name),
            format!("nothing was moved; {help}"),
        )
    }
}

/// Makes the moves. Each task is locked while it moves, and `still_fit` may refuse it then.
pub fn perform(project: &Project, moves: &[TaskMove], still_fit: impl Fn(&Location) -> Result<()>) -> Result<()> {
    let mut done = Vec::new();
    for one in moves {
        if let Err(error) = perform_one(project, one, &still_fit, &mut done) {
            return Err(move_back(project, moves, &done, error));
        }
    }
    for one in moves {
        remove_empty(&one.task.dir, &one.bucket);
    }
    Ok(())
}

fn perform_one<'a>(
    project: &Project,
    one: &'a TaskMove,
    still_fit: impl Fn(&Location) -> Result<()>,
    done: &mut Vec<&'a PathMove>,
) -> Result<()> {
    if one.renames.is_empty() {
        return Ok(());
    }
    // One lock at a time, since a backlog may have more tasks than a process may have open files.
    let _lock = Lock::on(&[&one.task.dir])?;
    if !one.is_resumed {
        still_fit(&one.task)?;
    }
    for path in &one.renames {
        if let Err(error) = rename(&path.from, &path.to) {
            let from = project.display_path(&path.from);
            let to = project.display_path(&path.to);
            let remedy = if retry::may_be_in_use(&error) {
                "close any program or terminal that has it open, or check its permissions"
            } else {
                "check the permissions of both folders"
            };
            return Err(ErrorKind::System.error(
                format!("cannot move {from} to {to}: {}", read::cause(&error)),
                format!("nothing was moved; {remedy}, and run the command again"),
            ));
        }
        done.push(path);
    }
    Ok(())
}

/// Reverts what was done before `error`, and returns the error to report.
fn move_back(project: &Project, moves: &[TaskMove], done: &[&PathMove], error: anyhow::Error) -> anyhow::Error {
    let mut stuck = Vec::new();
    for path in done.iter().rev() {
        if rename(&path.to, &path.from).is_err() {
            stuck.push(project.display_path(&path.to));
        }
    }
    for one in moves {
        remove_empty(&one.to, &project.root);
    }
    if stuck.is_empty() {
        return error;
    }
    ErrorKind::System.error(
        format!("{error:#}; {} could not be moved back", stuck.join(", ")),
        "remove the cause, and repeat the command",
    )
}

fn rename(from: &Path, to: &Path) -> std::io::Result<()> {
    if to.symlink_metadata().is_ok() {
        return Err(std::io::ErrorKind::AlreadyExists.into());
    }
    fs::create_dir_all(to.parent().unwrap_or(to))?;
    retry::while_in_use(|| fs::rename(from, to))
}

/// Removes `dir` and the folders above it, short of `limit`, as far as they are empty.
fn remove_empty(dir: &Path, limit: &Path) {
    for dir in dir
        .ancestors()
        .take_while(|dir| *dir != limit && dir.starts_with(limit))
    {
        let _ = fs::remove_dir(dir);
    }
}
