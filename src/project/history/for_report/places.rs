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

    /// What to ask git about.
    pub fn paths_in_git(&self) -> Vec<&str> {
        self.homes.iter().map(|home| home.in_git.as_str()).collect()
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
            let home = self.project.dir.join(layout.home);
            let archived = layout
                .archive
                .is_some_and(|name| dir.parent() == Some(&home.join(name)));
            let is_in_home = dir.parent() == Some(&home) && layout.accepts_folder(&dir.file_name()?.to_string_lossy());
            let is_at_top = layout.may_lie_at_top && dir == self.project.dir && layout.has_file(&file_name);
            let folder = TaskFolder {
                layout,
                dir: dir.to_owned(),
                archived,
            };
            (archived || is_in_home || is_at_top).then(|| workflows::unread(self.project, &folder))
        })
    }
}

fn buckets(project: &Project) -> impl Iterator<Item = PathBuf> {
    [ACTIVE].into_iter().chain(ARCHIVES).map(|name| project.root.join(name))
}
