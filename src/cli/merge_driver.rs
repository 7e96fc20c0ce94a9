//! `devdocs merge-driver`: what git runs to merge two branches' notes.

use std::path::{Path, PathBuf};
use std::process::Stdio;

use anyhow::{Context, Result};
use serde::Serialize;

use super::output::Report;
use crate::error::fail;
use crate::git::Git;
use crate::merge::{self, DEFAULT_MARKER_SIZE, Merged, Options, Renumbered};
use crate::project::{Project, names};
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

const EXAMPLES: &str = "\
Git runs this once `devdocs init --merge-driver` has set it up. The result replaces OURS.
Exit status: 0 merged, 1 conflict markers were written, 2 failed with OURS untouched.

Examples:
  devdocs merge-driver base.md ours.md theirs.md dev/active/auth/auth-tasks.md";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The common ancestor's version
    base: PathBuf,
    /// The current branch's version, which receives the result
    ours: PathBuf,
    /// The incoming version
    theirs: PathBuf,
    /// The file's path in the repository
    path: PathBuf,
}

#[derive(Serialize)]
pub struct Outcome {
    file: String,
    conflicts: usize,
    renumbered: Vec<Renumbered>,
}

pub fn run(env: &Env, args: &Args) -> Result<Outcome> {
    let file = args.path.printable();
    let path = env.path(&args.path);
    // Git runs the driver at the top of the work tree, and the file's project may lie further down.
    let mut beside_file = env.clone();
    beside_file.cwd = path.parent().unwrap_or(&path).to_owned();
    // In the middle of a merge the configuration may itself hold markers.
    let project = Project::find(&beside_file).ok();
    let is_note = is_task_note(&path, &args.path, project.as_ref());
    let vocabulary = project.map(|project| project.config.sections).unwrap_or_default();
    let name = args.path.file_name().unwrap_or_default().to_string_lossy();
    let git = Git { top: env.cwd.clone() };
    let options = Options {
        marker_size: marker_size(&git, &file),
        ..Options::new(&name, &vocabulary)
    };

    let target = env.path(&args.ours);
    let shown = args.ours.printable();
    let version = |path: &Path| read::document(&env.path(path), &path.printable());
    let plan = || {
        let before = read::optional_bytes(&target, &shown)?;
        let merged = if is_note {
            merge::merge(
                [&version(&args.base)?, &version(&args.ours)?, &version(&args.theirs)?],
                &options,
            )?
        } else {
            merge_with_git(&git, args, options.marker_size)?
        };
        let mut changeset = Changeset::default();
        changeset.push(FileChange {
            path: target.clone(),
            shown: shown.clone(),
            before,
            after: Some(merged.bytes),
        });
        Ok((
            changeset,
            Outcome {
                file: file.clone(),
                conflicts: merged.conflicts,
                renumbered: merged.renumbered,
            },
        ))
    };
    let written = Lock::on(&[target.parent().unwrap_or(&target)]).and_then(|lock| lock.write(plan, |_, _| {}));
    let (_, outcome) = written.with_context(|| format!("cannot merge {file}"))?;
    Ok(outcome)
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
        Some(below_root) => below_root.iter().next().is_some_and(names::is_bucket),
        None => in_repository.iter().any(names::is_bucket),
    };
    is_in_task_folder && names::role_of(&name).is_some()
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

/// Git's own merge by line, which follows the user's `merge.conflictStyle` and takes any encoding.
fn merge_with_git(git: &Git, args: &Args, marker_size: usize) -> Result<Merged> {
    let merge_file = |extra: &[&str]| {
        let mut command = git.command(["merge-file", "--stdout", "-L", "ours", "-L", "base", "-L", "theirs"]);
        command.arg(format!("--marker-size={marker_size}")).args(extra);
        command.arg("--").args([&args.ours, &args.base, &args.theirs]);
        command.stderr(Stdio::piped()).output().context("cannot run git")
    };
    // `git merge` compares by histogram. An older `merge-file` has no such option.
    let mut output = merge_file(&["--diff-algorithm=histogram"])?;
    if output.status.code() == Some(GIT_USAGE_ERROR) {
        output = merge_file(&[])?;
    }
    match output.status.code() {
        Some(conflicts @ 0..=MAX_GIT_CONFLICTS) => Ok(Merged {
            bytes: output.stdout,
            conflicts: conflicts as usize,
            renumbered: Vec::new(),
        }),
        _ => Err(fail(
            format!(
                "git merge-file failed: {}",
                String::from_utf8_lossy(&output.stderr).trim()
            ),
            "check that all three versions exist and are text",
        )),
    }
}

impl Report for Outcome {
    /// Git reports a conflict itself. A new number is news, since a note may mention the old one.
    fn text(&self) -> String {
        const MAX_SHOWN: usize = 10;
        let mut moves: Vec<String> = self
            .renumbered
            .iter()
            .take(MAX_SHOWN)
            .map(|one| format!("{} is now {}", one.from, one.to))
            .collect();
        moves.extend(
            (self.renumbered.len() > MAX_SHOWN).then(|| format!("and {} more", self.renumbered.len() - MAX_SHOWN)),
        );
        if moves.is_empty() {
            return String::new();
        }
        format!(
            "{}: both sides used the same number, so the incoming {}; check any note that mentions it\n",
            self.file,
            moves.join(", ")
        )
    }

    fn found_problem(&self) -> bool {
        self.conflicts > 0
    }
}
