//! `--since`: the files that have changed since the merge base with a revision, committed or not.

use std::collections::BTreeSet;
use std::ops::Bound;
use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;

use super::{UNSHALLOW, hung};
use crate::error::fail;
use crate::git::covers;
use crate::git::log::Cut;
use crate::git::repo::Repo;
use crate::git::stream::TIMEOUT;
use crate::git::suffixes::{self, Names};
use crate::sys::process::Failure;
use crate::text::shell_word;
use crate::text::visible::PrintablePath;

/// One repository's changes.
pub struct Range {
    pub repo: Arc<Repo>,
    changed: BTreeSet<Arc<str>>,
    names: Names,
}

impl Range {
    /// Those of `repos` that know the revision. It is an error if none does.
    pub fn all(repos: &[Arc<Repo>], revision: &str) -> Result<Vec<Self>> {
        let mut ranges = Vec::new();
        for repo in repos {
            match Self::of(repo, revision) {
                Ok(range) => ranges.push(range),
                Err(Failure::TimedOut) => return Err(hung(repo)),
                Err(Failure::NotInstalled) => {
                    return Err(fail("--since needs git, which is not installed", "install git"));
                }
                Err(Failure::Refused) => {}
            }
        }
        if !ranges.is_empty() {
            return Ok(ranges);
        }
        if let Some(reason) = repos.first().and_then(|repo| repo.git.too_old()) {
            return Err(fail(format!("--since cannot run: {reason}"), "install a newer git"));
        }
        if let Some(repo) = repos.iter().find(|repo| repo.tree().is_none()) {
            let message = format!("--since cannot read {}: {}", repo.git.top.printable(), repo.refusal());
            return Err(fail(message, "`git status` there says more; or run it without --since"));
        }
        let revision = shell_word(revision);
        let help = match repos.first() {
            None => {
                return Err(fail(
                    "--since needs a git repository, and there is none here",
                    "run it without --since",
                ));
            }
            Some(repo) if repo.cut() == Some(Cut::Shallow) => format!("this is a shallow clone: {UNSHALLOW}"),
            Some(_) => format!("check its spelling, and fetch it; `git merge-base HEAD {revision}` says more"),
        };
        Err(fail(format!("HEAD has no merge base with {revision}"), help))
    }

    fn of(repo: &Arc<Repo>, revision: &str) -> Result<Self, Failure> {
        let run = |args: &[&str]| {
            let output = repo.git.start(args).finish(Instant::now() + TIMEOUT)?;
            Ok(String::from_utf8_lossy(&output).into_owned())
        };
        let base = run(&["merge-base", "--end-of-options", "HEAD", revision])?;
        let committed = run(&[
            "diff-tree",
            "-r",
            "-z",
            "--name-only",
            "--no-renames",
            base.trim(),
            "HEAD",
            "--",
        ])?;
        let mut changed: BTreeSet<Arc<str>> = committed.split_terminator('\0').map(Arc::from).collect();
        let hung_or_refused = || {
            if let Some(Cut::Failed(failure)) = repo.cut() {
                failure
            } else {
                Failure::Refused
            }
        };
        changed.extend(repo.tree().ok_or_else(hung_or_refused)?.uncommitted.iter().cloned());
        Ok(Self {
            repo: repo.clone(),
            names: suffixes::index(changed.iter()),
            changed,
        })
    }

    /// The changed files that are `path` or, if it ends in a slash, lie under it.
    pub fn at(&self, path: &str) -> impl Iterator<Item = &Arc<str>> {
        let from = self.changed.range::<str, _>((Bound::Included(path), Bound::Unbounded));
        from.take_while(move |changed| covers(path, changed))
    }

    pub fn has_ending(&self, suffix: &str) -> bool {
        suffixes::ending_in(&self.names, suffix).next().is_some()
    }
}
