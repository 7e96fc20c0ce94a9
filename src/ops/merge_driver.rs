//! Merges two branches' versions of a file for git: a task's notes by item and entry, any other file by line.

use std::path::{Path, PathBuf};
use std::process::{Output, Stdio};

use anyhow::{Context as _, Result};
use serde::Serialize;

use crate::error::ErrorKind;
use crate::git::Git;
use crate::merge::{self, DEFAULT_MARKER_SIZE, Doubt, Merged, Options, Renumbered, Side};
use crate::project::{Project, layout};
use crate::sys::write::Lock;
use crate::sys::{Changeset, Env, FileChange, read};
use crate::task::handoffs;
use crate::text::visible::PrintablePath;

/// The longest conflict marker that is written, since the attribute that sets the length comes with the repository.
const MAX_MARKER_SIZE: usize = 1000;
/// `git merge-file` exits with its count of conflicts, up to this. A higher status is a failure.
const MAX_GIT_CONFLICTS: i32 = 127;
/// Git's exit status for an option that it does not know.
const GIT_USAGE_ERROR: i32 = 129;
/// Of the branches that have the incoming version, the notes of this many are read, the newest first.
const MAX_INCOMING_BRANCHES: usize = 20;

pub struct MergeRequest {
    /// The common ancestor's version.
    pub base: PathBuf,
    /// The current branch's version, which receives the result.
    pub ours: PathBuf,
    /// The incoming version.
    pub theirs: PathBuf,
    /// The file's path in the repository.
    pub path: PathBuf,
}

#[derive(Serialize)]
pub struct MergedFile {
    pub file: String,
    pub conflicts: usize,
    pub renumbered: Vec<Renumbered>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub doubt: Option<Doubt>,
}

/// Takes no `Context`: the project is the one around the file, and the merge goes ahead even if there is none.
pub fn run(env: &Env, request: MergeRequest) -> Result<MergedFile> {
    let file = request.path.printable();
    let path = env.path(&request.path);
    let project = project_around(env, &path);
    let is_note = is_task_note(&path, &request.path, project.as_ref());
    let vocabulary = project.map(|project| project.config.sections).unwrap_or_default();
    let name = request.path.file_name().unwrap_or_default().to_string_lossy();
    let git = Git { top: env.cwd.clone() };
    let other_notes = |side| other_notes(&git, &request, side);
    let options = Options {
        other_notes: &other_notes,
        marker_size: marker_size(&git, &file),
        ..Options::new(&name, &vocabulary)
    };

    let target = env.path(&request.ours);
    let shown = request.ours.printable();
    let plan = || {
        let before = read::optional_bytes(&target, &shown)?;
        let merged = if is_note {
            merge_notes(env, &request, &options)?
        } else {
            merge_with_git(&git, &request, options.marker_size)?
        };
        let mut changeset = Changeset::default();
        changeset.push(FileChange {
            path: target.clone(),
            shown: shown.clone(),
            before,
            after: Some(merged.bytes),
        });
        let result = MergedFile {
            file: file.clone(),
            conflicts: merged.conflicts,
            renumbered: merged.renumbered,
            doubt: merged.doubt,
        };
        Ok((changeset, result))
    };
    let folder = target.parent().unwrap_or(&target);
    let written = Lock::on(&[folder]).and_then(|lock| lock.write(plan, |_, _| {}));
    let (_, result) = written.with_context(|| format!("cannot merge {file}"))?;
    Ok(result)
}

/// Git runs the driver at the top of the work tree, and the file's project may lie further down. A failure to read it
/// is no error, since in the middle of a merge the configuration may itself hold markers.
fn project_around(env: &Env, file: &Path) -> Option<Project> {
    let mut beside_file = env.clone();
    beside_file.cwd = file.parent().unwrap_or(file).to_owned();
    Project::find(&beside_file).ok()
}

/// Whether the file holds handoffs, or is a task's plan, context or tasks file. The pattern in `.gitattributes` covers
/// every page under the docs root, and two additions to a guide may well contradict each other.
///
/// Only the path counts, because the file need not exist on the branch that is checked out.
fn is_task_note(absolute: &Path, in_repository: &Path, project: Option<&Project>) -> bool {
    let name = absolute.file_name().unwrap_or_default().to_string_lossy();
    if name.eq_ignore_ascii_case(handoffs::FILE_NAME) {
        return true;
    }
    let is_in_task_folder = match project.and_then(|project| absolute.strip_prefix(&project.root).ok()) {
        Some(below_root) => below_root.iter().next().is_some_and(layout::is_bucket),
        None => in_repository.iter().any(layout::is_bucket),
    };
    is_in_task_folder && layout::role_of(&name).is_some()
}

/// The file's `conflict-marker-size` attribute. The installed command does not pass it, so git is asked.
fn marker_size(git: &Git, file: &str) -> usize {
    let answer = git
        .ask(&["check-attr", "conflict-marker-size", "--", file])
        .unwrap_or_default();
    match answer.rsplit(' ').next().and_then(|value| value.parse::<usize>().ok()) {
        Some(size) if size > 0 => size.min(MAX_MARKER_SIZE),
        _ => DEFAULT_MARKER_SIZE,
    }
}

/// The lines that a side added to the notes beside the file.
fn other_notes(git: &Git, request: &MergeRequest, side: Side) -> String {
    let path = request.path.to_string_lossy();
    let folder = format!("./{}", request.path.parent().unwrap_or(Path::new("")).to_string_lossy());
    let mut added = String::new();
    for incoming in incoming_commits(git, request) {
        let range = match side {
            Side::Ours => format!("{incoming}...HEAD"),
            Side::Theirs => format!("HEAD...{incoming}"),
        };
        let diff = [
            "diff",
            "--no-color",
            "--no-ext-diff",
            "--no-textconv",
            "--no-renames",
            &range,
        ];
        let changed = git_output(git, &[&diff, &["--name-only", "-z", "--", &folder]]);
        for note in changed
            .split('\0')
            .filter(|name| name.ends_with(".md") && *name != path)
        {
            let patch = git_output(git, &[&diff, &["--", note]]);
            let hunks = patch.lines().skip_while(|line| !line.starts_with("@@"));
            for line in hunks.filter_map(|line| line.strip_prefix('+')) {
                added += line;
                added.push('\n');
            }
        }
    }
    added
}

/// Git does not tell a driver which commit comes in, so that is found by the file's content. The branches that have the
/// commit count too, since a later commit of theirs may have changed only the other notes.
fn incoming_commits(git: &Git, request: &MergeRequest) -> Vec<String> {
    let theirs = request.theirs.to_string_lossy();
    let blob = git_output(git, &[&["hash-object", "--no-filters", "--", &theirs]]);
    let search = [
        "log",
        "-m",
        "-s",
        "--format=%H",
        &format!("--find-object={}", blob.trim()),
    ];
    let unmerged = ["--ignore-missing", "--all", "FETCH_HEAD", "^HEAD"];
    let commits = git_output(git, &[&search, &unmerged, &["--", &request.path.to_string_lossy()]]);
    let Some(first) = commits.lines().last() else {
        return Vec::new();
    };
    let listing = ["for-each-ref", "--sort=-committerdate", "--format=%(objectname)"];
    let branches = git_output(git, &[&listing, &["--contains", first]]);
    let newest = branches.lines().take(MAX_INCOMING_BRANCHES);
    newest.chain([first]).map(str::to_owned).collect()
}

/// Empty outside a repository. There is no time limit, so that a slow machine merges as a fast one does.
fn git_output(git: &Git, args: &[&[&str]]) -> String {
    let output = git.command(args.concat()).output();
    String::from_utf8_lossy(&output.map(|output| output.stdout).unwrap_or_default()).into_owned()
}

fn merge_notes(env: &Env, request: &MergeRequest, options: &Options) -> Result<Merged> {
    let read_version = |path: &Path| read::document(&env.path(path), &path.printable());
    let base = read_version(&request.base)?;
    let ours = read_version(&request.ours)?;
    let theirs = read_version(&request.theirs)?;
    merge::merge([&base, &ours, &theirs], options)
}

/// Git's own merge by line, which follows the user's `merge.conflictStyle` and takes any encoding.
fn merge_with_git(git: &Git, request: &MergeRequest, marker_size: usize) -> Result<Merged> {
    // `git merge` compares by histogram. An older `merge-file` has no such option.
    let mut output = run_merge_file(git, request, marker_size, &["--diff-algorithm=histogram"])?;
    if output.status.code() == Some(GIT_USAGE_ERROR) {
        output = run_merge_file(git, request, marker_size, &[])?;
    }
    let Some(conflicts @ 0..=MAX_GIT_CONFLICTS) = output.status.code() else {
        let complaint = String::from_utf8_lossy(&output.stderr);
        return Err(ErrorKind::System.error(
            format!("git merge-file failed: {}", complaint.trim()),
            "check that all three versions exist and are text",
        ));
    };
    Ok(Merged {
        bytes: output.stdout,
        conflicts: conflicts as usize,
        ..Merged::default()
    })
}

fn run_merge_file(git: &Git, request: &MergeRequest, marker_size: usize, options: &[&str]) -> Result<Output> {
    let mut command = git.command(["merge-file", "--stdout", "-L", "ours", "-L", "base", "-L", "theirs"]);
    command.arg(format!("--marker-size={marker_size}")).args(options);
    command.arg("--").args([&request.ours, &request.base, &request.theirs]);
    command.stderr(Stdio::piped()).output().context("cannot run git")
}
