//! Where a work tree's git folders are. They are read from the disk, which is cheaper than starting git.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::Git;
use crate::sys::{absolute, read};
use crate::text::fingerprint;

impl Git {
    /// Where the main checkout is, if this is a linked worktree.
    pub fn main_checkout(&self) -> Option<PathBuf> {
        let common = self.common_dir();
        if common == self.git_dir() {
            return None;
        }
        common.parent().map(Path::to_owned)
    }

    pub fn is_submodule_of(&self, outer: &Self) -> bool {
        self.git_dir().starts_with(outer.git_dir().join("modules"))
    }

    /// This work tree's own git folder. In a linked worktree or a submodule, `.git` is a file that points to it.
    pub(super) fn git_dir(&self) -> PathBuf {
        let dot_git = self.top.join(".git");
        if let Some(text) = read_trimmed(&dot_git)
            && let Some(target) = text.strip_prefix("gitdir: ")
        {
            return absolute(&self.top, Path::new(target));
        }
        dot_git
    }

    /// A number that changes whenever HEAD moves, as with a commit. No process is started.
    pub fn stamp_of_head_moves(&self) -> u64 {
        let git_dir = self.git_dir();
        let log = git_dir.join("logs/HEAD").metadata();
        // A reftable has no file for each log. The names of its tables change with every update.
        log.map(|log| log.len()).unwrap_or_else(|_| {
            let tables = read_trimmed(&git_dir.join("reftable/tables.list"));
            fingerprint(tables.unwrap_or_default().as_bytes())
        })
    }

    /// The git folder that all worktrees share.
    pub fn common_dir(&self) -> PathBuf {
        let git_dir = self.git_dir();
        match read_trimmed(&git_dir.join("commondir")) {
            Some(common) => absolute(&git_dir, Path::new(&common)),
            None => git_dir,
        }
    }

    /// The commits at which a shallow clone ends. Each seems to add every file.
    pub fn shallow_ends(&self) -> HashSet<String> {
        let listed = std::fs::read_to_string(self.common_dir().join("shallow")).unwrap_or_default();
        listed.lines().map(str::to_owned).collect()
    }
}

/// The text of one of git's small files, if it can be read.
pub(super) fn read_trimmed(path: &Path) -> Option<String> {
    let bytes = read::optional_bytes(path, "").ok()??;
    Some(String::from_utf8_lossy(&bytes).trim().to_owned())
}
