//! A work tree as it is now: the files that git tracks, and the changes that are not committed.

use std::collections::{BTreeSet, HashSet};
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use super::blob::Blob;
use super::explain::Explained;
use super::paths::SuffixIndex;
use super::status::{Status, StatusQuery};
use super::stream::TIMEOUT;
use super::{Git, SUBMODULE_MODE};
use crate::sys::process::Running;

const INDEX_ARGS: &[&str] = &["ls-files", "--stage", "-z"];

#[derive(Default)]
pub struct WorkTree {
    /// The index, in the order of the paths.
    tracked: Vec<TrackedFile>,
    /// Each ends in a slash.
    pub submodules: Vec<String>,
    /// What is modified, new or deleted.
    pub uncommitted: BTreeSet<Arc<str>>,
    deleted: BTreeSet<Arc<str>>,
    /// The old paths of staged renames.
    pub renamed: HashSet<String>,
    suffixes: OnceLock<SuffixIndex>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct TrackedFile {
    path: Arc<str>,
    blob: Blob,
}

/// The commands that list a work tree, while they run.
pub struct WorkTreeQuery {
    index: Running,
    status: StatusQuery,
}

impl WorkTreeQuery {
    pub fn start(git: &Git) -> Self {
        Self {
            index: git.start(INDEX_ARGS),
            status: StatusQuery::of_files_with_renames(git),
        }
    }

    pub fn finish(self, git: &Git) -> Result<WorkTree, Explained> {
        let deadline = Instant::now() + TIMEOUT;
        let mut tree = WorkTree::default();
        tree.read_index(&git.finish(self.index, deadline)?);
        tree.add_uncommitted(self.status.finish(git, deadline)?);
        Ok(tree)
    }
}

impl WorkTree {
    /// The staged content of a file, if git tracks it.
    pub fn blob(&self, path: &str) -> Option<Blob> {
        let index = self.tracked.binary_search_by(|file| (*file.path).cmp(path)).ok()?;
        Some(self.tracked[index].blob)
    }

    /// The files and folders that end in `suffix`. Those that a sparse checkout leaves out count too.
    pub fn ending_in<'a>(&'a self, suffix: &'a str) -> impl Iterator<Item = &'a Arc<str>> {
        let suffixes = self.suffixes.get_or_init(|| {
            let tracked = self.tracked.iter().map(|file| &file.path);
            let untracked = self.uncommitted.iter().filter(|path| self.blob(path).is_none());
            SuffixIndex::new(tracked.chain(untracked).filter(|path| !self.deleted.contains(*path)))
        });
        suffixes.ending_in(suffix)
    }

    /// Each entry is `MODE BLOB STAGE`, a tab and the path.
    fn read_index(&mut self, output: &str) {
        for entry in output.split('\0') {
            let Some((details, path)) = entry.split_once('\t') else {
                continue;
            };
            match details.split_once(' ') {
                Some((SUBMODULE_MODE, _)) => self.submodules.push(format!("{path}/")),
                Some((_mode, id)) => self.tracked.push(TrackedFile {
                    path: path.into(),
                    blob: Blob::parse(id),
                }),
                None => {}
            }
        }
        self.tracked.sort();
    }

    fn add_uncommitted(&mut self, status: Status) {
        for file in status.files {
            if let Some(old_path) = file.renamed_from {
                self.deleted.insert(old_path.as_str().into());
                self.renamed.insert(old_path);
            }
            if file.is_deleted {
                self.deleted.insert(file.path.into());
            } else {
                self.uncommitted.insert(file.path.into());
            }
        }
        // `git rm --cached` lists a file both as deleted and as new.
        self.deleted.retain(|path| !self.uncommitted.contains(path));
        self.uncommitted.extend(self.deleted.iter().cloned());
    }
}
