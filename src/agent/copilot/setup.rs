//! Where Copilot CLI keeps its hooks and instructions, which events devdocs hooks, and what keeps them from running.

use super::hooks;
use crate::advice::Advice;
use crate::agent::setup::audit::audit_each_scope;
use crate::agent::setup::hook_command::HookCommand;
use crate::agent::setup::hook_format::{
    COMPACTION_TIMEOUT, EntryShape, HookFormat, HookedEvent, SESSION_END_TIMEOUT, TURN_END_TIMEOUT, USUAL_TIMEOUT,
};
use crate::agent::setup::instructions::{AGENTS_FILE, InstructionFiles};
use crate::agent::setup::json_text::JsonText;
use crate::agent::setup::settings_file::SettingsFile;
use crate::agent::setup::skills::SkillsFolder;
use crate::agent::setup::{AuditItem, Hooks, Install, InstallSite, Scope, Setup};

const OWN_INSTRUCTION_FILE: &str = ".github/copilot-instructions.md";
const INSTRUCTION_FILES: [&str; 4] = [AGENTS_FILE, OWN_INSTRUCTION_FILE, "CLAUDE.md", "GEMINI.md"];

/// Event names with a capital select the payload that says which event it is. PreToolUse is left out, since any failure
/// there denies the tool.
const HOOK_FORMAT: HookFormat = HookFormat {
    agent_name: "Copilot CLI",
    events: &[
        HookedEvent::new("SessionStart", USUAL_TIMEOUT),
        HookedEvent::new("UserPromptSubmit", USUAL_TIMEOUT),
        HookedEvent::new("PostToolUse", USUAL_TIMEOUT),
        HookedEvent::new("PreCompact", COMPACTION_TIMEOUT),
        // This one has a single form of payload, which names no event.
        HookedEvent::new("subagentStart", USUAL_TIMEOUT).added_late(),
        HookedEvent::new("Stop", TURN_END_TIMEOUT),
        HookedEvent::new("SessionEnd", SESSION_END_TIMEOUT),
    ],
    entry_shape: EntryShape::HandlerPerShell,
    takes_git_bash: false,
    merges_scopes: false,
    allows_comments: false,
    empty_file: "{\n  \"version\": 1\n}\n",
};

pub const SETUP: Setup = Setup {
    name: HOOK_FORMAT.agent_name,
    key: "copilot",
    project_folder: ".github",
    user_folder: |site| site.user_folder("COPILOT_HOME", ".copilot"),
    hook_file: "hooks/devdocs.json",
    local_hook_file: None,
    hooks: Hooks::Settings(&HOOK_FORMAT),
    hook_command: HookCommand::for_agent,
    permissions: Vec::new,
    folder_access: None,
    skills_folder: SkillsFolder::Shared,
    instruction_files: |site| InstructionFiles::new(site, &[&INSTRUCTION_FILES]),
    signs_of_use: &[OWN_INSTRUCTION_FILE, ".github/hooks", ".github/copilot"],
    plugin_id_start: None,
    next_steps,
    trial_payload: hooks::payload_after_compaction,
    audit_settings,
    audit: audit_each_scope,
};

fn next_steps(install: &Install) -> Vec<Advice> {
    install.steps_to_trust(if install.scope == Scope::User {
        "start a new session. Your own hooks need no trust step."
    } else {
        "trust this folder when it asks. Until then it skips the hooks."
    })
}

/// The client's general settings lie apart from the hook files. The first that has the key decides.
fn disabled_in_general_settings(site: &InstallSite) -> Option<AuditItem> {
    let in_project = site.start_folder.join(".github/copilot");
    let mut files = vec![
        (Scope::Local, in_project.join("settings.local.json")),
        (Scope::Project, in_project.join("settings.json")),
    ];
    if let Ok(folder) = (SETUP.user_folder)(site) {
        files.push((Scope::User, folder.join("settings.json")));
    }
    for (scope, path) in files {
        if let Ok(Some(doc)) = site.read(scope, &path)
            && let Ok(settings) = JsonText::new(doc.text(), true)
            && let Some(is_disabled) = settings.value()["disableAllHooks"].as_bool()
        {
            let cause = format!("disableAllHooks in {}", site.display_path(scope, &path));
            return is_disabled.then(|| AuditItem::hooks_disabled_by(&cause));
        }
    }
    None
}

fn audit_settings(site: &InstallSite, files: &[SettingsFile]) -> Vec<AuditItem> {
    let mut items = Vec::from_iter(disabled_in_general_settings(site));
    for file in files {
        let path = &file.display_path;
        let settings = file.settings.value();
        if settings["disableAllHooks"] == true {
            items.push(AuditItem::hooks_disabled_by(&format!("disableAllHooks in {path}")));
        }
        if settings["version"] != 1 {
            let message = format!("{path} does not give the format's version");
            items.push(AuditItem::problem("hooks", message, "set \"version\": 1 in it"));
        }
    }
    items
}
