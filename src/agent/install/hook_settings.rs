//! devdocs's hooks and permissions in an agent's JSON settings. New entries go after the ones that are there, and none
//! is moved, since Codex trusts a hook by its position.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::hook_command::HookCommand;
use super::hook_format::{EntryShape, HookFormat, HookedEvent};
use super::json_text::JsonText;
use crate::error::ErrorKind;

/// What the settings held before an install, where that cannot be told from what devdocs adds.
#[derive(Debug, Default, Deserialize, Serialize, PartialEq, Eq)]
#[serde(default)]
pub struct Preexisting {
    /// The objects and lists that were there and empty, by their dotted path, with the white space in them.
    empty: BTreeMap<String, String>,
    permissions: Vec<String>,
}

/// What `init` puts in one settings file.
#[derive(Clone)]
pub struct WantedSettings {
    pub format: &'static HookFormat,
    pub command: HookCommand,
    /// For the list at `permissions.allow`.
    pub permissions: Vec<String>,
}

/// A handler that runs devdocs's hook.
pub struct FoundHandler {
    /// Its entry's place in the event's list.
    pub entry_index: usize,
    /// Its own place in that entry.
    pub index: usize,
    pub command: String,
}

pub struct HookSettings {
    json: JsonText,
    wanted: WantedSettings,
}

impl HookSettings {
    /// A blank text is a file with nothing in it.
    pub fn parse(text: &str, display_path: &str, wanted: WantedSettings) -> Result<Self> {
        let format = wanted.format;
        let text = if text.trim().is_empty() {
            format.empty_file
        } else {
            text
        };
        let error = match JsonText::new(text, format.allows_comments) {
            Ok(json) => return Ok(Self { json, wanted }),
            Err(error) => error,
        };
        let with_position = error.to_string();
        let cause = with_position.split(" at line").next().unwrap_or_default();
        let client_rule = if format.allows_comments {
            "takes comments, but no trailing comma"
        } else {
            "ignores a file with a comment or a trailing comma"
        };
        Err(ErrorKind::BadInput.error(
            format!("{display_path}:{}: not a valid settings file: {cause}", error.line()),
            format!(
                "correct it, and run the command again; {} {client_rule}",
                format.agent_name
            ),
        ))
    }

    pub fn text(&self) -> &str {
        self.json.text()
    }

    pub fn value(&self) -> Value {
        self.json.value()
    }

    pub fn events(&self) -> &'static [HookedEvent] {
        self.wanted.format.events
    }

    /// The handlers that run devdocs's hook on an event, hand-written ones too.
    pub fn handlers(&self, event: &HookedEvent) -> Vec<FoundHandler> {
        let settings = self.value();
        let mut found = Vec::new();
        for (entry_index, entry) in elements(&settings["hooks"][event.name]).iter().enumerate() {
            for (index, handler) in self.handlers_in(entry).iter().enumerate() {
                let command = command_line(handler);
                if command.contains(&self.wanted.command.essence) {
                    found.push(FoundHandler {
                        entry_index,
                        index,
                        command,
                    });
                }
            }
        }
        found
    }

    fn handlers_in<'v>(&self, entry: &'v Value) -> &'v [Value] {
        match self.wanted.format.entry_shape {
            EntryShape::HandlerPerShell => std::slice::from_ref(entry),
            EntryShape::GroupInSeconds | EntryShape::GroupInMilliseconds | EntryShape::GroupPerSystem => {
                elements(&entry["hooks"])
            }
        }
    }

    fn all_commands(&self) -> impl Iterator<Item = String> {
        let handlers = self.events().iter().flat_map(|event| self.handlers(event));
        handlers.map(|handler| handler.command)
    }

    /// Whether the hook runs on any event.
    pub fn has_hooks(&self) -> bool {
        self.all_commands().next().is_some()
    }

    /// Whether `init` wrote any of the hooks.
    pub fn is_installed(&self) -> bool {
        self.all_commands().any(|command| self.wanted.command.is_own(&command))
    }

    /// Whether the hook runs on some events, and `init` would add others or replace the command.
    pub fn is_outdated(&self) -> bool {
        let is_partial = self.has_hooks() && self.events().iter().any(|event| self.handlers(event).is_empty());
        is_partial || self.has_earlier_command()
    }

    pub fn has_earlier_command(&self) -> bool {
        let mut handlers = self.events().iter().flat_map(|event| self.handlers(event));
        handlers.any(|handler| self.is_earlier(&handler))
    }

    /// Whether an earlier release wrote the handler.
    fn is_earlier(&self, handler: &FoundHandler) -> bool {
        self.wanted.command.earlier == Some(handler.command.as_str())
    }

    pub fn has_command(&self, wanted: &str) -> bool {
        self.all_commands().any(|command| command == wanted)
    }

    /// Whether the file has no more in it than the format demands.
    pub fn holds_nothing(&self) -> bool {
        let words = |text: &str| text.split_whitespace().collect::<String>();
        words(self.text()) == words(self.wanted.format.empty_file)
    }

    fn allows(&self, permission: &str) -> bool {
        elements(&self.value()["permissions"]["allow"])
            .iter()
            .any(|allowed| allowed == permission)
    }

    pub fn preexisting(&self) -> Preexisting {
        let mut containers = vec![vec![], vec!["hooks"], vec!["permissions"], vec!["permissions", "allow"]];
        containers.extend(self.events().iter().map(|event| vec!["hooks", event.name]));
        let mut empty = BTreeMap::new();
        for path in containers {
            if let Some(white_space) = self.json.empty_at(&path) {
                empty.insert(path.join("."), white_space.to_owned());
            }
        }
        let permissions = self.wanted.permissions.iter();
        Preexisting {
            empty,
            permissions: permissions
                .filter(|permission| self.allows(permission))
                .cloned()
                .collect(),
        }
    }

    /// Adds the hooks and permissions that are missing, and brings the hook's command up to date.
    pub fn install(&mut self, display_path: &str) -> Result<()> {
        let format = self.wanted.format;
        // A bare `{}` lacks what some formats demand.
        if self.json.empty_at(&[]).is_some() && !self.holds_nothing() {
            self.json = JsonText::new(format.empty_file, format.allows_comments)?;
        }
        if let Err(error) = self.add_missing() {
            return Err(ErrorKind::BadInput.error(
                format!("{display_path}: {error}"),
                "correct it, and run the command again",
            ));
        }
        self.check_syntax(display_path)
    }

    fn check_syntax(&self, display_path: &str) -> Result<()> {
        JsonText::new(self.text(), self.wanted.format.allows_comments)
            .with_context(|| format!("cannot change {display_path}"))?;
        Ok(())
    }

    fn add_missing(&mut self) -> Result<()> {
        for event in self.events() {
            self.replace_earlier_command(event)?;
            if self.handlers(event).is_empty() {
                let entry = self.wanted.format.entry(event, &self.wanted.command);
                self.json.push(&["hooks", event.name], &entry)?;
            }
        }
        for permission in &self.wanted.permissions {
            if !self.allows(permission) {
                self.json.push(&["permissions", "allow"], permission)?;
            }
        }
        Ok(())
    }

    /// Only the command changes, so a timeout or a matcher that the user set stays.
    fn replace_earlier_command(&mut self, event: &HookedEvent) -> Result<()> {
        for handler in self.handlers(event) {
            if !self.is_earlier(&handler) {
                continue;
            }
            let entry_index = handler.entry_index.to_string();
            let index = handler.index.to_string();
            let path = ["hooks", event.name, &entry_index, "hooks", &index, "command"];
            let command = self.wanted.format.entry_shape.main_command(&self.wanted.command);
            self.json.replace_string(&path, &command)?;
        }
        Ok(())
    }

    /// Takes out what `install` added. Each list is gone through from its end, so that the indexes stay true.
    pub fn uninstall(&mut self, before: &Preexisting, display_path: &str) -> Result<()> {
        let settings = self.value();
        for (index, allowed) in elements(&settings["permissions"]["allow"]).iter().enumerate().rev() {
            let mut own = self.wanted.permissions.iter();
            if own.any(|own| allowed == own && !before.permissions.contains(own)) {
                self.remove_with_emptied_parents(&["permissions", "allow", &index.to_string()], before)?;
            }
        }
        for event in self.events() {
            for (index, entry) in elements(&settings["hooks"][event.name]).iter().enumerate().rev() {
                self.remove_own_handlers(&["hooks", event.name, &index.to_string()], entry, before)?;
            }
        }
        self.check_syntax(display_path)
    }

    /// An entry that holds nothing else goes too.
    fn remove_own_handlers(&mut self, entry_path: &[&str], entry: &Value, before: &Preexisting) -> Result<()> {
        let handlers = self.handlers_in(entry);
        let command = self.wanted.command.clone();
        let is_own = |handler: &Value| command.is_own(&command_line(handler));
        if !handlers.is_empty() && handlers.iter().all(is_own) {
            return self.remove_with_emptied_parents(entry_path, before);
        }
        for (index, handler) in handlers.iter().enumerate().rev() {
            if is_own(handler) {
                self.json
                    .remove(&[entry_path, &["hooks", &index.to_string()]].concat(), "")?;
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

/// A value that is not an array has no elements.
pub fn elements(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// A handler's `bash` or `command`, with its `args`.
fn command_line(handler: &Value) -> String {
    let command = handler["bash"].as_str().or(handler["command"].as_str());
    let mut words = vec![command.unwrap_or_default()];
    words.extend(elements(&handler["args"]).iter().filter_map(Value::as_str));
    words.join(" ")
}
