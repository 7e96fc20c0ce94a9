//! What auditing has in common for every agent: the items that `doctor` lists, and a trial run of the hook.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};

use serde_json::Value;

use super::HOOKS_VARIABLE;
use super::install::settings_file::{SettingsFile, SettingsPlace};
use super::install::{InstallSite, Scope};
use crate::advice::{Advice, Call, advice};
use crate::error::advice_of;
use crate::sys::process::{Failure, Running};
use crate::sys::read;
use crate::sys::shell::ShellProgram;

const TRIAL_NOTE: &str = "This note must come back.";
const TRIAL_TIMEOUT: Duration = Duration::from_secs(10);

/// One thing that was looked at, and how it stands.
pub struct AuditItem {
    /// The subject, such as `hooks`. Several items may share one.
    pub name: &'static str,
    pub message: Advice,
    /// What to do about it. What is fine has none.
    pub remedy: Option<Advice>,
    /// Whether `doctor` fails for it.
    pub is_problem: bool,
}

impl AuditItem {
    pub fn fine(name: &'static str, message: impl Into<Advice>) -> Self {
        Self {
            name,
            message: message.into(),
            remedy: None,
            is_problem: false,
        }
    }

    pub fn problem(name: &'static str, message: impl Into<Advice>, remedy: impl Into<Advice>) -> Self {
        Self {
            name,
            message: message.into(),
            remedy: Some(remedy.into()),
            is_problem: true,
        }
    }

    /// Something that works, and could work better.
    pub fn suggestion(name: &'static str, message: impl Into<Advice>, remedy: impl Into<Advice>) -> Self {
        Self {
            is_problem: false,
            ..Self::problem(name, message, remedy)
        }
    }

    pub fn hooks_disabled_by(cause: &str) -> Self {
        Self::problem(
            "hooks",
            format!("the hooks are disabled by {cause}"),
            "remove that setting",
        )
    }

    pub fn out_of_date(display_path: &str, init: Call) -> Self {
        let message = format!("the hooks in {display_path} are out of date");
        Self::suggestion("hooks", message, advice!["run `", init, "`"])
    }

    pub fn of_error(name: &'static str, error: &anyhow::Error) -> Self {
        let remedy = advice_of(error).cloned().unwrap_or_else(|| "correct it".into());
        Self::problem(name, format!("{error:#}"), remedy)
    }
}

/// The settings files that exist and parse. Each other one adds a problem to `items`.
pub fn read_settings(site: &InstallSite, places: &[SettingsPlace], items: &mut Vec<AuditItem>) -> Vec<SettingsFile> {
    let mut files = Vec::new();
    for place in places {
        match place.read(site) {
            Ok(file) => files.extend(file),
            Err(error) => items.push(AuditItem::of_error("settings", &error)),
        }
    }
    files
}

/// How the commands that `init` wrote in a file suit this version and this machine. `init` is the call that rewrites them.
pub fn audit_commands(file: &SettingsFile, init: Call) -> Option<AuditItem> {
    let path = &file.display_path;
    let for_sh = format!("the command in {path} is for sh");
    match (file.settings.has_old_command(), file.settings.needs_sh()) {
        (true, true) if cfg!(windows) => Some(AuditItem::problem(
            "hooks",
            format!("{for_sh}, and here the hooks run in PowerShell"),
            advice!["run `", init, "`, which writes one for both"],
        )),
        (true, _) => Some(AuditItem::out_of_date(path, init)),
        (false, true) if file.scope == Scope::Project => Some(AuditItem::fine(
            "hooks",
            advice![
                for_sh,
                "; a teammate whose hooks run in PowerShell runs `",
                init,
                "` there"
            ],
        )),
        (false, _) => None,
    }
}

/// The file that decides the setting at a JSON pointer, if it gives it this value. The local settings override the
/// project's, and those the user's.
pub fn file_that_sets<'a>(files: &'a [SettingsFile], pointer: &str, wanted: &Value) -> Option<&'a SettingsFile> {
    for scope in [Scope::Local, Scope::Project, Scope::User] {
        if let Some(file) = files.iter().find(|file| file.scope == scope)
            && let Some(value) = file.settings.value().pointer(pointer)
        {
            return if value == wanted { Some(file) } else { None };
        }
    }
    None
}

/// What an agent sends after a compaction, given the project's folder.
pub type TrialPayload = fn(&Path) -> Value;

/// Runs an agent's hook command as the agent would after a compaction, in a project made for the purpose.
pub struct HookTrial {
    pub agent_name: &'static str,
    pub shell: ShellProgram,
    pub command: String,
    pub payload: TrialPayload,
}

impl HookTrial {
    pub fn run(&self) -> AuditItem {
        match self.hook_output() {
            Ok(Ok(output)) if String::from_utf8_lossy(&output).contains(TRIAL_NOTE) => AuditItem::fine(
                "trial",
                "in a trial, the hook ran and answered a compaction with the brief",
            ),
            Ok(Err(Failure::NotInstalled)) => AuditItem::problem(
                "trial",
                format!(
                    "the hook could not be tried: `{}` is missing from the PATH",
                    self.shell.name()
                ),
                "put its folder on the PATH, and run this command again",
            ),
            Ok(Err(Failure::TimedOut)) => AuditItem::problem(
                "trial",
                format!("the hook gave no answer in {} seconds", TRIAL_TIMEOUT.as_secs()),
                "check what `devdocs` on the PATH is, and try again when the machine is less busy",
            ),
            Ok(_) => AuditItem::problem(
                "trial",
                "the hook ran and printed no brief, as it does when `devdocs` is not on the PATH",
                format!(
                    "put the folder with this version of devdocs on the PATH that {} starts with",
                    self.agent_name
                ),
            ),
            Err(error) => AuditItem::problem(
                "trial",
                format!("the hook could not be tried: {}", read::cause(&error)),
                "check that the folder for temporary files is writable",
            ),
        }
    }

    /// The outer error is from making the project, and the inner one from running the command.
    fn hook_output(&self) -> io::Result<Result<Vec<u8>, Failure>> {
        let project = tempfile::tempdir()?;
        let task = project.path().join("dev/active/trial");
        fs::create_dir_all(&task)?;
        fs::write(task.join("context.md"), format!("## Current State\n\n{TRIAL_NOTE}\n"))?;
        let payload = project.path().join("event.json");
        fs::write(&payload, (self.payload)(project.path()).to_string())?;

        let mut command = self.shell.command(&self.command, project.path());
        command
            .stdin(File::open(payload)?)
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        for variable in [HOOKS_VARIABLE, "DEVDOCS_TASK", "DEVDOCS_ROOT"] {
            command.env_remove(variable);
        }
        Ok(Running::new(command).finish(Instant::now() + TRIAL_TIMEOUT))
    }
}
