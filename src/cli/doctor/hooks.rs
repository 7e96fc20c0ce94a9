//! Whether the hooks are installed once, switched on, loaded from here, and work.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};

use serde_json::json;

use super::Check;
use crate::agent::claude::settings::{EVENTS, HOOK_COMMAND, Scope, Settings};
use crate::project::Project;
use crate::session;
use crate::sys::process::{self, Running};
use crate::sys::{Env, read, relative};
use crate::text::visible::PrintablePath;

pub fn audit(env: &Env, project: &Project, start: &Path) -> Vec<Check> {
    let mut checks = Vec::new();
    let mut files: Vec<(Scope, String, Settings)> = Vec::new();
    for scope in Scope::ALL {
        let Ok(path) = scope.folder(env, start).map(|folder| folder.join(scope.file_name())) else {
            continue;
        };
        let shown = if scope == Scope::User {
            path.printable()
        } else {
            relative(start, &path)
        };
        let admitted = if scope == Scope::User {
            Ok(())
        } else {
            project.admit(&path)
        };
        match admitted
            .and_then(|()| read::optional_document(&path, &shown))
            .and_then(|doc| doc.map(|doc| Settings::parse(doc.text(), &shown)).transpose())
        {
            Ok(settings) => files.extend(settings.map(|settings| (scope, shown, settings))),
            Err(error) => checks.push(Check::of_error("settings", &error)),
        }
    }
    let installed: Vec<_> = files
        .iter()
        .filter(|(_, _, settings)| {
            EVENTS
                .iter()
                .any(|(event, ..)| !settings.hook_commands(event).is_empty())
        })
        .collect();
    let Some((scope, ..)) = installed.first() else {
        checks.push(Check::problem(
            "hooks",
            "the hooks are missing from every settings file",
            "run `devdocs init`",
        ));
        return checks;
    };
    let places = installed
        .iter()
        .map(|(_, shown, _)| shown.as_str())
        .collect::<Vec<_>>()
        .join(" and ");
    // The client runs identical commands once.
    let commands = |event: &str| {
        installed
            .iter()
            .flat_map(|(_, _, settings)| settings.hook_commands(event))
            .collect::<BTreeSet<_>>()
            .len()
    };
    let events = |test: fn(usize) -> bool| {
        EVENTS
            .iter()
            .map(|(event, ..)| *event)
            .filter(|event| test(commands(event)))
            .collect::<Vec<_>>()
            .join(", ")
    };
    let (missing, doubled) = (events(|count| count == 0), events(|count| count > 1));
    if !missing.is_empty() {
        checks.push(Check::problem(
            "hooks",
            format!("the hook is missing for {missing}"),
            format!("run `{}`", scope.init()),
        ));
    }
    if !doubled.is_empty() {
        checks.push(Check::problem(
            "hooks",
            format!("the hook is doubled for {doubled}, in {places}"),
            "keep one `devdocs hook` command for each event",
        ));
    }
    checks.extend(disabled(&files));
    if env.cwd != start && installed.iter().all(|(scope, ..)| *scope == Scope::Project) {
        let message = format!("the hooks in {places} are not loaded when Claude Code starts in this subfolder");
        checks.push(Check::problem(
            "hooks",
            message,
            "start it at the top of the project, or run `devdocs init --local`",
        ));
    }
    if checks.iter().all(|check| check.name != "hooks") {
        checks.push(Check::fine("hooks", format!("the hooks are in {places}")));
    }
    checks
}

fn disabled(files: &[(Scope, String, Settings)]) -> Option<Check> {
    // The local settings override the project's, and those the user's.
    let setting = |pointer: &str| {
        let mut by_rank = [Scope::Local, Scope::Project, Scope::User]
            .into_iter()
            .filter_map(|scope| files.iter().find(|file| file.0 == scope));
        by_rank.find_map(|(_, shown, settings)| Some((shown, settings.value().pointer(pointer)?.clone())))
    };
    let cause = match (setting("/disableAllHooks"), setting("/env/DEVDOCS_HOOKS")) {
        (Some((shown, value)), _) if value == true => format!("disableAllHooks in {shown}"),
        (_, Some((shown, value))) if value == "off" => format!("DEVDOCS_HOOKS=off in {shown}"),
        _ if session::is_switched_off() => "DEVDOCS_HOOKS=off in the environment".to_owned(),
        _ => return None,
    };
    Some(Check::problem(
        "hooks",
        format!("the hooks are disabled by {cause}"),
        "remove that setting",
    ))
}

/// Runs the installed command as the client would, after a compaction, in a project made for the purpose.
pub fn prove() -> Check {
    const NOTE: &str = "This note must come back.";
    let answer = || -> std::io::Result<_> {
        let project = tempfile::tempdir()?;
        let (task, event) = (
            project.path().join("dev/active/trial"),
            project.path().join("event.json"),
        );
        fs::create_dir_all(&task)?;
        fs::write(task.join("context.md"), format!("## Current State\n\n{NOTE}\n"))?;
        fs::write(
            &event,
            json!({"hook_event_name": "SessionStart", "source": "compact", "cwd": project.path()}).to_string(),
        )?;
        let mut command = process::shell(HOOK_COMMAND, project.path());
        command
            .stdin(fs::File::open(event)?)
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        command
            .env_remove("DEVDOCS_HOOKS")
            .env_remove("DEVDOCS_TASK")
            .env_remove("DEVDOCS_ROOT");
        Ok(Running::new(command)
            .finish(Instant::now() + Duration::from_secs(10))
            .unwrap_or_default())
    };
    match answer() {
        Ok(output) if String::from_utf8_lossy(&output).contains(NOTE) => {
            Check::fine("trial", "the hook ran, and answered a compaction with the brief")
        }
        Ok(_) => Check::problem(
            "trial",
            "the hook ran and printed no brief, as it does when `devdocs` is not on the PATH",
            "put the folder with this version of devdocs on the PATH that Claude Code starts with",
        ),
        Err(error) => Check::problem(
            "trial",
            format!("the hook could not be tried: {}", read::cause(&error)),
            "check that the folder for temporary files is writable",
        ),
    }
}
