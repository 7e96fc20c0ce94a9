//! Replacing one file atomically: its new content is written beside it, and then renamed over it.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::paths::resolve;
use super::retry;
use crate::text::fingerprint;

pub struct StagedFile {
    target: PathBuf,
    /// `None` where the target is to be removed.
    content: Option<TempPath>,
}

impl StagedFile {
    pub fn new(path: &Path, bytes: Option<&[u8]>) -> io::Result<Self> {
        // Writing to where a link points keeps the link.
        let target = resolve(path).unwrap_or_else(|_| path.to_owned());
        let content = bytes.map(|bytes| write_beside(&target, bytes)).transpose()?;
        Ok(Self { target, content })
    }

    pub fn replace_target(self) -> io::Result<()> {
        match self.content {
            Some(content) => retry::persist(content, &self.target),
            None => retry::while_in_use(|| fs::remove_file(&self.target)),
        }
    }
}

/// Gives the files of one change one modification time, so that none of them passes for newer than another.
pub fn give_one_modification_time(files: &[StagedFile]) -> io::Result<()> {
    let mut contents = files.iter().filter_map(|file| file.content.as_ref());
    let Some(last) = contents.next_back() else {
        return Ok(());
    };
    let time = last.metadata()?.modified()?;
    for path in contents {
        File::options().write(true).open(path)?.set_modified(time)?;
    }
    Ok(())
}

fn write_beside(target: &Path, bytes: &[u8]) -> io::Result<TempPath> {
    let (Some(folder), Some(name)) = (target.parent(), target.file_name()) else {
        return Err(io::ErrorKind::InvalidInput.into());
    };
    let existing = target.metadata().ok();
    match &existing {
        Some(existing) if existing.permissions().readonly() => return Err(io::Error::other("it is read-only")),
        Some(_) => {}
        None if target.is_symlink() => return Err(io::Error::other("it is a link to a file that does not exist")),
        None => fs::create_dir_all(folder)?,
    }
    // The name is fixed, so that what a killed writer left behind is cleared by the next one.
    let path = folder.join(format!(
        ".devdocs-{:08x}.tmp",
        fingerprint(name.as_encoded_bytes()) as u32
    ));
    let _ = fs::remove_file(&path);
    let mut file = File::create_new(&path)?;
    let staged = TempPath::try_from_path(path)?;
    if let Some(existing) = existing {
        copy_owner_and_mode(&existing, &file)?;
    }
    file.write_all(bytes)?;
    file.sync_all()?;
    Ok(staged)
}

fn copy_owner_and_mode(existing: &Metadata, file: &File) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only a privileged user may give a file away, and then must, or its owner is locked out.
        if fchown(file, Some(existing.uid()), Some(existing.gid())).is_err() {
            let _ = fchown(file, None, Some(existing.gid()));
        }
    }
    file.set_permissions(existing.permissions())
}
