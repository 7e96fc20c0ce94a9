//! The one reader of `git status`.

use std::time::Instant;

use super::Git;
use super::explain::Explained;
use crate::sys::process::Running;

const STATUS: &[&str] = &[
    "status",
    "--porcelain=v2",
    "-z",
    "-uall",
    "--branch",
    "--no-ahead-behind",
];
/// How many fields stand between an entry's first word and its path.
const FIELDS_OF_CHANGED: usize = 7;
const FIELDS_OF_RENAMED: usize = 8;
const FIELDS_OF_UNMERGED: usize = 9;

#[derive(Default)]
pub struct Status {
    /// The id of the commit that is checked out. `None` before the first commit.
    pub head: Option<String>,
    pub files: Vec<UncommittedFile>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct UncommittedFile {
    /// That of an untracked repository ends in a slash.
    pub path: String,
    pub is_deleted: bool,
    pub renamed_from: Option<String>,
}

/// A `git status` while it runs.
pub struct StatusQuery(Running);

impl StatusQuery {
    /// Lists every path that differs: both paths of a rename, and a submodule that has changed.
    pub fn of_paths(git: &Git) -> Self {
        Self(git.start([STATUS, &["--no-renames"]].concat()))
    }

    /// Lists the repository's own files, and a staged rename as one entry.
    pub fn of_files_with_renames(git: &Git) -> Self {
        Self(git.start([STATUS, &["--find-renames", "--ignore-submodules=all"]].concat()))
    }

    pub fn finish(self, git: &Git, deadline: Instant) -> Result<Status, Explained> {
        Ok(parse(&git.finish(self.0, deadline)?))
    }
}

fn parse(output: &str) -> Status {
    let mut status = Status::default();
    let mut entries = output.split('\0');
    while let Some(entry) = entries.next() {
        match entry.split_once(' ') {
            Some(("#", header)) => {
                if let Some(id) = header.strip_prefix("branch.oid ")
                    && id != "(initial)"
                {
                    status.head = Some(id.to_owned());
                }
            }
            Some(("1", changed)) => status.files.push(tracked_file(changed, FIELDS_OF_CHANGED)),
            Some(("u", unmerged)) => status.files.push(tracked_file(unmerged, FIELDS_OF_UNMERGED)),
            // The old path follows like an entry of its own.
            Some(("2", renamed)) => status.files.push(UncommittedFile {
                renamed_from: entries.next().map(str::to_owned),
                ..tracked_file(renamed, FIELDS_OF_RENAMED)
            }),
            Some(("?", untracked)) => status.files.push(UncommittedFile {
                path: untracked.to_owned(),
                is_deleted: false,
                renamed_from: None,
            }),
            _ => {}
        }
    }
    status
}

/// The first field has a letter for the index, and one for the work tree.
fn tracked_file(entry: &str, fields_before_path: usize) -> UncommittedFile {
    let mut fields = entry.splitn(fields_before_path + 1, ' ');
    UncommittedFile {
        is_deleted: fields.next().is_some_and(|letters| letters.contains('D')),
        path: fields.last().unwrap_or_default().to_owned(),
        renamed_from: None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_entry_keeps_its_whole_path() {
        let entries = [
            "# branch.oid 1a2b",
            "# branch.head main",
            "1 .M N... 100644 100644 100644 aa aa Dough notes.md",
            "1 D. N... 100644 000000 000000 aa 00 gone.rs",
            "2 R. N... 100644 100644 100644 aa aa R100 new name.rs",
            "? old name.rs",
            "u UU N... 100644 100644 100644 100644 aa bb cc both sides.rs",
            "? 1 more.txt",
            "",
        ];
        let file = |path: &str, is_deleted, renamed_from: Option<&str>| UncommittedFile {
            path: path.to_owned(),
            is_deleted,
            renamed_from: renamed_from.map(str::to_owned),
        };
        let status = parse(&entries.join("\0"));
        assert_eq!(status.head.as_deref(), Some("1a2b"));
        assert_eq!(
            status.files,
            [
                file("Dough notes.md", false, None),
                file("gone.rs", true, None),
                file("new name.rs", false, Some("? old name.rs")),
                file("both sides.rs", false, None),
                file("1 more.txt", false, None),
            ]
        );
    }

    #[test]
    fn a_branch_without_commits_has_no_head() {
        assert_eq!(parse("# branch.oid (initial)\0# branch.head main\0").head, None);
    }
}
