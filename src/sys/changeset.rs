//! Each file before and after a change. The dry run, the rollback and undo all come from it.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::read;
use crate::markdown::{Document, diff};

/// After this long, a diff is still right but no longer the shortest.
const DIFF_TIME: Duration = Duration::from_secs(2);

/// `None` is a file that does not exist.
#[derive(Clone, Debug)]
pub struct FileChange {
    pub path: PathBuf,
    pub shown: String,
    pub before: Option<Vec<u8>>,
    pub after: Option<Vec<u8>>,
}

/// The files are replaced in this order.
#[derive(Clone, Debug, Default)]
pub struct Changeset {
    pub files: Vec<FileChange>,
}

impl Changeset {
    /// Adds the change, unless it changes nothing.
    pub fn push(&mut self, change: FileChange) {
        if change.before != change.after {
            self.files.push(change);
        }
    }

    /// Adds the change from one document to another, each in its own encoding.
    pub fn write(&mut self, path: PathBuf, shown: &str, before: Option<&Document>, after: &Document) -> Result<()> {
        let encode = |doc: &Document| doc.encode().with_context(|| format!("cannot write {shown}"));
        let before = before.map(encode).transpose()?;
        let after = encode(after)?;
        if after.len() as u64 > read::MAX_BYTES {
            return Err(read::too_large(&format!("with this change, {shown}")));
        }
        self.push(FileChange {
            path,
            shown: shown.to_owned(),
            before,
            after: Some(after),
        });
        Ok(())
    }

    /// Adds the removal of the file that holds `before`.
    pub fn remove(&mut self, path: PathBuf, shown: &str, before: &Document) -> Result<()> {
        self.push(FileChange {
            path,
            shown: shown.to_owned(),
            before: Some(before.encode()?),
            after: None,
        });
        Ok(())
    }

    pub fn shown(&self) -> Vec<String> {
        self.files.iter().map(|file| file.shown.clone()).collect()
    }

    /// A unified diff.
    pub fn diff(&self) -> String {
        self.files.iter().map(FileChange::diff).collect()
    }
}

impl FileChange {
    fn diff(&self) -> String {
        let document = |bytes: &Option<Vec<u8>>| {
            Document::decode(bytes.clone().unwrap_or_default()).unwrap_or_else(|_| Document::new(""))
        };
        let name = |side: &str, bytes: &Option<Vec<u8>>| match bytes {
            Some(_) => format!("{side}/{}", self.shown),
            None => "/dev/null".to_owned(),
        };
        let hunks = diff::hunks(
            &document(&self.before),
            &document(&self.after),
            Instant::now() + DIFF_TIME,
        );
        format!(
            "--- {}\n+++ {}\n{hunks}",
            name("a", &self.before),
            name("b", &self.after)
        )
    }
}
