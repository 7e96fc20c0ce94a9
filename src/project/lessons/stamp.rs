//! Telling that files have changed, without reading them.

use std::fs::Metadata;
use std::time::UNIX_EPOCH;

use serde::{Deserialize, Serialize};

use crate::project::Project;
use crate::text::fingerprint;

/// A file or a folder as it was once seen. A folder changes when a name in it is added, replaced or removed.
#[derive(Clone, PartialEq, Eq, Deserialize, Serialize)]
pub struct Stamp {
    /// From the project.
    pub path: String,
    /// Of the size and the time of the last change. `None` if nothing was there.
    #[serde(rename = "is")]
    digest: Option<u64>,
}

impl Stamp {
    pub fn take(project: &Project, path: String) -> Self {
        let digest = digest(project, &path);
        Self { path, digest }
    }

    pub fn holds(&self, project: &Project) -> bool {
        digest(project, &self.path) == self.digest
    }
}

fn digest(project: &Project, path: &str) -> Option<u64> {
    let metadata: Metadata = project.dir.join(path).metadata().ok()?;
    let modified = metadata.modified().ok()?.duration_since(UNIX_EPOCH).unwrap_or_default();
    Some(fingerprint(&modified.as_nanos().to_le_bytes()) ^ metadata.len())
}
