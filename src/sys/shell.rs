//! The shells that run a command line, and which of them a machine has.

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub enum ShellProgram {
    /// With the program's name or path.
    Posix(PathBuf),
    /// Windows PowerShell, which every Windows has.
    PowerShell,
    Cmd,
}

impl ShellProgram {
    /// `sh`, so that one line serves a team on several systems. A Windows that has none gets `otherwise`.
    pub fn posix_or(otherwise: Self) -> Self {
        if !cfg!(windows) {
            return Self::Posix("sh".into());
        }
        windows_sh(&env::var_os("PATH").unwrap_or_default()).map_or(otherwise, Self::Posix)
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Posix(_) => "sh",
            Self::PowerShell => "powershell",
            Self::Cmd => "cmd",
        }
    }

    /// The command that runs `line` in `dir`, in a process group of its own.
    pub fn command(&self, line: &str, dir: &Path) -> Command {
        let mut command = match self {
            Self::Posix(program) => Command::new(program),
            Self::PowerShell | Self::Cmd => Command::new(self.name()),
        };
        match self {
            Self::Posix(_) => command.args(["-c", line]),
            Self::PowerShell => command.args(["-NoProfile", "-NonInteractive", "-Command", line]),
            Self::Cmd => {
                // cmd takes what is between the outer quotes as it is, and knows no escapes.
                #[cfg(windows)]
                std::os::windows::process::CommandExt::raw_arg(&mut command, format!("/d /s /c \"{line}\""));
                // Otherwise a clone could supply the program that the line names.
                command.env("NoDefaultCurrentDirectoryInExePath", "1")
            }
        };
        command.current_dir(dir).stdin(Stdio::null());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        command
    }
}

/// Git for Windows puts only its `cmd` folder on the PATH. Its `sh` is in `bin`, beside that.
fn windows_sh(path: &OsStr) -> Option<PathBuf> {
    let folders = || env::split_paths(path).filter(|folder| folder.is_absolute());
    let on_path = folders().map(|folder| folder.join("sh.exe"));
    let beside_git = folders()
        .filter(|folder| folder.join("git.exe").is_file())
        .map(|folder| folder.with_file_name("bin").join("sh.exe"));
    on_path.chain(beside_git).find(|program| program.is_file())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sh_of_git_for_windows_is_found_though_it_is_not_on_the_path() {
        let git = tempfile::tempdir().unwrap();
        let sh = git.path().join("bin").join("sh.exe");
        let path = git.path().join("cmd");
        std::fs::create_dir(&path).unwrap();
        std::fs::create_dir(sh.parent().unwrap()).unwrap();
        std::fs::write(&sh, "").unwrap();
        assert_eq!(windows_sh(path.as_os_str()), None);
        std::fs::write(path.join("git.exe"), "").unwrap();
        assert_eq!(windows_sh(path.as_os_str()), Some(sh));
    }

    #[cfg(windows)]
    #[test]
    fn cmd_gets_the_line_with_its_quotes_and_gives_its_status() {
        let line = r#"echo "a  b"&& exit 3"#;
        let output = ShellProgram::Cmd.command(line, &env::temp_dir()).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stdout).trim(), r#""a  b""#);
        assert_eq!(output.status.code(), Some(3));
    }
}
