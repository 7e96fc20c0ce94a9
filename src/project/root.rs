//! Finds the docs root and the project that it belongs to.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::boundary::{Boundary, Origin, Purpose};
use super::config::{self, Config};
use crate::error::fail;
use crate::git::Git;
use crate::markdown::Document;
use crate::sys::{Env, absolute, read, relative};
use crate::text::shell_word;
use crate::text::visible::PrintablePath;

/// The folders that hold archived tasks. The first is the default.
pub const ARCHIVES: [&str; 5] = ["archive", "archived", "completed", "complete", "done"];

#[derive(Clone, Debug)]
pub struct Project {
    /// Paths are shown from here, and `.devdocs/` is here.
    pub dir: PathBuf,
    /// The docs root or, with none, where `create` would make it.
    pub root: PathBuf,
    pub has_root: bool,
    pub config: Config,
    /// Decides which paths may be read and written.
    pub boundary: Arc<Boundary>,
}

impl Project {
    /// The project, whether or not it has a docs root yet.
    pub fn find(env: &Env) -> Result<Self> {
        let Some(root) = &env.root else {
            return Self::walk(env)?.with_root_admitted(env);
        };
        let owner = root.parent().unwrap_or(root);
        let dir = if root.ends_with(".claude/dev") {
            owner.parent().unwrap_or(owner).to_owned()
        } else {
            let around = Self::walk(env)?.dir;
            if root.starts_with(&around) && !root.ends_with("dev") && !root.ends_with("docs") {
                around
            } else {
                owner.to_owned()
            }
        };
        Ok(Self::new(&dir, root.clone(), Config::load(env, &dir)?).trusting_its_root())
    }

    fn new(dir: &Path, root: PathBuf, config: Config) -> Self {
        let boundary = Arc::new(Boundary::new(dir, Vec::new()));
        Self {
            dir: dir.to_owned(),
            has_root: holds_tasks(&root),
            root,
            config,
            boundary,
        }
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
        if self.has_root && self.boundary.origin(&self.dir.join(config::PATH)) != Origin::Repository {
            return Ok(self.trusting_its_root());
        }
        let root = self.display_path(&self.root);
        Err(fail(
            format!("`root` in {} is {root}, which is outside the project", config::PATH),
            format!(
                "to allow it, pass --root {} or set DEVDOCS_ROOT",
                shell_word(&self.root.to_string_lossy())
            ),
        ))
    }

    /// Whether the docs root is the shared one that would be found above the repository anyway.
    fn is_workspace_root(&self, env: &Env) -> bool {
        let workspace = self.dir.parent().filter(|above| env.home.as_deref() != Some(above));
        let real_root = crate::sys::resolve(&self.root).ok();
        workspace
            .is_some_and(|above| Self::usual_roots(above).any(|shared| crate::sys::resolve(&shared).ok() == real_root))
    }

    /// The project, which must have a docs root.
    pub fn open(env: &Env) -> Result<Self> {
        let project = Self::find(env)?;
        project.require_root(env)?;
        Ok(project)
    }

    fn walk(env: &Env) -> Result<Self> {
        let git = Git::around(&env.cwd);
        let top = git.as_ref().map(|git| git.top.as_path());
        // `~/dev` is where many people keep all their projects.
        let is_home = |dir: &Path| env.home.as_deref() == Some(dir);
        for dir in env.cwd.ancestors() {
            if is_home(dir) && dir != env.cwd && top != Some(dir) {
                break;
            }
            if let Some(project) = Self::at(env, dir)? {
                return Ok(project);
            }
            if top == Some(dir) {
                let workspace = dir
                    .parent()
                    .filter(|above| !is_home(above) && git.as_ref().is_some_and(|git| git.main_checkout().is_none()));
                match workspace.map(|above| Self::at(env, above)).transpose()?.flatten() {
                    Some(project) => return Ok(project),
                    None => break,
                }
            }
        }
        let dir = top.unwrap_or(&env.cwd);
        Ok(Self::new(dir, dir.join("dev"), Config::load(env, dir)?))
    }

    /// The project whose docs root is directly in `dir`, or is configured there.
    fn at(env: &Env, dir: &Path) -> Result<Option<Self>> {
        let config = Config::load(env, dir)?;
        let root = match &config.root {
            Some(root) => Some(absolute(dir, root)),
            None => Self::usual_roots(dir).next(),
        };
        Ok(root.map(|root| Self::new(dir, root, config)))
    }

    /// The docs roots in `dir` that need no configuration, the one that wins first.
    pub fn usual_roots(dir: &Path) -> impl Iterator<Item = PathBuf> {
        let is_root = |root: &PathBuf| {
            if root.ends_with("docs") {
                root.join("active").is_dir()
            } else {
                holds_tasks(root)
            }
        };
        ["dev", ".claude/dev", "docs"]
            .into_iter()
            .map(|name| dir.join(name))
            .filter(is_root)
    }

    pub fn require_root(&self, env: &Env) -> Result<()> {
        if self.has_root {
            return Ok(());
        }
        let main = Git::around(&env.cwd).and_then(|git| git.main_checkout());
        Err(
            match main
                .and_then(|main| Self::at(env, &main).ok()?)
                .filter(|main| main.has_root && env.root.is_none())
            {
                Some(main) => fail(
                    format!(
                        "this worktree has no docs root; the main checkout's is {}",
                        main.root.printable()
                    ),
                    format!(
                        "pass --root {}, or commit the docs so that worktrees get them",
                        shell_word(&main.root.to_string_lossy())
                    ),
                ),
                None => fail(
                    format!("no docs root: {} does not exist", self.active().printable()),
                    "start a task with `devdocs create NAME`, or pass --root the folder that holds active/",
                ),
            },
        )
    }

    pub fn active(&self) -> PathBuf {
        self.root.join("active")
    }

    /// `path` as it is shown: from the project, with forward slashes.
    pub fn display_path(&self, path: &Path) -> String {
        crate::text::visible::printable(&relative(&self.dir, path)).into_owned()
    }

    /// Refuses a path that devdocs may not read or write.
    pub fn admit(&self, path: &Path) -> Result<()> {
        self.boundary.admit(path, Purpose::Edit)
    }

    /// Whether `path` exists, and what it holds may be put before an agent.
    pub fn may_quote(&self, path: &Path) -> bool {
        path.exists() && self.boundary.admit(path, Purpose::Quote).is_ok()
    }

    /// A file of the project, or `None` where there is no such file.
    pub fn read_optional(&self, path: &Path) -> Result<Option<Document>> {
        self.admit(path)?;
        read::optional_document(path, &self.display_path(path))
    }
}

/// Git drops an empty `active/`, so an archive folder alone marks a root too.
fn holds_tasks(root: &Path) -> bool {
    root.join("active").is_dir() || root.is_dir() && ARCHIVES.iter().any(|archive| root.join(archive).is_dir())
}
