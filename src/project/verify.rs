//! The `verify` commands of the configuration: which of them a person has approved, and running one.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::Project;
use super::config::Verify;
use super::state::store::Store;
use crate::git::Git;
use crate::sys::process::{kill_tree, wait_until};
use crate::sys::shell::ShellProgram;
use crate::sys::{Env, read};

const DEFAULT_TIMEOUT_SECONDS: u64 = 120;
/// How much of the end of a failure's output is kept.
const TAIL_BYTES: u64 = 3000;

#[derive(Deserialize, Serialize, PartialEq, Eq)]
struct Approved {
    project: PathBuf,
    dir: PathBuf,
    run: String,
}

/// The exact texts that a person has approved for one project. A linked worktree shares its main checkout's.
pub struct Approvals {
    project: PathBuf,
    store: Store,
    approved: Vec<Approved>,
}

impl Approvals {
    pub fn read(env: &Env, project: &Project) -> Self {
        // Collecting the components drops a trailing slash, which would make another key.
        let project: PathBuf = in_main_checkout(&project.dir)
            .unwrap_or_else(|| project.dir.clone())
            .components()
            .collect();
        let store = Store::of_user(env, "approved");
        Self {
            approved: store.read(&project),
            store,
            project,
        }
    }

    fn entry(&self, command: &Verify) -> Approved {
        Approved {
            project: self.project.clone(),
            dir: command.dir.clone(),
            run: command.run.clone(),
        }
    }

    pub fn cover(&self, command: &Verify) -> bool {
        self.approved.contains(&self.entry(command))
    }

    /// Makes these the only approved commands.
    pub fn replace(&self, commands: &[&Verify]) -> Result<()> {
        let entries: Vec<_> = commands.iter().map(|command| self.entry(command)).collect();
        self.store
            .set(&self.project, if entries.is_empty() { None } else { Some(&entries) })
    }
}

/// The same folder in the main checkout, if `dir` is in a linked worktree.
fn in_main_checkout(dir: &Path) -> Option<PathBuf> {
    let git = Git::around(dir)?;
    Some(git.main_checkout()?.join(dir.strip_prefix(&git.top).ok()?))
}

pub struct FailedCommand {
    /// How it ended, as words that follow its name.
    pub ending: String,
    pub end_of_output: String,
}

/// Runs a command until its own timeout or `deadline`. `None` if it succeeds.
pub fn failure(project: &Project, command: &Verify, deadline: Instant) -> Option<FailedCommand> {
    let seconds_left = deadline.saturating_duration_since(Instant::now()).as_secs();
    let seconds = command.timeout.unwrap_or(DEFAULT_TIMEOUT_SECONDS).min(seconds_left);
    run(project, command, seconds).unwrap_or_else(|error| {
        Some(FailedCommand {
            ending: format!("could not start: {}", read::cause(&error)),
            end_of_output: String::new(),
        })
    })
}

fn run(project: &Project, command: &Verify, seconds: u64) -> io::Result<Option<FailedCommand>> {
    // A file, since a pipe would stay open for as long as anything that the command left running.
    let output = tempfile::tempfile()?;
    let mut child = ShellProgram::posix_or(ShellProgram::Cmd)
        .command(&command.run, &project.dir.join(&command.dir))
        .stdout(output.try_clone()?)
        .stderr(output.try_clone()?)
        .spawn()?;
    let ending = match wait_until(&mut child, Instant::now() + Duration::from_secs(seconds)) {
        Some(status) if status.success() => return Ok(None),
        Some(status) => match status.code() {
            Some(code) => format!("failed with status {code}"),
            None => "was killed".to_owned(),
        },
        None => {
            kill_tree(&mut child);
            format!("was stopped after {seconds} s")
        }
    };
    Ok(Some(FailedCommand {
        ending,
        end_of_output: last_lines(output)?,
    }))
}

/// The end of the output without colour, from the start of a line where that leaves anything.
fn last_lines(mut output: File) -> io::Result<String> {
    let skipped = output.metadata()?.len().saturating_sub(TAIL_BYTES);
    output.seek(SeekFrom::Start(skipped))?;
    let mut tail = Vec::new();
    output.take(TAIL_BYTES).read_to_end(&mut tail)?;
    let tail = anstream::adapter::strip_str(&String::from_utf8_lossy(&tail)).to_string();
    let whole_lines = match tail.split_once('\n') {
        Some((_, rest)) if skipped > 0 && !rest.trim().is_empty() => rest,
        _ => &tail,
    };
    Ok(whole_lines.trim_end().to_owned())
}
