//! Records of what was said in a conversation. They lie in the user's state folder, outside every repository, and only
//! the user can read them.

use std::fs::{self, DirBuilder};
use std::io;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::store::{is_expired, prune, replace_file};
use crate::project::Project;
use crate::sys::write::Lock;
use crate::sys::{Env, read};
use crate::text::fingerprint;

/// The most records of one kind, over all projects.
const MAX_RECORDS: usize = 1_000;

/// One kind of record. All projects share its folder, so that work in any of them prunes what the others left.
pub struct PrivateStore {
    /// There is none for a user with no home folder, and then nothing is kept.
    folder: Option<PathBuf>,
    project: PathBuf,
}

impl PrivateStore {
    pub fn new(env: &Env, project: &Project, kind: &str) -> Self {
        Self {
            folder: env.state_folder().map(|folder| folder.join(kind)),
            // The worktrees of a repository share their records, since a session can move between them.
            project: project.dir_in_main_checkout().unwrap_or_else(|| project.dir.clone()),
        }
    }

    /// The file for a key, which may be any text: it is hashed, so it cannot name a path.
    pub fn path(&self, key: &str) -> Option<PathBuf> {
        let name = format!("{}{:016x}.json", self.name_prefix(), fingerprint(key.as_bytes()));
        Some(self.folder.as_ref()?.join(name))
    }

    /// What the names of this project's files start with.
    fn name_prefix(&self) -> String {
        format!("{:016x}-", fingerprint(self.project.as_os_str().as_encoded_bytes()))
    }

    /// Every sound record of this project, in no order.
    pub fn read_all<T: DeserializeOwned>(&self) -> Vec<T> {
        let contents = self.files().into_iter().filter_map(|path| read_unless_expired(&path));
        contents
            .filter_map(|bytes| serde_json::from_slice(&bytes).ok())
            .collect()
    }

    pub fn remove_all(&self) {
        for path in self.files() {
            let _ = fs::remove_file(path);
        }
    }

    fn files(&self) -> Vec<PathBuf> {
        let Some(Ok(entries)) = self.folder.as_ref().map(fs::read_dir) else {
            return Vec::new();
        };
        let prefix = self.name_prefix();
        entries
            .flatten()
            .filter(|entry| entry.file_name().to_string_lossy().starts_with(&prefix))
            .map(|entry| entry.path())
            .collect()
    }

    /// A record that is missing, damaged or idle for too long is the default one.
    pub fn read<T: DeserializeOwned + Default>(&self, key: &str) -> T {
        let stored = self.path(key).and_then(|path| read_unless_expired(&path));
        serde_json::from_slice(&stored.unwrap_or_default()).unwrap_or_default()
    }

    /// Changes a record. Whatever fails, and whenever, it is either the old one or the new.
    pub fn update<T: DeserializeOwned + Serialize + Default, R>(
        &self,
        key: &str,
        change: impl FnOnce(&mut T) -> R,
    ) -> io::Result<R> {
        let (Some(folder), Some(path)) = (&self.folder, self.path(key)) else {
            return Err(io::Error::other("there is no home folder"));
        };
        make_private_folder(folder)?;
        let _lock = Lock::on(&[folder]).map_err(io::Error::other)?;
        if !path.is_file() {
            prune(folder, MAX_RECORDS - 1);
        }
        let mut record = self.read(key);
        let result = change(&mut record);
        // The new file begins as a temporary one, which only its owner can read.
        replace_file(&path, &serde_json::to_vec_pretty(&record)?)?;
        Ok(result)
    }

    /// Stores a text as a file of its own, which a person can open, and returns that file.
    pub fn write_markdown(&self, key: &str, text: &str) -> io::Result<PathBuf> {
        let (Some(folder), Some(path)) = (&self.folder, self.path(key)) else {
            return Err(io::Error::other("there is no home folder"));
        };
        make_private_folder(folder)?;
        prune(folder, MAX_RECORDS - 1);
        let path = path.with_extension("md");
        replace_file(&path, text.as_bytes())?;
        Ok(path)
    }

    pub fn remove(&self, key: &str) {
        if let Some(path) = self.path(key) {
            let _ = fs::remove_file(path);
        }
    }
}

fn read_unless_expired(path: &Path) -> Option<Vec<u8>> {
    let age = path.metadata().ok()?.modified().ok()?.elapsed().unwrap_or_default();
    if is_expired(age) {
        let _ = fs::remove_file(path);
        return None;
    }
    read::optional_bytes(path, "").ok()?
}

fn make_private_folder(folder: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}
