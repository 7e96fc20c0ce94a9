//! Where an agent is set up, and for whom.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::advice::{Call, Operation};
use crate::error::ErrorKind;
use crate::git::Git;
use crate::markdown::Document;
use crate::project::Project;
use crate::sys::env::{HOME_VARIABLE, variable};
use crate::sys::{Env, read, relative};
use crate::text::visible::PrintablePath;

/// Whom an install is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// Everyone who works on the project.
    Project,
    /// This user, in this project.
    Local,
    /// This user, in every project.
    User,
}

impl Scope {
    pub const ALL: [Self; 3] = [Self::Project, Self::Local, Self::User];

    /// The call that installs into this scope.
    pub fn init_call(self) -> Call {
        let init = Call::new(Operation::Init);
        match self {
            Self::Project => init,
            Self::Local => init.flag("local"),
            Self::User => init.flag("user"),
        }
    }
}

/// Where an agent is set up or audited.
pub struct InstallSite<'a> {
    pub env: &'a Env,
    pub project: &'a Project,
    /// The folder that an agent starts in. In a workspace that is the repository, not the folder with the shared docs.
    pub start_folder: PathBuf,
}

impl<'a> InstallSite<'a> {
    pub fn new(env: &'a Env, project: &'a Project) -> Self {
        let start_folder = match Git::around(&env.cwd) {
            Some(git) if git.top.starts_with(&project.dir) && !project.is_private => git.top,
            _ => project.dir.clone(),
        };
        Self {
            env,
            project,
            start_folder,
        }
    }

    pub fn display_path(&self, scope: Scope, path: &Path) -> String {
        match scope {
            Scope::User => path.printable(),
            _ if self.project.is_private => self.project.display_path(path),
            Scope::Project | Scope::Local => relative(&self.start_folder, path),
        }
    }

    /// Refuses a file that the repository has pointed outside itself. The user's own folder may be anywhere.
    pub fn read(&self, scope: Scope, path: &Path) -> Result<Option<Document>> {
        if scope != Scope::User {
            self.project.admit(path)?;
        }
        read::optional_document(path, &self.display_path(scope, path))
    }

    pub fn home(&self) -> Result<&Path> {
        let home = self.env.home.as_deref();
        home.ok_or_else(|| ErrorKind::NotFound.error("there is no home folder", format!("set {HOME_VARIABLE}")))
    }

    /// The folder that a variable names, or else `in_home` below the home folder.
    pub fn user_folder(&self, variable_name: &str, in_home: &str) -> Result<PathBuf> {
        if let Some(configured) = variable(variable_name) {
            return Ok(self.env.path(configured));
        }
        match &self.env.home {
            Some(home) => Ok(home.join(in_home)),
            None => Err(ErrorKind::NotFound.error(
                "there is no home folder",
                format!("set {HOME_VARIABLE} or {variable_name}"),
            )),
        }
    }
}
