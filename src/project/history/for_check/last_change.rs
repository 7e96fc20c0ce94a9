//! The latest change to any of a task's files. A bulk edit is none.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::Timestamp;

use super::bulk_edits::BulkEdits;
use super::repos::RepoPath;
use crate::git::blob::Blob;
use crate::git::log::Cutoff;
use crate::git::repo::Repo;

/// One of a task's own files.
pub struct OwnFile {
    pub on_disk: PathBuf,
    /// `None` outside any repository.
    pub in_git: Option<RepoPath>,
}

/// Times are in seconds since 1970.
#[derive(Default)]
pub struct LastChange {
    /// If so, nothing else is looked up.
    pub is_uncommitted: bool,
    /// The latest author date.
    pub authored: Option<i64>,
    /// The latest committer date.
    pub committed: Option<i64>,
    /// The latest time of a file that git does not track.
    pub modified: Option<i64>,
    /// Whether any file has been worked on since it was first committed, or was committed with no other task.
    has_own_commit: bool,
    /// `None` if git tracks none of the files.
    newest_commit: Option<NewestCommit>,
}

struct NewestCommit {
    repo: Arc<Repo>,
    /// The commit's index in the log. `None` if the log ends before it.
    index: Option<usize>,
}

impl LastChange {
    pub fn of(files: &[OwnFile], bulk_edits: &BulkEdits) -> Self {
        let mut last = Self::default();
        if files
            .iter()
            .filter_map(|file| file.in_git.as_ref())
            .any(RepoPath::is_uncommitted)
        {
            last.is_uncommitted = true;
            return last;
        }
        for file in files {
            let Some(in_git) = &file.in_git else {
                last.add_untracked(&file.on_disk);
                continue;
            };
            let Some(tree) = in_git.repo.tree() else {
                // Git could not list the files, so this one counts as tracked and undated.
                last.add_commit(&in_git.repo, None);
                continue;
            };
            match tree.blob(&in_git.path) {
                Some(blob) => last.add_tracked(in_git, blob, bulk_edits),
                None => last.add_untracked(&file.on_disk),
            }
        }
        last
    }

    /// Whether git tracks any of the files.
    pub fn is_tracked(&self) -> bool {
        self.newest_commit.is_some()
    }

    /// If the files came in with a pile of tasks and have not changed since, the time of the repository's first commit.
    pub fn earliest_if_piled_up(&self) -> Option<i64> {
        if self.has_own_commit {
            return None;
        }
        let mut log = self.newest_commit.as_ref()?.repo.log();
        let count = log.count_since(i64::MIN);
        log.commits[..count].iter().map(|commit| commit.authored).min()
    }

    /// The id of the commit that made this change, if the log has it.
    pub fn commit_id(&self) -> Option<Box<str>> {
        let newest = self.newest_commit.as_ref()?;
        Some(newest.repo.log().commits[newest.index?].id.clone())
    }

    /// How many of a repository's newest commits came after this change.
    pub fn commits_after(&self, repo: &Arc<Repo>) -> usize {
        let mut log = repo.log();
        // In the task's own repository the order of the log tells, which is surer than the times.
        if let Some(newest) = &self.newest_commit
            && Arc::ptr_eq(&newest.repo, repo)
        {
            if let Some(index) = newest.index {
                return index;
            }
            if log.cutoff == Some(Cutoff::Shallow) {
                return log.commits.len();
            }
        }
        match self.authored.max(self.modified) {
            Some(time) => log.count_since(time),
            None => 0,
        }
    }

    fn add_untracked(&mut self, path: &Path) {
        self.modified = self.modified.max(modified_time(path));
    }

    fn add_tracked(&mut self, file: &RepoPath, blob: Blob, bulk_edits: &BulkEdits) {
        let mut origin = file.repo.log().origin(&file.path, blob, 0);
        while let Some(change) = &origin
            && let Some(earlier) = bulk_edits.version_before(&file.repo, change)
        {
            origin = file.repo.log().origin(&earlier.path, earlier.blob, change.commit + 1);
        }
        self.has_own_commit |= !origin
            .as_ref()
            .is_some_and(|origin| bulk_edits.is_added_in_a_pile(&file.repo, origin));
        let index = origin.map(|origin| origin.commit);
        if let Some(index) = index {
            let commit = &file.repo.log().commits[index];
            self.authored = self.authored.max(Some(commit.authored));
            self.committed = self.committed.max(Some(commit.committed));
        }
        self.add_commit(&file.repo, index);
    }

    fn add_commit(&mut self, repo: &Arc<Repo>, index: Option<usize>) {
        const BEYOND_THE_LOG: usize = usize::MAX;
        let is_newer = match &self.newest_commit {
            Some(newest) => index.unwrap_or(BEYOND_THE_LOG) < newest.index.unwrap_or(BEYOND_THE_LOG),
            None => true,
        };
        if is_newer {
            self.newest_commit = Some(NewestCommit {
                repo: repo.clone(),
                index,
            });
        }
    }
}

pub fn modified_time(path: &Path) -> Option<i64> {
    let modified = path.metadata().ok()?.modified().ok()?;
    Some(Timestamp::try_from(modified).ok()?.as_second())
}
