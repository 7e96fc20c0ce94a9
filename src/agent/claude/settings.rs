//! devdocs's hooks and permissions in a `settings.json`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::agent::install::json_text::JsonText;
use crate::agent::install::skills;
use crate::error::fail;
use crate::sys::Env;

/// The same text in every scope, since the client runs identical handlers once. A teammate without the binary sees no
/// error, and no failure can become the exit status 2 that rejects a prompt.
pub const HOOK_COMMAND: &str = "command -v devdocs >/dev/null 2>&1 || exit 0; devdocs hook || exit 0";

/// Each event with its matcher and its timeout in seconds. Stop runs the `verify` commands.
pub const EVENTS: [(&str, Option<&str>, u32); 7] = [
    ("SessionStart", None, 15),
    ("UserPromptSubmit", None, 15),
    ("PreToolUse", Some("ExitPlanMode"), 15),
    ("PostToolUse", None, 15),
    ("PreCompact", None, 30),
    ("Stop", None, 600),
    ("SessionEnd", Some("clear"), 5),
];

/// What an agent may run unasked. `init` changes these very settings, and `merge-driver` overwrites any file that it
/// is given, so neither is here.
const ALLOWED: [&str; 14] = [
    "create",
    "update",
    "status",
    "continue",
    "check",
    "archive",
    "undo",
    "handoff",
    "adr",
    "search",
    "doctor",
    "completions",
    "hook",
    "statusline",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Project,
    Local,
    User,
}

impl Scope {
    pub const ALL: [Self; 3] = [Self::Project, Self::Local, Self::User];

    /// The folder with this scope's settings and skills.
    pub fn folder(self, env: &Env, project: &Path) -> Result<PathBuf> {
        match self {
            Self::Project | Self::Local => Ok(project.join(".claude")),
            Self::User => crate::sys::env::variable("CLAUDE_CONFIG_DIR")
                .map(|folder| env.path(folder))
                .or_else(|| Some(env.home.as_ref()?.join(".claude")))
                .ok_or_else(|| fail("there is no home folder", "set HOME or CLAUDE_CONFIG_DIR")),
        }
    }

    pub fn file_name(self) -> &'static str {
        if self == Self::Local {
            "settings.local.json"
        } else {
            "settings.json"
        }
    }

    /// The command that installs into this scope.
    pub fn init(self) -> &'static str {
        ["devdocs init", "devdocs init --local", "devdocs init --user"][self as usize]
    }
}

#[derive(Serialize)]
struct Group {
    #[serde(skip_serializing_if = "Option::is_none")]
    matcher: Option<&'static str>,
    hooks: [Handler; 1],
}

#[derive(Serialize)]
struct Handler {
    r#type: &'static str,
    command: &'static str,
    timeout: u32,
}

/// What the settings held before, where that cannot be told from what devdocs adds.
#[derive(Debug, Default, Deserialize, Serialize, PartialEq, Eq)]
#[serde(default)]
pub struct Preexisting {
    /// The objects and lists that were there and empty, by their dotted path, with the white space in them.
    empty: BTreeMap<String, String>,
    permissions: Vec<String>,
}

pub struct Settings(JsonText);

fn permissions() -> impl Iterator<Item = String> {
    let commands = ALLOWED.iter().map(|command| format!("Bash(devdocs {command} *)"));
    commands.chain(skills::ALL.iter().map(|skill| format!("Skill({})", skill.name)))
}

fn elements(value: &Value) -> impl DoubleEndedIterator<Item = (usize, &Value)> {
    value.as_array().map_or(&[][..], Vec::as_slice).iter().enumerate()
}

impl Settings {
    /// A blank text is an empty object.
    pub fn parse(text: &str, shown: &str) -> Result<Self> {
        JsonText::new(if text.trim().is_empty() { "{}\n" } else { text }).map(Self).map_err(|error| {
            let cause = error.to_string();
            let message = format!(
                "{shown}:{}: not a valid settings file: {}",
                error.line(),
                cause.split(" at line").next().unwrap_or_default()
            );
            fail(
                message,
                "correct it, and run the command again; Claude Code ignores a file with a comment or a trailing comma",
            )
        })
    }

    pub fn text(&self) -> &str {
        &self.0.text
    }

    pub fn value(&self) -> Value {
        self.0.value()
    }

    /// The commands that run `devdocs hook` on an event, hand-written ones too.
    pub fn hook_commands(&self, event: &str) -> Vec<String> {
        let value = self.value();
        let handlers = elements(&value["hooks"][event]).flat_map(|(_, group)| elements(&group["hooks"]));
        let whole = |handler: &Value| {
            elements(&handler["args"]).filter_map(|(_, arg)| arg.as_str()).fold(
                handler["command"].as_str().unwrap_or_default().to_owned(),
                |command, arg| format!("{command} {arg}"),
            )
        };
        handlers
            .map(|(_, handler)| whole(handler))
            .filter(|command| command.contains("devdocs hook"))
            .collect()
    }

    pub fn is_installed(&self) -> bool {
        EVENTS
            .iter()
            .any(|(event, ..)| self.hook_commands(event).iter().any(|command| command == HOOK_COMMAND))
    }

    fn allows(&self, permission: &str) -> bool {
        elements(&self.value()["permissions"]["allow"]).any(|(_, allowed)| allowed == permission)
    }

    pub fn preexisting(&self) -> Preexisting {
        let lists = EVENTS.iter().map(|(event, ..)| vec!["hooks", event]);
        let paths = lists.chain([vec![], vec!["hooks"], vec!["permissions"], vec!["permissions", "allow"]]);
        Preexisting {
            empty: paths
                .filter_map(|path| Some((path.join("."), self.0.empty_at(&path)?.to_owned())))
                .collect(),
            permissions: permissions().filter(|permission| self.allows(permission)).collect(),
        }
    }

    /// Adds what is missing.
    pub fn install(&mut self, shown: &str) -> Result<()> {
        let mut add = || {
            for (event, matcher, timeout) in EVENTS {
                if self.hook_commands(event).is_empty() {
                    self.0.push(
                        &["hooks", event],
                        &Group {
                            matcher,
                            hooks: [Handler {
                                r#type: "command",
                                command: HOOK_COMMAND,
                                timeout,
                            }],
                        },
                    )?;
                }
            }
            let missing: Vec<String> = permissions().filter(|permission| !self.allows(permission)).collect();
            missing
                .iter()
                .try_for_each(|permission| self.0.push(&["permissions", "allow"], permission))
        };
        add().map_err(|error| fail(format!("{shown}: {error}"), "correct it, and run the command again"))?;
        JsonText::new(self.text())
            .map(drop)
            .with_context(|| format!("cannot change {shown}"))
    }

    pub fn uninstall(&mut self, before: &Preexisting) -> Result<()> {
        let value = self.value();
        for (index, allowed) in elements(&value["permissions"]["allow"]).rev() {
            if permissions().any(|own| *allowed == own && !before.permissions.contains(&own)) {
                self.prune(&["permissions", "allow", &index.to_string()], before)?;
            }
        }
        for (event, ..) in EVENTS {
            for (group, handlers) in elements(&value["hooks"][event]).rev() {
                let own: Vec<_> = elements(&handlers["hooks"])
                    .filter(|(_, handler)| handler["command"] == HOOK_COMMAND)
                    .collect();
                if !own.is_empty() && own.len() == elements(&handlers["hooks"]).count() {
                    self.prune(&["hooks", event, &group.to_string()], before)?;
                    continue;
                }
                for (handler, _) in own.into_iter().rev() {
                    self.0
                        .remove(&["hooks", event, &group.to_string(), "hooks", &handler.to_string()], "")?;
                }
            }
        }
        Ok(())
    }

    /// Removes a member, and each container around it that was made only to hold it.
    fn prune(&mut self, path: &[&str], before: &Preexisting) -> Result<()> {
        let outer = &path[..path.len() - 1];
        let kept = before
            .empty
            .get(&outer.join("."))
            .filter(|inner| inner.trim().is_empty());
        self.0.remove(path, kept.map_or("", String::as_str))?;
        if kept.is_none() && !outer.is_empty() && self.0.empty_at(outer).is_some() {
            self.prune(outer, before)
        } else {
            Ok(())
        }
    }
}
