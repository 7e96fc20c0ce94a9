//! Which folders hold the tasks of other workflows, told from names alone.

use std::path::{Path, PathBuf};

use super::layout_table::{LAYOUTS, Layout};

/// A folder that holds a task of a layout.
pub struct TaskFolder {
    pub layout: &'static Layout,
    pub dir: PathBuf,
    pub archived: bool,
}

pub fn holds_task(layout: &Layout, dir: &Path) -> bool {
    dir.join(layout.tasks).is_file() || layout.plan.is_some_and(|plan| dir.join(plan).is_file())
}

/// The folders of a project in `project_dir` that hold a task of the layout. Only names are read here, and the boundary
/// is asked when a folder is opened.
pub fn folders(layout: &'static Layout, project_dir: &Path, with_archived: bool) -> impl Iterator<Item = TaskFolder> {
    let home = project_dir.join(layout.home);
    let archive = if with_archived { layout.archive } else { None };
    let within = move |parent: PathBuf, archived: bool| {
        let entries = parent.read_dir().into_iter().flatten().flatten();
        entries
            .filter(move |entry| layout.accepts_folder(&entry.file_name().to_string_lossy()))
            .map(move |entry| TaskFolder {
                layout,
                dir: entry.path(),
                archived,
            })
    };
    let at_top = layout.may_lie_at_top.then(|| TaskFolder {
        layout,
        dir: project_dir.to_owned(),
        archived: false,
    });
    let archived = archive.map(|name| within(home.join(name), true));
    at_top
        .into_iter()
        .chain(within(home, false))
        .chain(archived.into_iter().flatten())
        .filter(move |folder| holds_task(layout, &folder.dir))
}

/// The layouts that have a task in `project_dir`.
pub fn present_in(project_dir: &Path) -> Vec<&'static Layout> {
    let has_task = |layout: &&'static Layout| folders(layout, project_dir, true).next().is_some();
    LAYOUTS.iter().filter(has_task).collect()
}
