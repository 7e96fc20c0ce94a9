//! Each file before and after a change. The dry run, the rollback and undo all come from it.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::read;
use crate::markdown::{Document, diff};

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
        let (before, after) = (before.map(encode).transpose()?, encode(after)?);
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
        let doc = |bytes: &Option<Vec<u8>>| {
            Document::decode(bytes.clone().unwrap_or_default()).unwrap_or_else(|_| Document::new(""))
        };
        let one = |file: &FileChange| {
            let name = |side: &str, bytes: &Option<Vec<u8>>| {
                if bytes.is_some() {
                    format!("{side}/{}", file.shown)
                } else {
                    "/dev/null".to_owned()
                }
            };
            let hunks = diff::hunks(
                &doc(&file.before),
                &doc(&file.after),
                Instant::now() + Duration::from_secs(2),
            );
            format!(
                "--- {}\n+++ {}\n{hunks}",
                name("a", &file.before),
                name("b", &file.after)
            )
        };
        self.files.iter().map(one).collect()
    }
}
