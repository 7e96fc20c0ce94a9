//! Records of what was said in a conversation. They lie in the user's state folder, outside every repository, and only
//! the user can read them.

use std::fs::{self, DirBuilder, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::store::{self, is_expired, prune, replace_file};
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
    /// Whether a record goes when it has been idle for too long, or to make room.
    expires: bool,
}

impl PrivateStore {
    pub fn new(env: &Env, project: &Project, kind: &str) -> Self {
        Self {
            folder: env.state_folder().map(|folder| folder.join(kind)),
            // The worktrees of a repository share their records, since a session can move between them.
            project: project.dir_in_main_checkout().unwrap_or_else(|| project.dir.clone()),
            expires: true,
        }
    }

    /// For a kind of record that holds no words, and must last as long as the agents' transcripts do.
    pub fn lasting(env: &Env, project: &Project, kind: &str) -> Self {
        Self {
            expires: false,
            ..Self::new(env, project, kind)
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

    /// The bytes of every record of this project, in no order.
    pub fn read_all(&self) -> Vec<Vec<u8>> {
        let files = self.files().into_iter();
        files.filter_map(|path| self.read_unless_expired(&path)).collect()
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
        serde_json::from_slice(&self.read_bytes(key)).unwrap_or_default()
    }

    /// A record that is missing or idle for too long has no bytes.
    pub fn read_bytes(&self, key: &str) -> Vec<u8> {
        let stored = self.path(key).and_then(|path| self.read_unless_expired(&path));
        stored.unwrap_or_default()
    }

    /// Changes a record. Whatever fails, and whenever, it is either the old one or the new.
    pub fn update<T: DeserializeOwned + Serialize + Default, R>(
        &self,
        key: &str,
        change: impl FnOnce(&mut T) -> R,
    ) -> io::Result<R> {
        self.update_bytes(key, |bytes| {
            let mut record = serde_json::from_slice(bytes).unwrap_or_default();
            let result = change(&mut record);
            *bytes = serde_json::to_vec_pretty(&record)?;
            Ok(result)
        })
    }

    /// The same as [`Self::update`], for a record that has a form of its own.
    pub fn update_bytes<R>(&self, key: &str, change: impl FnOnce(&mut Vec<u8>) -> io::Result<R>) -> io::Result<R> {
        let (folder, path) = self.folder_and_path(key)?;
        make_private_folder(folder)?;
        let _lock = Lock::on(&[folder]).map_err(io::Error::other)?;
        if !path.is_file() {
            self.make_room(folder);
        }
        let mut bytes = self.read_bytes(key);
        let result = change(&mut bytes)?;
        // The new file begins as a temporary one, which only its owner can read.
        replace_file(&path, &bytes)?;
        Ok(result)
    }

    /// Changes a record that a crash of the machine may cost. Replacing a file takes longer than all else that a hook
    /// does, so this is for what changes at every prompt.
    pub fn update_in_place<T: DeserializeOwned + Serialize + Default, R>(
        &self,
        key: &str,
        change: impl FnOnce(&mut T) -> R,
    ) -> io::Result<R> {
        let (folder, path) = self.folder_and_path(key)?;
        if self.size_unless_expired(&path).is_none() {
            make_private_folder(folder)?;
            self.make_room(folder);
        }
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let file = options.read(true).write(true).create(true).truncate(false).open(path)?;
        store::update_in_place(file, read::MAX_BYTES, change)
    }

    /// Adds to the end of a record, if there is one of fewer than `max_bytes`. Returns whether it did.
    pub fn append(&self, key: &str, bytes: &[u8], max_bytes: u64) -> io::Result<bool> {
        let (folder, path) = self.folder_and_path(key)?;
        if self.size_unless_expired(&path).is_none_or(|size| size >= max_bytes) {
            return Ok(false);
        }
        // Without the lock, the bytes could go into a file that is about to be replaced.
        let _lock = Lock::on(&[folder]).map_err(io::Error::other)?;
        File::options().append(true).open(path)?.write_all(bytes)?;
        Ok(true)
    }

    fn folder_and_path(&self, key: &str) -> io::Result<(&Path, PathBuf)> {
        let found = self.folder.as_deref().zip(self.path(key));
        found.ok_or_else(|| io::Error::other("there is no home folder"))
    }

    /// Stores a text as a file of its own, which a person can open, and returns that file.
    pub fn write_markdown(&self, key: &str, text: &str) -> io::Result<PathBuf> {
        let (folder, path) = self.folder_and_path(key)?;
        make_private_folder(folder)?;
        self.make_room(folder);
        let path = path.with_extension("md");
        replace_file(&path, text.as_bytes())?;
        Ok(path)
    }

    pub fn remove(&self, key: &str) {
        if let Some(path) = self.path(key) {
            let _ = fs::remove_file(path);
        }
    }

    fn make_room(&self, folder: &Path) {
        if self.expires {
            prune(folder, MAX_RECORDS - 1);
        }
    }

    fn read_unless_expired(&self, path: &Path) -> Option<Vec<u8>> {
        self.size_unless_expired(path)?;
        read::optional_bytes(path, "").ok()?
    }

    /// The size of a record's file. One that has expired is removed.
    fn size_unless_expired(&self, path: &Path) -> Option<u64> {
        let metadata = path.metadata().ok().filter(|metadata| metadata.is_file())?;
        if self.expires && is_expired(metadata.modified().ok()?.elapsed().unwrap_or_default()) {
            let _ = fs::remove_file(path);
            return None;
        }
        Some(metadata.len())
    }
}

fn make_private_folder(folder: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}
