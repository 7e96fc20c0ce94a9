//! Where Claude Code's `settings.json` files are, and devdocs's hooks and permissions in one.

use std::path::PathBuf;

use anyhow::Result;

use super::NAME;
use super::hooks::PLAN_TOOL;
use crate::agent::install::hook_command::{BARE_HOOK_COMMAND, HookCommand};
use crate::agent::install::hook_format::{
    COMPACTION_TIMEOUT, EMPTY_OBJECT, EntryShape, HookFormat, HookedEvent, SESSION_END_TIMEOUT, TURN_END_TIMEOUT,
    USUAL_TIMEOUT,
};
use crate::agent::install::hook_settings::WantedSettings;
use crate::agent::install::settings_file::SettingsPlace;
use crate::agent::install::skills::{self, Skill};
use crate::agent::install::{InstallSite, Scope};

/// How the settings name devdocs's plugin, whichever marketplace it came from.
pub const PLUGIN_ID_START: &str = "devdocs@";

/// The user adds this by hand, since a status line replaces any other.
pub const STATUS_LINE_SETTING: &str = r#""statusLine": {"type": "command", "command": "devdocs statusline"}"#;

pub const HOOK_FORMAT: HookFormat = HookFormat {
    agent_name: NAME,
    events: &[
        HookedEvent::new("SessionStart", USUAL_TIMEOUT),
        HookedEvent::new("UserPromptSubmit", USUAL_TIMEOUT),
        HookedEvent::new("PreToolUse", USUAL_TIMEOUT).matching(PLAN_TOOL),
        HookedEvent::new("PostToolUse", USUAL_TIMEOUT),
        HookedEvent::new("PreCompact", COMPACTION_TIMEOUT),
        // The summariser is a subagent of an empty type, and an empty matcher matches every type.
        HookedEvent::new("SubagentStop", USUAL_TIMEOUT),
        HookedEvent::new("PostCompact", USUAL_TIMEOUT),
        HookedEvent::new("Stop", TURN_END_TIMEOUT),
        HookedEvent::new("SessionEnd", SESSION_END_TIMEOUT).matching("clear"),
    ],
    entry_shape: EntryShape::GroupInSeconds,
    takes_git_bash: true,
    allows_comments: false,
    empty_file: EMPTY_OBJECT,
};

/// What an agent may run unasked. `init` changes these very settings, `merge-driver` overwrites any file that it is
/// given, `said` deletes for good, and `hook` takes what it is sent for the user's words, so none of them is here.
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
    "statusline",
    "report",
];

/// The same in every scope, since the client runs identical handlers once. The last word tells this hook from the
/// plugin's, and from one that is out of date in another scope, so that an event which reaches both is answered once.
pub fn hook_command() -> HookCommand {
    HookCommand {
        essence: BARE_HOOK_COMMAND.to_owned(),
        words: format!("{BARE_HOOK_COMMAND} --claude"),
    }
}

/// The folder with a scope's settings and skills.
pub fn folder(site: &InstallSite, scope: Scope) -> Result<PathBuf> {
    match scope {
        Scope::Project | Scope::Local => Ok(site.start_folder.join(".claude")),
        Scope::User => site.user_folder("CLAUDE_CONFIG_DIR", ".claude"),
    }
}

pub fn place(site: &InstallSite, scope: Scope) -> Result<SettingsPlace> {
    let file_name = match scope {
        Scope::Local => "settings.local.json",
        Scope::Project | Scope::User => "settings.json",
    };
    let wanted = WantedSettings {
        format: &HOOK_FORMAT,
        command: hook_command(),
        permissions: own_permissions().collect(),
    };
    let path = folder(site, scope)?.join(file_name);
    Ok(SettingsPlace { scope, path, wanted })
}

/// The settings of every scope that has a folder.
pub fn places(site: &InstallSite) -> Vec<SettingsPlace> {
    Scope::ALL
        .into_iter()
        .filter_map(|scope| place(site, scope).ok())
        .collect()
}

fn own_permissions() -> impl Iterator<Item = String> {
    let commands = ALLOWED_COMMANDS
        .iter()
        .map(|command| format!("Bash(devdocs {command} *)"));
    commands.chain(skills::ALL.iter().map(skill_permission))
}

pub fn skill_permission(skill: &Skill) -> String {
    format!("Skill({})", skill.name)
}
