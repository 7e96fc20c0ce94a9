//! The files that have changed since the merge base with a revision, committed or not.

use std::collections::{BTreeSet, HashSet};
use std::ops::Bound;
use std::sync::Arc;

use anyhow::Result;

use super::gaps::hung_error;
use super::repos::RepoPath;
use crate::advice::{Argument, Spelling, advice};
use crate::error::ErrorKind;
use crate::git::log::Cutoff;
use crate::git::paths::{SuffixIndex, is_at_or_under};
use crate::git::repo::Repo;
use crate::git::stream::TIMEOUT;
use crate::project::history::UNSHALLOW;
use crate::sys::process::Failure;
use crate::text::shell_word;
use crate::text::visible::PrintablePath;

const SINCE: Argument = Argument::Flag("since");

/// The changes of each repository that knows the revision.
pub struct ChangedFiles(Vec<RepoChanges>);

struct RepoChanges {
    repo: Arc<Repo>,
    files: BTreeSet<Arc<str>>,
    suffixes: SuffixIndex,
    /// The ids of the commits after the merge base.
    commits: HashSet<String>,
}

impl ChangedFiles {
    /// Fails if none of `repos` knows the revision.
    pub fn read(repos: &[Arc<Repo>], revision: &str, spelling: &dyn Spelling) -> Result<Self> {
        let option = spelling.argument(&SINCE);
        let mut found = Vec::new();
        for repo in repos {
            match RepoChanges::read(repo, revision) {
                Ok(changes) => found.push(changes),
                Err(Failure::TimedOut) => return Err(hung_error(repo)),
                Err(Failure::NotInstalled) => {
                    let message = format!("{option} needs git, which is not installed");
                    return Err(ErrorKind::System.error(message, "install git"));
                }
                Err(Failure::Refused) => {}
            }
        }
        if found.is_empty() {
            return Err(no_merge_base_error(repos, revision, &option));
        }
        Ok(Self(found))
    }

    /// Whether the file, or any file under the folder, has changed.
    pub fn contains(&self, path: &RepoPath) -> bool {
        self.files_at(path).next().is_some()
    }

    /// Whether a file has changed that is directly in the folder.
    pub fn has_file_directly_in(&self, folder: &RepoPath) -> bool {
        self.files_at(folder)
            .any(|file| !file[folder.path.len()..].contains('/'))
    }

    pub fn has_commit(&self, id: &str) -> bool {
        self.0.iter().any(|changes| changes.commits.contains(id))
    }

    pub fn has_path_ending_in(&self, suffix: &str) -> bool {
        self.0
            .iter()
            .any(|changes| changes.suffixes.ending_in(suffix).next().is_some())
    }

    fn files_at<'a>(&'a self, path: &'a RepoPath) -> impl Iterator<Item = &'a Arc<str>> {
        let of_repo = self.0.iter().filter(|changes| path.is_in(&changes.repo));
        of_repo.flat_map(|changes| changes.files_at(&path.path))
    }
}

impl RepoChanges {
    fn read(repo: &Arc<Repo>, revision: &str) -> Result<Self, Failure> {
        let base = repo.git.merge_base(&["HEAD", revision], TIMEOUT)?;
        let committed = repo.git.changes_since(&base)?;
        let Some(tree) = repo.tree() else {
            return Err(match repo.cutoff() {
                Some(Cutoff::Failed(failure)) => failure,
                _ => Failure::Refused,
            });
        };
        let mut files: BTreeSet<Arc<str>> = committed.files.into_iter().map(Arc::from).collect();
        files.extend(tree.uncommitted.iter().cloned());
        Ok(Self {
            repo: repo.clone(),
            suffixes: SuffixIndex::new(files.iter()),
            files,
            commits: committed.commit_ids,
        })
    }

    fn files_at(&self, path: &str) -> impl Iterator<Item = &Arc<str>> {
        let from_path_on = self.files.range::<str, _>((Bound::Included(path), Bound::Unbounded));
        from_path_on.take_while(move |file| is_at_or_under(file, path))
    }
}

/// Why no repository has a merge base with the revision. `option` is what the user calls `SINCE`.
fn no_merge_base_error(repos: &[Arc<Repo>], revision: &str, option: &str) -> anyhow::Error {
    let Some(first) = repos.first() else {
        let message = format!("{option} needs a git repository, and there is none here");
        return ErrorKind::NotFound.error(message, advice!["run it without ", SINCE]);
    };
    if let Some(reason) = first.git.too_old() {
        return ErrorKind::System.error(format!("{option} cannot run: {reason}"), "install a newer git");
    }
    if let Some(repo) = repos.iter().find(|repo| repo.tree().is_none()) {
        let message = format!("{option} cannot read {}: {}", repo.git.top.printable(), repo.refusal());
        return ErrorKind::System.error(
            message,
            advice!["`git status` there says more; or run it without ", SINCE],
        );
    }
    let revision = shell_word(revision);
    if !matches!(first.git.head(), Ok(Some(_))) {
        let message = format!("there is no commit yet to compare with {revision}");
        return ErrorKind::NotFound.error(message, advice!["run it without ", SINCE]);
    }
    let advice = if first.cutoff() == Some(Cutoff::Shallow) {
        format!("this is a shallow clone: {UNSHALLOW}")
    } else {
        format!("check its spelling, and fetch it; `git merge-base HEAD {revision}` says more")
    };
    ErrorKind::NotFound.error(format!("HEAD has no merge base with {revision}"), advice)
}
