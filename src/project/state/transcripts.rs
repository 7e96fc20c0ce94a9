//! The copies of transcripts that `keep_transcripts` asks for.

use super::store::Store;
use crate::project::Project;

pub fn store(project: &Project) -> Store {
    Store::in_project(project, "transcripts")
}

/// A transcript only grows, so its length tells one compaction's copy from the next.
pub fn key(session: Option<&str>, length: u64) -> String {
    format!("{session:?} {length}")
}
