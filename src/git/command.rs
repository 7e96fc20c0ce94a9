//! The one place where the `git` program is set up and started.

use std::env;
use std::ffi::{OsStr, OsString};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use super::Git;
use crate::sys::process::{Failure, Running};

/// How long a command gets that should be instant.
const ASK_TIMEOUT: Duration = Duration::from_secs(2);

/// Settings that override the user's, so that reading a repository starts no other program.
const SETTINGS: [&str; 3] = [
    "log.showSignature=false",
    // Before git 2.36, `false` would be the name of a program. An empty value is off in every version.
    "core.fsmonitor=",
    // A clone can hold a folder that is laid out as a bare repository, with settings of its own.
    "safe.bareRepository=explicit",
];

/// A git hook exports these variables for its own repository, which may not be the one that is asked.
const HOOK_VARIABLES: [&str; 4] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"];

impl Git {
    /// The command, set up to take no locks, to fetch nothing and to read paths literally.
    pub(super) fn command<S: AsRef<OsStr>>(&self, args: impl IntoIterator<Item = S>) -> Command {
        let mut command = Command::new("git");
        command.arg("--literal-pathspecs");
        for setting in SETTINGS {
            command.args(["-c", setting]);
        }
        command.args(args).current_dir(&self.top);
        command
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());

        command.env("GIT_OPTIONAL_LOCKS", "0");
        command.env("GIT_TERMINAL_PROMPT", "0");
        command.env("LC_ALL", "C");
        command.env("GIT_NO_LAZY_FETCH", "1");
        // An older git does not know the variable above, so it is left no protocol to fetch with.
        command.env("GIT_ALLOW_PROTOCOL", "(none)");
        // Where `.git` is damaged, git would otherwise answer for a repository further up.
        if let Some(parent) = self.top.parent() {
            command.env("GIT_CEILING_DIRECTORIES", parent);
        }
        if let Some(path) = path_without_relative_folders() {
            command.env("PATH", path);
        }
        for name in HOOK_VARIABLES {
            command.env_remove(name);
        }
        command
    }

    /// Starts a command, which runs while the caller does other work.
    pub(super) fn start<S: AsRef<OsStr>>(&self, args: impl IntoIterator<Item = S>) -> Running {
        Running::new(self.command(args))
    }

    /// The output of a command that gets `timeout`.
    pub(super) fn output_of(&self, args: &[&str], timeout: Duration) -> Result<String, Failure> {
        let output = self.start(args).finish(Instant::now() + timeout)?;
        Ok(String::from_utf8_lossy(&output).into_owned())
    }

    /// The trimmed output of a command that should be instant.
    pub fn ask(&self, args: &[&str]) -> Option<String> {
        Some(self.output_of(args, ASK_TIMEOUT).ok()?.trim().to_owned())
    }
}

/// The PATH without entries such as `.` or `bin`, if it has any. Git starts in the work tree, where such an entry would
/// let a clone supply `git` itself.
fn path_without_relative_folders() -> Option<OsString> {
    let path = env::var_os("PATH")?;
    if env::split_paths(&path).all(|folder| folder.is_absolute()) {
        return None;
    }
    match env::join_paths(env::split_paths(&path).filter(|folder| folder.is_absolute())) {
        Ok(cleaned) if !cleaned.is_empty() => Some(cleaned),
        // An empty PATH would stand for the working folder.
        _ => Some("/usr/bin".into()),
    }
}
