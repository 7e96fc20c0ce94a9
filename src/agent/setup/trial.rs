//! Runs an agent's hook command as the agent would after a compaction, in a project made for the purpose.

use std::fs::{self, File};
use std::io;
use std::process::Stdio;
use std::time::{Duration, Instant};

use super::{AuditItem, Hooks, Scope, Setup};
use crate::agent::HOOKS_VARIABLE;
use crate::sys::process::{Failure, Running};
use crate::sys::read;
use crate::sys::shell::ShellProgram;

const TRIAL_NOTE: &str = "This note must come back.";
const TRIAL_TIMEOUT: Duration = Duration::from_secs(10);

pub fn run(setup: &Setup) -> AuditItem {
    let (shell, command) = on_this_machine(setup);
    match hook_output(setup, &shell, &command) {
        Ok(Ok(output)) if String::from_utf8_lossy(&output).contains(TRIAL_NOTE) => AuditItem::fine(
            "trial",
            "in a trial, the hook ran and answered a compaction with the brief",
        ),
        Ok(Err(Failure::NotInstalled)) => AuditItem::problem(
            "trial",
            format!(
                "the hook could not be tried: `{}` is missing from the PATH",
                shell.name()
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
                setup.name
            ),
        ),
        Err(error) => AuditItem::problem(
            "trial",
            format!("the hook could not be tried: {}", read::cause(&error)),
            "check that the folder for temporary files is writable",
        ),
    }
}

/// The shell and the command for it. On Windows the plugin runs the hook in cmd, even where there is an `sh`.
fn on_this_machine(setup: &Setup) -> (ShellProgram, String) {
    let hook = (setup.hook_command)(setup.key, Scope::Project);
    match setup.hooks {
        Hooks::Settings(format) => format.on_this_machine(&hook),
        Hooks::Plugin(_) if cfg!(windows) => (ShellProgram::Cmd, format!("{} || exit 0", hook.words)),
        Hooks::Plugin(_) => (ShellProgram::Posix("sh".into()), hook.for_sh()),
    }
}

/// The outer error is from making the project, and the inner one from running the command.
fn hook_output(setup: &Setup, shell: &ShellProgram, hook: &str) -> io::Result<Result<Vec<u8>, Failure>> {
    let project = tempfile::tempdir()?;
    let task = project.path().join("dev/active/trial");
    fs::create_dir_all(&task)?;
    fs::write(task.join("context.md"), format!("## Current State\n\n{TRIAL_NOTE}\n"))?;
    let payload = project.path().join("event.json");
    fs::write(&payload, (setup.trial_payload)(project.path()).to_string())?;

    // The trial's records must not stay among the user's own.
    let state = tempfile::tempdir()?;
    let mut command = shell.command(hook, project.path());
    command
        .env("XDG_STATE_HOME", state.path())
        .stdin(File::open(payload)?)
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    for variable in [HOOKS_VARIABLE, "DEVDOCS_TASK", "DEVDOCS_ROOT"] {
        command.env_remove(variable);
    }
    Ok(Running::new(command).finish(Instant::now() + TRIAL_TIMEOUT))
}
