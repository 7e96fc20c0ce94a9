//! Everything that is asked of git, through the `git` program or from `.git` itself. It knows nothing of tasks.
//!
//! `Git` is a work tree, and runs single commands. `repo::Repo` answers many questions with a few long-lived processes.
//! `commits` reads the log for everyone, and `status` what is not committed.

mod author;
mod batch;
pub mod blob;
mod branch;
pub mod cat_file;
mod command;
pub mod commits;
mod explain;
pub mod file_change;
mod folders;
pub mod log;
pub mod merging;
pub mod past;
pub mod paths;
pub mod reflog;
pub mod renames;
pub mod repo;
pub mod status;
pub mod stream;
pub mod tracking;
pub mod tree;
pub mod worktrees;

use std::path::{Path, PathBuf};

use crate::sys::{as_on_disk, relative};

pub use author::author;
pub use explain::Explained;

/// The file mode that git lists for a submodule.
const SUBMODULE_MODE: &str = "160000";

/// A work tree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Git {
    pub top: PathBuf,
}

impl Git {
    /// The work tree that holds `path`. No process is started.
    pub fn around(path: &Path) -> Option<Self> {
        let top = path.ancestors().find(|dir| dir.join(".git").exists())?;
        Some(Self { top: top.to_owned() })
    }

    /// A path in the work tree as git lists it.
    pub fn spelling_of(&self, path: &Path) -> String {
        relative(&self.top, &as_on_disk(&self.top, path))
    }
}
