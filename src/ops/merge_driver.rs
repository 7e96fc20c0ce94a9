//! Merges two branches' versions of a file for git: a task's notes by item and entry, any other file by line.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use serde::Serialize;

use crate::error::ErrorKind;
use crate::git::Git;
use crate::git::merging::LineMerge;
use crate::merge::{self, DEFAULT_MARKER_SIZE, Doubt, Merged, Options, Renumbered, Side};
use crate::project::{Project, layout};
use crate::sys::write::Lock;
use crate::sys::{Changeset, Env, FileChange, read};
use crate::task::handoffs;
use crate::text::visible::PrintablePath;

/// The longest conflict marker that is written, since the attribute that sets the length comes with the repository.
const MAX_MARKER_SIZE: usize = 1000;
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
    match git.conflict_marker_size(file) {
        Some(size) if size > 0 => size.min(MAX_MARKER_SIZE),
        _ => DEFAULT_MARKER_SIZE,
    }
}

/// The lines that a side added to the notes beside the file.
fn other_notes(git: &Git, request: &MergeRequest, side: Side) -> String {
    let path = request.path.to_string_lossy();
    let folder = format!("./{}", request.path.parent().unwrap_or(Path::new("")).to_string_lossy());
    let is_other_note = |name: &str| name.ends_with(".md") && name != path;
    let mut added = String::new();
    for incoming in incoming_commits(git, request) {
        added += &match side {
            Side::Ours => git.lines_added("HEAD", &incoming, &folder, is_other_note),
            Side::Theirs => git.lines_added(&incoming, "HEAD", &folder, is_other_note),
        };
    }
    added
}

/// Git does not tell a driver which commit comes in, so that is found by the file's content. The branches that have the
/// commit count too, since a later commit of theirs may have changed only the other notes.
fn incoming_commits(git: &Git, request: &MergeRequest) -> Vec<String> {
    let theirs = request.theirs.to_string_lossy();
    let Some(first) = git.unmerged_commit_with(&request.path.to_string_lossy(), &theirs) else {
        return Vec::new();
    };
    let mut commits = git.tips_containing(&first);
    commits.truncate(MAX_INCOMING_BRANCHES);
    commits.push(first);
    commits
}

fn merge_notes(env: &Env, request: &MergeRequest, options: &Options) -> Result<Merged> {
    let read_version = |path: &Path| read::document(&env.path(path), &path.printable());
    let base = read_version(&request.base)?;
    let ours = read_version(&request.ours)?;
    let theirs = read_version(&request.theirs)?;
    merge::merge([&base, &ours, &theirs], options)
}

fn merge_with_git(git: &Git, request: &MergeRequest, marker_size: usize) -> Result<Merged> {
    let versions = [&*request.base, &request.ours, &request.theirs];
    match git.merge_by_line(versions, marker_size).context("cannot run git")? {
        LineMerge::Merged { bytes, conflicts } => Ok(Merged {
            bytes,
            conflicts,
            ..Merged::default()
        }),
        LineMerge::Refused { complaint } => Err(ErrorKind::System.error(
            format!("git merge-file failed: {complaint}"),
            "check that all three versions exist and are text",
        )),
    }
}
