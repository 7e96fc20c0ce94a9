//! Finds the docs root and the project that it belongs to.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::boundary::{Access, Boundary, FileOrigin};
use super::config::Config;
use super::layout::{self, ACTIVE, CONFIG_FILE};
use super::layout_table::{LAYOUTS, Layout};
use super::{layout_folders, private};
use crate::advice::{Argument, Call, Operation, Value, advice};
use crate::error::ErrorKind;
use crate::git::Git;
use crate::markdown::Document;
use crate::sys::{Env, absolute, as_on_disk, read, relative, resolve};
use crate::text::visible::{PrintablePath, printable};

#[derive(Clone, Debug)]
pub struct Project {
    /// Paths are shown from here.
    pub dir: PathBuf,
    /// Holds `.devdocs/`, the decision records and the shared handoffs. It is `dir`, unless the notes lie apart from
    /// the project.
    pub notes_home: PathBuf,
    /// `init --private` has run, so nothing may be written into the repository.
    pub is_private: bool,
    /// The same folder in the main checkout, if the project is in a linked worktree.
    pub dir_in_main_checkout: Option<PathBuf>,
    /// The docs root or, with none, where `create` would make it.
    pub root: PathBuf,
    pub has_root: bool,
    /// `init` has set an agent up for this very project. Only a hook finds that out, and only where there is no root.
    pub is_set_up: bool,
    /// The other workflows whose tasks count.
    pub layouts: Vec<&'static Layout>,
    pub config: Config,
    /// Decides which paths may be read and written.
    pub boundary: Arc<Boundary>,
}

impl Project {
    /// The project, whether or not it has a docs root yet.
    pub fn find(env: &Env) -> Result<Self> {
        let project = match &env.root {
            Some(root) => Self::of_named_root(env, root)?,
            None => Self::around_working_folder(env)?.with_root_admitted(env)?,
        };
        Ok(project.obeying_others(env))
    }

    /// With the opt-outs of the user's config, and of those around the project.
    pub fn obeying_others(mut self, env: &Env) -> Self {
        let mut folders = vec![env.cwd.as_path(), &self.dir];
        folders.extend(self.dir_in_main_checkout.as_deref());
        self.config.obey_others(env, &self.notes_home, &folders);
        self
    }

    /// The work tree of `git`, with its notes and its config in the private `folder`.
    pub fn private(env: &Env, git: &Git, folder: &Path) -> Result<Self> {
        let notes = Self::new(folder, folder.join("dev"), Config::load(env, folder)?);
        Ok(Self {
            is_private: true,
            ..notes.serving(&git.top)
        })
    }

    /// The same notes, for the project in another folder.
    fn serving(self, dir: &Path) -> Self {
        let chosen = vec![self.root.clone(), self.notes_home.clone()];
        Self {
            dir: dir.to_owned(),
            dir_in_main_checkout: in_main_checkout(dir),
            boundary: Arc::new(Boundary::new(dir, chosen)),
            ..self
        }
    }

    fn new(dir: &Path, root: PathBuf, config: Config) -> Self {
        let has_root = layout::holds_tasks(&root);
        let layouts = match &config.layouts {
            Some(named) => LAYOUTS
                .iter()
                .filter(|layout| named.iter().any(|named| named.0 == *layout))
                .collect(),
            None if has_root || config.root.is_some() => Vec::new(),
            None => layout_folders::present_in(dir),
        };
        Self {
            dir: dir.to_owned(),
            notes_home: dir.to_owned(),
            is_private: false,
            dir_in_main_checkout: in_main_checkout(dir),
            has_root,
            is_set_up: false,
            layouts,
            root,
            config,
            boundary: Arc::new(Boundary::new(dir, Vec::new())),
        }
    }

    /// A root with a usual name belongs to the folder that it is in. Any other may lie deep in the project around it,
    /// or hold the notes of the working folder's repository from outside.
    fn of_named_root(env: &Env, root: &Path) -> Result<Self> {
        let parent = root.parent().unwrap_or(root);
        let in_folder = |dir: &Path| Config::load(env, dir).map(|config| Self::new(dir, as_on_disk(dir, root), config));
        let around = Self::around_working_folder(env);
        let holds_it_privately = |around: &Self| around.is_private && root.starts_with(&around.dir);
        if root.ends_with(".claude/dev") && !around.as_ref().is_ok_and(holds_it_privately) {
            return Ok(in_folder(parent.parent().unwrap_or(parent))?.trusting_its_root());
        }
        let around = around?;
        let has_usual_name = root.ends_with("dev") || root.ends_with("docs");
        let is_inside = root.starts_with(&around.dir);
        let is_apart = !is_inside
            && !has_usual_name
            && !around.dir.starts_with(parent)
            && Git::around(&around.dir).is_some()
            && !Self::is_configured_root(env, root);
        // Other tasks do not make the repository a place for rules and settings.
        if around.is_private && (is_inside || is_apart || around.root == root) {
            let notes = in_folder(&around.notes_home)?;
            return Ok(Self {
                is_private: true,
                ..notes.serving(&around.dir)
            });
        }
        if is_apart {
            return Ok(in_folder(parent)?.serving(&around.dir));
        }
        let dir = if is_inside && !has_usual_name {
            &around.dir
        } else {
            parent
        };
        Ok(in_folder(dir)?.trusting_its_root())
    }

    /// Whether a project above the folder has it as its own docs root.
    fn is_configured_root(env: &Env, root: &Path) -> bool {
        let mut projects = root.ancestors().filter_map(|dir| Self::at(env, dir).ok().flatten());
        projects.any(|project| project.root == root)
    }

    /// Looks in each folder up to the top of the repository, and then in the workspace above that.
    fn around_working_folder(env: &Env) -> Result<Self> {
        let git = Git::around(&env.cwd);
        // A submodule belongs to the repository that holds it, and may take no notes either.
        let outer = |git: &Git| Git::around(git.top.parent()?).filter(|outer| git.is_submodule_of(outer));
        for git in std::iter::successors(git.clone(), outer) {
            if let Some(folder) = private::folder_in_use(env, &git)? {
                return Self::private(env, &git, &folder);
            }
        }
        let top = git.as_ref().map(|git| git.top.as_path());
        for dir in env.cwd.ancestors() {
            let is_top = top == Some(dir);
            if is_home(env, dir) && dir != env.cwd && !is_top {
                break;
            }
            if let Some(project) = Self::at(env, dir)? {
                return Ok(project);
            }
            if is_top {
                break;
            }
        }
        if let Some(git) = &git
            && git.main_checkout().is_none()
            && let Some(workspace) = workspace_above(env, &git.top)
            && let Some(project) = Self::at(env, workspace)?
        {
            return Ok(project);
        }
        let dir = nearest_with_layout(env, top)
            .or(top)
            .or_else(|| nearest_with_records(env))
            .unwrap_or(&env.cwd);
        Ok(Self::new(
            dir,
            as_on_disk(dir, &dir.join("dev")),
            Config::load(env, dir)?,
        ))
    }

    /// The project whose docs root is directly in `dir`, or is configured there.
    fn at(env: &Env, dir: &Path) -> Result<Option<Self>> {
        let config = Config::load(env, dir)?;
        let root = match &config.root {
            Some(root) => Some(as_on_disk(dir, &absolute(dir, root))),
            None => layout::usual_roots(dir).next(),
        };
        Ok(root.map(|root| Self::new(dir, root, config)))
    }

    fn trusting_its_root(self) -> Self {
        Self {
            boundary: Arc::new(Boundary::new(&self.dir, vec![self.root.clone()])),
            ..self
        }
    }

    /// Refuses a docs root that the repository has pointed outside itself, by `root:` or by a link.
    fn with_root_admitted(self, env: &Env) -> Result<Self> {
        let Err(refusal) = self.admit(&self.root) else {
            return Ok(self);
        };
        if self.has_root && self.is_workspace_root(env) {
            return Ok(self.trusting_its_root());
        }
        if self.root.starts_with(&self.dir) {
            return Err(refusal);
        }
        if self.has_root && self.boundary.origin(&self.dir.join(CONFIG_FILE)) != FileOrigin::Repository {
            return Ok(self.trusting_its_root());
        }
        Err(ErrorKind::Forbidden.error(
            format!(
                "`root` in {CONFIG_FILE} is {}, which is outside the project",
                self.display_path(&self.root)
            ),
            advice!["to allow it, pass ", root_argument(&self.root), " or set DEVDOCS_ROOT"],
        ))
    }

    /// Whether the docs root is the shared one that would be found above the repository anyway.
    fn is_workspace_root(&self, env: &Env) -> bool {
        let Some(workspace) = workspace_above(env, &self.dir) else {
            return false;
        };
        let real_root = resolve(&self.root).ok();
        layout::usual_roots(workspace).any(|shared| resolve(&shared).ok() == real_root)
    }

    /// Whether there is anywhere to look for tasks: a docs root, or another workflow's folders.
    pub fn has_tasks(&self) -> bool {
        self.has_root || !self.layouts.is_empty()
    }

    /// Whether the project has taken devdocs up, so that the hooks may save notes and messages by themselves. Another
    /// workflow's folders that were merely found do not say so.
    pub fn has_opted_in(&self) -> bool {
        self.has_root
            || self.is_set_up
            || self.config.keeps_everywhere
            || self.config.layouts.is_some() && self.has_tasks()
    }

    /// Refuses a project that has nowhere to look for tasks.
    pub fn require_root(&self, env: &Env) -> Result<()> {
        if self.has_tasks() {
            return Ok(());
        }
        if env.root.is_none()
            && let Some(main_root) = Self::root_of_main_checkout(env)
        {
            return Err(ErrorKind::NotFound.error(
                format!(
                    "this worktree has no docs root; the main checkout's is {}",
                    main_root.printable()
                ),
                advice![
                    "pass ",
                    root_argument(&main_root),
                    ", or commit the docs so that worktrees get them"
                ],
            ));
        }
        if let Some(root) = layout::unusual_root(&self.dir) {
            let root = self.display_path(&root);
            return Err(ErrorKind::NotFound.error(
                format!("no docs root is configured, but {root}/{ACTIVE} holds tasks"),
                format!(
                    "to use them, put `root: {}` in {CONFIG_FILE}",
                    serde_json::Value::from(root)
                ),
            ));
        }
        let create = Call::new(Operation::Create).positional(Value::Placeholder("NAME"));
        Err(ErrorKind::NotFound.error(
            format!("no docs root: {} does not exist", self.active().printable()),
            advice![
                "start a task with `",
                create,
                "`, or pass ",
                Argument::Flag("root"),
                " the folder that holds active/; `",
                Call::new(Operation::Sessions).positional(Value::Placeholder("WORDS")),
                "` finds work that had no task"
            ],
        ))
    }

    pub fn root_of_main_checkout(env: &Env) -> Option<PathBuf> {
        let main_checkout = Git::around(&env.cwd)?.main_checkout()?;
        let project = Self::at(env, &main_checkout).ok()??;
        project.has_root.then_some(project.root)
    }

    pub fn active(&self) -> PathBuf {
        self.root.join(ACTIVE)
    }

    /// A path that a user or an agent gave, spelled as a listing of the tasks would: as the disk has it, but with a
    /// bucket in lower case.
    pub fn as_listed(&self, path: &Path) -> PathBuf {
        let on_disk = as_on_disk(&self.dir, path);
        if let Ok(below_root) = on_disk.strip_prefix(&self.root)
            && let Some(first) = below_root.iter().next()
            && let bucket = first.to_ascii_lowercase()
            && bucket != first
            && layout::is_bucket(&bucket)
            && as_on_disk(&self.root, &self.root.join(&bucket)).ends_with(first)
        {
            let mut listed = self.root.join(bucket);
            listed.extend(below_root.iter().skip(1));
            return listed;
        }
        on_disk
    }

    /// `path` from the project, with forward slashes. Notes that lie apart get their whole path, which is the same in
    /// every worktree and opens from any folder.
    pub fn path_text(&self, path: &Path) -> String {
        let is_of_notes = path.starts_with(&self.notes_home) || path.starts_with(&self.root);
        if self.has_notes_apart() && is_of_notes && !path.starts_with(&self.dir) {
            return path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        }
        relative(&self.dir, path)
    }

    /// The same, safe to print and not to open again.
    pub fn display_path(&self, path: &Path) -> String {
        printable(&self.path_text(path)).into_owned()
    }

    pub fn has_notes_apart(&self) -> bool {
        self.notes_home != self.dir
    }

    /// The project that a named root outside the repository is when taken alone, as 0.2.0 always took it. Records of
    /// that project name a task by its path from `notes_home`.
    pub fn of_outside_root(&self) -> Option<Self> {
        (self.has_notes_apart() && !self.is_private).then(|| self.clone().serving(&self.notes_home))
    }

    /// Where the config is or would be, for a message.
    pub fn config_name(&self) -> String {
        self.display_path(&self.notes_home.join(CONFIG_FILE))
    }

    /// Refuses a path that devdocs may not read or write.
    pub fn admit(&self, path: &Path) -> Result<()> {
        self.boundary.admit(path, Access::Edit)
    }

    /// Whether `path` exists, and what it holds may be put before an agent.
    pub fn may_quote(&self, path: &Path) -> bool {
        path.exists() && self.boundary.admit(path, Access::Quote).is_ok()
    }

    /// A file of the project, or `None` where there is no such file.
    pub fn read_optional(&self, path: &Path) -> Result<Option<Document>> {
        self.admit(path)?;
        read::optional_document(path, &self.display_path(path))
    }
}

/// `~/dev` is where many people keep all their projects, so the home folder is no project or workspace by accident.
fn is_home(env: &Env, dir: &Path) -> bool {
    env.home.as_deref() == Some(dir)
}

/// The working folder, or the nearest one above it in the repository, that has another workflow's tasks. A config at
/// the top of the repository makes that the project, whatever lies below it.
fn nearest_with_layout<'a>(env: &'a Env, top: Option<&Path>) -> Option<&'a Path> {
    if top.is_some_and(|top| top.join(CONFIG_FILE).exists()) {
        return None;
    }
    let is_in_reach = |dir: &&Path| match top {
        Some(top) => dir.starts_with(top),
        None => *dir == env.cwd || !is_home(env, dir),
    };
    let mut folders = env.cwd.ancestors().take_while(is_in_reach);
    folders.find(|dir| !layout_folders::present_in(dir).is_empty())
}

/// Outside git and with no docs root, only what its sessions have left shows where a project begins.
fn nearest_with_records(env: &Env) -> Option<&Path> {
    let mut folders = env.cwd.ancestors().take_while(|dir| !is_home(env, dir));
    folders.find(|dir| dir.join(layout::LOCAL_STATE).is_dir())
}

pub(super) fn in_main_checkout(dir: &Path) -> Option<PathBuf> {
    let git = Git::around(dir)?;
    let main_checkout = git.main_checkout()?;
    // The worktrees of a bare repository have no main checkout.
    if main_checkout.join(".git") != git.common_dir() {
        return None;
    }
    let below_top = dir.strip_prefix(&git.top).ok()?;
    Some(resolve(&main_checkout).ok()?.join(below_top).components().collect())
}

fn workspace_above<'a>(env: &Env, repository: &'a Path) -> Option<&'a Path> {
    repository.parent().filter(|above| !is_home(env, above))
}

fn root_argument(root: &Path) -> Argument {
    Argument::Named("root", Value::Text(root.to_string_lossy().into_owned()))
}
