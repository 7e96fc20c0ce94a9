//! Where Gemini CLI keeps its hooks and instructions, which events devdocs hooks, and what keeps them from running.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use super::hooks;
use crate::advice::{Advice, advice};
use crate::agent::setup::audit::audit_each_scope;
use crate::agent::setup::folder_access::{self, FolderAccess};
use crate::agent::setup::hook_command::HookCommand;
use crate::agent::setup::hook_format::{
    EMPTY_OBJECT, EntryShape, HookFormat, HookedEvent, SESSION_END_TIMEOUT, TURN_END_TIMEOUT, USUAL_TIMEOUT,
};
use crate::agent::setup::hook_settings::elements;
use crate::agent::setup::instructions::{AGENTS_FILE, InstructionFiles};
use crate::agent::setup::settings_file::{SettingsFile, file_that_sets};
use crate::agent::setup::skills::SkillsFolder;
use crate::agent::setup::{AuditItem, Hooks, Install, InstallSite, Scope, Setup};

const FOLDER: &str = ".gemini";
const OWN_INSTRUCTION_FILE: &str = "GEMINI.md";

/// PreCompress and BeforeModel are left out: each would start a process for every request.
const HOOK_FORMAT: HookFormat = HookFormat {
    agent_name: "Gemini CLI",
    events: &[
        HookedEvent::new("SessionStart", USUAL_TIMEOUT),
        HookedEvent::new("BeforeAgent", USUAL_TIMEOUT),
        HookedEvent::new("BeforeTool", USUAL_TIMEOUT)
            .matching(hooks::BEFORE_TOOL_MATCHER)
            .once_matching(hooks::SHELL_TOOL),
        HookedEvent::new("AfterTool", USUAL_TIMEOUT),
        HookedEvent::new("AfterAgent", TURN_END_TIMEOUT),
        HookedEvent::new("SessionEnd", SESSION_END_TIMEOUT),
    ],
    entry_shape: EntryShape::GroupInMilliseconds,
    takes_git_bash: false,
    merges_scopes: false,
    allows_comments: true,
    empty_file: EMPTY_OBJECT,
};

pub const SETUP: Setup = Setup {
    name: HOOK_FORMAT.agent_name,
    key: "gemini",
    project_folder: FOLDER,
    user_folder,
    hook_file: "settings.json",
    local_hook_file: None,
    hooks: Hooks::Settings(&HOOK_FORMAT),
    hook_command: HookCommand::for_agent,
    permissions: Vec::new,
    folder_access: Some(FolderAccess {
        file: "settings.json",
        setting: "context.includeDirectories",
        change: folder_access::change_json,
    }),
    skills_folder: SkillsFolder::Shared,
    instruction_files,
    signs_of_use: &[FOLDER, OWN_INSTRUCTION_FILE],
    plugin_id_start: None,
    next_steps,
    trial_payload: hooks::payload_after_compaction,
    audit_settings,
    audit: audit_each_scope,
};

/// The variable stands for the home folder, not for the client's folder in it.
fn user_folder(site: &InstallSite) -> Result<PathBuf> {
    Ok(site.user_folder("GEMINI_CLI_HOME", "")?.join(FOLDER))
}

fn next_steps(install: &Install) -> Vec<Advice> {
    install.steps_to_trust(if install.scope == Scope::User {
        "trust each project's folder when it asks."
    } else {
        "start at the top of the project, and trust the folder when it asks. It warns once of the new hooks."
    })
}

/// The files that `context.fileName` lists, in the project's settings or else the user's.
fn instruction_files(site: &InstallSite) -> InstructionFiles {
    let files = SETUP.read_settings(site, &mut Vec::new());
    let mut settings = files
        .iter()
        .map(|file| file.settings.value()["context"]["fileName"].take());
    let configured = settings.find(|names| !names.is_null()).unwrap_or_default();
    let listed = match &configured {
        Value::Array(names) => names.as_slice(),
        name => std::slice::from_ref(name),
    };
    let mut names: Vec<&str> = listed.iter().filter_map(Value::as_str).collect();
    names.retain(|name| is_markdown_at_the_top(name));
    // Other agents load this file too, so one block serves them all.
    names.sort_by_key(|name| *name != AGENTS_FILE);
    if names.is_empty() {
        names.push(OWN_INSTRUCTION_FILE);
    }
    InstructionFiles::new(site, &[&names]).with_imports()
}

/// A repository's settings must not send the block into any other kind of file.
fn is_markdown_at_the_top(name: &str) -> bool {
    name.ends_with(".md") && Path::new(name).file_name().is_some_and(|last| last == name)
}

fn audit_settings(site: &InstallSite, files: &[SettingsFile]) -> Vec<AuditItem> {
    let mut items = Vec::new();
    if let Some(file) = file_that_sets(files, "/hooksConfig/enabled", &Value::from(false)) {
        let cause = format!("hooksConfig.enabled in {}", file.display_path);
        items.push(AuditItem::hooks_disabled_by(&cause));
    }
    // A hook with no name is listed by its command.
    let is_installed_command = |command: &str| files.iter().any(|file| file.settings.has_command(command));
    for file in files {
        let settings = file.settings.value();
        let disabled = elements(&settings["hooksConfig"]["disabled"]);
        if disabled.iter().filter_map(Value::as_str).any(is_installed_command) {
            let cause = format!("hooksConfig.disabled in {}", file.display_path);
            items.push(AuditItem::hooks_disabled_by(&cause));
        }
    }
    let has_user_hooks = files
        .iter()
        .any(|file| file.scope == Scope::User && file.settings.has_hooks());
    if site.env.cwd != site.start_folder && !has_user_hooks {
        items.push(AuditItem::problem(
            "hooks",
            "the project's hooks are not loaded when it starts in this subfolder",
            advice![
                "start it at the top of the project, or run `",
                SETUP.init_call(Scope::User),
                "`"
            ],
        ));
    }
    items
}
