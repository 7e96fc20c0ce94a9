//! Where Claude Code's `settings.json` files are, and devdocs's hooks and permissions in one.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::hooks::PLAN_TOOL;
use crate::agent::install::json_text::JsonText;
use crate::agent::install::{InstallSite, Scope, skills};
use crate::error::ErrorKind;
use crate::sys::env::variable;

/// The same text in every scope, since the client runs identical handlers once. A teammate without the binary sees no
/// error, and no failure can become the exit status 2 that rejects a prompt. Without the binary `cat` takes the event,
/// since the client reports a pipe that closes before it has written everything.
pub const HOOK_COMMAND: &str =
    "command -v devdocs >/dev/null 2>&1 || { cat >/dev/null 2>&1; exit 0; }; devdocs hook || exit 0";

/// What the first release installed. `init` replaces it, and `init --remove` takes it out.
pub const FIRST_HOOK_COMMAND: &str = "command -v devdocs >/dev/null 2>&1 || exit 0; devdocs hook || exit 0";

/// What every handler that runs the hook contains, a hand-written one too.
pub const BARE_HOOK_COMMAND: &str = "devdocs hook";

/// The user adds this by hand, since a status line replaces any other.
pub const STATUS_LINE_SETTING: &str = r#""statusLine": {"type": "command", "command": "devdocs statusline"}"#;

/// Stop runs the `verify` commands, so it gets far longer than the other events.
pub const STOP_TIMEOUT_SECONDS: u64 = 600;

pub struct HookedEvent {
    pub name: &'static str,
    /// Limits the hook to one tool or one cause.
    matcher: Option<&'static str>,
    timeout_seconds: u64,
    /// Only saving at a compaction needs it, so the brief arrives without it.
    pub is_for_autosave: bool,
}

pub const HOOKED_EVENTS: [HookedEvent; 9] = [
    HookedEvent {
        name: "SessionStart",
        matcher: None,
        timeout_seconds: 15,
        is_for_autosave: false,
    },
    HookedEvent {
        name: "UserPromptSubmit",
        matcher: None,
        timeout_seconds: 15,
        is_for_autosave: false,
    },
    HookedEvent {
        name: "PreToolUse",
        matcher: Some(PLAN_TOOL),
        timeout_seconds: 15,
        is_for_autosave: false,
    },
    HookedEvent {
        name: "PostToolUse",
        matcher: None,
        timeout_seconds: 15,
        is_for_autosave: false,
    },
    HookedEvent {
        name: "PreCompact",
        matcher: None,
        timeout_seconds: 30,
        is_for_autosave: false,
    },
    // The summariser is a subagent of an empty type, and an empty matcher matches every type.
    HookedEvent {
        name: "SubagentStop",
        matcher: None,
        timeout_seconds: 15,
        is_for_autosave: true,
    },
    HookedEvent {
        name: "PostCompact",
        matcher: None,
        timeout_seconds: 15,
        is_for_autosave: true,
    },
    HookedEvent {
        name: "Stop",
        matcher: None,
        timeout_seconds: STOP_TIMEOUT_SECONDS,
        is_for_autosave: false,
    },
    HookedEvent {
        name: "SessionEnd",
        matcher: Some("clear"),
        timeout_seconds: 5,
        is_for_autosave: false,
    },
];

/// What an agent may run unasked. `init` changes these very settings, `merge-driver` overwrites any file that it is
/// given, and `said` deletes for good, so none of them is here.
const ALLOWED_COMMANDS: [&str; 15] = [
    "create",
    "update",
    "status",
    "continue",
    "check",
    "archive",
    "rename",
    "undo",
    "handoff",
    "adr",
    "search",
    "doctor",
    "completions",
    "hook",
    "statusline",
];

/// The folder with a scope's settings and skills.
pub fn folder(site: &InstallSite, scope: Scope) -> Result<PathBuf> {
    if scope != Scope::User {
        return Ok(site.start_folder.join(".claude"));
    }
    if let Some(configured) = variable("CLAUDE_CONFIG_DIR") {
        return Ok(site.env.path(configured));
    }
    match &site.env.home {
        Some(home) => Ok(home.join(".claude")),
        None => Err(ErrorKind::NotFound.error("there is no home folder", "set HOME or CLAUDE_CONFIG_DIR")),
    }
}

pub fn file_name(scope: Scope) -> &'static str {
    match scope {
        Scope::Local => "settings.local.json",
        Scope::Project | Scope::User => "settings.json",
    }
}

#[derive(Serialize)]
struct HandlerGroup {
    #[serde(skip_serializing_if = "Option::is_none")]
    matcher: Option<&'static str>,
    hooks: [Handler; 1],
}

#[derive(Serialize)]
struct Handler {
    r#type: &'static str,
    command: &'static str,
    timeout: u64,
}

/// What the settings held before an install, where that cannot be told from what devdocs adds.
#[derive(Debug, Default, Deserialize, Serialize, PartialEq, Eq)]
#[serde(default)]
pub struct Preexisting {
    /// The objects and lists that were there and empty, by their dotted path, with the white space in them.
    empty: BTreeMap<String, String>,
    permissions: Vec<String>,
}

pub struct ClaudeSettings {
    json: JsonText,
}

impl ClaudeSettings {
    /// A blank text is an empty object.
    pub fn parse(text: &str, display_path: &str) -> Result<Self> {
        let text = if text.trim().is_empty() { "{}\n" } else { text };
        match JsonText::new(text) {
            Ok(json) => Ok(Self { json }),
            Err(error) => {
                let with_position = error.to_string();
                let cause = with_position.split(" at line").next().unwrap_or_default();
                Err(ErrorKind::BadInput.error(
                    format!("{display_path}:{}: not a valid settings file: {cause}", error.line()),
                    "correct it, and run the command again; Claude Code ignores a file with a comment or a trailing comma",
                ))
            }
        }
    }

    pub fn text(&self) -> &str {
        self.json.text()
    }

    pub fn value(&self) -> Value {
        self.json.value()
    }

    /// The commands that run devdocs's hook on an event, hand-written ones too.
    pub fn hook_commands(&self, event: &HookedEvent) -> Vec<String> {
        let settings = self.value();
        elements(&settings["hooks"][event.name])
            .iter()
            .flat_map(|group| elements(&group["hooks"]))
            .map(command_line)
            .filter(|command| command.contains(BARE_HOOK_COMMAND))
            .collect()
    }

    /// Whether `init` wrote any of the hooks.
    pub fn is_installed(&self) -> bool {
        let mut commands = HOOKED_EVENTS.iter().flat_map(|event| self.hook_commands(event));
        commands.any(|command| is_own_command(&command))
    }

    /// Whether the hook runs on some events, and `init` would add others or replace the command.
    pub fn is_outdated(&self) -> bool {
        let by_event: Vec<Vec<String>> = HOOKED_EVENTS.iter().map(|event| self.hook_commands(event)).collect();
        let is_partial = by_event.iter().any(Vec::is_empty) && !by_event.iter().all(Vec::is_empty);
        is_partial || self.has_command(FIRST_HOOK_COMMAND)
    }

    pub fn has_command(&self, wanted: &str) -> bool {
        let mut commands = HOOKED_EVENTS.iter().flat_map(|event| self.hook_commands(event));
        commands.any(|command| command == wanted)
    }

    fn allows(&self, permission: &str) -> bool {
        elements(&self.value()["permissions"]["allow"])
            .iter()
            .any(|allowed| allowed == permission)
    }

    pub fn preexisting(&self) -> Preexisting {
        let mut containers = vec![vec![], vec!["hooks"], vec!["permissions"], vec!["permissions", "allow"]];
        containers.extend(HOOKED_EVENTS.iter().map(|event| vec!["hooks", event.name]));
        let mut empty = BTreeMap::new();
        for path in containers {
            if let Some(white_space) = self.json.empty_at(&path) {
                empty.insert(path.join("."), white_space.to_owned());
            }
        }
        Preexisting {
            empty,
            permissions: own_permissions().filter(|permission| self.allows(permission)).collect(),
        }
    }

    /// Adds the hooks and permissions that are missing, and brings the hook's command up to date.
    pub fn install(&mut self, display_path: &str) -> Result<()> {
        if let Err(error) = self.add_missing() {
            return Err(ErrorKind::BadInput.error(
                format!("{display_path}: {error}"),
                "correct it, and run the command again",
            ));
        }
        JsonText::new(self.text()).with_context(|| format!("cannot change {display_path}"))?;
        Ok(())
    }

    fn add_missing(&mut self) -> Result<()> {
        for event in &HOOKED_EVENTS {
            self.replace_first_command(event)?;
            if self.hook_commands(event).is_empty() {
                let handler = Handler {
                    r#type: "command",
                    command: HOOK_COMMAND,
                    timeout: event.timeout_seconds,
                };
                let group = HandlerGroup {
                    matcher: event.matcher,
                    hooks: [handler],
                };
                self.json.push(&["hooks", event.name], &group)?;
            }
        }
        for permission in own_permissions() {
            if !self.allows(&permission) {
                self.json.push(&["permissions", "allow"], &permission)?;
            }
        }
        Ok(())
    }

    /// Only the command changes, so a timeout or a matcher that the user set stays.
    fn replace_first_command(&mut self, event: &HookedEvent) -> Result<()> {
        let settings = self.value();
        for (group_index, group) in elements(&settings["hooks"][event.name]).iter().enumerate() {
            for (index, handler) in elements(&group["hooks"]).iter().enumerate() {
                if handler["command"] == FIRST_HOOK_COMMAND {
                    let handler_path = [
                        "hooks",
                        event.name,
                        &group_index.to_string(),
                        "hooks",
                        &index.to_string(),
                    ];
                    self.json
                        .replace_string(&[&handler_path[..], &["command"]].concat(), HOOK_COMMAND)?;
                }
            }
        }
        Ok(())
    }

    /// Takes out what `install` added. Each list is gone through from its end, so that the indexes stay true.
    pub fn uninstall(&mut self, before: &Preexisting) -> Result<()> {
        let settings = self.value();
        for (index, allowed) in elements(&settings["permissions"]["allow"]).iter().enumerate().rev() {
            if own_permissions().any(|own| *allowed == own && !before.permissions.contains(&own)) {
                self.remove_with_emptied_parents(&["permissions", "allow", &index.to_string()], before)?;
            }
        }
        for event in &HOOKED_EVENTS {
            for (index, group) in elements(&settings["hooks"][event.name]).iter().enumerate().rev() {
                self.remove_own_handlers(&["hooks", event.name, &index.to_string()], group, before)?;
            }
        }
        Ok(())
    }

    /// A group that holds nothing else goes too.
    fn remove_own_handlers(&mut self, group_path: &[&str], group: &Value, before: &Preexisting) -> Result<()> {
        let handlers = elements(&group["hooks"]);
        let is_own = |handler: &Value| handler["command"].as_str().is_some_and(is_own_command);
        if !handlers.is_empty() && handlers.iter().all(is_own) {
            return self.remove_with_emptied_parents(group_path, before);
        }
        for (index, handler) in handlers.iter().enumerate().rev() {
            if is_own(handler) {
                self.json
                    .remove(&[group_path, &["hooks", &index.to_string()]].concat(), "")?;
            }
        }
        Ok(())
    }

    /// Removes a member, and each container around it that was made only to hold it.
    fn remove_with_emptied_parents(&mut self, path: &[&str], before: &Preexisting) -> Result<()> {
        let parent = &path[..path.len() - 1];
        if let Some(white_space) = before.empty.get(&parent.join("."))
            && white_space.trim().is_empty()
        {
            return self.json.remove(path, white_space);
        }
        self.json.remove(path, "")?;
        if !parent.is_empty() && self.json.empty_at(parent).is_some() {
            self.remove_with_emptied_parents(parent, before)?;
        }
        Ok(())
    }
}

fn is_own_command(command: &str) -> bool {
    command == HOOK_COMMAND || command == FIRST_HOOK_COMMAND
}

fn own_permissions() -> impl Iterator<Item = String> {
    let commands = ALLOWED_COMMANDS
        .iter()
        .map(|command| format!("Bash(devdocs {command} *)"));
    commands.chain(skills::ALL.iter().map(|skill| format!("Skill({})", skill.name)))
}

/// A value that is not an array has no elements.
fn elements(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// A handler's `command` with its `args`.
fn command_line(handler: &Value) -> String {
    let mut words = vec![handler["command"].as_str().unwrap_or_default()];
    words.extend(elements(&handler["args"]).iter().filter_map(Value::as_str));
    words.join(" ")
}
