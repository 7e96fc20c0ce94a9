//! A repository's other worktrees, read from git's own files, and what two of them started from.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::Git;
use super::cat_file::BlobReader;
use super::folders::read_trimmed;
use crate::sys::process::Failure;
use crate::sys::{absolute, resolve};

const MERGE_BASE_TIMEOUT: Duration = Duration::from_millis(1500);

pub struct Worktree {
    pub git: Git,
    /// The name by which any other worktree can refer to this one's HEAD.
    head: String,
}

impl Git {
    /// The other worktrees that are on the disk, locked and detached ones too. No process is started.
    pub fn other_worktrees(&self) -> Vec<Worktree> {
        let common = self.common_dir();
        let Ok(records) = common.join("worktrees").read_dir() else {
            return Vec::new();
        };
        let mut found: Vec<Worktree> = records.flatten().filter_map(|record| linked(&record.path())).collect();
        found.sort_by(|a, b| a.git.top.cmp(&b.git.top));
        // The worktrees of a bare repository have no main checkout.
        if let Some(top) = self.main_checkout().filter(|_| common.ends_with(".git")) {
            let main = Worktree {
                git: Self { top },
                head: "main-worktree/HEAD".to_owned(),
            };
            found.insert(0, main);
        }
        let own_top = resolve(&self.top).ok();
        found.retain(|other| resolve(&other.git.top).ok() != own_top);
        found
    }
}

/// The worktree of one of git's records. A record outlives a deleted folder, and something else may be there by now, so
/// the folder must point back at the record.
fn linked(record: &Path) -> Option<Worktree> {
    let dot_git = absolute(record, Path::new(&read_trimmed(&record.join("gitdir"))?));
    let git = Git {
        top: dot_git.parent()?.to_owned(),
    };
    if resolve(&git.git_dir()).ok()? != resolve(record).ok()? {
        return None;
    }
    let head = format!("worktrees/{}/HEAD", record.file_name()?.to_str()?);
    Some(Worktree { git, head })
}

/// The history that a worktree shares with others. Git starts at the first question.
pub struct SharedHistory {
    git: Git,
    pub files: BlobReader,
    /// A git that hung once is not waited for again for each worktree.
    has_hung: AtomicBool,
}

impl SharedHistory {
    pub fn new(git: Git) -> Self {
        Self {
            files: BlobReader::new(git.clone()),
            git,
            has_hung: AtomicBool::new(false),
        }
    }

    /// The latest commit that both worktrees have, if git can say.
    pub fn merge_base(&self, other: &Worktree) -> Option<String> {
        if self.has_hung.load(Ordering::Relaxed) {
            return None;
        }
        let mut revisions = vec![other.head.as_str(), "HEAD"];
        // In a merge, the files here have the incoming branch's marks before HEAD does.
        if self.git.git_dir().join("MERGE_HEAD").exists() {
            revisions.push("MERGE_HEAD");
        }
        let answer = self.git.merge_base(&revisions, MERGE_BASE_TIMEOUT);
        if answer == Err(Failure::TimedOut) {
            self.has_hung.store(true, Ordering::Relaxed);
        }
        answer.ok()
    }
}
