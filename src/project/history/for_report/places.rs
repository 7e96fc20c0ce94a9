//! Which task a path in git's history belonged to, told from the path alone, since the file may be gone.

use std::path::{Path, PathBuf};

use crate::git::Git;
use crate::project::layout::{ACTIVE, ARCHIVES};
use crate::project::layout_folders::TaskFolder;
use crate::project::{Location, Project, listing, workflows};
use crate::sys::{relative, resolve_existing_part};

/// A folder or file where tasks lie. A link may make its two paths differ by more than the top of the work tree.
struct Home {
    on_disk: PathBuf,
    in_git: String,
}

pub struct Places<'a> {
    project: &'a Project,
    /// A task that was named by its path may lie anywhere.
    named: Option<&'a Location>,
    homes: Vec<Home>,
}

impl<'a> Places<'a> {
    pub fn new(project: &'a Project, git: &Git, named: Option<&'a Location>) -> Self {
        let mut paths: Vec<PathBuf> = buckets(project).collect();
        for layout in &project.layouts {
            paths.push(project.dir.join(layout.home));
            if layout.may_lie_at_top {
                paths.extend([layout.tasks, layout.context].map(|name| project.dir.join(name)));
            }
        }
        match named {
            Some(task) if task.loose => paths.extend(task.paths()),
            Some(task) => paths.push(task.dir.clone()),
            None => {}
        }
        let homes = paths.into_iter().filter_map(|on_disk| {
            let real = resolve_existing_part(&on_disk)?;
            let in_git = if real == git.top {
                ".".to_owned()
            } else {
                git.spelling_of(&real)
            };
            real.starts_with(&git.top).then_some(Home { on_disk, in_git })
        });
        Self {
            project,
            named,
            homes: homes.collect(),
        }
    }

    /// Whether the task lies in the docs root, and not in another workflow's folder.
    pub fn is_in_root(&self, task: &Location) -> bool {
        buckets(self.project).any(|bucket| task.dir.starts_with(bucket))
    }

    /// If a file that was `deleted` lay in another docs root and `was_added` to this one, that root counts as this one
    /// from now on.
    pub fn adopt_former_root(&mut self, deleted: &str, was_added: impl Fn(&Location) -> bool) -> bool {
        if self.on_disk(deleted).is_some() {
            return false;
        }
        let starts = [0]
            .into_iter()
            .chain(deleted.match_indices('/').map(|(slash, _)| slash + 1));
        let former = starts.map(|start| deleted.split_at(start)).find(|(_, below)| {
            let task = self.task_of(&self.project.root.join(below));
            task.is_some_and(|task| self.is_in_root(&task) && was_added(&task))
        });
        let Some((root, _)) = former else { return false };
        let known = self.homes.len();
        for on_disk in buckets(self.project) {
            let in_git = format!("{root}{}", relative(&self.project.root, &on_disk));
            if self.on_disk(&in_git).is_none() {
                self.homes.push(Home { on_disk, in_git });
            }
        }
        self.homes.len() > known
    }

    /// What to ask git about.
    pub fn paths_in_git(&self) -> Vec<&str> {
        self.homes.iter().map(|home| home.in_git.as_str()).collect()
    }

    /// Fewer paths that cover the same files. In each commit, git's log tries every path on every task's folder.
    pub fn folders_above(&self) -> Vec<&str> {
        let paths = self.paths_in_git().into_iter();
        let mut folders: Vec<&str> = paths
            .map(|path| path.rsplit_once('/').map_or(path, |(above, _)| above))
            .collect();
        folders.dedup();
        folders
    }

    pub fn on_disk(&self, path_in_git: &str) -> Option<PathBuf> {
        self.homes.iter().find_map(|home| {
            if home.in_git == "." {
                return Some(home.on_disk.join(path_in_git));
            }
            match path_in_git.strip_prefix(&home.in_git)? {
                "" => Some(home.on_disk.clone()),
                below => Some(home.on_disk.join(below.strip_prefix('/')?)),
            }
        })
    }

    /// The task that a file would be part of. Which files it has is left open.
    pub fn task_of(&self, file: &Path) -> Option<Location> {
        let dir = file.parent()?;
        let file_name = file.file_name()?.to_string_lossy().into_owned();
        if let Some(task) = self.named
            && task.dir == dir
            && (!task.loose || task.paths().any(|path| path == file))
        {
            return Some(task.clone());
        }
        if let Some(bucket) = buckets(self.project).find(|bucket| dir.starts_with(bucket)) {
            let mut task = if dir == bucket {
                listing::loose_tasks(&bucket, &[file_name]).pop()?
            } else {
                Location::new(relative(&bucket, dir), dir.to_owned(), Vec::new())
            };
            task.archived = !bucket.ends_with(ACTIVE) || listing::is_under_archive(&task.name);
            return Some(task);
        }
        self.project.layouts.iter().find_map(|&layout| {
            let folder = if dir == self.project.dir && layout.has_file(&file_name) {
                TaskFolder::at_top(layout, dir)
            } else if dir.starts_with(self.project.dir.join(layout.home)) {
                // Most folders inside a task's hold other things than a part of it.
                TaskFolder::in_home(layout, dir).filter(|folder| !folder.is_nested() || layout.has_file(&file_name))
            } else {
                None
            };
            Some(workflows::unread(self.project, &folder?))
        })
    }
}

fn buckets(project: &Project) -> impl Iterator<Item = PathBuf> {
    [ACTIVE].into_iter().chain(ARCHIVES).map(|name| project.root.join(name))
}
