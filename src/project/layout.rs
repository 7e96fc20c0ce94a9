//! Where things lie in a project, and which file of a task has which role.
//!
//! A *bucket* is a folder of the docs root that holds tasks: `active/`, or an archive folder.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::names::is_markdown;
use crate::sys::as_on_disk;
use crate::task::Role;
use crate::text::visible::printable;
use crate::text::{WordList, is_unspaced};
use crate::vocabulary::path_words;

pub const CONFIG_FILE: &str = ".devdocs/config.yaml";
pub const LOCAL_STATE: &str = ".devdocs/local";
pub const ACTIVE: &str = "active";
/// The folders that hold archived tasks. The first is the default.
pub const ARCHIVES: [&str; 5] = ["archive", "archived", "completed", "complete", "done"];
/// The docs roots that need no configuration, the one that wins first.
const USUAL_ROOTS: [&str; 3] = ["dev", ".claude/dev", "docs"];

pub fn is_bucket(name: impl AsRef<OsStr>) -> bool {
    let name = name.as_ref();
    name == ACTIVE || ARCHIVES.iter().any(|archive| name == *archive)
}

/// Git drops an empty `active/`, so an archive folder alone marks a root too.
pub fn holds_tasks(root: &Path) -> bool {
    root.join(ACTIVE).is_dir() || root.is_dir() && ARCHIVES.iter().any(|archive| root.join(archive).is_dir())
}

/// The docs roots in `dir` that need no configuration, the one that wins first.
pub fn usual_roots(dir: &Path) -> impl Iterator<Item = PathBuf> {
    // Many a `docs/` has an `archive/` that holds no tasks.
    let is_root = |root: &PathBuf| {
        if root.ends_with("docs") {
            root.join(ACTIVE).is_dir()
        } else {
            holds_tasks(root)
        }
    };
    USUAL_ROOTS
        .into_iter()
        .map(|name| dir.join(name))
        .filter(is_root)
        .map(|root| as_on_disk(dir, &root))
}

/// A folder near the top of `dir` whose `active/` holds tasks, and which only the config could make the docs root.
pub fn unusual_root(dir: &Path) -> Option<PathBuf> {
    /// Deep enough for `a/b/c/active/task/tasks.md`.
    const MAX_DEPTH: usize = 6;
    const MAX_ENTRIES: usize = 20_000;
    const NEVER_NOTES: [&str; 5] = [".git", "node_modules", "target", "vendor", ".venv"];
    let mut folders = std::collections::VecDeque::from([(dir.to_owned(), 1)]);
    let mut entries_seen = 0;
    while let Some((folder, depth)) = folders.pop_front() {
        for entry in folder.read_dir().into_iter().flatten().flatten() {
            entries_seen += 1;
            if entries_seen > MAX_ENTRIES {
                return None;
            }
            let name = entry.file_name();
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                // The tasks of a repository below are its own.
                if depth < MAX_DEPTH
                    && !NEVER_NOTES.iter().any(|never| name == *never)
                    && !entry.path().join(".git").exists()
                {
                    folders.push_back((entry.path(), depth + 1));
                }
            } else if role_of(&name.to_string_lossy()).is_some()
                && let Some(active) = folder.ancestors().take(2).find(|above| above.ends_with(ACTIVE))
                && let Some(root) = active.parent().filter(|root| root.starts_with(dir) && *root != dir)
            {
                return Some(root.to_owned());
            }
        }
    }
    None
}

/// A file name read as a role file's.
#[derive(Clone, Copy, Debug)]
pub struct RoleName<'a> {
    pub role: Role,
    /// What precedes the role's word, without the separator.
    pub prefix: &'a str,
    /// It ends in `plan`, `context` or `tasks`, not in a synonym.
    pub usual: bool,
}

impl RoleName<'_> {
    /// The name of its task, where the file lies directly in a bucket.
    pub fn loose_task_name(self) -> String {
        if self.prefix.is_empty() {
            "unnamed".to_owned()
        } else {
            printable(self.prefix).into_owned()
        }
    }
}

pub fn role_of(file_name: &str) -> Option<RoleName<'_>> {
    let (stem, _) = file_name.rsplit_once('.')?;
    if file_name.starts_with('.') || !is_markdown(file_name) {
        return None;
    }
    let before_last_word = stem.trim_end_matches(|c: char| c.is_alphabetic() || is_combining_mark(c));
    let last_word = &stem[before_last_word.len()..];
    let folded: String = if last_word.is_ascii() {
        last_word.to_ascii_lowercase()
    } else {
        last_word.to_lowercase().nfc().collect()
    };
    Role::ALL.into_iter().find_map(|role| {
        let (index, ending) = endings(role)
            .phrases()
            .enumerate()
            .find(|(_, ending)| folded.ends_with(ending))?;
        let prefix = if ending == folded {
            before_last_word
        } else {
            before_joined_word(stem, ending)?
        };
        Some(RoleName {
            role,
            prefix: prefix.trim_end_matches(['-', '_', '.', ' ']),
            usual: index == 0,
        })
    })
}

fn endings(role: Role) -> WordList {
    match role {
        Role::Plan => path_words::PLAN,
        Role::Context => path_words::CONTEXT,
        Role::Tasks => path_words::TASKS,
    }
}

/// What precedes an ending that has no separator before it. `authPlan` is a plan, and `floorplan` is not.
fn before_joined_word<'a>(stem: &'a str, ending: &str) -> Option<&'a str> {
    let (before, word) = stem.split_at_checked(stem.len().checked_sub(ending.len())?)?;
    let is_camel_case = word.starts_with(char::is_uppercase) && before.ends_with(char::is_lowercase);
    (is_camel_case || word.starts_with(is_unspaced) || before.ends_with(is_unspaced)).then_some(before)
}
