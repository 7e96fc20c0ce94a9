//! devdocs's hooks and permissions in an agent's JSON settings. New entries go after the ones that are there, and none
//! is moved, since Codex trusts a hook by its position.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::hook_command::HookCommand;
use super::hook_format::{HookFormat, HookedEvent};
use super::json_text::JsonText;
use super::permissions::{self, HOOK_PERMISSION};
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

/// A command or a matcher of devdocs's own that is not the one that `init` writes now.
struct OldValue {
    /// The keys and indexes that lead to it.
    path: Vec<String>,
    replacement: String,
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

    pub fn format(&self) -> &'static HookFormat {
        self.wanted.format
    }

    pub fn events(&self) -> &'static [HookedEvent] {
        self.wanted.format.events
    }

    /// The handlers that run devdocs's hook on an event, hand-written ones too.
    pub fn handlers(&self, event: &HookedEvent) -> Vec<FoundHandler> {
        self.find_handlers(&self.value(), event)
    }

    fn find_handlers(&self, settings: &Value, event: &HookedEvent) -> Vec<FoundHandler> {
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
        if self.wanted.format.entry_shape.is_group() {
            elements(&entry["hooks"])
        } else {
            std::slice::from_ref(entry)
        }
    }

    fn all_commands(&self) -> impl Iterator<Item = String> {
        let settings = self.value();
        let handlers = self
            .events()
            .iter()
            .flat_map(move |event| self.find_handlers(&settings, event));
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

    /// Whether `init` wrote the hooks, and would now replace a command or a matcher, or add an event.
    pub fn is_outdated(&self) -> bool {
        let settings = self.value();
        let is_missing = |event| self.find_handlers(&settings, event).is_empty();
        let has_old_value = self.has_old_command() || !self.old_matchers().is_empty();
        has_old_value || self.events().iter().any(is_missing) && self.is_installed()
    }

    /// Whether `init` wrote the hooks before it knew an event or a tool that they now cover.
    pub fn lacks_additions(&self) -> bool {
        let is_missing = |event: &HookedEvent| event.is_late_addition && self.handlers(event).is_empty();
        let lacks_any = self.events().iter().any(is_missing) || self.has_older_permissions();
        !self.old_matchers().is_empty() || lacks_any && self.is_installed()
    }

    /// Whether the permissions are those of an `init` that gave fewer. A user who took them all out wants none.
    fn has_older_permissions(&self) -> bool {
        let given = permissions::given_by_init(&self.allowed(), &self.wanted.permissions);
        given != self.wanted.permissions && given.iter().any(|permission| self.allows(permission))
    }

    pub fn has_old_command(&self) -> bool {
        !self.old_commands().is_empty()
    }

    fn old_commands(&self) -> Vec<OldValue> {
        let WantedSettings { format, command, .. } = &self.wanted;
        let shape = format.entry_shape;
        let for_powershell = command.for_powershell();
        let mut wanted = vec![(shape.main_key(), format.main_command(command))];
        wanted.extend(shape.powershell_key().map(|key| (key, for_powershell.clone())));

        let settings = self.value();
        let mut old = Vec::new();
        for event in self.events() {
            for found in self.find_handlers(&settings, event) {
                let entry = &settings["hooks"][event.name][found.entry_index];
                let handler = &self.handlers_in(entry)[found.index];
                let mut path = vec!["hooks".to_owned(), event.name.to_owned(), found.entry_index.to_string()];
                if shape.is_group() {
                    path.extend(["hooks".to_owned(), found.index.to_string()]);
                }
                for (key, replacement) in &wanted {
                    let line = handler[key].as_str().unwrap_or_default();
                    // What a teammate on Windows wrote runs everywhere, so it stays.
                    if command.is_own(line) && line != replacement && line != for_powershell {
                        old.push(OldValue {
                            path: [&path[..], &[(*key).to_owned()]].concat(),
                            replacement: replacement.clone(),
                        });
                    }
                }
            }
        }
        old
    }

    /// A matcher that also governs another handler is the user's.
    fn old_matchers(&self) -> Vec<OldValue> {
        let settings = self.value();
        let mut old = Vec::new();
        for event in self.events() {
            let (Some(old_matcher), Some(matcher)) = (event.old_matcher, event.matcher) else {
                continue;
            };
            for found in self.find_handlers(&settings, event) {
                let entry = &settings["hooks"][event.name][found.entry_index];
                let is_own = self.wanted.command.is_own(&found.command) && self.handlers_in(entry).len() == 1;
                if is_own && entry["matcher"] == old_matcher {
                    let path = ["hooks", event.name, &found.entry_index.to_string(), "matcher"].map(str::to_owned);
                    old.push(OldValue {
                        path: path.into(),
                        replacement: matcher.to_owned(),
                    });
                }
            }
        }
        old
    }

    /// Whether a handler has one command for all systems, and PowerShell cannot read it.
    pub fn needs_sh(&self) -> bool {
        self.wanted.format.entry_shape.powershell_key().is_none() && self.has_command(&self.wanted.command.for_sh())
    }

    pub fn has_command(&self, wanted: &str) -> bool {
        self.all_commands().any(|command| command == wanted)
    }

    /// Whether the file has no more in it than the format demands.
    pub fn holds_nothing(&self) -> bool {
        let words = |text: &str| text.split_whitespace().collect::<String>();
        words(self.text()) == words(self.wanted.format.empty_file)
    }

    pub fn allowed(&self) -> Vec<Value> {
        elements(&self.value()["permissions"]["allow"]).to_vec()
    }

    fn allows(&self, permission: &str) -> bool {
        self.allowed().iter().any(|allowed| allowed == permission)
    }

    /// The permissions that `init` has added, if any. The user may have changed or deleted its hooks since.
    fn own_permissions(&self) -> Vec<String> {
        let given = permissions::given_by_init(&self.allowed(), &self.wanted.permissions);
        if self.is_installed() || given.iter().all(|permission| self.allows(permission)) {
            return given;
        }
        Vec::new()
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
        let mut permissions = permissions::with_retired(&self.wanted.permissions);
        permissions.retain(|permission| self.allows(permission));
        Preexisting { empty, permissions }
    }

    /// Adds the hooks and permissions that are missing, and brings those of another version up to date.
    pub fn install(&mut self, before: &Preexisting, display_path: &str) -> Result<()> {
        let format = self.wanted.format;
        // A bare `{}` lacks what some formats demand.
        if self.json.empty_at(&[]).is_some() && !self.holds_nothing() {
            self.json = JsonText::new(format.empty_file, format.allows_comments)?;
        }
        if let Err(error) = self.bring_up_to_date(before) {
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

    fn bring_up_to_date(&mut self, before: &Preexisting) -> Result<()> {
        let own_permissions = self.own_permissions();
        // A timeout or a matcher that the user set stays.
        self.widen_end_of_session()?;
        for old in self.old_commands().into_iter().chain(self.old_matchers()) {
            let path: Vec<&str> = old.path.iter().map(String::as_str).collect();
            self.json.replace_string(&path, &old.replacement)?;
        }
        for event in self.events() {
            if self.handlers(event).is_empty() {
                let entry = self.wanted.format.entry(event, &self.wanted.command);
                self.json.push(&["hooks", event.name], &entry)?;
            }
        }
        for permission in &self.wanted.permissions {
            if !own_permissions.contains(permission) || !self.allows(permission) {
                self.json.push(&["permissions", "allow"], permission)?;
            }
        }
        if !own_permissions.is_empty() {
            self.remove_permissions(&[HOOK_PERMISSION.to_owned()], before)?;
        }
        Ok(())
    }

    /// An install with an old command was told only of a session that was cleared, and a journal notes every end.
    fn widen_end_of_session(&mut self) -> Result<()> {
        let settings = self.value();
        for old in self.old_commands() {
            let [_, event, index, ..] = &old.path[..] else { continue };
            let entry = &settings["hooks"][event][index.parse::<usize>()?];
            if event == "SessionEnd" && entry["matcher"] == "clear" && self.handlers_in(entry).len() == 1 {
                self.json.remove(&["hooks", event, index, "matcher"], "")?;
            }
        }
        Ok(())
    }

    fn remove_permissions(&mut self, own: &[String], before: &Preexisting) -> Result<()> {
        for index in permissions::own_indexes(&self.allowed(), own, &before.permissions) {
            self.remove_with_emptied_parents(&["permissions", "allow", &index.to_string()], before)?;
        }
        Ok(())
    }

    /// Takes out what `install` added. Each list is gone through from its end, so that the indexes stay true.
    pub fn uninstall(&mut self, before: &Preexisting, display_path: &str) -> Result<()> {
        let own_permissions = self.own_permissions();
        if !own_permissions.is_empty() {
            self.remove_permissions(&permissions::with_retired(&own_permissions), before)?;
        }
        let settings = self.value();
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
