//! `.devdocs/local/`: records that ignore themselves in git, are pruned, and may be deleted at any time.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::ErrorKind;
use crate::project::Project;
use crate::project::layout::LOCAL_STATE;
use crate::sys::read;
use crate::sys::retry;
use crate::sys::write::Lock;
use crate::text::fingerprint;

/// Nearly every record fits, and is read with one call.
const USUAL_RECORD_BYTES: usize = 4096;
/// An undo record holds a few files, and JSON may spend six bytes on one.
const MAX_LARGE_RECORD_BYTES: u64 = 16 * read::MAX_BYTES;
const IGNORE_ALL: &[u8] = b"*\n";
const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// One folder of records, such as `sessions`.
pub struct RecordStore {
    dir: PathBuf,
    /// A larger record counts as damaged. One that came with a clone could be of any size.
    max_bytes: u64,
}

impl RecordStore {
    pub fn new(project: &Project, name: &str) -> Self {
        Self::in_folder(&project.dir, name)
    }

    /// The same store in the main checkout, if the project is in a linked worktree.
    pub fn of_main_checkout(project: &Project, name: &str) -> Option<Self> {
        Some(Self::in_folder(&project.dir_in_main_checkout()?, name))
    }

    fn in_folder(project_dir: &Path, name: &str) -> Self {
        Self {
            dir: project_dir.join(LOCAL_STATE).join(name),
            max_bytes: read::MAX_BYTES,
        }
    }

    pub fn has(&self, key: &str) -> bool {
        self.path(key, "json").is_file()
    }

    /// For records that can hold several whole files, escaped.
    pub fn for_large_records(self) -> Self {
        Self {
            max_bytes: MAX_LARGE_RECORD_BYTES,
            ..self
        }
    }

    /// The file for a key, which may be any text: it is hashed, so it cannot name a path.
    pub fn path(&self, key: &str, extension: &str) -> PathBuf {
        self.dir
            .join(format!("{:016x}.{extension}", fingerprint(key.as_bytes())))
    }

    /// A repository could ship a link here to have devdocs read, write or prune somewhere else.
    fn is_linked(&self, file: &Path) -> bool {
        // The store's own folder, `local` and `.devdocs`.
        const FOLDERS_BELOW_PROJECT: usize = 3;
        file.is_symlink() || self.dir.ancestors().take(FOLDERS_BELOW_PROJECT).any(Path::is_symlink)
    }

    /// A record that is missing or damaged is the default one.
    pub fn read<T: DeserializeOwned + Default>(&self, key: &str) -> T {
        let path = self.path(key, "json");
        if !path.is_file() || self.is_linked(&path) {
            return T::default();
        }
        let bytes = File::open(&path).and_then(|mut file| {
            file.lock_shared()?;
            contents(&mut file, self.max_bytes)
        });
        serde_json::from_slice(&bytes.unwrap_or_default()).unwrap_or_default()
    }

    /// Refuses a record that git tracks, since it came with the repository and not from this user's work.
    pub fn require_own(&self, project: &Project, key: &str) -> anyhow::Result<()> {
        let path = self.path(key, "json");
        if path.is_file() && project.boundary.is_tracked(&path) {
            return Err(ErrorKind::Forbidden.error(
                format!(
                    "{} came with the repository, so it is not trusted",
                    project.display_path(&path)
                ),
                format!("take it out with `git rm -r {LOCAL_STATE}`"),
            ));
        }
        Ok(())
    }

    /// Changes a small record in place and under its own lock, since hooks run in parallel and must be quick.
    pub fn update<T: DeserializeOwned + Serialize + Default, R>(
        &self,
        key: &str,
        change: impl FnOnce(&mut T) -> R,
    ) -> io::Result<R> {
        self.update_file(&self.path(key, "json"), change)
    }

    /// Changes every record of the store, as far as that is possible.
    pub fn update_each<T: DeserializeOwned + Serialize + Default>(&self, change: impl Fn(&mut T)) {
        for entry in self.dir.read_dir().into_iter().flatten().flatten() {
            if entry.path().is_file() {
                let _ = self.update_file(&entry.path(), &change);
            }
        }
    }

    fn update_file<T: DeserializeOwned + Serialize + Default, R>(
        &self,
        path: &Path,
        change: impl FnOnce(&mut T) -> R,
    ) -> io::Result<R> {
        update_in_place(self.open(path)?, self.max_bytes, change)
    }

    /// Changes a record that would be missed. Whatever fails, and whenever, it is either the old one or the new.
    pub fn update_atomically<T: DeserializeOwned + Serialize + Default, R>(
        &self,
        key: &str,
        change: impl FnOnce(&mut T) -> R,
    ) -> io::Result<R> {
        let path = self.path(key, "json");
        self.prepare(&path)?;
        let _lock = Lock::on(&[&self.dir]).map_err(io::Error::other)?;
        let mut record = self.read(key);
        let result = change(&mut record);
        replace_file(&path, &serde_json::to_vec(&record)?)?;
        Ok(result)
    }

    /// Opens a file of this store to read and write.
    pub fn open(&self, path: &Path) -> io::Result<File> {
        self.prepare(path)?;
        File::options()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(path)
    }

    /// Makes the folder for a new file, sees to it that git ignores the folder, and prunes the old files.
    fn prepare(&self, path: &Path) -> io::Result<()> {
        if self.is_linked(path) {
            return Err(io::Error::other(format!("{LOCAL_STATE} holds a symlink")));
        }
        if path.is_file() {
            return Ok(());
        }
        fs::create_dir_all(&self.dir)?;
        let ignore = self.dir.with_file_name(".gitignore");
        let is_in_force = read::optional_bytes(&ignore, "").is_ok_and(|found| found.as_deref() == Some(IGNORE_ALL));
        if !is_in_force || ignore.is_symlink() {
            replace_file(&ignore, IGNORE_ALL)?;
        }
        self.prune(usize::MAX);
        Ok(())
    }

    /// Removes what is over 30 days old, and all but the newest `most`.
    pub fn prune(&self, most: usize) {
        prune(&self.dir, most);
    }
}

/// Changes the record in an open file, under the file's own lock. A damaged record counts as the default one.
pub(super) fn update_in_place<T: DeserializeOwned + Serialize + Default, R>(
    mut file: File,
    max_bytes: u64,
    change: impl FnOnce(&mut T) -> R,
) -> io::Result<R> {
    file.lock()?;
    let before = contents(&mut file, max_bytes)?;
    let mut record = serde_json::from_slice(&before).unwrap_or_default();
    let result = change(&mut record);
    let after = serde_json::to_vec(&record)?;
    if after != before {
        // The room is claimed first, with spaces that leave the old record readable if the disk is full.
        file.write_all(&vec![b' '; after.len().saturating_sub(before.len())])?;
        file.rewind()?;
        file.write_all(&after)?;
        if after.len() < before.len() {
            file.set_len(after.len() as u64)?;
        }
    }
    Ok(result)
}

pub(super) fn is_expired(age: Duration) -> bool {
    age > KEPT_FOR
}

/// Removes the files that have expired, and all but the newest `most`.
pub(super) fn prune(folder: &Path, most: usize) {
    let dated = |entry: io::Result<fs::DirEntry>| {
        let entry = entry.ok()?;
        Some((
            entry.metadata().ok()?.modified().ok()?.elapsed().unwrap_or_default(),
            entry.path(),
        ))
    };
    let mut files: Vec<_> = folder.read_dir().into_iter().flatten().filter_map(dated).collect();
    files.sort();
    for (index, (age, path)) in files.into_iter().enumerate() {
        if index >= most || is_expired(age) {
            let _ = fs::remove_file(path);
        }
    }
}

pub(super) fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut staged = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    staged.write_all(bytes)?;
    retry::persist(staged.into_temp_path(), path)
}

fn contents(file: &mut File, max_bytes: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(USUAL_RECORD_BYTES);
    file.take(max_bytes).read_to_end(&mut bytes)?;
    Ok(bytes)
}
