//! Listing one folder.

use std::path::Path;

use anyhow::Result;

use super::boundary::Access;
use super::{Project, layout};
use crate::sys::read;

#[derive(Default)]
pub struct FolderContents {
    pub files: Vec<String>,
    pub folders: Vec<Subfolder>,
}

pub struct Subfolder {
    pub name: String,
    pub is_link: bool,
}

/// A folder's entries, hidden ones left out. Whatever is named like a role file counts as a file, so that reading it
/// says what is wrong with it.
pub fn contents(project: &Project, dir: &Path) -> Result<FolderContents> {
    let unreadable = |error| read::unreadable(&project.display_path(dir), &error);
    project.boundary.admit_below(dir, dir, Access::Edit)?;
    let mut found = FolderContents::default();
    for entry in dir.read_dir().map_err(unreadable)? {
        let entry = entry.map_err(unreadable)?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with('.') {
            continue;
        }
        let kind = entry.file_type().map_err(unreadable)?;
        let is_folder = kind.is_dir() || kind.is_symlink() && entry.path().is_dir();
        if is_folder && layout::role_of(&name).is_none() {
            found.folders.push(Subfolder {
                name,
                is_link: kind.is_symlink(),
            });
        } else {
            found.files.push(name);
        }
    }
    Ok(found)
}
