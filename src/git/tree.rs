//! A work tree as it is now: the files that git tracks, and the changes that are not committed.

use std::collections::{BTreeSet, HashSet};
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use super::log::{self, Blob};
use super::stream::TIMEOUT;
use super::suffixes::{self, Names};
use super::{Explained, Git, Running};

#[derive(Default)]
pub struct Tree {
    /// The index, in the order of the paths.
    tracked: Vec<(Arc<str>, Blob)>,
    /// Each ends in a slash.
    pub submodules: Vec<String>,
    /// What is modified, new or deleted.
    pub uncommitted: BTreeSet<Arc<str>>,
    deleted: BTreeSet<Arc<str>>,
    /// The old paths of staged renames.
    pub renamed: HashSet<String>,
    names: OnceLock<Names>,
}

/// The commands that list a tree, while they run.
pub struct Listing([Running; 2]);

impl Listing {
    pub fn start(git: &Git) -> Self {
        let status = [
            "status",
            "--porcelain",
            "-z",
            "-uall",
            "--find-renames",
            "--ignore-submodules=all",
        ];
        Self([git.start(["ls-files", "--stage", "-z"]), git.start(status)])
    }

    pub fn finish(self, git: &Git) -> Result<Tree, Explained> {
        let ([index, status], deadline, mut tree) = (self.0, Instant::now() + TIMEOUT, Tree::default());
        for entry in String::from_utf8_lossy(&git.finish(index, deadline)?).split('\0') {
            let Some((details, path)) = entry.split_once('\t') else {
                continue;
            };
            match details.split_once(' ') {
                Some(("160000", _)) => tree.submodules.push(format!("{path}/")),
                Some((_, id)) => tree.tracked.push((path.into(), log::blob(id))),
                None => {}
            }
        }
        tree.tracked.sort();
        let status = git.finish(status, deadline)?;
        let status = String::from_utf8_lossy(&status);
        let mut fields = status.split('\0');
        while let Some((letters, path)) = fields.next().and_then(|entry| entry.split_at_checked(3)) {
            if letters.contains(['R', 'C'])
                && let Some(source) = fields.next().filter(|_| letters.contains('R'))
            {
                tree.renamed.insert(source.to_owned());
                tree.deleted.insert(source.into());
            }
            if letters.contains('D') {
                &mut tree.deleted
            } else {
                &mut tree.uncommitted
            }
            .insert(path.into());
        }
        // `git rm --cached` lists a file both as deleted and as new.
        tree.deleted.retain(|path| !tree.uncommitted.contains(path));
        tree.uncommitted.extend(tree.deleted.iter().cloned());
        Ok(tree)
    }
}

impl Tree {
    pub fn blob(&self, path: &str) -> Option<Blob> {
        let index = self
            .tracked
            .binary_search_by(|(tracked, _)| (**tracked).cmp(path))
            .ok()?;
        Some(self.tracked[index].1)
    }

    /// The files and folders that end in `suffix`. Those that a sparse checkout leaves out count too.
    pub fn ending_in<'a>(&'a self, suffix: &'a str) -> impl Iterator<Item = &'a Arc<str>> {
        let names = self.names.get_or_init(|| {
            let new = self.uncommitted.iter().filter(|path| self.blob(path).is_none());
            let all = self.tracked.iter().map(|(path, _)| path).chain(new);
            suffixes::index(all.filter(|path| !self.deleted.contains(*path)))
        });
        suffixes::ending_in(names, suffix)
    }
}
