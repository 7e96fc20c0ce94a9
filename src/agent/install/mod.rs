//! What installing has in common for every agent.

pub mod json_text;
pub mod marked_block;
pub mod skills;

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::advice::{Advice, Call, Operation};
use crate::git::Git;
use crate::project::Project;
use crate::sys::{Changeset, Env, relative};
use crate::text::fingerprint;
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InstallAction {
    Add,
    Remove,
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
            Some(git) if git.top.starts_with(&project.dir) => git.top,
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
            Scope::Project | Scope::Local => relative(&self.start_folder, path),
        }
    }

    /// Refuses a file that the repository has pointed outside itself. The user's own folder may be anywhere.
    pub fn admit(&self, scope: Scope, path: &Path) -> Result<()> {
        match scope {
            Scope::User => Ok(()),
            Scope::Project | Scope::Local => self.project.admit(path),
        }
    }
}

/// One agent's part of an install or a removal. `ops::init` writes all the parts as one change.
pub trait Installer {
    /// An existing folder at or above the files that may change.
    fn folder_to_lock(&self) -> &Path;

    /// Adds the changes, and a note for each thing that is left alone. It writes nothing.
    fn plan(&self, changeset: &mut Changeset, notes: &mut Vec<Advice>) -> Result<()>;

    /// Runs just before the files are replaced, to record what a later removal must restore.
    fn before_writing(&self, changeset: &Changeset);

    /// Runs once the files are replaced, to clear away what a removal has emptied.
    fn after_writing(&self, changeset: &Changeset);

    fn is_installed_in_another_scope(&self) -> bool;

    /// What the user should do after an install.
    fn next_steps(&self) -> Vec<Advice>;
}

/// A short fingerprint that stands in a generated text, and shows whether someone has edited the text since. A
/// checkout that changes the line endings is no edit.
fn content_stamp(text: &str) -> String {
    let whole = fingerprint(text.replace('\r', "").trim().as_bytes());
    format!("{:08x}", whole as u32)
}
