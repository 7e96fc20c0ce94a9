//! A repository as it was: finding a commit, the files that it has, and what has changed since.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use super::Git;
use super::blob::Blob;
use super::explain::Explained;
use super::log::MAX_READING_TIME;
use super::stream::TIMEOUT;
use crate::sys::process::Failure;

/// As in `100644` and `100755`.
const REGULAR_FILE_MODE_START: &str = "100";

/// What lies between a commit and HEAD.
pub struct ChangesSince {
    /// The paths of the files that differ.
    pub files: Vec<String>,
    pub commit_ids: HashSet<String>,
}

impl Git {
    /// The commit that HEAD names, or `None` before the first commit.
    pub fn head(&self) -> Result<Option<String>, Explained> {
        self.commit_id(&["rev-list", "-1", "--ignore-missing", "HEAD", "--"])
    }

    /// The latest commit that the first of `revisions` shares with the others. Git refuses if there is none.
    pub fn merge_base(&self, revisions: &[&str], timeout: Duration) -> Result<String, Failure> {
        let args = [&["merge-base", "--end-of-options"], revisions].concat();
        Ok(self.output_of(&args, timeout)?.trim().to_owned())
    }

    /// The last commit of this branch before `time`. What a later merge brought in was not yet part of the branch.
    pub fn last_commit_before(&self, time: i64) -> Result<Option<String>, Explained> {
        if time <= 0 {
            return Ok(None);
        }
        let limit = format!("--min-age={}", time - 1);
        self.commit_id(&["rev-list", "-1", "--first-parent", &limit, "HEAD", "--"])
    }

    /// The oldest commit of this branch that the clone has.
    pub fn first_commit(&self) -> Result<Option<String>, Explained> {
        self.commit_id(&["rev-list", "--first-parent", "--max-parents=0", "HEAD", "--"])
    }

    pub fn changes_since(&self, commit: &str) -> Result<ChangesSince, Failure> {
        let diff = [
            "diff-tree",
            "-r",
            "-z",
            "--name-only",
            "--no-renames",
            commit,
            "HEAD",
            "--",
        ];
        let files = self.output_of(&diff, TIMEOUT)?;
        let commits = self.output_of(&["rev-list", &format!("{commit}..HEAD"), "--"], TIMEOUT)?;
        Ok(ChangesSince {
            files: files.split_terminator('\0').map(str::to_owned).collect(),
            commit_ids: commits.lines().map(str::to_owned).collect(),
        })
    }

    /// A commit's regular files at or under `paths`. A link's content is only the name of its target.
    pub fn files_at(&self, commit: &str, paths: &[&str]) -> Result<Vec<(String, Blob)>, Explained> {
        let output = self.text_of(&[&["ls-tree", "-r", "-z", commit, "--"], paths].concat())?;
        let files = output.split('\0').filter_map(|entry| {
            let (details, path) = entry.split_once('\t')?;
            let (mode, id) = details.split_once(" blob ")?;
            mode.starts_with(REGULAR_FILE_MODE_START)
                .then(|| (path.to_owned(), Blob::parse(id)))
        });
        Ok(files.collect())
    }

    /// The files that a commit deleted or moved away.
    pub fn deleted_by(&self, commit: &str) -> Result<Vec<String>, Explained> {
        let listing = [
            "-r",
            "-z",
            "--name-only",
            "--no-commit-id",
            "--no-renames",
            "--diff-filter=D",
        ];
        let output = self.text_of(&[&["diff-tree"], &listing[..], &[commit, "--"]].concat())?;
        Ok(output.split_terminator('\0').map(str::to_owned).collect())
    }

    fn commit_id(&self, args: &[&str]) -> Result<Option<String>, Explained> {
        Ok(self.text_of(args)?.lines().next().map(str::to_owned))
    }

    fn text_of(&self, args: &[&str]) -> Result<String, Explained> {
        self.finish(self.start(args), Instant::now() + MAX_READING_TIME)
    }
}
