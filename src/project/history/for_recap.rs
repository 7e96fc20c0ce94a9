//! What git shows of an earlier session's work now.

use std::time::{Duration, Instant};

use crate::git::Git;
use crate::git::commits::{CommitsQuery, Detail, LogRequest};
use crate::git::repo::Repo;
use crate::git::status::StatusQuery;
use crate::journal::{Deed, Journal, Place};
use crate::project::Project;
use crate::recap::{self, GitSince, LastCommit};
use crate::sys::relative;

/// How long git gets for the log and the status together.
const TIMEOUT: Duration = Duration::from_secs(1);
const MAX_COMMITS: usize = 20;
/// How many of a session's latest files are looked for on the disk, and how many of the missing ones in the history.
const MAX_FILES: usize = 60;
const MAX_TRACED_FILES: usize = 3;

/// Git commands that run while the session is chosen.
pub struct SinceQuery {
    git: Git,
    log: CommitsQuery,
    status: StatusQuery,
    deadline: Instant,
}

impl SinceQuery {
    pub fn start(git: Git) -> Self {
        let request = LogRequest {
            window: Some(MAX_COMMITS),
            detail: Detail::Names,
            ..LogRequest::default()
        };
        Self {
            status: StatusQuery::of_paths(&git),
            log: CommitsQuery::start(&git, &request),
            deadline: Instant::now() + TIMEOUT,
            git,
        }
    }

    pub fn finish(self, project: &Project, journal: &Journal, here: &Place) -> GitSince {
        let git = &self.git;
        let mut since = GitSince {
            last_commit: last_commit(git, journal, here),
            ..GitSince::default()
        };
        let log = self.log.finish(git, self.deadline).unwrap_or_default();
        let last_active = journal.last_active();
        for (commit, _) in &log {
            if commit.committed > last_active {
                let masked = Deed::commit(&commit.id, &commit.subject);
                since.commits.push((commit.id.to_string(), masked.text().to_owned()));
            }
        }
        let mut files = recap::edited_files(journal);
        files.truncate(MAX_FILES);
        if files.is_empty() {
            return since;
        }
        let status = self.status.finish(git, self.deadline).unwrap_or_default();
        // The changes in this work tree are not those of a session in another.
        let was_here = journal
            .entries
            .last()
            .is_some_and(|last| last.place.worktree == here.worktree);
        let mut repo = None;
        for file in files {
            let path = project.dir.join(file);
            let listed = relative(&git.top, &path);
            let is_uncommitted = status.files.iter().any(|changed| changed.path == listed);
            if path.symlink_metadata().is_ok() {
                if was_here && is_uncommitted {
                    since.uncommitted.push(file.to_owned());
                }
                continue;
            }
            // Finding a rename is slow, so it is tried only where git has just touched the file.
            let mut changes = log.iter().flat_map(|(_, changes)| changes);
            let is_touched = is_uncommitted || changes.any(|change| *change.path == listed);
            let mut target = None;
            if is_touched && since.missing.len() < MAX_TRACED_FILES {
                let moved = repo.get_or_insert_with(|| Repo::open(git.clone())).moved_to(&listed);
                target = moved
                    .filter(|moved| moved.is_sure)
                    .map(|moved| project.display_path(&git.top.join(&*moved.path)));
            }
            since.missing.push((file.to_owned(), target));
        }
        since
    }
}

fn last_commit(git: &Git, journal: &Journal, here: &Place) -> Option<LastCommit> {
    let (id, made_on) = recap::last_commit(journal)?;
    let current = here.branch.as_deref()?;
    let branches = git.main_branches_with(id, current)?;
    let is_default = |branch: &str| git.is_default_branch(branch);
    if made_on.is_some_and(|branch| !is_default(branch))
        && let Some(default) = branches.iter().find(|branch| is_default(branch))
    {
        return Some(LastCommit::MergedInto(default.clone()));
    }
    (!branches.iter().any(|branch| branch == current)).then_some(LastCommit::NotOnThisBranch)
}
