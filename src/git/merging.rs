//! What a merge driver asks of git. Most of it has no time limit, so that a slow machine merges as a fast one does.

use std::io;
use std::path::Path;
use std::process::Output;

use super::Git;

/// `git merge-file` exits with its count of conflicts, up to this. A higher status is a failure.
const MAX_CONFLICTS: i32 = 127;
/// Git's exit status for an option that it does not know.
const USAGE_ERROR: i32 = 129;
const DIFF: &[&str] = &["diff", "--no-color", "--no-ext-diff", "--no-textconv", "--no-renames"];

/// What came of `Git::merge_by_line`.
pub enum LineMerge {
    Merged { bytes: Vec<u8>, conflicts: usize },
    Refused { complaint: String },
}

impl Git {
    /// The file's `conflict-marker-size` attribute.
    pub fn conflict_marker_size(&self, file: &str) -> Option<usize> {
        let answer = self.ask(&["check-attr", "conflict-marker-size", "--", file])?;
        answer.rsplit(' ').next()?.parse().ok()
    }

    /// The oldest commit that is not merged yet, and in which `path` got or lost the content of the file `version`.
    pub fn unmerged_commit_with(&self, path: &str, version: &str) -> Option<String> {
        let blob = self.patient_output(&[&["hash-object", "--no-filters", "--", version]]);
        let search = [
            "log",
            "-m",
            "-s",
            "--format=%H",
            &format!("--find-object={}", blob.trim()),
        ];
        let unmerged = ["--ignore-missing", "--all", "FETCH_HEAD", "^HEAD"];
        let commits = self.patient_output(&[&search, &unmerged, &["--", path]]);
        commits.lines().last().map(str::to_owned)
    }

    /// The last commit of each branch that has `commit`, the newest first.
    pub fn tips_containing(&self, commit: &str) -> Vec<String> {
        let listing = ["for-each-ref", "--sort=-committerdate", "--format=%(objectname)"];
        let tips = self.patient_output(&[&listing, &["--contains", commit]]);
        tips.lines().map(str::to_owned).collect()
    }

    /// The lines that `side` has added since it parted from `other`, to the files under `folder` that are wanted.
    pub fn lines_added(&self, side: &str, other: &str, folder: &str, is_wanted: impl Fn(&str) -> bool) -> String {
        let range = format!("{other}...{side}");
        let changed = self.patient_output(&[DIFF, &[&range, "--name-only", "-z", "--", folder]]);
        let mut added = String::new();
        for file in changed.split_terminator('\0').filter(|file| is_wanted(file)) {
            let patch = self.patient_output(&[DIFF, &[&range, "--", file]]);
            let hunks = patch.lines().skip_while(|line| !line.starts_with("@@"));
            for line in hunks.filter_map(|line| line.strip_prefix('+')) {
                added += line;
                added.push('\n');
            }
        }
        added
    }

    /// Git's own merge of three files, which follows the user's `merge.conflictStyle` and takes any encoding.
    pub fn merge_by_line(&self, [base, ours, theirs]: [&Path; 3], marker_size: usize) -> io::Result<LineMerge> {
        let run = |options: &[&str]| -> io::Result<Output> {
            let mut command = self.command(["merge-file", "--stdout", "-L", "ours", "-L", "base", "-L", "theirs"]);
            command.arg(format!("--marker-size={marker_size}")).args(options);
            command.arg("--").args([ours, base, theirs]).output()
        };
        // `git merge` compares by histogram. An older `merge-file` has no such option.
        let mut output = run(&["--diff-algorithm=histogram"])?;
        if output.status.code() == Some(USAGE_ERROR) {
            output = run(&[])?;
        }
        Ok(match output.status.code() {
            Some(conflicts @ 0..=MAX_CONFLICTS) => LineMerge::Merged {
                bytes: output.stdout,
                conflicts: conflicts as usize,
            },
            _ => LineMerge::Refused {
                complaint: String::from_utf8_lossy(&output.stderr).trim().to_owned(),
            },
        })
    }

    /// Empty outside a repository.
    fn patient_output(&self, args: &[&[&str]]) -> String {
        let output = self.command(args.concat()).output();
        String::from_utf8_lossy(&output.map(|output| output.stdout).unwrap_or_default()).into_owned()
    }
}
