//! The `verify` commands of the configuration: which of them a person has approved, and running one.

use std::io::{Read, Seek, SeekFrom};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::Project;
use super::config::Verify;
use super::state::user::UserRecord;
use crate::git::Git;
use crate::sys::process::{kill_tree, shell, wait_until};
use crate::sys::{Env, read};

const DEFAULT_TIMEOUT: u64 = 120;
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
    record: UserRecord,
    approved: Vec<Approved>,
}

impl Approvals {
    pub fn read(env: &Env, project: &Project) -> Self {
        let in_main = Git::around(&project.dir)
            .and_then(|git| Some(git.main_checkout()?.join(project.dir.strip_prefix(&git.top).ok()?)));
        let project: PathBuf = in_main.as_deref().unwrap_or(&project.dir).components().collect();
        let record = UserRecord::new(env, "approved", &project);
        Self {
            approved: record.read().unwrap_or_default(),
            record,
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
        self.record.write(Some(&entries).filter(|entries| !entries.is_empty()))
    }
}

/// Runs a command until its own timeout or `deadline`. On a failure, returns how it ended and the end of its output.
pub fn failure(project: &Project, command: &Verify, deadline: Instant) -> Option<(String, String)> {
    let seconds = command
        .timeout
        .unwrap_or(DEFAULT_TIMEOUT)
        .min(deadline.saturating_duration_since(Instant::now()).as_secs());
    let run = || -> std::io::Result<_> {
        // A file, since a pipe would stay open for as long as anything that the command left running.
        let mut output = tempfile::tempfile()?;
        let mut child = shell(&command.run, &project.dir.join(&command.dir))
            .stdout(output.try_clone()?)
            .stderr(output.try_clone()?)
            .spawn()?;
        let ending = match wait_until(&mut child, Instant::now() + Duration::from_secs(seconds)) {
            Some(status) if status.success() => return Ok(None),
            Some(status) => status
                .code()
                .map_or("was killed".to_owned(), |code| format!("failed with status {code}")),
            None => {
                kill_tree(&mut child);
                format!("was stopped after {seconds} s")
            }
        };
        let skipped = output.metadata()?.len().saturating_sub(TAIL_BYTES);
        output.seek(SeekFrom::Start(skipped))?;
        let mut tail = Vec::new();
        output.take(TAIL_BYTES).read_to_end(&mut tail)?;
        let tail = anstream::adapter::strip_str(&String::from_utf8_lossy(&tail)).to_string();
        let whole_lines = tail
            .split_once('\n')
            .filter(|(_, rest)| skipped > 0 && !rest.trim().is_empty())
            .map_or(tail.as_str(), |(_, rest)| rest);
        Ok(Some((ending, whole_lines.trim_end().to_owned())))
    };
    run().unwrap_or_else(|error| Some((format!("could not start: {}", read::cause(&error)), String::new())))
}
