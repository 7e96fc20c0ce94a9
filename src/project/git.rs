//! The one runner for the `git` program, and the few facts that are cheaper to read from `.git` itself.

use std::ffi::OsStr;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use super::env::variable;
use super::{Env, absolute, read};

/// A work tree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Git {
    pub top: PathBuf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    NotInstalled,
    TimedOut,
    /// It ran and exited with a status other than 0.
    Refused,
}

/// A git command that runs while its caller does other work. Dropping it kills the command.
pub struct Running(Option<(Child, mpsc::Receiver<Vec<u8>>)>);

impl Git {
    /// The work tree that holds `path`. No process is started.
    pub fn around(path: &Path) -> Option<Self> {
        path.ancestors().find(|dir| dir.join(".git").exists()).map(|top| Self { top: top.to_owned() })
    }

    /// The command, set up to take no locks, to fetch nothing and to read paths literally.
    pub fn command<S: AsRef<OsStr>>(&self, args: impl IntoIterator<Item = S>) -> Command {
        let mut command = Command::new("git");
        command.args(["--literal-pathspecs", "-c", "log.showSignature=false"]).args(args).current_dir(&self.top);
        command.env("GIT_OPTIONAL_LOCKS", "0").env("GIT_NO_LAZY_FETCH", "1").env("GIT_TERMINAL_PROMPT", "0");
        // A git hook exports these for its own repository, which may not be this one.
        for inherited in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"] {
            command.env_remove(inherited);
        }
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
        command
    }

    pub fn start<S: AsRef<OsStr>>(&self, args: impl IntoIterator<Item = S>) -> Running {
        Running::new(self.command(args))
    }

    /// The trimmed output of a command that should be instant.
    pub fn ask(&self, args: &[&str]) -> Option<String> {
        let output = self.start(args).finish(Instant::now() + Duration::from_secs(2)).ok()?;
        Some(String::from_utf8_lossy(&output).trim().to_owned())
    }

    /// The checked-out branch, unless HEAD is detached.
    pub fn branch(&self) -> Option<String> {
        let branch = small_file(&self.git_dir().join("HEAD"))?.strip_prefix("ref: refs/heads/")?.to_owned();
        // That name stands in the file when the refs are kept in a reftable.
        if branch == ".invalid" { self.ask(&["symbolic-ref", "--quiet", "--short", "HEAD"]) } else { Some(branch) }
    }

    pub fn is_default_branch(&self, branch: &str) -> bool {
        let remote = small_file(&self.common_dir().join("refs/remotes/origin/HEAD"));
        ["main", "master", "trunk"].contains(&branch)
            || remote.is_some_and(|head| head.strip_prefix("ref: refs/remotes/origin/") == Some(branch))
    }

    /// Where the main checkout is, if this is a linked worktree.
    pub fn main_checkout(&self) -> Option<PathBuf> {
        let common = self.common_dir();
        common.parent().filter(|_| common != self.git_dir()).map(Path::to_owned)
    }

    fn git_dir(&self) -> PathBuf {
        let dot_git = self.top.join(".git");
        let linked =
            small_file(&dot_git).and_then(|text| Some(absolute(&self.top, Path::new(text.strip_prefix("gitdir: ")?))));
        linked.unwrap_or(dot_git)
    }

    /// The `.git` folder that all worktrees share.
    pub fn common_dir(&self) -> PathBuf {
        let git_dir = self.git_dir();
        small_file(&git_dir.join("commondir")).map(|common| absolute(&git_dir, Path::new(&common))).unwrap_or(git_dir)
    }
}

/// Who is working: git's author, else the login name.
pub fn author(env: &Env) -> String {
    let git = Git::around(&env.cwd).unwrap_or_else(|| Git { top: env.cwd.clone() });
    let name = git.ask(&["config", "user.name"]).filter(|name| !name.is_empty());
    variable("GIT_AUTHOR_NAME")
        .or(name)
        .or_else(|| variable("USER"))
        .or_else(|| variable("USERNAME"))
        .unwrap_or_else(|| "unknown".to_owned())
}

fn small_file(path: &Path) -> Option<String> {
    Some(String::from_utf8_lossy(&read::optional_bytes(path, "").ok()??).trim().to_owned())
}

impl Running {
    /// Starts a command whose standard output is piped.
    pub fn new(mut command: Command) -> Self {
        Self(command.spawn().ok().map(|mut child| {
            let (sender, receiver) = mpsc::channel();
            let stdout = child.stdout.take();
            // If no thread can start, the sender is dropped and the wait ends at once.
            let _ = std::thread::Builder::new().spawn(move || {
                let mut output = Vec::new();
                if stdout.is_some_and(|mut stdout| stdout.read_to_end(&mut output).is_ok()) {
                    let _ = sender.send(output);
                }
            });
            (child, receiver)
        }))
    }

    /// Its standard output, if it succeeds by the deadline.
    pub fn finish(mut self, deadline: Instant) -> Result<Vec<u8>, Failure> {
        let (child, receiver) = self.0.as_mut().ok_or(Failure::NotInstalled)?;
        let output =
            receiver.recv_timeout(deadline.saturating_duration_since(Instant::now())).map_err(|_| Failure::TimedOut)?;
        // The output ends just before the process does, so it gets a moment even when the deadline has passed.
        let status =
            wait_until(child, deadline.max(Instant::now() + Duration::from_millis(100))).ok_or(Failure::TimedOut)?;
        if status.success() { Ok(output) } else { Err(Failure::Refused) }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Some((child, _)) = &mut self.0 {
            let _ = child.kill();
            let _ = child.wait();
        }
    }
}

/// A process's exit status, if it ends by the deadline.
pub fn wait_until(child: &mut Child, deadline: Instant) -> Option<std::process::ExitStatus> {
    let mut pause = Duration::from_micros(20);
    loop {
        match child.try_wait() {
            Ok(None) if Instant::now() < deadline => std::thread::sleep(pause),
            ended => return ended.ok().flatten(),
        }
        pause = (pause * 2).min(Duration::from_millis(20));
    }
}
