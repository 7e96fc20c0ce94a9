//! A throwaway project with its own home folder, a wiped environment and a pinned clock.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

pub const NOW: &str = "2026-03-10T12:00:00Z";
pub const BINARY: &str = env!("CARGO_BIN_EXE_devdocs");

/// What programs on Windows cannot do without.
const SYSTEM_VARIABLES: &[&str] = if cfg!(windows) {
    &["SYSTEMROOT", "WINDIR", "COMSPEC", "PATHEXT", "TEMP", "TMP"]
} else {
    &[]
};

pub struct Sandbox {
    _temp: TempDir,
    pub home: PathBuf,
    /// The project. Its name has a space and brackets, so that every test covers such paths.
    pub dir: PathBuf,
}

/// What a command did.
#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code().unwrap_or(-1),
            out: text(output.stdout),
            err: text(output.stderr),
        }
    }
}

impl Ran {
    /// The standard output of a command that must have succeeded.
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.code, 0, "{}{}", self.out, self.err);
        self.out
    }

    /// The standard error of a command that must have exited with 2.
    #[track_caller]
    pub fn refused(self) -> String {
        assert_eq!(self.code, 2, "{}{}", self.out, self.err);
        self.err
    }
}

/// Runs a command with `input` on its standard input.
pub fn feed(command: Command, input: impl Into<Vec<u8>>) -> Ran {
    assert_cmd::Command::from_std(command)
        .write_stdin(input)
        .output()
        .unwrap()
        .into()
}

pub fn run(command: &mut Command) -> Ran {
    command.output().unwrap().into()
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is missing from:\n{text}");
    }
}

#[track_caller]
pub fn assert_lacks(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(!text.contains(part), "{part:?} is in:\n{text}");
    }
}

pub fn binary_folder() -> PathBuf {
    std::path::absolute(Path::new(BINARY).parent().unwrap()).unwrap()
}

/// This process's PATH, less any folder that holds a devdocs.
pub fn path_without_binary() -> std::ffi::OsString {
    let name = Path::new(BINARY).file_name().unwrap();
    let inherited = std::env::var_os("PATH").unwrap();
    std::env::join_paths(std::env::split_paths(&inherited).filter(|folder| !folder.join(name).exists())).unwrap()
}

/// A test fails here if it needs a program that is not installed. `.ci/windows` tells that failure by its words, and
/// counts the test as skipped if the program is git or a shell.
fn find_program(program: &OsStr, folders: &[PathBuf]) -> PathBuf {
    if Path::new(program).has_root() {
        return program.into();
    }
    let name = program.display();
    let file_name = format!("{name}{}", std::env::consts::EXE_SUFFIX);
    let found = folders
        .iter()
        .map(|folder| folder.join(&file_name))
        .find(|path| path.is_file());
    found.unwrap_or_else(|| panic!("this test needs `{name}`, which is not on the PATH"))
}

impl Sandbox {
    pub fn new() -> Self {
        let temp = TempDir::new().unwrap();
        // The real path, as devdocs gives it: macOS links /var to /private/var, and Windows may use short names.
        let home = dunce::canonicalize(temp.path()).unwrap();
        let dir = home.join("work").join("my [app]");
        fs::create_dir_all(&dir).unwrap();
        Self { _temp: temp, home, dir }
    }

    /// A project that is a git repository on the branch `main`, with no commit yet.
    pub fn with_git() -> Self {
        let sandbox = Self::new();
        sandbox.git(&["init", "-q", "-b", "main"]);
        sandbox
    }

    /// Any program, in the project, with `devdocs` first on its PATH.
    pub fn program(&self, program: impl AsRef<OsStr>) -> Command {
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        let own = binary_folder();
        let folders: Vec<PathBuf> = std::iter::once(own).chain(std::env::split_paths(&inherited)).collect();
        let mut command = Command::new(find_program(program.as_ref(), &folders));
        command.current_dir(&self.dir).env_clear();
        command.env("PATH", std::env::join_paths(folders).unwrap());
        for name in SYSTEM_VARIABLES {
            command.envs(std::env::var_os(name).map(|value| (name, value)));
        }
        command
            .env("HOME", &self.home)
            .env("USERPROFILE", &self.home)
            .env("DEVDOCS_NOW", NOW)
            .env("TZ", "UTC");
        command.env("GIT_CONFIG_NOSYSTEM", "1");
        for who in ["AUTHOR", "COMMITTER"] {
            command
                .env(format!("GIT_{who}_NAME"), "Tester")
                .env(format!("GIT_{who}_EMAIL"), "tester@example.com");
            command.env(format!("GIT_{who}_DATE"), NOW);
        }
        command
    }

    /// For a test in which devdocs itself starts the program.
    pub fn needs(&self, program: &str) {
        self.program(program);
    }

    /// For a test in which `doctor` must pass, which takes a trial run of the hook.
    pub fn needs_hook_shell(&self) {
        self.needs(if cfg!(windows) { "powershell" } else { "sh" });
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.program(BINARY);
        command.args(args);
        command
    }

    pub fn run(&self, args: &[&str]) -> Ran {
        run(&mut self.command(args))
    }

    #[track_caller]
    pub fn ok(&self, args: &[&str]) -> String {
        self.run(args).ok()
    }

    /// The error of a command that must exit with 2 and change no file.
    #[track_caller]
    pub fn refused(&self, args: &[&str]) -> String {
        let before = self.files();
        let error = self.run(args).refused();
        assert!(self.files() == before, "a refused command changed a file");
        error
    }

    #[track_caller]
    pub fn json(&self, args: &[&str]) -> Value {
        let ran = run(self.command(args).arg("--json"));
        let value: Value = serde_json::from_str(&ran.out).unwrap_or_else(|error| panic!("{error}: {ran:?}"));
        assert_eq!(value["schema"], 1);
        value
    }

    #[track_caller]
    pub fn git(&self, args: &[&str]) -> String {
        run(self.program("git").args(args)).ok()
    }

    /// Commits everything, at noon on `date`.
    #[track_caller]
    pub fn commit(&self, date: &str, message: &str) {
        self.git(&["add", "-A"]);
        let time = format!("{date}T12:00:00Z");
        let mut commit = self.program("git");
        commit.args(["commit", "-q", "--allow-empty", "-m", message]);
        run(commit.env("GIT_AUTHOR_DATE", &time).env("GIT_COMMITTER_DATE", &time)).ok();
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.dir.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.dir.join(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    pub fn exists(&self, path: &str) -> bool {
        self.dir.join(path).exists()
    }

    /// Writes a task's plan, context and tasks files under `dev/active/`. An empty text makes no file.
    pub fn task(&self, name: &str, texts: [&str; 3]) {
        for (role, text) in ["plan", "context", "tasks"]
            .into_iter()
            .zip(texts)
            .filter(|(_, text)| !text.is_empty())
        {
            self.write(&format!("dev/active/{name}/{name}-{role}.md"), text);
        }
    }

    /// The text of a task's `plan`, `context` or `tasks` file.
    #[track_caller]
    pub fn role(&self, name: &str, role: &str) -> String {
        self.read(&format!("dev/active/{name}/{name}-{role}.md"))
    }

    /// Every regular file of the project with its bytes, git's own and local state left out.
    pub fn files(&self) -> Vec<(PathBuf, Vec<u8>)> {
        let walk = walkdir::WalkDir::new(&self.dir)
            .into_iter()
            .flatten()
            .filter(|entry| entry.file_type().is_file());
        let own = |path: &PathBuf| {
            !path.starts_with(self.dir.join(".git")) && !path.starts_with(self.dir.join(".devdocs/local"))
        };
        let mut paths: Vec<_> = walk.map(|entry| entry.path().to_owned()).filter(own).collect();
        paths.sort();
        paths
            .into_iter()
            .map(|path| (path.clone(), fs::read(path).unwrap_or_default()))
            .collect()
    }
}

/// Runs a command with a terminal as its standard input, on which `typed` was typed.
#[cfg(unix)]
pub fn at_terminal(command: &mut Command, typed: &str) -> Ran {
    use rustix::pty;
    use std::io::Write;
    let controller = pty::openpt(pty::OpenptFlags::RDWR | pty::OpenptFlags::NOCTTY).unwrap();
    pty::grantpt(&controller)
        .and_then(|()| pty::unlockpt(&controller))
        .unwrap();
    let name = pty::ptsname(&controller, Vec::new()).unwrap();
    let flags = rustix::fs::OFlags::RDWR | rustix::fs::OFlags::NOCTTY;
    let terminal = rustix::fs::open(name.as_c_str(), flags, rustix::fs::Mode::empty()).unwrap();
    let mut controller = fs::File::from(controller);
    controller.write_all(typed.as_bytes()).unwrap();
    run(command.stdin(terminal))
}
