//! `.devdocs/local/`: records that ignore themselves in git, are pruned, and may be deleted at any time.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Project, read};
use crate::markdown::fingerprint;

const PATH: &str = ".devdocs/local";
const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// One folder of records, such as `sessions`.
pub struct Shelf {
    dir: PathBuf,
}

impl Shelf {
    pub fn new(project: &Project, name: &str) -> Self {
        Self { dir: project.dir.join(PATH).join(name) }
    }

    /// The file for a key, which may be any text: it is hashed, so it cannot name a path.
    pub fn path(&self, key: &str, extension: &str) -> PathBuf {
        self.dir.join(format!("{:016x}.{extension}", fingerprint(key.as_bytes())))
    }

    /// A repository could ship a link here to have devdocs read, write or prune somewhere else.
    fn is_linked(&self, file: &Path) -> bool {
        file.is_symlink() || self.dir.ancestors().take(3).any(Path::is_symlink)
    }

    /// A record that is missing or damaged is the default one.
    pub fn read<T: DeserializeOwned + Default>(&self, key: &str) -> T {
        let path = self.path(key, "json");
        let read = || {
            let mut file = File::open(Some(&path).filter(|path| path.is_file() && !self.is_linked(path))?).ok()?;
            file.lock_shared().ok()?;
            serde_json::from_slice(&contents(&mut file).ok()?).ok()
        };
        read().unwrap_or_default()
    }

    /// Changes a record under its own lock, since hooks run in parallel.
    pub fn update<T: DeserializeOwned + Serialize + Default, R>(
        &self,
        key: &str,
        change: impl FnOnce(&mut T) -> R,
    ) -> io::Result<R> {
        let mut file = self.open(&self.path(key, "json"))?;
        file.lock()?;
        let before = contents(&mut file)?;
        let mut record = serde_json::from_slice(&before).unwrap_or_default();
        let result = change(&mut record);
        let after = serde_json::to_vec(&record)?;
        if after != before {
            file.rewind()?;
            file.write_all(&after)?;
            if after.len() < before.len() {
                file.set_len(after.len() as u64)?;
            }
        }
        Ok(result)
    }

    /// Opens a file of this shelf to read and write. Making a new one is the occasion to prune the old ones.
    pub fn open(&self, path: &Path) -> io::Result<File> {
        if self.is_linked(path) {
            return Err(io::Error::other(format!("{PATH} holds a symlink")));
        }
        if !path.is_file() {
            fs::create_dir_all(&self.dir)?;
            let ignore = self.dir.with_file_name(".gitignore");
            if let Ok(mut file) = File::create_new(ignore) {
                file.write_all(b"*\n")?;
            }
            self.prune(usize::MAX);
        }
        File::options().read(true).write(true).create(true).truncate(false).open(path)
    }

    /// Removes what is over 30 days old, and all but the newest `most`.
    pub fn prune(&self, most: usize) {
        let dated = |entry: io::Result<fs::DirEntry>| {
            let entry = entry.ok()?;
            Some((entry.metadata().ok()?.modified().ok()?.elapsed().unwrap_or_default(), entry.path()))
        };
        let mut files: Vec<_> = self.dir.read_dir().into_iter().flatten().filter_map(dated).collect();
        files.sort();
        for (index, (age, path)) in files.into_iter().enumerate() {
            if index >= most || age > KEPT_FOR {
                let _ = fs::remove_file(path);
            }
        }
    }
}

fn contents(file: &mut File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(4096);
    file.take(16 * read::MOST_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}
