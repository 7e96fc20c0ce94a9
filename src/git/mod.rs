//! The one runner for the `git` program, and the few facts that are cheaper to read from `.git` itself.

pub mod log;
pub mod renames;
pub mod repo;
pub mod stream;
pub mod suffixes;
pub mod tree;

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::sys::env::variable;
use crate::sys::process::{Failure, Running};
use crate::sys::{Env, absolute, read};
use crate::text::shorten;

/// The oldest git that has every option used here, as its major and minor number.
const OLDEST_VERSION: [u32; 2] = [2, 24];
/// Settings that override the user's, so that reading a repository starts no other program.
const SETTINGS: [&str; 3] = [
    "log.showSignature=false",
    // Before git 2.36, `false` would be the name of a program. An empty value is off in every version.
    "core.fsmonitor=",
    // A clone can hold a folder that is laid out as a bare repository, with settings of its own.
    "safe.bareRepository=explicit",
];

/// A work tree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Git {
    pub top: PathBuf,
}

/// A failure, with its cause in words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Explained {
    pub failure: Failure,
    pub reason: String,
}

/// What HEAD is detached for, while it still belongs to a branch.
struct Detour {
    operation: &'static str,
    /// The file in the git folder that names the branch.
    file: &'static str,
    /// What stands before the name there.
    prefix: &'static str,
}

const DETOURS: [Detour; 3] = [
    Detour {
        operation: "rebase",
        file: "rebase-merge/head-name",
        prefix: "refs/heads/",
    },
    Detour {
        operation: "rebase",
        file: "rebase-apply/head-name",
        prefix: "refs/heads/",
    },
    Detour {
        operation: "bisect",
        file: "BISECT_START",
        prefix: "",
    },
];

impl Git {
    /// The work tree that holds `path`. No process is started.
    pub fn around(path: &Path) -> Option<Self> {
        path.ancestors()
            .find(|dir| dir.join(".git").exists())
            .map(|top| Self { top: top.to_owned() })
    }

    /// The command, set up to take no locks, to fetch nothing and to read paths literally.
    pub fn command<S: AsRef<OsStr>>(&self, args: impl IntoIterator<Item = S>) -> Command {
        let mut command = Command::new("git");
        command
            .arg("--literal-pathspecs")
            .args(SETTINGS.iter().flat_map(|setting| ["-c", setting]));
        command.args(args).current_dir(&self.top);
        command
            .env("GIT_OPTIONAL_LOCKS", "0")
            .env("GIT_TERMINAL_PROMPT", "0")
            .env("LC_ALL", "C");
        // An older git does not know the first variable. The second leaves it no protocol to fetch with.
        command
            .env("GIT_NO_LAZY_FETCH", "1")
            .env("GIT_ALLOW_PROTOCOL", "(none)");
        // Where `.git` is damaged, git would otherwise answer for a repository further up.
        if let Some(parent) = self.top.parent() {
            command.env("GIT_CEILING_DIRECTORIES", parent);
        }
        if let Some(path) = path_without_relative_folders() {
            command.env("PATH", path);
        }
        // A git hook exports these for its own repository, which may not be this one.
        for inherited in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"] {
            command.env_remove(inherited);
        }
        command
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    pub fn start<S: AsRef<OsStr>>(&self, args: impl IntoIterator<Item = S>) -> Running {
        Running::new(self.command(args))
    }

    /// The output of a command that `start` began, or why there is none, for a caller that tells the user.
    pub fn finish(&self, mut running: Running, deadline: Instant) -> Result<Vec<u8>, Explained> {
        running
            .wait(deadline)
            .map_err(|failure| self.explain(failure, running.error_text()))
    }

    /// The trimmed output of a command that should be instant.
    pub fn ask(&self, args: &[&str]) -> Option<String> {
        let output = self.start(args).finish(Instant::now() + Duration::from_secs(2)).ok()?;
        Some(String::from_utf8_lossy(&output).trim().to_owned())
    }

    /// The failure with its cause, given what the command wrote to its standard error. Only a refusal starts a process,
    /// since a git that is too old complains of an option and not of its age.
    pub fn explain(&self, failure: Failure, error_text: Option<String>) -> Explained {
        let reason = match failure {
            Failure::NotInstalled => "git is not installed".to_owned(),
            Failure::TimedOut => "git took too long".to_owned(),
            Failure::Refused => self
                .too_old()
                .unwrap_or_else(|| match error_text.as_deref().and_then(complaint) {
                    Some(text) if text.starts_with("transport ") && text.ends_with(" not allowed") => {
                        "git would have to fetch what this partial clone lacks, and devdocs never fetches".to_owned()
                    }
                    // The reason may be saved in a shared file, where this machine's folders mean nothing.
                    Some(text) => format!(
                        "git says: {}",
                        shorten(&text.replace(&*self.top.to_string_lossy(), "."), 160)
                    ),
                    None => "git failed without a message".to_owned(),
                }),
        };
        Explained { failure, reason }
    }

    /// A sentence that says so, if the installed git is older than the oldest one supported.
    pub fn too_old(&self) -> Option<String> {
        let output = self.ask(&["--version"])?;
        let version = output.strip_prefix("git version ")?.split_whitespace().next()?;
        let mut numbers = version.split('.').map(|number| number.parse::<u32>().ok());
        let [major, minor] = OLDEST_VERSION;
        ([numbers.next()??, numbers.next()??] < OLDEST_VERSION)
            .then(|| format!("git {version} is too old, and devdocs needs {major}.{minor} or later"))
    }

    /// The checked-out branch, or the one that a rebase or a bisect will return to.
    pub fn branch(&self) -> Option<String> {
        let head = small_file(&self.git_dir().join("HEAD"))?;
        let checked_out = match head.strip_prefix("ref: refs/heads/") {
            // That name stands in the file when the refs are kept in a reftable.
            Some(".invalid") => self.symbolic_ref("HEAD", "refs/heads/"),
            branch => branch.map(str::to_owned),
        };
        checked_out.or_else(|| {
            let (detour, start) = self.detour()?;
            // A bisect that began on a detached HEAD records a commit's id.
            let is_id = start.len() >= 40 && start.bytes().all(|byte| byte.is_ascii_hexdigit());
            if is_id {
                None
            } else {
                start.strip_prefix(detour.prefix).map(str::to_owned)
            }
        })
    }

    /// `rebase` or `bisect`, while one is under way. No process is started.
    pub fn operation(&self) -> Option<&'static str> {
        self.detour().map(|(detour, _)| detour.operation)
    }

    /// The operation that is under way, and where it began.
    fn detour(&self) -> Option<(&'static Detour, String)> {
        let git_dir = self.git_dir();
        DETOURS
            .iter()
            .find_map(|detour| Some((detour, small_file(&git_dir.join(detour.file))?)))
    }

    pub fn is_default_branch(&self, branch: &str) -> bool {
        ["main", "master", "trunk"].contains(&branch) || self.default_of_origin().as_deref() == Some(branch)
    }

    fn default_of_origin(&self) -> Option<String> {
        const REMOTE: &str = "refs/remotes/origin/";
        let name = format!("{REMOTE}HEAD");
        let common = self.common_dir();
        if common.join("reftable").is_dir() {
            return self.symbolic_ref(&name, REMOTE);
        }
        Some(
            small_file(&common.join(name))?
                .strip_prefix("ref: ")?
                .strip_prefix(REMOTE)?
                .to_owned(),
        )
    }

    /// What the ref `name` points to, without `prefix`. Git's own short form changes when a tag has the same name.
    fn symbolic_ref(&self, name: &str, prefix: &str) -> Option<String> {
        Some(
            self.ask(&["symbolic-ref", "--quiet", name])?
                .strip_prefix(prefix)?
                .to_owned(),
        )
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
        small_file(&git_dir.join("commondir"))
            .map(|common| absolute(&git_dir, Path::new(&common)))
            .unwrap_or(git_dir)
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

/// The PATH without entries such as `.` or `bin`, if it has any. Git starts in the work tree, where such an entry would
/// let a clone supply `git` itself.
fn path_without_relative_folders() -> Option<OsString> {
    let path = std::env::var_os("PATH")?;
    if std::env::split_paths(&path).all(|folder| folder.is_absolute()) {
        return None;
    }
    let absolute = std::env::join_paths(std::env::split_paths(&path).filter(|folder| folder.is_absolute()));
    // An empty PATH stands for the working folder.
    Some(
        absolute
            .ok()
            .filter(|path| !path.is_empty())
            .unwrap_or_else(|| "/usr/bin".into()),
    )
}

fn complaint(text: &str) -> Option<String> {
    let error = text
        .lines()
        .find_map(|line| line.strip_prefix("fatal: ").or_else(|| line.strip_prefix("error: ")));
    Some(error.or_else(|| text.lines().next())?.replace(char::is_control, " "))
}

fn small_file(path: &Path) -> Option<String> {
    Some(
        String::from_utf8_lossy(&read::optional_bytes(path, "").ok()??)
            .trim()
            .to_owned(),
    )
}

/// Whether `file` is `path` or, if that ends in a slash, lies under it.
pub fn covers(path: &str, file: &str) -> bool {
    file == path || path.ends_with('/') && file.starts_with(path)
}
