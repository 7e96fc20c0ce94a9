//! Moving tasks between `active/` and an archive folder. Nothing is overwritten, and either all move or none does.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use unicode_normalization::UnicodeNormalization;

use super::boundary::Purpose;
use super::{ARCHIVES, Location, Project, discover, names};
use crate::error::fail;
use crate::sys::read;
use crate::sys::write::Lock;
use crate::text::shell_word;

/// One task's move.
pub struct Move {
    pub task: Location,
    /// The identity that it will have.
    pub to: PathBuf,
    /// The folder that it leaves, `active/` or an archive folder, which stays even when it is empty.
    bucket: PathBuf,
    /// Its whole folder or, where other tasks share that, each thing in it that is its own.
    renames: Vec<(PathBuf, PathBuf)>,
}

/// Plans moves, each against what is on the disk and the moves planned before it.
pub struct Planner<'a> {
    project: &'a Project,
    /// The archive folder that the project uses most.
    archive: &'static str,
    /// Every folder that holds a task somewhere below it.
    holders: HashSet<PathBuf>,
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
    pub fn new(project: &'a Project, all: &[Location]) -> Self {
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
            archive: ARCHIVES.into_iter().rev().max_by_key(uses).unwrap_or(ARCHIVES[0]),
            holders: folders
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
    pub fn plan(&mut self, task: &Location) -> Result<Move> {
        let (identity, project) = (task.identity(), self.project);
        let is_bucket = |dir: &&Path| {
            if task.archived {
                ARCHIVES.iter().any(|name| dir.ends_with(name))
            } else {
                dir.ends_with("active")
            }
        };
        let above = || identity.ancestors().skip(1).filter(is_bucket);
        let Some(bucket) = above()
            .find(|dir| dir.parent() == Some(&project.root))
            .or_else(|| above().next())
        else {
            return Err(fail(
                format!("{} is not in an active/ folder", project.display_path(&identity)),
                "move it by hand",
            ));
        };
        let root = if bucket.starts_with(project.active()) {
            &project.root
        } else {
            bucket.parent().unwrap_or(bucket)
        };
        let into = root.join(if task.archived { "active" } else { self.archive });
        let to = into.join(identity.strip_prefix(bucket)?);
        project.boundary.admit_below(root, &to, Purpose::Edit)?;
        if let Some(other) = self.tasks.insert(folded(&to), to.clone()) {
            return Err(self.clash(task, &other));
        }
        // A folder may be there already to hold the tasks that were nested in this one.
        let is_shared = self.holders.contains(&task.dir) && !task.dir.is_symlink() || self.holders.contains(&to);
        let renames = if task.loose || is_shared {
            let folder = if task.loose { &into } else { &to };
            self.own_entries(task)?
                .into_iter()
                .map(|name| (task.dir.join(&name), folder.join(name)))
                .collect()
        } else {
            vec![(task.dir.clone(), to.clone())]
        };
        for (_, target) in &renames {
            if let Some(other) = self.obstacle(&into, target) {
                return Err(self.clash(task, &other));
            }
        }
        self.holders.extend(to.ancestors().skip(1).map(Path::to_owned));
        Ok(Move {
            task: task.clone(),
            to,
            bucket: bucket.to_owned(),
            renames,
        })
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
        let is_loose_owner = |name: &str| match names::role_of(name) {
            Some(role) => discover::loose_name(role) == task.name,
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
                !self.holders.contains(&path) && !self.folders.contains(&path)
            }
        };
        Ok(entries.iter().filter(is_own).map(fs::DirEntry::file_name).collect())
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
        let free = (2..)
            .map(|number| format!("{shown}-{number}"))
            .find(|name| !self.project.dir.join(name).exists());
        let help = match free.filter(|_| other.is_dir()) {
            Some(free) => {
                format!(
                    "rename that first, for instance with `mv {} {}`",
                    shell_word(&shown),
                    shell_word(&free)
                )
            }
            None => "rename one of the two first".to_owned(),
        };
        fail(
            format!("cannot move {}: {shown} is in the way", task.name),
            format!("nothing was moved; {help}"),
        )
    }
}

/// Makes the moves. Each task is locked while it moves, and `still_fit` may refuse it then.
pub fn perform(project: &Project, moves: &[Move], still_fit: impl Fn(&Location) -> Result<()>) -> Result<()> {
    let mut done: Vec<&(PathBuf, PathBuf)> = Vec::new();
    let outcome = moves.iter().try_for_each(|one| {
        // One lock at a time, since a backlog may have more tasks than a process may have open files.
        let _lock = Lock::on(&[&one.task.dir])?;
        still_fit(&one.task)?;
        one.renames.iter().try_for_each(|pair| {
            rename(&pair.0, &pair.1).map(|()| done.push(pair)).map_err(|error| {
                let (from, to) = (project.display_path(&pair.0), project.display_path(&pair.1));
                let help = "nothing was moved; check the permissions of both folders, and run the command again";
                fail(format!("cannot move {from} to {to}: {}", read::cause(&error)), help)
            })
        })
    });
    let Err(error) = outcome else {
        moves.iter().for_each(|one| remove_empty(&one.task.dir, &one.bucket));
        return Ok(());
    };
    let stuck = done.into_iter().rev().filter(|(from, to)| rename(to, from).is_err());
    let stuck: Vec<String> = stuck.map(|(_, to)| project.display_path(to)).collect();
    moves.iter().for_each(|one| remove_empty(&one.to, &project.root));
    if stuck.is_empty() {
        return Err(error);
    }
    Err(fail(
        format!("{error:#}; {} could not be moved back", stuck.join(", ")),
        "remove the cause, and repeat the command",
    ))
}

fn rename(from: &Path, to: &Path) -> std::io::Result<()> {
    if to.symlink_metadata().is_ok() {
        return Err(std::io::ErrorKind::AlreadyExists.into());
    }
    fs::create_dir_all(to.parent().unwrap_or(to))?;
    fs::rename(from, to)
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
