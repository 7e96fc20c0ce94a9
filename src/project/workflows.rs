//! Finds the tasks of other workflows where they lie. `layout_table` says what to look for.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};

use super::boundary::Access;
use super::layout_folders::{TaskFolder, present_in};
use super::layout_table::{LAYOUTS, Layout, ONE_FILE, Pointer};
use super::{Location, Project, folder, layout, names};
use crate::advice::Advice;
use crate::error::ErrorKind;
use crate::sys::{Changeset, absolute, read};
use crate::task::Role;

/// The task without its files, which `Location::rescan` finds.
pub fn unread(project: &Project, folder: &TaskFolder) -> Location {
    let layout = folder.layout;
    let name = folder.name.as_deref().unwrap_or(layout.tasks.trim_end_matches(".md"));
    let mut task = Location::of_layout(layout, name, folder.dir.clone(), layout.tasks);
    task.loose = folder.name.is_none();
    task.archived = folder.archived;
    let is_listed = project.layouts.contains(&layout)
        && (folder.dir == project.dir || folder.dir == project.dir.join(layout.home).join(name));
    if !is_listed || project.active().join(name).exists() {
        task.reach_by_path(project);
    }
    task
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
        let folder = TaskFolder::in_home(layout, dir).or_else(|| TaskFolder::at_top(layout, dir));
        if let Some(folder) = folder.filter(TaskFolder::holds_task) {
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

/// The folder that the pointer's file names, if it has a file and that exists. The folder may be any at all.
pub fn folder_named_by(project: &Project, layout: &Layout, pointer: &Pointer) -> Result<Option<PathBuf>> {
    let (Pointer::PathInJson { file, .. } | Pointer::NameIn { file }) = pointer else {
        return Ok(None);
    };
    let path = project.dir.join(file);
    project.boundary.admit(&path, Access::Quote)?;
    let Some(doc) = read::optional_document(&path, file)? else {
        return Ok(None);
    };
    let text = doc.text().trim_start_matches('\u{feff}').trim();
    let Pointer::PathInJson { key, .. } = pointer else {
        return Ok((!text.is_empty()).then(|| project.dir.join(layout.home).join(text)));
    };
    let object: serde_json::Value =
        serde_json::from_str(text).map_err(|error| anyhow!("{file} is not JSON: {error}"))?;
    let written = object[key].as_str();
    Ok(written.map(|written| absolute(&project.dir, Path::new(&written.replace('\\', "/")))))
}

/// What is wrong with a file that should name the current task, if one cannot be read.
pub fn unreadable_pointer(project: &Project) -> Option<anyhow::Error> {
    project.layouts.iter().find_map(|layout| {
        let mut pointers = layout.current.iter();
        pointers.find_map(|pointer| folder_named_by(project, layout, pointer).err())
    })
}

/// Says so if the changeset voids an attestation. To renew one is to approve the plan, which is for the user to do.
pub fn attestation_warning(task: &Location, changeset: &Changeset) -> Option<Advice> {
    let layout = task.layout?;
    let tasks_file = task.path(Role::Tasks)?;
    let changed = changeset.files.iter().find(|file| file.path == tasks_file)?;
    let attestation = layout.attestations.iter().find(|name| task.dir.join(name).is_file())?;
    let warning = format!(
        "{} no longer matches {attestation}, so {} refuses the plan until the user attests it again",
        changed.shown, layout.name
    );
    Some(warning.into())
}
