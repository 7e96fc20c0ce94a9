//! `devdocs merge-driver`: what git runs to merge two branches' notes.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Serialize;

use super::output::Report;
use crate::project::write::Lock;
use crate::project::{Changeset, Env, FileChange, Project, read};
use crate::task::handoff;
use crate::task::merge::{self, Renumbered};

/// The value of git's `merge.devdocs.driver`. Git quotes `%P` itself, and the other three are plain names.
///
/// When a driver fails, git keeps one side with no markers, so any failure falls back to git's own merge. That one
/// exits with its count of conflicts, and git takes a high status for a crash.
pub const COMMAND: &str = "if command -v devdocs >/dev/null 2>&1; then devdocs merge-driver -- %O %A %B %P; \
    case $? in 0) exit 0;; 1) exit 1;; esac; fi; git merge-file -L ours -L base -L theirs %A %O %B || exit 1";

/// The lines for the `.gitattributes` in the project's folder.
pub fn attribute_lines(project: &Project) -> Vec<String> {
    // A `.gitattributes` cannot reach above itself.
    let notes = project.root.starts_with(&project.dir).then(|| match project.show(&project.root).as_str() {
        "." => "*.md".to_owned(),
        root => pattern_under(root),
    });
    notes.into_iter().chain([handoff::FILE_NAME.to_owned()]).map(|pattern| format!("{pattern} merge=devdocs")).collect()
}

fn pattern_under(folder: &str) -> String {
    let escaped = |c: char| if "*?[]\\!#".contains(c) { format!("\\{c}") } else { c.to_string() };
    let pattern = format!("{}/**/*.md", folder.chars().map(escaped).collect::<String>());
    if pattern.contains([' ', '"']) {
        format!("\"{}\"", pattern.replace('\\', "\\\\").replace('"', "\\\""))
    } else {
        pattern
    }
}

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
    // In the middle of a merge the configuration may itself hold markers.
    let vocabulary = Project::find(env).map(|project| project.config.sections).unwrap_or_default();
    let (file, target) = (args.path.display().to_string(), env.path(&args.ours));
    let name = args.path.file_name().unwrap_or_default().to_string_lossy();
    let version = |path: &Path| read::document(&env.path(path), &path.display().to_string());
    let plan = || {
        let ours = version(&args.ours)?;
        let merged = merge::merge([&version(&args.base)?, &ours, &version(&args.theirs)?], &name, &vocabulary)?;
        let mut changeset = Changeset::default();
        let (before, after) = (Some(ours.encode()?), Some(merged.bytes));
        changeset.push(FileChange { path: target.clone(), shown: args.ours.display().to_string(), before, after });
        Ok((changeset, (merged.conflicts, merged.renumbered)))
    };
    let written = Lock::on(&[target.parent().unwrap_or(&target)]).and_then(|lock| lock.write(plan, |_, _| {}));
    let (_, (conflicts, renumbered)) = written.with_context(|| format!("cannot merge {file}"))?;
    Ok(Outcome { file, conflicts, renumbered })
}

impl Report for Outcome {
    /// Git reports a conflict itself. A new number is news, since a note may mention the old one.
    fn text(&self) -> String {
        const MOST_SHOWN: usize = 10;
        let mut moves: Vec<String> =
            self.renumbered.iter().take(MOST_SHOWN).map(|one| format!("{} is now {}", one.from, one.to)).collect();
        moves.extend(
            (self.renumbered.len() > MOST_SHOWN).then(|| format!("and {} more", self.renumbered.len() - MOST_SHOWN)),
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
