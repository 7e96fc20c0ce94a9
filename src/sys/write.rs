//! The one write path: lock, plan, stage, replace each file atomically, and roll back on a failure.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Result;
use tempfile::TempPath;

use super::{Changeset, FileChange, read, resolve};
use crate::error::fail;
use crate::text::visible::PrintablePath;

/// How often a change is worked out afresh because another program changed a file.
const MAX_ATTEMPTS: usize = 20;
/// Programs write a file in multiples of this many bytes.
const BUFFER_BYTES: u64 = 4096;
/// A file that has not changed for this long is not in the middle of a save.
const SAVE_TIME: Duration = Duration::from_secs(2);
const PAUSE: Duration = Duration::from_millis(25);

/// Exclusive use of some folders among devdocs processes, until it is dropped.
pub struct Lock {
    _held: Vec<File>,
}

impl Lock {
    /// Waits for each folder. They are taken in one order, so two callers cannot wait for each other.
    pub fn on(folders: &[&Path]) -> Result<Self> {
        let refused = |folder: &Path, error: io::Error| {
            fail(
                format!("cannot lock {}: {}", folder.printable(), read::cause(&error)),
                "check that the folder is still there, and run the command again",
            )
        };
        let mut folders = folders
            .iter()
            .map(|folder| resolve(folder).map_err(|error| refused(folder, error)))
            .collect::<Result<Vec<_>>>()?;
        folders.sort();
        folders.dedup();
        let take = |folder: &PathBuf| {
            lock_file(folder)
                .and_then(|file| file.lock().map(|()| file))
                .map_err(|error| refused(folder, error))
        };
        Ok(Self {
            _held: folders.iter().map(take).collect::<Result<_>>()?,
        })
    }

    /// Writes what `plan` returns. `plan` reads the files itself, and runs again if an editor changed one meanwhile.
    /// `record` runs just before the first file is replaced.
    pub fn write<T>(
        &self,
        mut plan: impl FnMut() -> Result<(Changeset, T)>,
        mut record: impl FnMut(&Changeset, &mut T),
    ) -> Result<(Changeset, T)> {
        for _ in 0..MAX_ATTEMPTS {
            let (changeset, mut value) = plan()?;
            if changeset.files.is_empty() {
                return Ok((changeset, value));
            }
            if waited_for_an_editor(&changeset) {
                continue;
            }
            let staged = changeset
                .files
                .iter()
                .map(|file| stage(file, file.after.as_deref()))
                .collect::<Result<Vec<_>>>()?;
            date_alike(&staged);
            record(&changeset, &mut value);
            if changeset
                .files
                .iter()
                .all(|file| read::optional_bytes(&file.path, &file.shown).is_ok_and(|now| now == file.before))
            {
                return replace_all(&changeset.files, staged).map(|()| (changeset, value));
            }
        }
        Err(fail(
            "another program keeps changing the files, so nothing was written",
            "run the command again when it has finished",
        ))
    }
}

/// An editor that saves in place empties the file and then fills it, a buffer at a time. Replacing the file meanwhile
/// would send the rest of the text to a file that no longer has a name. So devdocs waits while a file looks like that.
fn waited_for_an_editor(changeset: &Changeset) -> bool {
    let is_half_saved = |file: &FileChange| {
        let Ok(metadata) = file.path.metadata() else {
            return false;
        };
        let age = metadata.modified().ok().and_then(|time| time.elapsed().ok());
        metadata.len() % BUFFER_BYTES == 0 && age.is_some_and(|age| age < SAVE_TIME)
    };
    let deadline = Instant::now() + SAVE_TIME;
    let mut has_waited = false;
    while Instant::now() < deadline && changeset.files.iter().any(is_half_saved) {
        std::thread::sleep(PAUSE);
        has_waited = true;
    }
    has_waited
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

/// A file's new content, ready beside it. No content means that it is to be removed.
struct Staged {
    target: PathBuf,
    content: Option<TempPath>,
}

fn stage(file: &FileChange, bytes: Option<&[u8]>) -> Result<Staged> {
    // Writing to where a link points keeps the link.
    let target = resolve(&file.path).unwrap_or_else(|_| file.path.clone());
    let content = bytes
        .map(|bytes| write_beside(&target, bytes))
        .transpose()
        .map_err(|error| unwritable(&file.shown, &error))?;
    Ok(Staged { target, content })
}

fn write_beside(target: &Path, bytes: &[u8]) -> io::Result<TempPath> {
    let (Some(folder), Some(name)) = (target.parent(), target.file_name()) else {
        return Err(io::ErrorKind::InvalidInput.into());
    };
    let existing = target.metadata().ok();
    if existing
        .as_ref()
        .is_some_and(|existing| existing.permissions().readonly())
    {
        return Err(io::Error::other("it is read-only"));
    } else if existing.is_none() && target.is_symlink() {
        return Err(io::Error::other("it is a link to a file that does not exist"));
    } else if existing.is_none() {
        fs::create_dir_all(folder)?;
    }
    // The name is fixed, so that what a killed writer left behind is cleared by the next one.
    let name = format!(
        ".devdocs-{:08x}.tmp",
        crate::text::fingerprint(name.as_encoded_bytes()) as u32
    );
    let _ = fs::remove_file(folder.join(&name));
    let mut file = File::create_new(folder.join(&name))?;
    let staged = TempPath::try_from_path(folder.join(name))?;
    if let Some(existing) = existing {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only a privileged user may give a file away, and then must, or its owner is locked out.
            let _ = fchown(&file, Some(existing.uid()), Some(existing.gid()))
                .or_else(|_| fchown(&file, None, Some(existing.gid())));
        }
        file.set_permissions(existing.permissions())?;
    }
    file.write_all(bytes)?;
    file.sync_all()?;
    Ok(staged)
}

/// Gives the files of one change one modification time, so that none of them passes for newer than another.
fn date_alike(staged: &[Staged]) -> Option<()> {
    let mut contents = staged.iter().filter_map(|staged| staged.content.as_ref());
    let time = contents.next_back()?.metadata().ok()?.modified().ok()?;
    contents.try_for_each(|path| {
        File::options()
            .write(true)
            .open(path)
            .and_then(|file| file.set_modified(time))
            .ok()
    })
}

fn replace_all(files: &[FileChange], staged: Vec<Staged>) -> Result<()> {
    for (index, (file, staged)) in files.iter().zip(staged).enumerate() {
        if let Err(error) = replace(staged) {
            let restore =
                |done: &FileChange| stage(done, done.before.as_deref()).is_ok_and(|staged| replace(staged).is_ok());
            let stuck: Vec<_> = files[..index]
                .iter()
                .filter(|done| !restore(done))
                .map(|done| done.shown.as_str())
                .collect();
            if stuck.is_empty() {
                return Err(unwritable(&file.shown, &error));
            }
            let message = format!(
                "cannot write {}: {}; {} already has the change",
                file.shown,
                read::cause(&error),
                stuck.join(" and ")
            );
            return Err(fail(message, "remove the cause, and repeat the command to complete it"));
        }
    }
    Ok(())
}

fn replace(staged: Staged) -> io::Result<()> {
    let Some(mut content) = staged.content else {
        return fs::remove_file(staged.target);
    };
    // On Windows, a virus scanner or an indexer holds a file open for a moment.
    let retries = if cfg!(windows) { 20 } else { 0 };
    for _ in 0..retries {
        match content.persist(&staged.target) {
            Ok(()) => return Ok(()),
            Err(failed) => content = failed.path,
        }
        std::thread::sleep(PAUSE);
    }
    content.persist(&staged.target).map_err(|failed| failed.error)
}

pub fn unwritable(shown: &str, error: &io::Error) -> anyhow::Error {
    let help = match error.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
            "nothing was changed; free some space, and run the command again"
        }
        _ => "nothing was changed; make it and its folder writable, and run the command again",
    };
    fail(format!("cannot write {shown}: {}", read::cause(error)), help)
}
