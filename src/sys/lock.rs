//! Exclusive use of a folder among devdocs processes.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;

use anyhow::Result;

use super::paths::resolve;
use super::read;
use crate::error::ErrorKind;
use crate::text::visible::PrintablePath;

/// Waits for each folder, and returns the open files that hold the locks.
pub fn lock_folders(folders: &[&Path]) -> Result<Vec<File>> {
    let mut real_folders = Vec::new();
    for folder in folders {
        real_folders.push(resolve(folder).map_err(|error| cannot_lock(folder, &error))?);
    }
    // Everyone takes them in one order, so two callers cannot wait for each other.
    real_folders.sort();
    real_folders.dedup();
    let mut held = Vec::new();
    for folder in &real_folders {
        let file = lock_file(folder).map_err(|error| cannot_lock(folder, &error))?;
        file.lock().map_err(|error| cannot_lock(folder, &error))?;
        held.push(file);
    }
    Ok(held)
}

/// Whether another process holds the folder at this moment.
pub fn is_held(folder: &Path) -> bool {
    let file = resolve(folder).and_then(|folder| lock_file(&folder));
    file.is_ok_and(|file| matches!(file.try_lock(), Err(TryLockError::WouldBlock)))
}

fn cannot_lock(folder: &Path, error: &io::Error) -> anyhow::Error {
    ErrorKind::System.error(
        format!("cannot lock {}: {}", folder.printable(), read::cause(error)),
        "check that the folder is still there, and run the command again",
    )
}

/// The folder itself, since a lock on a file is void once that file is replaced or deleted.
#[cfg(unix)]
fn lock_file(folder: &Path) -> io::Result<File> {
    File::open(folder)
}

/// Windows cannot lock a folder. It does keep a file that is open without delete sharing from being removed.
#[cfg(windows)]
fn lock_file(folder: &Path) -> io::Result<File> {
    use std::os::windows::fs::OpenOptionsExt;
    const SHARE_READ_AND_WRITE: u32 = 3;
    let key = crate::text::fingerprint(folder.to_string_lossy().to_lowercase().as_bytes());
    let path = std::env::temp_dir().join(format!("devdocs-{key:016x}.lock"));
    File::options()
        .write(true)
        .create(true)
        .truncate(false)
        .share_mode(SHARE_READ_AND_WRITE)
        .open(path)
}
