//! Records in the user's own state folder, which no clone or pull can bring along.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::ErrorKind;
use crate::sys::env::HOME_VARIABLE;
use crate::sys::{Changeset, Env, FileChange, read};
use crate::text::fingerprint;
use crate::text::visible::PrintablePath;

/// One kind of record about one project or file.
pub struct UserRecord {
    path: Option<PathBuf>,
}

impl UserRecord {
    pub fn new(env: &Env, kind: &str, about: &Path) -> Self {
        let name = format!("{kind}-{:016x}.json", fingerprint(about.as_os_str().as_encoded_bytes()));
        Self {
            path: env.state_folder().map(|folder| folder.join(name)),
        }
    }

    pub fn read<T: DeserializeOwned>(&self) -> Option<T> {
        serde_json::from_slice(&read::optional_bytes(self.path.as_ref()?, "").ok()??).ok()
    }

    /// Replaces the record, or removes it.
    pub fn write(&self, record: Option<&impl Serialize>) -> Result<()> {
        let is_stored = self.path.as_ref().is_some_and(|path| path.exists());
        if record.is_none() && !is_stored {
            return Ok(());
        }
        let Some(path) = &self.path else {
            return Err(ErrorKind::System.error(
                "there is no home folder to keep this in",
                format!("set {HOME_VARIABLE} or XDG_STATE_HOME"),
            ));
        };
        let folder = path.parent().unwrap_or(path);
        let shown = path.printable();
        std::fs::create_dir_all(folder).map_err(|error| crate::sys::write::unwritable(&shown, &error))?;
        let plan = || {
            let before = read::optional_bytes(path, &shown)?;
            let after = record.map(serde_json::to_vec_pretty).transpose()?;
            let mut changeset = Changeset::default();
            changeset.push(FileChange {
                path: path.clone(),
                shown: shown.clone(),
                before,
                after,
            });
            Ok((changeset, ()))
        };
        crate::sys::write::Lock::on(&[folder])?.write(plan, |_, ()| {})?;
        // This succeeds only when the last record is gone.
        let _ = std::fs::remove_dir(folder);
        Ok(())
    }
}
