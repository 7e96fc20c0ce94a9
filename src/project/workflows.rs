//! Finds the tasks of other workflows where they lie. `layout_table` says what to look for.

use std::path::Path;

use anyhow::Result;

use super::layout_folders::{TaskFolder, holds_task, present_in};
use super::layout_table::{LAYOUTS, ONE_FILE};
use super::{Location, Project, folder, layout, names};
use crate::error::ErrorKind;
use crate::task::Role;

/// The task without its files, which `Location::rescan` finds.
pub fn unread(project: &Project, folder: &TaskFolder) -> Location {
    let is_at_top = folder.layout.may_lie_at_top && !is_in(&folder.dir, Path::new(folder.layout.home));
    let name = if is_at_top {
        folder.layout.tasks.trim_end_matches(".md").into()
    } else {
        folder.dir.file_name().unwrap_or_default().to_string_lossy()
    };
    let mut task = Location::of_layout(folder.layout, &name, folder.dir.clone(), folder.layout.tasks);
    task.loose = is_at_top;
    task.archived = folder.archived;
    let is_listed = project.layouts.contains(&folder.layout)
        && (folder.dir == project.dir || folder.dir.parent() == Some(&project.dir.join(folder.layout.home)));
    if !is_listed || project.active().join(&*name).exists() {
        task.reach_by_path(project);
    }
    task
}

fn is_in(dir: &Path, home: &Path) -> bool {
    dir.parent().is_some_and(|parent| parent.ends_with(home))
}

/// Names the layouts whose tasks a docs root hides, and the line of the config that shows them.
pub fn unlisted_hint(project: &Project) -> Option<String> {
    if project.config.layouts.is_some() {
        return None;
    }
    let names: Vec<&str> = present_in(&project.dir).iter().map(|layout| layout.name).collect();
    if names.is_empty() {
        return None;
    }
    Some(format!(
        "this project also has {} tasks; beside a docs root they count only with `layouts: [{}]` in {}",
        names.join(" and "),
        names.join(", "),
        layout::CONFIG_FILE
    ))
}

/// The task of a layout whose folder, or one of whose files, is at `path`.
pub fn at(project: &Project, path: &Path) -> Result<Option<Location>> {
    if is_in_own_bucket(project, path) {
        return Ok(None);
    }
    for layout in &LAYOUTS {
        let dir = match (path.parent(), path.file_name()) {
            (Some(parent), Some(name)) if layout.has_file(&name.to_string_lossy()) && path.is_file() => parent,
            _ => path,
        };
        let home = Path::new(layout.home);
        let archived = layout.archive.is_some_and(|archive| is_in(dir, &home.join(archive)));
        let name = dir.file_name().unwrap_or_default().to_string_lossy();
        let is_placed = archived || layout.may_lie_at_top || is_in(dir, home) && layout.accepts_folder(&name);
        if is_placed && holds_task(layout, dir) {
            let folder = TaskFolder {
                layout,
                dir: dir.to_owned(),
                archived,
            };
            return unread(project, &folder).rescan(project).map(Some);
        }
    }
    Ok(None)
}

/// As `at`, but only for a layout that counts in this project.
pub fn counted_at(project: &Project, path: &Path) -> Result<Option<Location>> {
    if project.layouts.is_empty() {
        return Ok(None);
    }
    let counts = |task: &Location| task.layout.is_some_and(|layout| project.layouts.contains(&layout));
    Ok(at(project, path)?.filter(counts))
}

fn is_in_own_bucket(project: &Project, path: &Path) -> bool {
    path.strip_prefix(&project.root)
        .is_ok_and(|below| below.iter().next().is_some_and(layout::is_bucket))
}

/// The file as a task by itself, if it is Markdown with items and no part of a task's folder.
pub fn one_file(project: &Project, path: &Path) -> Result<Option<Location>> {
    let (Some(dir), Some(name), Some(stem)) = (path.parent(), path.file_name(), path.file_stem()) else {
        return Ok(None);
    };
    if !names::is_markdown(path) || !path.is_file() {
        return Ok(None);
    }
    let name = name.to_string_lossy();
    if let Some(file) = layout::role_of(&name)
        && (is_in_own_bucket(project, path) || stands_for_folder(file, &folder::contents(project, dir)?.files))
    {
        return Ok(None);
    }
    let mut task = Location::of_layout(&ONE_FILE, &stem.to_string_lossy(), dir.to_owned(), &name);
    task.loose = true;
    task.reach_by_path(project);
    let task = task.rescan(project)?;
    let has_items = !task.load(project)?.checklist.items.is_empty();
    Ok(has_items.then_some(task))
}

/// Whether a file that is named like a role's belongs with the others in its folder, as `a-plan.md` does beside
/// `a-tasks.md`, and not to a folder of unrelated plans or lists.
fn stands_for_folder(file: layout::RoleName, file_names: &[String]) -> bool {
    let role_files: Vec<_> = file_names.iter().filter_map(|name| layout::role_of(name)).collect();
    let has_companion = role_files.iter().any(|other| {
        other.role != file.role && (other.prefix.is_empty() || other.prefix.eq_ignore_ascii_case(file.prefix))
    });
    let is_only_one = role_files.iter().filter(|other| other.role == file.role).count() == 1;
    has_companion || file.role == Role::Context || file.role == Role::Tasks && is_only_one
}

/// Refuses to archive, restore or rename another workflow's task, which its own tool expects where it is.
pub fn refuse_to_move(task: &Location) -> Result<()> {
    let Some(layout) = task.layout else {
        return Ok(());
    };
    Err(ErrorKind::BadInput.error(
        format!(
            "{} has the {} layout, so devdocs does not archive or rename it",
            task.name, layout.name
        ),
        layout.how_to_move,
    ))
}
