//! The file operations under a store.

use std::fs::{self, DirBuilder, File, Metadata};
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::sys::{Env, retry};

/// Nearly every record fits, and is read with one call.
const USUAL_RECORD_BYTES: usize = 4096;
pub const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// The lock waits for a change in place to end.
pub fn read_locked(path: &Path, max_bytes: u64) -> io::Result<Vec<u8>> {
    let mut file = File::open(path)?;
    file.lock_shared()?;
    contents(&mut file, max_bytes)
}

/// Changes the record in an open file, under the file's own lock. A damaged record counts as the default one.
pub fn change_in_place<T: DeserializeOwned + Serialize + Default, R>(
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

/// The new file begins as a temporary one, which only its owner can read.
pub fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut staged = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    staged.write_all(bytes)?;
    retry::persist(staged.into_temp_path(), path)
}

pub fn make_private_folder(folder: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

pub fn has_expired(file: &Metadata) -> bool {
    idle_time(file) > KEPT_FOR
}

/// Removes the files that have expired, and all but the newest `most`.
pub fn prune(folder: &Path, most: usize) {
    let dated = |entry: io::Result<fs::DirEntry>| {
        let entry = entry.ok()?;
        Some((idle_time(&entry.metadata().ok()?), entry.path()))
    };
    let mut files: Vec<_> = folder.read_dir().into_iter().flatten().filter_map(dated).collect();
    files.sort();
    for (index, (idle_time, path)) in files.into_iter().enumerate() {
        if index >= most || idle_time > KEPT_FOR {
            let _ = fs::remove_file(path);
        }
    }
}

/// In seconds since 1970, by the caller's clock.
pub fn last_written(env: &Env, file: &Path) -> i64 {
    let idle_time = file.metadata().map(|file| idle_time(&file)).unwrap_or_default();
    env.unix_time().saturating_sub_unsigned(idle_time.as_secs())
}

fn idle_time(file: &Metadata) -> Duration {
    let modified = file.modified().ok();
    modified.and_then(|time| time.elapsed().ok()).unwrap_or_default()
}

fn contents(file: &mut File, max_bytes: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(USUAL_RECORD_BYTES);
    file.take(max_bytes).read_to_end(&mut bytes)?;
    Ok(bytes)
}
