//! Whether a rename that git reports is sure. Git pairs files that are half alike, so it also calls the largest piece of
//! a file that was split its new name.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, OnceLock};

use super::blob::Blob;
use super::file_change::FileChange;
use super::paths::shared_last_parts;
use super::stream::{NUL, Stream};
use crate::sys::parallel::lock;
use crate::sys::process::Failure;

/// A file was split if lines of this many bytes left it for other files. Less may be a brace or an `else`.
const MIN_SPLIT_BYTES: usize = 20;
/// In a change of more files than this, they are not searched for the lines that a renamed file lost.
const MAX_SEARCHED_FILES: usize = 500;

/// Gives a blob's bytes.
type ReadBlob<'a> = &'a dyn Fn(Blob) -> Option<Vec<u8>>;
/// A file's distinct lines, without the space around them.
type LineSet = HashSet<Vec<u8>>;

/// Where a file went.
#[derive(Clone)]
pub struct RenameTarget {
    pub path: Arc<str>,
    /// False where the file was split, or could as well have gone elsewhere.
    pub is_sure: bool,
}

/// What one commit, or the index, changes.
#[derive(Default)]
pub struct TreeDiff {
    /// By their old paths.
    renames: HashMap<String, FileChange>,
    /// The paths that are new, by their content.
    new_paths: HashMap<Blob, Vec<Arc<str>>>,
    /// The files that are new or whose content changed.
    edits: Vec<FileChange>,
    /// The lines that those files gained, if they could all be read.
    gained_lines: OnceLock<Option<LineSet>>,
    /// The answers of `follow` by the old path, since one file may be asked about many times.
    followed: Mutex<HashMap<String, RenameTarget>>,
}

impl TreeDiff {
    /// Reads entries in git's raw format for as long as they come.
    pub fn read(stream: &mut Stream) -> Result<Self, Failure> {
        let mut diff = Self::default();
        while stream.peek()? == Some(b':') {
            let details = stream.required_field(NUL)?;
            let change = FileChange::read(&details, stream)?;
            if change.renamed_from.is_some() || change.is_addition() {
                diff.new_paths.entry(change.new).or_default().push(change.path.clone());
            }
            if let Some(old_path) = &change.renamed_from {
                diff.renames.insert(old_path.clone(), change.clone());
            }
            if change.changes_content() && !change.is_deletion() && !change.is_submodule {
                diff.edits.push(change);
            }
        }
        Ok(diff)
    }

    /// Where git says that `path` went.
    pub fn follow(&self, path: &str, read_blob: ReadBlob) -> Option<RenameTarget> {
        let rename = self.renames.get(path)?;
        let mut followed = lock(&self.followed);
        let target = followed.entry(path.to_owned()).or_insert_with(|| RenameTarget {
            path: rename.path.clone(),
            is_sure: self.is_best_match(path, rename) && self.was_split(rename, read_blob) == Some(false),
        });
        Some(target.clone())
    }

    /// Among new files with one content, only the names can tell which is the old one. The same goes for an empty file,
    /// which is like any other empty file.
    fn is_best_match(&self, old_path: &str, rename: &FileChange) -> bool {
        let shared_parts = shared_last_parts(old_path, &rename.path);
        if shared_parts == 0 && rename.new.is_empty_file() {
            return false;
        }
        let same_content = self.new_paths.get(&rename.new).into_iter().flatten();
        same_content
            .filter(|other| **other != rename.path)
            .all(|other| shared_last_parts(old_path, other) < shared_parts)
    }

    /// Whether lines that the file lost turn up in other files. `None` if that cannot be told.
    fn was_split(&self, rename: &FileChange, read_blob: ReadBlob) -> Option<bool> {
        if !rename.changes_content() {
            return Some(false);
        }
        let before = lines_of(rename.old, read_blob)?;
        let after = lines_of(rename.new, read_blob)?;
        let lost_bytes: usize = before.difference(&after).map(Vec::len).sum();
        if lost_bytes < MIN_SPLIT_BYTES {
            return Some(false);
        }
        let gained = self
            .gained_lines
            .get_or_init(|| self.read_gained_lines(read_blob))
            .as_ref()?;
        let moved_lines = before.difference(&after).filter(|line| gained.contains(*line));
        Some(moved_lines.map(Vec::len).sum::<usize>() >= MIN_SPLIT_BYTES)
    }

    fn read_gained_lines(&self, read_blob: ReadBlob) -> Option<LineSet> {
        if self.edits.len() > MAX_SEARCHED_FILES {
            return None;
        }
        let mut gained = LineSet::new();
        for edit in &self.edits {
            let before = lines_of(edit.old, read_blob)?;
            let after = lines_of(edit.new, read_blob)?;
            gained.extend(after.into_iter().filter(|line| !before.contains(line)));
        }
        Some(gained)
    }
}

fn lines_of(blob: Blob, read_blob: ReadBlob) -> Option<LineSet> {
    let bytes = if blob == Blob::ABSENT {
        Vec::new()
    } else {
        read_blob(blob)?
    };
    let lines = bytes.split(|&byte| byte == b'\n');
    Some(lines.map(|line| line.trim_ascii().to_vec()).collect())
}
