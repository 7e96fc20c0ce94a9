//! Facts from the disk that are looked up once a run, since tasks share many of their paths.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use crate::markdown::Document;
use crate::project::Project;
use crate::sys::parallel::lock;
use crate::sys::{absolute, read};

pub struct DiskCache<'a> {
    project: &'a Project,
    exists: Mutex<HashMap<String, bool>>,
    line_counts: Mutex<HashMap<PathBuf, Option<usize>>>,
}

impl<'a> DiskCache<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self {
            project,
            exists: Mutex::default(),
            line_counts: Mutex::default(),
        }
    }

    /// Whether there is anything at `path`, which starts from the project's folder.
    pub fn exists_in_project(&self, path: &str) -> bool {
        if let Some(&exists) = lock(&self.exists).get(path) {
            return exists;
        }
        let exists = absolute(&self.project.dir, Path::new(path)).exists();
        lock(&self.exists).insert(path.to_owned(), exists);
        exists
    }

    /// `None` for a file that cannot or may not be read.
    pub fn line_count(&self, path: &Path) -> Option<usize> {
        *lock(&self.line_counts)
            .entry(path.to_owned())
            .or_insert_with(|| self.count_lines(path))
    }

    fn count_lines(&self, path: &Path) -> Option<usize> {
        if !self.project.may_quote(path) {
            return None;
        }
        let bytes = read::optional_bytes(path, "").ok()??;
        Some(Document::decode(bytes).ok()?.lines().count())
    }
}

/// What a folder holds. One that cannot be listed holds nothing.
pub fn entries(dir: &Path) -> impl Iterator<Item = std::fs::DirEntry> {
    dir.read_dir().into_iter().flatten().flatten()
}
