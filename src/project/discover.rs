//! Finds the tasks under a docs root, and the one that a name or a path means.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::boundary::Purpose;
use super::names::{self, RoleName, normalise};
use super::{ARCHIVES, Location, Project};
use crate::error::fail;
use crate::sys::{Env, absolute, parallel, read, relative, resolve};
use crate::text::visible::printable;
use crate::text::{nearest, shell_word};

#[derive(Debug, Default)]
pub struct Listing {
    /// By name, the archived ones last.
    pub tasks: Vec<Location>,
    /// Files and folders in `active/` that are part of no task.
    pub unrecognised: Vec<PathBuf>,
    /// Folders that could not be listed, and why.
    pub unreadable: Vec<(Location, String)>,
}

#[derive(Default)]
pub(super) struct Entries {
    pub files: Vec<String>,
    /// Each with whether it is a symlink.
    folders: Vec<(String, bool)>,
}

/// A folder's entries, hidden ones left out. Whatever is named like a role file counts as a file, so that reading it
/// says what is wrong with it.
pub(super) fn entries(project: &Project, dir: &Path) -> Result<Entries> {
    let unreadable = |error| read::unreadable(&project.display_path(dir), &error);
    project.boundary.admit_below(dir, dir, Purpose::Edit)?;
    let mut found = Entries::default();
    for entry in dir.read_dir().map_err(unreadable)? {
        let entry = entry.map_err(unreadable)?;
        let (name, kind) = (
            entry.file_name().to_string_lossy().into_owned(),
            entry.file_type().map_err(unreadable)?,
        );
        if name.starts_with('.') {
            continue;
        }
        if (kind.is_dir() || kind.is_symlink() && entry.path().is_dir()) && names::role_of(&name).is_none() {
            found.folders.push((name, kind.is_symlink()));
        } else {
            found.files.push(name);
        }
    }
    Ok(found)
}

/// The name of the task that a loose file belongs to.
pub(super) fn loose_name(role: RoleName<'_>) -> String {
    if role.prefix.is_empty() {
        "unnamed".to_owned()
    } else {
        printable(role.prefix).into_owned()
    }
}

fn loose_tasks(dir: &Path, file_names: Vec<String>, strays: &mut Vec<PathBuf>) -> Vec<Location> {
    let mut groups: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for name in file_names {
        match names::role_of(&name) {
            Some(role) => groups.entry(loose_name(role)).or_default().push(name),
            None if name.eq_ignore_ascii_case("README.md") => {}
            None => strays.push(dir.join(name)),
        }
    }
    let mut tasks: Vec<_> = groups
        .into_iter()
        .map(|(name, files)| Location::new(name, dir.to_owned(), files))
        .collect();
    tasks.iter_mut().for_each(|task| task.loose = true);
    tasks
}

/// The tasks in `active/` and, if asked for, in the archive folders.
pub fn list(project: &Project, with_archived: bool) -> Result<Listing> {
    let mut listing = Listing::default();
    for bucket in std::iter::once("active").chain(ARCHIVES.into_iter().filter(|_| with_archived)) {
        if project.root.join(bucket).is_dir() {
            scan(project, &project.root.join(bucket), bucket != "active", &mut listing)?;
        }
    }
    listing.tasks.retain(|task| with_archived || !task.archived);
    listing
        .tasks
        .sort_by(|a, b| (a.archived, &a.name, &a.dir).cmp(&(b.archived, &b.name, &b.dir)));
    listing.unrecognised.sort();
    let mut seen = HashSet::new();
    for task in &mut listing.tasks {
        if !seen.insert(task.name.clone()) || task.archived {
            task.typed_as = Some(relative(&project.dir, &task.identity()));
        }
    }
    Ok(listing)
}

/// Goes down a level at a time, so that each level's folders are listed in parallel.
fn scan(project: &Project, bucket: &Path, archived: bool, listing: &mut Listing) -> Result<()> {
    let top = entries(project, bucket)?;
    let mut strays = Vec::new();
    let mut tasks = loose_tasks(bucket, top.files, &mut strays);
    let mut empty: HashSet<String> = top.folders.iter().map(|(name, _)| name.clone()).collect();
    let (mut level, mut followed) = (top.folders, HashSet::new());
    while !level.is_empty() {
        // A link back into the bucket, or to a folder around it, would list the same tasks again without end.
        level.retain(|(name, linked)| {
            let overlaps = |target: &PathBuf| {
                resolve(bucket).is_ok_and(|bucket| bucket.starts_with(target) || target.starts_with(bucket))
            };
            !linked || resolve(&bucket.join(name)).is_ok_and(|target| !overlaps(&target) && followed.insert(target))
        });
        let listed = parallel::map(&level, |(name, _)| {
            let dir = bucket.join(name);
            let (found, error) =
                entries(project, &dir).map_or_else(|error| (Entries::default(), Some(error)), |found| (found, None));
            (Location::new(name.clone(), dir, found.files), found.folders, error)
        });
        for ((parent, _), (task, folders, error)) in std::mem::take(&mut level).into_iter().zip(listed) {
            level.extend(
                folders
                    .into_iter()
                    .map(|(name, linked)| (format!("{parent}/{name}"), linked)),
            );
            if error.is_some() || task.has_role_file() {
                empty.remove(parent.split('/').next().unwrap_or_default());
            }
            match error {
                Some(error) if !archived => listing.unreadable.push((task, format!("{error:#}"))),
                _ => tasks.extend(task.has_role_file().then_some(task)),
            }
        }
    }
    for task in &mut tasks {
        task.archived = archived || is_under_archive(&task.name);
    }
    listing.tasks.append(&mut tasks);
    if !archived {
        listing
            .unrecognised
            .extend(strays.into_iter().chain(empty.iter().map(|name| bucket.join(name))));
    }
    Ok(())
}

/// Whether the nearest bucket in a task's path is an archive folder.
fn is_under_archive(path: &str) -> bool {
    let mut folders = path.rsplit('/').skip(1);
    folders
        .find(|folder| names::is_bucket(folder))
        .is_some_and(|folder| folder != "active")
}

/// The task at `path`: its folder, one of its role files, or its identity.
pub fn at(project: &Project, path: &Path) -> Result<Option<Location>> {
    let is_bucket = |dir: &Path| dir.file_name().is_some_and(names::is_bucket);
    let is_root_bucket = |dir: &Path| is_bucket(dir) && dir.parent() == Some(&project.root);
    let (Some(parent), Some(name)) = (path.parent(), path.file_name().map(|name| name.to_string_lossy())) else {
        return Ok(None);
    };
    let found = if path.is_dir() {
        let bucket = parent.ancestors().find(|dir| is_root_bucket(dir)).unwrap_or(parent);
        Some(Location::new(
            relative(bucket, path),
            path.to_owned(),
            entries(project, path)?.files,
        ))
        .filter(|_| !is_root_bucket(path))
    } else if is_bucket(parent) && parent.is_dir() {
        let wanted = names::role_of(&name).map_or_else(|| printable(&name).into_owned(), loose_name);
        loose_tasks(parent, entries(project, parent)?.files, &mut Vec::new())
            .into_iter()
            .find(|task| task.name == wanted)
    } else if path.is_file() && names::role_of(&name).is_some() {
        return at(project, parent);
    } else {
        None
    };
    Ok(found.filter(Location::has_role_file).map(|mut task| {
        let (identity, shown) = (task.identity(), relative(&project.dir, &task.identity()));
        task.archived = is_under_archive(&shown);
        if task.archived || !identity.starts_with(project.active()) {
            task.typed_as = Some(if shown.contains('/') {
                shown
            } else {
                format!("./{shown}")
            });
        }
        task
    }))
}

/// The task that a TASK argument means. A live one comes before an archived one of the same name.
pub fn named(env: &Env, project: &Project, typed: &str) -> Result<Location> {
    let is_path = typed.starts_with('.') || Path::new(typed).is_absolute();
    let mut tries = Vec::new();
    if !is_path && !typed.is_empty() {
        tries.extend(
            [
                absolute(&project.active(), Path::new(typed)),
                project.active().join(normalise(typed)),
            ]
            .into_iter()
            .filter(|dir| dir.is_dir()),
        );
    }
    if is_path || typed.contains(['/', std::path::MAIN_SEPARATOR]) {
        tries.extend([env.path(typed), absolute(&project.dir, Path::new(typed))]);
    }
    for path in tries {
        if let Some(task) = at(project, &path)? {
            return Ok(task);
        }
    }
    if is_path {
        return Err(fail(
            format!(
                "{} is not a task: it has no plan, context or tasks file",
                printable(typed)
            ),
            "list the tasks with `devdocs status`",
        ));
    }
    let listed = if project.has_root {
        list(project, true)?.tasks
    } else {
        Vec::new()
    };
    match &matching(&listed, typed)[..] {
        [task] => Ok((*task).clone()),
        [] => at(project, &env.path(typed))?
            .filter(|_| !typed.is_empty())
            .ok_or(())
            .or_else(|()| {
                project.require_root(env)?;
                Err(unknown(&listed, typed))
            }),
        several => {
            let paths: Vec<_> = several
                .iter()
                .map(|task| shell_word(&relative(&project.dir, &task.identity())))
                .collect();
            Err(fail(
                format!("several tasks are named {}", printable(typed)),
                format!("give the path of one: {}", paths.join(", ")),
            ))
        }
    }
}

/// The tasks with this name: live ones if there are any, and whole names before last segments.
pub fn matching<'a>(tasks: &'a [Location], typed: &str) -> Vec<&'a Location> {
    let wanted = normalise(typed);
    let closeness = |task: &Location| {
        let tests = [
            task.name == typed,
            normalise(&task.name) == wanted,
            normalise(task.short_name()) == wanted,
        ];
        tests
            .iter()
            .take(if wanted.is_empty() { 1 } else { 3 })
            .position(|&matches| matches)
            .map(|rank| (task.archived, rank))
    };
    let best = tasks.iter().filter_map(closeness).min();
    tasks
        .iter()
        .filter(|task| best.is_some() && closeness(task) == best)
        .collect()
}

fn unknown(tasks: &[Location], typed: &str) -> anyhow::Error {
    let (wanted, names) = (normalise(typed), || tasks.iter().map(|task| task.name.as_str()));
    let help =
        match nearest(&wanted, names()).or_else(|| names().find(|name| wanted.len() > 2 && name.contains(&wanted))) {
            Some(name) => format!("did you mean {}? `devdocs status` lists the tasks", shell_word(name)),
            None => {
                format!(
                    "list the tasks with `devdocs status`, or start it with `devdocs create {}`",
                    shell_word(typed)
                )
            }
        };
    fail(format!("no task is named {}", shell_word(typed)), help)
}
