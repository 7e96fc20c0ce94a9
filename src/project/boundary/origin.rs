//! Whether a file came with the repository or is the user's own, as far as git can tell.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use crate::git::Git;
use crate::sys::parallel::lock;
use crate::sys::{relative, resolve};

/// Each question starts a git process, and a repository could bring thousands of links to ask about.
const MAX_QUESTIONS: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileOrigin {
    /// Git tracks it, or would not say.
    Repository,
    Untracked,
    Ignored,
    /// It is in no repository.
    NoGit,
}

/// The paths that git lists in and below one entry at the top of a work tree. They are in lower case, since a file
/// system that ignores case finds a tracked `Dev` when it is asked for `dev`.
#[derive(Debug, Default)]
struct ListedPaths {
    tracked: HashSet<String>,
    untracked: HashSet<String>,
}

/// Git's answers so far, by the entry that was asked about. `None` stands for a refusal.
#[derive(Debug, Default)]
pub struct FileOrigins(Mutex<HashMap<PathBuf, Option<Arc<ListedPaths>>>>);

enum GitAnswer {
    Known(FileOrigin),
    Refused,
}

impl FileOrigins {
    pub fn of(&self, path: &Path) -> FileOrigin {
        match self.ask(path) {
            GitAnswer::Known(origin) => origin,
            GitAnswer::Refused => FileOrigin::Repository,
        }
    }

    /// False in doubt.
    pub fn is_tracked(&self, path: &Path) -> bool {
        matches!(self.ask(path), GitAnswer::Known(FileOrigin::Repository))
    }

    /// False in doubt, so that a link inside the project keeps working when git is missing.
    pub fn is_ignored(&self, path: &Path) -> bool {
        matches!(self.ask(path), GitAnswer::Known(FileOrigin::Ignored))
    }

    fn ask(&self, path: &Path) -> GitAnswer {
        // The folders are resolved and the last name is not, since the question may be about a link itself.
        let folder = path.parent().and_then(|folder| resolve(folder).ok());
        let (Some(folder), Some(name)) = (folder, path.file_name()) else {
            return GitAnswer::Refused;
        };
        let Some(git) = Git::around(&folder) else {
            return GitAnswer::Known(FileOrigin::NoGit);
        };
        let from_top = relative(&git.top, &folder.join(name));
        let Some(listing) = self.listing(&git, from_top.split('/').next().unwrap_or_default()) else {
            return GitAnswer::Refused;
        };
        let key = from_top.to_lowercase();
        GitAnswer::Known(if listing.tracked.contains(&key) {
            FileOrigin::Repository
        } else if listing.untracked.contains(&key) {
            FileOrigin::Untracked
        } else {
            FileOrigin::Ignored
        })
    }

    fn listing(&self, git: &Git, entry: &str) -> Option<Arc<ListedPaths>> {
        let mut answers = lock(&self.0);
        let key = git.top.join(entry);
        if answers.len() >= MAX_QUESTIONS && !answers.contains_key(&key) {
            return None;
        }
        answers
            .entry(key)
            .or_insert_with(|| list(git, entry).map(Arc::new))
            .clone()
    }
}

fn list(git: &Git, entry: &str) -> Option<ListedPaths> {
    let names = git
        .top
        .read_dir()
        .ok()?
        .flatten()
        .map(|found| found.file_name().to_string_lossy().into_owned());
    let spellings: Vec<String> = names
        .filter(|name| name.to_lowercase() == entry.to_lowercase())
        .collect();
    let mut paths = vec![entry];
    paths.extend(spellings.iter().map(String::as_str));
    let mut listing = ListedPaths::default();
    for file in git.list_files(&paths)? {
        if file.is_tracked {
            listing.tracked.insert(file.path.to_lowercase());
        } else {
            listing.untracked.insert(file.path.to_lowercase());
        }
    }
    Some(listing)
}
