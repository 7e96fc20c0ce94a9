//! Which folders hold the tasks of other workflows, told from names alone.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::layout::ARCHIVES;
use super::layout_table::{LAYOUTS, Layout};

/// A folder that holds a task of a layout.
#[derive(Clone, Debug)]
pub struct TaskFolder {
    pub layout: &'static Layout,
    pub dir: PathBuf,
    /// The folder's path below the layout's home or archive. `None` for files that lie among those of a project.
    pub name: Option<String>,
    pub archived: bool,
}

impl TaskFolder {
    /// `dir` as a task's folder, if it lies and is named as the layout's are. The disk is not asked.
    pub fn in_home(layout: &'static Layout, dir: &Path) -> Option<Self> {
        let names = names_below_home(layout, dir)?;
        let (own_name, groups) = names.split_last()?;
        let name = if Some(names[0].as_str()) == layout.archive {
            (groups.len() == 1).then(|| own_name.clone())?
        } else {
            names.join("/")
        };
        let is_archive = |group: &String| ARCHIVES.contains(&group.trim_start_matches(['_', '.']));
        layout.accepts_folder(own_name).then(|| Self {
            layout,
            dir: dir.to_owned(),
            name: Some(name),
            archived: groups.iter().any(is_archive),
        })
    }

    /// The files in `dir` as a task, if the layout's may lie among others.
    pub fn at_top(layout: &'static Layout, dir: &Path) -> Option<Self> {
        layout.may_lie_at_top.then(|| Self {
            layout,
            dir: dir.to_owned(),
            name: None,
            archived: false,
        })
    }

    pub fn is_nested(&self) -> bool {
        self.name.as_ref().is_some_and(|name| name.contains('/'))
    }

    pub fn holds_task(&self) -> bool {
        let mut names = [&self.layout.tasks].into_iter().chain(self.layout.plans);
        names.any(|name| self.dir.join(name).is_file())
    }
}

/// The folders that lead from the layout's home to `dir`, if a task or a group of them may lie there.
fn names_below_home(layout: &Layout, dir: &Path) -> Option<Vec<String>> {
    let mut above = dir.ancestors().skip(1).take(layout.levels);
    let below = dir.strip_prefix(above.find(|home| home.ends_with(layout.home))?).ok()?;
    let names: Vec<String> = below.iter().map(|name| name.to_string_lossy().into_owned()).collect();
    let is_tools_own = names
        .iter()
        .skip(1)
        .any(|name| Some(name.as_str()) == layout.own_subfolder);
    (!is_tools_own).then_some(names)
}

/// The folders of a project in `project_dir` that hold a task of the layout, apart from the parts of other tasks. Only
/// names are read here, and the boundary is asked when a folder is opened.
pub fn folders(layout: &'static Layout, project_dir: &Path, with_archived: bool) -> impl Iterator<Item = TaskFolder> {
    let at_top = TaskFolder::at_top(layout, project_dir).filter(TaskFolder::holds_task);
    let in_home = subfolders(&project_dir.join(layout.home))
        .filter(move |dir| with_archived || !is_archive(layout, dir))
        .flat_map(move |dir| at_or_below(layout, &dir));
    at_top.into_iter().chain(in_home)
}

fn is_archive(layout: &Layout, dir: &Path) -> bool {
    layout.archive.is_some_and(|archive| dir.ends_with(archive))
}

/// The task in `dir`, or else the tasks that it groups.
pub fn at_or_below(layout: &'static Layout, dir: &Path) -> Vec<TaskFolder> {
    if let Some(folder) = TaskFolder::in_home(layout, dir).filter(TaskFolder::holds_task) {
        return vec![folder];
    }
    // Links to groups could multiply the folders to look at. The archive is one folder, wherever it leads.
    let may_be_group = names_below_home(layout, dir).is_some_and(|names| {
        names.len() < layout.levels && (!dir.is_symlink() || names.len() == 1 && is_archive(layout, dir))
    });
    if !may_be_group {
        return Vec::new();
    }
    subfolders(dir).flat_map(|dir| at_or_below(layout, &dir)).collect()
}

fn subfolders(dir: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = dir.read_dir().into_iter().flatten().flatten();
    entries
        .filter(|entry| {
            entry
                .file_type()
                .is_ok_and(|kind| kind.is_dir() || kind.is_symlink() && entry.path().is_dir())
        })
        .map(|entry| entry.path())
}

/// The folders in the layout's home and in its groups that lead to none of the tasks that `folders` found.
pub fn passed_over(layout: &Layout, project_dir: &Path, found: &[TaskFolder]) -> Vec<PathBuf> {
    let home = project_dir.join(layout.home);
    let tasks: HashSet<&Path> = found.iter().map(|folder| folder.dir.as_path()).collect();
    let above_tasks = found.iter().flat_map(|folder| folder.dir.ancestors().skip(1));
    let mut groups: HashSet<&Path> = above_tasks.filter(|dir| dir.starts_with(&home)).collect();
    groups.insert(&home);
    let is_hidden = |dir: &Path| {
        dir.file_name()
            .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
    };
    let is_known = |dir: &Path| tasks.contains(dir) || groups.contains(dir) || is_archive(layout, dir);
    let beside_tasks = groups.iter().flat_map(|group| subfolders(group));
    beside_tasks.filter(|dir| !is_known(dir) && !is_hidden(dir)).collect()
}

/// The layouts that have a task in `project_dir`.
pub fn present_in(project_dir: &Path) -> Vec<&'static Layout> {
    let has_task = |layout: &&'static Layout| folders(layout, project_dir, true).next().is_some();
    LAYOUTS.iter().filter(has_task).collect()
}
