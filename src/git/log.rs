//! One `git log` for the whole run, indexed by path, and read only as far back as a question needs.
//!
//! A commit is known by its index in the log: 0 is the newest.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Bound;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Git;
use super::blob::Blob;
use super::commits::{Commit, CommitReader, LogRequest};
use super::file_change::FileChange;
use super::paths::{SuffixIndex, is_at_or_under};
use crate::sys::process::Failure;

/// How long the log is read for in all. What lies further back is unknown, as in a shallow clone.
pub const MAX_READING_TIME: Duration = Duration::from_secs(60);

/// What one commit did to files.
pub struct CommitFiles {
    /// The paths whose content it changed.
    pub paths: Vec<Arc<str>>,
    pub has_additions: bool,
}

/// What a commit did to one path.
#[derive(Clone)]
pub struct PathChange {
    pub commit: usize,
    pub old: Blob,
    pub new: Blob,
    /// The other path of a rename that left the content as it was.
    pub rename_partner: Option<Arc<str>>,
}

/// The change that gave a file one of its contents.
pub struct ContentOrigin {
    pub commit: usize,
    /// The file's path in that commit.
    pub path: Arc<str>,
    /// The file's content before that commit.
    pub replaced: Blob,
}

/// Why the log ends before the history does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cutoff {
    Shallow,
    TooLong,
    Failed(Failure),
}

#[derive(Default)]
pub struct Log {
    /// `None` once there is no more to read.
    reader: Option<CommitReader>,
    reading_time: Duration,
    /// The ids of the commits at which a shallow clone ends.
    shallow_ends: HashSet<String>,
    pub cutoff: Option<Cutoff>,
    /// What git wrote to its standard error, if it failed.
    pub error_text: Option<String>,
    /// The commits that have been read so far.
    pub commits: Vec<Commit>,
    /// The files of each of `commits`.
    pub files: Vec<CommitFiles>,
    /// Each path's changes, newest first.
    changes: BTreeMap<Arc<str>, Vec<PathChange>>,
    suffixes: Option<SuffixIndex>,
}

impl Log {
    pub fn start(git: &Git) -> Self {
        let mut log = Self {
            shallow_ends: git.shallow_ends(),
            ..Self::default()
        };
        if !log.shallow_ends.is_empty() {
            log.cutoff = Some(Cutoff::Shallow);
        }
        match CommitReader::start(git, &LogRequest::default()) {
            Ok(reader) => log.reader = Some(reader),
            Err(failure) => log.cutoff = Some(Cutoff::Failed(failure)),
        }
        log
    }

    /// The newest change to `path`.
    pub fn last_change(&mut self, path: &str) -> Option<PathChange> {
        self.find_change(path, 0, |_| true)
    }

    /// The change that gave `path` the content `blob`, from the commit `newest` back and through plain renames. Going by
    /// the content passes over the changes that a merge threw away.
    pub fn origin(&mut self, path: &str, blob: Blob, newest: usize) -> Option<ContentOrigin> {
        self.find_through_renames(path, newest, |change| change.new == blob)
    }

    /// The commit that created the file which is now at `path`, through plain renames.
    pub fn creation(&mut self, path: &str) -> Option<usize> {
        let addition = self.find_through_renames(path, 0, |change| change.old == Blob::ABSENT)?;
        Some(addition.commit)
    }

    /// Like `find_change`, but where the change is a plain rename, the search goes on under the earlier path.
    fn find_through_renames(
        &mut self,
        path: &str,
        mut newest: usize,
        is_wanted: impl Fn(&PathChange) -> bool,
    ) -> Option<ContentOrigin> {
        let mut path = Arc::from(path);
        loop {
            let change = self.find_change(&path, newest, &is_wanted)?;
            if let Some(earlier_path) = change.rename_partner {
                path = earlier_path;
                newest = change.commit + 1;
            } else if self.is_shallow_end(change.commit) {
                return None;
            } else {
                return Some(ContentOrigin {
                    commit: change.commit,
                    path,
                    replaced: change.old,
                });
            }
        }
    }

    /// What a commit that has been read did to `path`.
    pub fn change_in(&self, commit: usize, path: &str) -> Option<&PathChange> {
        let changes = self.changes_read(path);
        let index = changes.binary_search_by_key(&commit, |change| change.commit).ok()?;
        Some(&changes[index])
    }

    /// Every path of the whole history.
    pub fn all_paths(&mut self) -> impl Iterator<Item = &Arc<str>> {
        while self.read_commit() {}
        self.changes.keys()
    }

    /// How many commits have been made since `time`.
    pub fn count_since(&mut self, time: i64) -> usize {
        while self.commits.last().is_none_or(|oldest| oldest.committed > time) {
            if !self.read_commit() {
                break;
            }
        }
        self.commits.partition_point(|commit| commit.committed > time)
    }

    /// The paths read so far that are `path` or, if it ends in a slash, lie under it.
    pub fn paths_at(&self, path: &str) -> impl Iterator<Item = &Arc<str>> {
        self.changes
            .range::<str, _>((Bound::Included(path), Bound::Unbounded))
            .map(|(known, _)| known)
            .take_while(move |known| is_at_or_under(known, path))
    }

    /// Those of the newest `count` commits that changed `path`. A merge or a shallow clone's end only seems to.
    pub fn commits_changing(&self, path: &str, count: usize) -> Vec<usize> {
        let mut found = Vec::new();
        for file in self.paths_at(path) {
            for change in self
                .changes_read(file)
                .iter()
                .take_while(|change| change.commit < count)
            {
                if !self.commits[change.commit].is_merge && !self.is_shallow_end(change.commit) {
                    found.push(change.commit);
                }
            }
        }
        found
    }

    /// Every path and folder of the whole history that ends in `suffix`.
    pub fn ending_in(&mut self, suffix: &str) -> Vec<Arc<str>> {
        while self.read_commit() {}
        let suffixes = self
            .suffixes
            .get_or_insert_with(|| SuffixIndex::new(self.changes.keys()));
        suffixes.ending_in(suffix).cloned().collect()
    }

    /// The first change to `path` that `is_wanted` accepts, from the commit `newest` back.
    fn find_change(
        &mut self,
        path: &str,
        newest: usize,
        is_wanted: impl Fn(&PathChange) -> bool,
    ) -> Option<PathChange> {
        let mut searched = self.changes_read(path).partition_point(|change| change.commit < newest);
        loop {
            let changes = self.changes_read(path);
            let mut unsearched = changes[searched..].iter();
            if let Some(change) = unsearched.find(|change| change.commit >= newest && is_wanted(change)) {
                return Some(change.clone());
            }
            searched = changes.len();
            if !self.read_commit() {
                return None;
            }
        }
    }

    /// A shallow clone ends at such a commit, so it seems to add every file.
    fn is_shallow_end(&self, commit: usize) -> bool {
        self.shallow_ends.contains(&*self.commits[commit].id)
    }

    fn changes_read(&self, path: &str) -> &[PathChange] {
        self.changes.get(path).map_or(&[], Vec::as_slice)
    }

    /// Reads one more commit, and says whether there was one.
    fn read_commit(&mut self) -> bool {
        let Some(mut reader) = self.reader.take() else {
            return false;
        };
        let started = Instant::now();
        match reader.next_commit() {
            Ok(Some((commit, changes))) => {
                self.add_changes(self.commits.len(), changes);
                self.commits.push(commit);
            }
            Ok(None) => return false,
            Err(failure) => {
                self.cutoff = Some(Cutoff::Failed(failure));
                self.error_text = reader.error_text();
                return false;
            }
        }
        self.reading_time += started.elapsed();
        if !reader.has_ended() {
            if self.reading_time > MAX_READING_TIME {
                self.cutoff = Some(Cutoff::TooLong);
            } else {
                self.reader = Some(reader);
            }
        }
        true
    }

    fn add_changes(&mut self, commit: usize, changes: Vec<FileChange>) {
        self.files.push(CommitFiles {
            paths: Vec::new(),
            has_additions: changes.iter().any(FileChange::is_addition),
        });
        let mut partners = rename_partners(&changes);
        for (index, change) in changes.into_iter().enumerate() {
            if !change.changes_content() {
                continue;
            }
            let entry = self.changes.entry(change.path);
            self.files[commit].paths.push(entry.key().clone());
            // Most paths change only once, and a vector would otherwise make room for four changes.
            let of_path = entry.or_insert_with(|| Vec::with_capacity(1));
            of_path.push(PathChange {
                commit,
                old: change.old,
                new: change.new,
                rename_partner: partners.remove(&index),
            });
        }
    }
}

/// Pairs each deleted file with an added one of the same content, and gives each one's index the other's path. Where
/// several files have that content, as untouched templates do, their order decides, since a moved folder keeps it.
fn rename_partners(changes: &[FileChange]) -> HashMap<usize, Arc<str>> {
    let mut deleted: HashMap<Blob, Vec<usize>> = HashMap::new();
    for (index, change) in changes.iter().enumerate().rev() {
        if change.is_deletion() {
            deleted.entry(change.old).or_default().push(index);
        }
    }
    let mut partners = HashMap::new();
    for (index, change) in changes.iter().enumerate() {
        if change.is_addition()
            && let Some(source) = deleted.get_mut(&change.new).and_then(Vec::pop)
        {
            partners.insert(index, changes[source].path.clone());
            partners.insert(source, change.path.clone());
        }
    }
    partners
}
