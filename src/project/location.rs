//! Where a task's files are, and reading them into a `Task`.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Result;
use enum_map::EnumMap;

use super::boundary::Access;
use super::layout::{self, RoleName};
use super::layout_folders::{self, TaskFolder};
use super::layout_table::{Layout, ONE_FILE};
use super::names::normalise;
use super::{Project, folder};
use crate::error::ErrorKind;
use crate::sys::read;
use crate::task::{Role, Status, Task, TaskFile};
use crate::text::visible::printable;

#[derive(Clone, Debug)]
pub struct Location {
    /// The folder's path below `active/` or its archive folder; for loose files, their prefix. It is safe to
    /// print, so it is not always the name on disk.
    pub name: String,
    pub dir: PathBuf,
    /// Its files share `dir` with other tasks.
    pub loose: bool,
    pub archived: bool,
    /// What to type to reach it, where its name would not.
    pub typed_as: Option<String>,
    /// For each role, the names of the best candidates. More than one leaves it unclear.
    pub(super) candidates: EnumMap<Role, Vec<String>>,
    /// The names of its other files.
    pub extras: Vec<String>,
    /// The other workflow that the task belongs to.
    pub layout: Option<&'static Layout>,
    /// With a layout, the name that the tasks file has or would get.
    tasks_file: String,
    /// With a layout, the folders inside this one that have a list of their own. Each is a task too.
    pub(super) parts: Vec<TaskFolder>,
}

/// How well a file suits its role where several could have it. Compared field by field, the greatest winning.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct RoleFit {
    has_usual_word: bool,
    is_named_after_task: bool,
    has_no_prefix: bool,
    other_roles_with_its_prefix: usize,
}

/// For each role, the files that suit it best.
fn best_candidates(file_names: &[String], task_name: &str) -> EnumMap<Role, Vec<String>> {
    let role_files: Vec<(&String, RoleName)> = file_names
        .iter()
        .filter_map(|name| Some((name, layout::role_of(name)?)))
        .collect();
    let fit = |file: &RoleName| {
        let shares_prefix =
            |other: &RoleName| other.role != file.role && other.prefix.eq_ignore_ascii_case(file.prefix);
        RoleFit {
            has_usual_word: file.usual,
            is_named_after_task: normalise(file.prefix) == normalise(task_name),
            has_no_prefix: file.prefix.is_empty(),
            other_roles_with_its_prefix: role_files.iter().filter(|(_, other)| shares_prefix(other)).count(),
        }
    };
    EnumMap::from_fn(|role| {
        let mut found: Vec<_> = role_files.iter().filter(|(_, file)| file.role == role).collect();
        if found.len() > 1 {
            let best = found.iter().map(|(_, file)| fit(file)).max();
            found.retain(|(_, file)| Some(fit(file)) == best);
        }
        found.into_iter().map(|(name, _)| (*name).clone()).collect()
    })
}

impl Location {
    /// Sorts `file_names` into roles and extras.
    pub fn new(name: String, dir: PathBuf, mut file_names: Vec<String>) -> Self {
        file_names.sort_unstable();
        let name = printable(&name).into_owned();
        let own_name = name.rsplit('/').next().unwrap_or_default();
        let candidates = best_candidates(&file_names, own_name);
        file_names.retain(|name| !candidates.values().any(|names| names.first() == Some(name)));
        Self {
            name,
            dir,
            loose: false,
            archived: false,
            typed_as: None,
            candidates,
            extras: file_names,
            layout: None,
            tasks_file: String::new(),
            parts: Vec::new(),
        }
    }

    /// A task of another workflow. It has no files until `rescan` finds them.
    pub(super) fn of_layout(layout: &'static Layout, name: &str, dir: PathBuf, tasks_file: &str) -> Self {
        Self {
            layout: Some(layout),
            tasks_file: tasks_file.to_owned(),
            ..Self::new(name.to_owned(), dir, Vec::new())
        }
    }

    /// The name that the task's layout gives the file of a role.
    fn name_in_layout(&self, role: Role) -> Option<String> {
        let layout = self.layout?;
        match role {
            Role::Tasks => Some(self.tasks_file.clone()),
            Role::Context if *layout == ONE_FILE => {
                let (stem, _) = self.tasks_file.rsplit_once('.')?;
                Some(format!("{stem}{}", layout.context))
            }
            _ => layout.file_name(role).map(str::to_owned),
        }
    }

    /// Has advice give the task's path, since its name would not reach it.
    pub(super) fn reach_by_path(&mut self, project: &Project) {
        let path = project.path_text(&self.identity());
        // Without a slash, the path would be taken for a name.
        self.typed_as = Some(if path.contains('/') { path } else { format!("./{path}") });
    }

    /// Without the folders that it is nested in.
    pub fn short_name(&self) -> &str {
        self.name.rsplit('/').next().unwrap_or_default()
    }

    pub fn has_role_file(&self) -> bool {
        self.candidates.values().any(|names| !names.is_empty())
    }

    pub fn path(&self, role: Role) -> Option<PathBuf> {
        self.candidates[role].first().map(|name| self.dir.join(name))
    }

    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        Role::ALL.into_iter().filter_map(|role| self.path(role))
    }

    /// A path that tells this task from all others: its folder or, for loose files, the folder and their prefix.
    pub fn identity(&self) -> PathBuf {
        if self.loose
            && let Some(tasks_file) = self.name_in_layout(Role::Tasks)
        {
            self.dir.join(tasks_file)
        } else if self.loose {
            self.dir.join(self.short_name())
        } else {
            self.dir.clone()
        }
    }

    /// The file to write `role` to. Refuses where several could be meant.
    pub fn writable_path(&self, project: &Project, role: Role) -> Result<PathBuf> {
        match &self.candidates[role][..] {
            [] => Ok(self.new_path(role.word())),
            [name] => Ok(self.dir.join(name)),
            several => Err(ErrorKind::Ambiguous.error(
                format!(
                    "{} has several {} files: {}",
                    project.display_path(&self.dir),
                    role.word(),
                    printable(&several.join(", "))
                ),
                format!("rename the one to use to {}-{}.md", self.short_name(), role.word()),
            )),
        }
    }

    /// A name for a new file that ends in `word`, after the pattern of its siblings.
    pub fn new_path(&self, word: &str) -> PathBuf {
        if let Some(role) = Role::ALL.into_iter().find(|role| role.word() == word)
            && let Some(name) = self.name_in_layout(role)
        {
            return self.dir.join(name);
        }
        let sibling = self
            .candidates
            .values()
            .flatten()
            .find_map(|name| layout::role_of(name));
        match sibling.map_or(self.short_name(), |sibling| sibling.prefix) {
            "" => self.dir.join(format!("{word}.md")),
            prefix => self.dir.join(format!("{prefix}-{word}.md")),
        }
    }

    /// The folder as it is now, since a writer that waited for the lock may find new files.
    pub fn rescan(&self, project: &Project) -> Result<Self> {
        let contents = folder::contents(project, &self.dir)?;
        let mut task = self.with_files(contents.files);
        if let Some(layout) = self.layout
            && !self.loose
            && !self.archived
        {
            let may_be_part = |name: &str| layout.accepts_folder(name) && Some(name) != layout.own_subfolder;
            let inside = contents
                .folders
                .iter()
                .filter(|folder| !folder.is_link && may_be_part(&folder.name));
            task.parts = inside
                .flat_map(|folder| layout_folders::at_or_below(layout, &self.dir.join(&folder.name)))
                .collect();
            task.parts.sort_by(|a, b| a.dir.cmp(&b.dir));
        }
        Ok(task)
    }

    /// The task as it would be if its folder held these files.
    pub(super) fn with_files(&self, mut file_names: Vec<String>) -> Self {
        if let Some(layout) = self.layout {
            return self.with_layout_files(layout, file_names);
        }
        if self.loose {
            file_names
                .retain(|name| layout::role_of(name).is_some_and(|role| role.loose_task_name() == self.short_name()));
        }
        let Self { candidates, extras, .. } = Self::new(self.name.clone(), self.dir.clone(), file_names);
        Self {
            candidates,
            extras,
            ..self.clone()
        }
    }

    fn with_layout_files(&self, layout: &Layout, mut file_names: Vec<String>) -> Self {
        let candidates: EnumMap<Role, Vec<String>> = EnumMap::from_fn(|role| {
            let names = match role {
                Role::Plan => layout.plans.iter().map(|&name| name.to_owned()).collect(),
                _ => Vec::from_iter(self.name_in_layout(role)),
            };
            Vec::from_iter(names.into_iter().find(|name| file_names.contains(name)))
        });
        file_names.retain(|name| !candidates.values().any(|names| names.contains(name)));
        if self.loose {
            file_names.retain(|name| layout.has_file(name));
        }
        file_names.sort_unstable();
        Self {
            candidates,
            extras: file_names,
            ..self.clone()
        }
    }

    /// When one of its role files was last modified.
    pub fn modified(&self) -> Option<SystemTime> {
        self.paths()
            .filter_map(|path| path.metadata().and_then(|metadata| metadata.modified()).ok())
            .max()
    }

    /// The name or path that reaches the task, unquoted.
    pub fn argument(&self) -> &str {
        self.typed_as.as_deref().unwrap_or(&self.name)
    }

    pub fn load(&self, project: &Project) -> Result<Task> {
        self.load_where(project, |_, _| true)
    }

    /// Reads the files that `wanted` accepts.
    pub fn load_where(&self, project: &Project, wanted: impl Fn(Role, &Path) -> bool) -> Result<Task> {
        let mut files = EnumMap::default();
        for role in Role::ALL {
            if let Some(path) = self.path(role).filter(|path| wanted(role, path)) {
                files[role] = Some(self.read_file(project, &path)?);
            }
        }
        let mut task = Task::with_conventions(
            &self.name,
            files,
            self.layout.map(|layout| layout.conventions).unwrap_or_default(),
        );
        for &(role, name) in self.layout.map_or(&[][..], |layout| layout.references) {
            let path = self.dir.join(name);
            if self.extras.iter().any(|extra| extra == name) && wanted(role, &path) {
                task.references.push((role, self.read_file(project, &path)?));
            }
        }
        for part in &self.parts {
            let location = Self::of_layout(part.layout, "", part.dir.clone(), part.layout.tasks);
            let read = location
                .rescan(project)
                .and_then(|location| location.load_summary(project));
            if !part.archived && !read.is_ok_and(|part| part.status() == Status::Finished) {
                task.unfinished_parts.push(project.display_path(&part.dir));
            }
        }
        task.archived = self.archived;
        task.argument = self.argument().to_owned();
        Ok(task)
    }

    /// Enough for a listing: the plan, often the largest file, is read only if the others give no items or no date.
    pub fn load_summary(&self, project: &Project) -> Result<Task> {
        let mut task = self.load_where(project, |role, _| role != Role::Plan)?;
        let enough = !task.checklist.items.is_empty() && task.updated().is_some();
        if !enough && let Some(plan) = self.path(Role::Plan) {
            task.set_file(Role::Plan, self.read_file(project, &plan)?);
        }
        Ok(task)
    }

    /// Refuses a file of this task that leads where it may not. A task that the user named by its path may lie outside
    /// the project.
    pub fn admit(&self, project: &Project, path: &Path, access: Access) -> Result<()> {
        if path.starts_with(&self.dir) {
            project.boundary.admit_below(&self.dir, path, access)
        } else {
            project.boundary.admit(path, access)
        }
    }

    pub(super) fn read_file(&self, project: &Project, path: &Path) -> Result<TaskFile> {
        self.admit(project, path, Access::Edit)?;
        let name = project.display_path(path);
        Ok(TaskFile {
            doc: read::document(path, &name)?,
            path: name,
        })
    }
}
