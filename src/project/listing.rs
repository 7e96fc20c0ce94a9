//! Finds all the tasks under a docs root, and those of the layouts that count.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::boundary::Access;
use super::folder::{self, FolderContents, Subfolder};
use super::layout::{self, ACTIVE, ARCHIVES};
use super::layout_table::Layout;
use super::{Location, Project, layout_folders, workflows};
use crate::sys::{parallel, resolve};

#[derive(Debug, Default)]
pub struct TaskListing {
    /// By name, the archived ones last.
    pub tasks: Vec<Location>,
    /// Files and folders in `active/`, and folders beside a layout's tasks, that are part of no task.
    pub unrecognised: Vec<PathBuf>,
    /// Folders that could not be listed, and why.
    pub unreadable: Vec<(Location, String)>,
}

/// The tasks in `active/` and, if asked for, in the archive folders.
pub fn list(project: &Project, with_archived: bool) -> Result<TaskListing> {
    let mut listing = if project.active().is_dir() {
        scan(project, &project.active())?
    } else {
        TaskListing::default()
    };
    if with_archived {
        for archive in ARCHIVES
            .map(|name| project.root.join(name))
            .iter()
            .filter(|archive| archive.is_dir())
        {
            for mut task in scan(project, archive)?.tasks {
                task.archived = true;
                listing.tasks.push(task);
            }
        }
    } else {
        listing.tasks.retain(|task| !task.archived);
    }
    for &layout in &project.layouts {
        add_layout(&mut listing, project, layout, with_archived);
    }
    listing
        .tasks
        .sort_by(|a, b| (a.archived, &a.name, &a.dir).cmp(&(b.archived, &b.name, &b.dir)));
    listing.unrecognised.sort();
    let mut names = HashSet::new();
    for task in &mut listing.tasks {
        let is_first_with_name = names.insert(task.name.clone());
        if !is_first_with_name || task.archived {
            task.typed_as = Some(project.path_text(&task.identity()));
        }
    }
    Ok(listing)
}

fn add_layout(listing: &mut TaskListing, project: &Project, layout: &'static Layout, with_archived: bool) {
    let mut level: Vec<_> = layout_folders::folders(layout, &project.dir, with_archived).collect();
    let passed_over = layout_folders::passed_over(layout, &project.dir, &level);
    let is_admitted = |dir: &PathBuf| project.boundary.admit(dir, Access::Edit).is_ok();
    listing.unrecognised.extend(passed_over.into_iter().filter(is_admitted));
    while !level.is_empty() {
        level.retain(|folder| with_archived || !folder.archived);
        let scanned = parallel::map(&level, |folder| workflows::unread(project, folder).rescan(project));
        let mut parts = Vec::new();
        for (folder, task) in level.iter().zip(scanned) {
            match task {
                Ok(task) => {
                    parts.extend_from_slice(&task.parts);
                    listing.tasks.push(task);
                }
                Err(error) => listing
                    .unreadable
                    .push((workflows::unread(project, folder), format!("{error:#}"))),
            }
        }
        level = parts;
    }
}

/// The tasks whose files lie directly in `bucket`, grouped by their prefix.
pub fn loose_tasks(bucket: &Path, file_names: &[String]) -> Vec<Location> {
    let mut by_task: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for name in file_names {
        if let Some(role) = layout::role_of(name) {
            by_task.entry(role.loose_task_name()).or_default().push(name.clone());
        }
    }
    let loose = |(name, files)| {
        let mut task = Location::new(name, bucket.to_owned(), files);
        task.loose = true;
        task
    };
    by_task.into_iter().map(loose).collect()
}

/// Whether the nearest bucket in a task's path is an archive folder.
pub fn is_under_archive(path: &str) -> bool {
    let mut folders_above = path.rsplit('/').skip(1);
    folders_above
        .find(|folder| layout::is_bucket(folder))
        .is_some_and(|bucket| bucket != ACTIVE)
}

/// A folder that has been listed, whether or not it turns out to be a task.
struct ScannedFolder {
    task: Location,
    /// Named by their paths from the bucket.
    subfolders: Vec<Subfolder>,
    error: Option<anyhow::Error>,
}

/// Goes down a level at a time, so that each level's folders are listed in parallel.
fn scan(project: &Project, bucket: &Path) -> Result<TaskListing> {
    let top = folder::contents(project, bucket)?;
    let mut listing = TaskListing {
        tasks: loose_tasks(bucket, &top.files),
        ..TaskListing::default()
    };
    let mut without_task: HashSet<String> = top.folders.iter().map(|folder| folder.name.clone()).collect();
    let mut followed_links = HashSet::new();
    let mut level = top.folders;
    while !level.is_empty() {
        level.retain(|folder| !folder.is_link || leads_somewhere_new(bucket, &folder.name, &mut followed_links));
        let scanned = parallel::map(&level, |folder| scan_folder(project, bucket, &folder.name));
        let mut next_level = Vec::new();
        for (
            folder,
            ScannedFolder {
                task,
                subfolders,
                error,
            },
        ) in level.iter().zip(scanned)
        {
            next_level.extend(subfolders);
            match error {
                Some(error) => listing.unreadable.push((task, format!("{error:#}"))),
                None if task.has_role_file() => listing.tasks.push(task),
                None => continue,
            }
            without_task.remove(folder.name.split('/').next().unwrap_or_default());
        }
        level = next_level;
    }
    for task in &mut listing.tasks {
        task.archived = is_under_archive(&task.name);
    }
    let is_stray = |name: &&String| layout::role_of(name).is_none() && !name.eq_ignore_ascii_case("README.md");
    let unrecognised = top.files.iter().filter(is_stray).chain(&without_task);
    listing.unrecognised = unrecognised.map(|name| bucket.join(name)).collect();
    Ok(listing)
}

fn scan_folder(project: &Project, bucket: &Path, name: &str) -> ScannedFolder {
    let dir = bucket.join(name);
    let (mut found, error) = match folder::contents(project, &dir) {
        Ok(found) => (found, None),
        Err(error) => (FolderContents::default(), Some(error)),
    };
    for subfolder in &mut found.folders {
        subfolder.name = format!("{name}/{}", subfolder.name);
    }
    ScannedFolder {
        task: Location::new(name.to_owned(), dir, found.files),
        subfolders: found.folders,
        error,
    }
}

/// A link back into the bucket, or to a folder around it, would list the same tasks again without end.
fn leads_somewhere_new(bucket: &Path, link: &str, followed: &mut HashSet<PathBuf>) -> bool {
    let Ok(target) = resolve(&bucket.join(link)) else {
        return false;
    };
    let overlaps = resolve(bucket).is_ok_and(|bucket| bucket.starts_with(&target) || target.starts_with(bucket));
    !overlaps && followed.insert(target)
}
