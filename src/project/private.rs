//! Private notes, for a repository in which the user may commit nothing of their own.
//!
//! They lie in the user's data folder, where no git command reaches them and nothing expires. A marker in git's own
//! folder names theirs: every worktree shares it, it moves with the repository, and no clone has one.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::names::normalise;
use crate::error::ErrorKind;
use crate::git::Git;
use crate::markdown::Document;
use crate::sys::env::HOME_VARIABLE;
use crate::sys::{Changeset, Env, read};
use crate::text::visible::PrintablePath;

const MARKER: &str = "devdocs-private";
/// What the marker becomes at a removal, so that a later `init` finds the same notes.
const RESTING_MARKER: &str = "devdocs-private.off";
const MAX_NAME_CHARS: usize = 40;

/// The standing rules, in the private folder.
pub const RULES_FILE: &str = "rules.md";

/// The repository's private folder, if its notes are private.
pub fn folder_in_use(env: &Env, git: &Git) -> Result<Option<PathBuf>> {
    folder_named_in(env, &git.common_dir().join(MARKER))
}

/// The folder that the repository has or had, or else a new one.
pub fn folder_to_use(env: &Env, git: &Git) -> Result<PathBuf> {
    for marker in [MARKER, RESTING_MARKER] {
        if let Some(folder) = folder_named_in(env, &git.common_dir().join(marker))? {
            return Ok(folder);
        }
    }
    let checkout = git.main_checkout().unwrap_or_else(|| git.top.clone());
    let name = normalise(&checkout.file_name().unwrap_or_default().to_string_lossy());
    let name: String = name.chars().filter(|c| is_name_char(*c)).take(MAX_NAME_CHARS).collect();
    let number = getrandom::u32().map_err(std::io::Error::other)?;
    Ok(all_folders(env)?.join(format!("{name}-{number:08x}").trim_start_matches('-')))
}

/// Adds the change that makes `folder` hold the repository's notes or, without `is_on`, ends that.
pub fn plan_switch(git: &Git, folder: &Path, is_on: bool, changeset: &mut Changeset) -> Result<()> {
    let text = Document::new(format!("{}\n", folder.file_name().unwrap_or_default().display()));
    for (marker, is_wanted) in [(MARKER, is_on), (RESTING_MARKER, !is_on)] {
        let path = git.common_dir().join(marker);
        let shown = path.printable();
        let found = read::optional_document(&path, &shown)?;
        if is_wanted {
            changeset.write(path, &shown, found.as_ref(), &text)?;
        } else if let Some(found) = &found {
            changeset.remove(path, &shown, found)?;
        }
    }
    Ok(())
}

/// A marker holds a name and never a path, so one that came in an archive of a repository cannot lead anywhere else.
fn folder_named_in(env: &Env, marker: &Path) -> Result<Option<PathBuf>> {
    if !marker.exists() {
        return Ok(None);
    }
    let doc = read::document(marker, &marker.printable())?;
    let name = doc.text().trim_start_matches('\u{feff}').trim();
    let all = all_folders(env)?;
    if name.is_empty() || !name.chars().all(is_name_char) {
        return Err(ErrorKind::Forbidden.error(
            format!("{} does not name a folder of private notes", marker.printable()),
            format!("put the name of one in {} there, or delete it", all.printable()),
        ));
    }
    Ok(Some(all.join(name)))
}

fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || c == '-' || c == '_'
}

fn all_folders(env: &Env) -> Result<PathBuf> {
    env.data_folder().ok_or_else(|| {
        ErrorKind::NotFound.error(
            "there is no home folder for the private notes",
            format!("set {HOME_VARIABLE} or XDG_DATA_HOME"),
        )
    })
}
