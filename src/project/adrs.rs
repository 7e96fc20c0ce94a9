//! Finds the project's decision records.

use std::path::{Path, PathBuf};

use super::{Project, folder};
use crate::sys::absolute;

/// Where records are kept, the default first.
const FOLDERS: [&str; 10] = [
    "docs/adr",
    "doc/adr",
    "docs/adrs",
    "docs/decisions",
    "doc/decisions",
    "docs/architecture/decisions",
    "doc/architecture/decisions",
    "docs/architecture/adr",
    "adr",
    "decisions",
];

#[derive(Clone, Debug)]
pub struct AdrFolder {
    pub dir: PathBuf,
    /// In the order of their numbers.
    pub files: Vec<AdrFile>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct AdrFile {
    pub number: u64,
    pub name: String,
}

impl AdrFolder {
    /// Where the first record goes.
    pub fn none(project: &Project) -> Self {
        Self {
            dir: project.notes_home.join(FOLDERS[0]),
            files: Vec::new(),
        }
    }
}

/// The folder that `.adr-dir` names, else the first usual one that holds records, else the first that exists.
/// A folder outside the project is never used.
pub fn find(project: &Project) -> Option<AdrFolder> {
    let pointer = project
        .read_optional(&project.notes_home.join(".adr-dir"))
        .ok()
        .flatten();
    let named = pointer
        .as_ref()
        .and_then(|doc| doc.text().lines().next())
        .map(str::trim)
        .filter(|dir| !dir.is_empty());
    if let Some(dir) = named.map(|dir| absolute(&project.notes_home, Path::new(dir)))
        && project.admit(&dir).is_ok()
    {
        return Some(list(project, dir));
    }
    let usual = FOLDERS
        .iter()
        .map(|dir| project.notes_home.join(dir))
        .filter(|dir| dir.is_dir() && project.may_quote(dir));
    usual
        .map(|dir| list(project, dir))
        .min_by_key(|records| records.files.is_empty())
}

fn list(project: &Project, dir: PathBuf) -> AdrFolder {
    let names = folder::contents(project, &dir)
        .map(|entries| entries.files)
        .unwrap_or_default();
    let mut files: Vec<_> = names
        .into_iter()
        .filter_map(|name| {
            Some(AdrFile {
                number: number(&name)?,
                name,
            })
        })
        .collect();
    files.sort();
    AdrFolder { dir, files }
}

/// The number in a name such as `0007-use-queues.md` or `ADR-7.md`.
pub(super) fn number(file_name: &str) -> Option<u64> {
    let lower = file_name.to_lowercase();
    let stem = lower.strip_suffix(".md").filter(|stem| !stem.ends_with("-template"))?;
    let digits = stem
        .strip_prefix("adr")
        .map_or(stem, |rest| rest.trim_start_matches(['-', '_', ' ']));
    digits.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}
