//! The one write path: lock, plan, stage, replace each file atomically, and roll back on a failure.

use std::fs::File;
use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::changeset::{Changeset, FileChange};
use super::staged::{self, StagedFile};
use super::{lock, read};
use crate::error::ErrorKind;

/// How often a change is worked out afresh because another program changed a file.
const MAX_ATTEMPTS: usize = 20;
/// Programs write a file in multiples of this many bytes.
const BUFFER_BYTES: u64 = 4096;
/// A file that has not changed for this long is not in the middle of a save.
const SAVE_TIME: Duration = Duration::from_secs(2);
const POLL_INTERVAL: Duration = Duration::from_millis(25);

/// Exclusive use of some folders among devdocs processes, until it is dropped.
pub struct Lock {
    _held: Vec<File>,
}

impl Lock {
    pub fn on(folders: &[&Path]) -> Result<Self> {
        Ok(Self {
            _held: lock::lock_folders(folders)?,
        })
    }

    /// For a caller that must not be held up: fails if the folder is still locked after `patience`.
    pub fn wait_until_free(folder: &Path, patience: Duration) -> Result<()> {
        let deadline = Instant::now() + patience;
        while lock::is_held(folder) {
            if Instant::now() >= deadline {
                return Err(ErrorKind::Conflict.error(
                    "another program has locked the task's folder",
                    "run the command again when it has finished",
                ));
            }
            std::thread::sleep(POLL_INTERVAL);
        }
        Ok(())
    }

    /// Writes what `plan` returns. `plan` reads the files itself, and runs again if an editor changed one meanwhile.
    /// `before_replacing` runs when everything is staged, just before the first file is replaced.
    pub fn write<T>(
        &self,
        mut plan: impl FnMut() -> Result<(Changeset, T)>,
        mut before_replacing: impl FnMut(&Changeset, &mut T),
    ) -> Result<(Changeset, T)> {
        for _ in 0..MAX_ATTEMPTS {
            let (changeset, mut value) = plan()?;
            if changeset.files.is_empty() {
                return Ok((changeset, value));
            }
            if waited_for_an_editor(&changeset) {
                continue;
            }
            let staged = stage_all(&changeset.files)?;
            before_replacing(&changeset, &mut value);
            if changeset.files.iter().all(is_as_it_was_read) {
                replace_all(&changeset.files, staged)?;
                return Ok((changeset, value));
            }
        }
        Err(ErrorKind::Conflict.error(
            "another program keeps changing the files, so nothing was written",
            "run the command again when it has finished",
        ))
    }
}

/// An editor that saves in place empties the file and then fills it, a buffer at a time. Replacing the file meanwhile
/// would send the rest of the text to a file that no longer has a name. So devdocs waits while a file looks like that.
fn waited_for_an_editor(changeset: &Changeset) -> bool {
    let deadline = Instant::now() + SAVE_TIME;
    let mut has_waited = false;
    while Instant::now() < deadline && changeset.files.iter().any(looks_half_saved) {
        std::thread::sleep(POLL_INTERVAL);
        has_waited = true;
    }
    has_waited
}

fn looks_half_saved(file: &FileChange) -> bool {
    let Ok(metadata) = file.path.metadata() else {
        return false;
    };
    let age = metadata.modified().ok().and_then(|time| time.elapsed().ok());
    metadata.len() % BUFFER_BYTES == 0 && age.is_some_and(|age| age < SAVE_TIME)
}

fn is_as_it_was_read(file: &FileChange) -> bool {
    read::optional_bytes(&file.path, &file.shown).is_ok_and(|now| now == file.before)
}

fn stage_all(files: &[FileChange]) -> Result<Vec<StagedFile>> {
    let mut all = Vec::new();
    for file in files {
        all.push(StagedFile::new(&file.path, file.after.as_deref()).map_err(|error| unwritable(&file.shown, &error))?);
    }
    // The times only break ties between the files, so a failure here stops nothing.
    let _ = staged::give_one_modification_time(&all);
    Ok(all)
}

fn replace_all(files: &[FileChange], staged: Vec<StagedFile>) -> Result<()> {
    for (index, staged) in staged.into_iter().enumerate() {
        if let Err(error) = staged.replace_target() {
            return Err(roll_back(&files[..index], &files[index], &error));
        }
    }
    Ok(())
}

/// Restores the files that were replaced before one failed, and returns the error to report.
fn roll_back(replaced: &[FileChange], failed: &FileChange, error: &io::Error) -> anyhow::Error {
    let mut not_restored = Vec::new();
    for file in replaced {
        if StagedFile::new(&file.path, file.before.as_deref())
            .and_then(StagedFile::replace_target)
            .is_err()
        {
            not_restored.push(file.shown.as_str());
        }
    }
    if not_restored.is_empty() {
        return unwritable(&failed.shown, error);
    }
    let message = format!(
        "cannot write {}: {}; {} already has the change",
        failed.shown,
        read::cause(error),
        not_restored.join(" and ")
    );
    ErrorKind::System.error(message, "remove the cause, and repeat the command to complete it")
}

pub fn unwritable(name: &str, error: &io::Error) -> anyhow::Error {
    let help = match error.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
            "nothing was changed; free some space, and run the command again"
        }
        _ => "nothing was changed; make it and its folder writable, and run the command again",
    };
    ErrorKind::System.error(format!("cannot write {name}: {}", read::cause(error)), help)
}
