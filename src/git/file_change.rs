//! What a commit did to one file, as git's logs and diffs list it.

use std::sync::Arc;

use super::SUBMODULE_MODE;
use super::blob::Blob;
use super::stream::{NUL, Stream};
use crate::sys::process::Failure;

/// In a listing of names only, all blobs are `ABSENT`.
#[derive(Clone)]
pub struct FileChange {
    pub path: Arc<str>,
    /// Only where git was asked to find renames.
    pub renamed_from: Option<String>,
    /// The content in the first parent.
    pub old: Blob,
    old_in_other_parents: Vec<Blob>,
    pub new: Blob,
    pub is_submodule: bool,
}

impl FileChange {
    /// Reads the paths that follow `details`, an entry's first field. That ends in a status, before which the raw
    /// format has a colon for each parent, a mode for each parent and for the result, and then their blobs.
    pub(super) fn read(details: &str, stream: &mut Stream) -> Result<Self, Failure> {
        let words: Vec<&str> = details.trim_start_matches(':').split(' ').collect();
        let (status, versions) = words.split_last().ok_or(Failure::Refused)?;
        let (modes, blobs) = versions.split_at(versions.len() / 2);
        let mut blobs = blobs.iter().map(|id| Blob::parse(id));
        // A merge's entry has only the new path.
        let has_two_paths = status.starts_with('R') && !details.starts_with("::");
        let renamed_from = if has_two_paths {
            Some(stream.required_field(NUL)?)
        } else {
            None
        };
        Ok(Self {
            path: stream.required_field(NUL)?.into(),
            renamed_from,
            old: blobs.next().unwrap_or(Blob::ABSENT),
            new: blobs.next_back().unwrap_or(Blob::ABSENT),
            old_in_other_parents: blobs.collect(),
            is_submodule: modes.contains(&SUBMODULE_MODE),
        })
    }

    /// The content in each parent that has the file.
    pub fn in_parents(&self) -> Vec<Blob> {
        let all = [&self.old].into_iter().chain(&self.old_in_other_parents);
        all.copied().filter(|&blob| blob != Blob::ABSENT).collect()
    }

    pub fn is_addition(&self) -> bool {
        self.old == Blob::ABSENT
    }

    pub fn is_deletion(&self) -> bool {
        self.new == Blob::ABSENT
    }

    /// False where only the file's mode or name changed.
    pub fn changes_content(&self) -> bool {
        self.old != self.new
    }
}
