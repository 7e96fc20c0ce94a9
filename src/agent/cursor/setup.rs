//! Where Cursor keeps its hooks and instructions, which events devdocs hooks, and what keeps them from running.

use super::hooks;
use crate::agent::setup::audit::audit_each_scope;
use crate::agent::setup::hook_command::HookCommand;
use crate::agent::setup::hook_format::{
    COMPACTION_TIMEOUT, EntryShape, HookFormat, HookedEvent, SESSION_END_TIMEOUT, TURN_END_TIMEOUT, USUAL_TIMEOUT,
};
use crate::agent::setup::instructions::{AGENTS_FILE, InstructionFiles};
use crate::agent::setup::settings_file::SettingsFile;
use crate::agent::setup::skills::SkillsFolder;
use crate::agent::setup::{AuditItem, Hooks, InstallSite, Setup};

const FOLDER: &str = ".cursor";

const HOOK_FORMAT: HookFormat = HookFormat {
    agent_name: "Cursor",
    events: &[
        HookedEvent::new("sessionStart", USUAL_TIMEOUT),
        HookedEvent::new("beforeSubmitPrompt", USUAL_TIMEOUT),
        HookedEvent::new("postToolUse", USUAL_TIMEOUT),
        HookedEvent::new("postToolUseFailure", USUAL_TIMEOUT).matching(hooks::SHELL_TOOL),
        HookedEvent::new("preCompact", COMPACTION_TIMEOUT),
        HookedEvent::new("subagentStart", USUAL_TIMEOUT),
        // `stop` lacks the reply.
        HookedEvent::new("afterAgentResponse", USUAL_TIMEOUT),
        HookedEvent::new("stop", TURN_END_TIMEOUT),
        HookedEvent::new("sessionEnd", SESSION_END_TIMEOUT),
    ],
    entry_shape: EntryShape::Handler,
    takes_git_bash: false,
    merges_scopes: false,
    allows_comments: true,
    empty_file: "{\n  \"version\": 1\n}\n",
};

/// The other events that the client knows. One name that it does not know voids the whole file.
const UNHOOKED_EVENTS: [&str; 12] = [
    "preToolUse",
    "beforeShellExecution",
    "afterShellExecution",
    "beforeMCPExecution",
    "afterMCPExecution",
    "beforeReadFile",
    "afterFileEdit",
    "beforeTabFileRead",
    "afterTabFileEdit",
    "subagentStop",
    "afterAgentThought",
    "workspaceOpen",
];

/// A name that is this close to a known one is a slip. Any other may be an event of a later version.
const MAX_SLIPPED_LETTERS: usize = 2;

pub const SETUP: Setup = Setup {
    name: HOOK_FORMAT.agent_name,
    key: "cursor",
    project_folder: FOLDER,
    user_folder: |site| Ok(site.home()?.join(FOLDER)),
    hook_file: "hooks.json",
    local_hook_file: None,
    hooks: Hooks::Settings(&HOOK_FORMAT),
    hook_command: HookCommand::for_agent,
    permissions: Vec::new,
    folder_access: None,
    skills_folder: SkillsFolder::Shared,
    instruction_files: |site| InstructionFiles::new(site, &[&[AGENTS_FILE, "CLAUDE.md"]]),
    signs_of_use: &[FOLDER, ".cursorrules"],
    plugin_id_start: None,
    next_steps: |install| install.steps_to_trust("start a new chat, and trust the folder if it asks."),
    trial_payload: hooks::payload_after_compaction,
    audit_settings,
    audit: audit_each_scope,
};

fn audit_settings(_: &InstallSite, files: &[SettingsFile]) -> Vec<AuditItem> {
    let mut items = Vec::new();
    for file in files.iter().filter(|file| file.settings.has_hooks()) {
        let path = &file.display_path;
        let settings = file.settings.value();
        if !settings["version"].is_u64() {
            let message = format!("{path} does not give the format's version");
            items.push(AuditItem::problem("hooks", message, "set \"version\": 1 in it"));
        }
        if let Some(events) = settings["hooks"].as_object() {
            items.extend(events.keys().filter_map(|name| audit_event_name(name, path)));
        }
    }
    items
}

fn audit_event_name(name: &str, path: &str) -> Option<AuditItem> {
    let known = HOOK_FORMAT.events.iter().map(|event| event.name).chain(UNHOOKED_EVENTS);
    let (distance, nearest) = known.map(|known| (strsim::levenshtein(name, known), known)).min()?;
    let message = format!("{path} has the event {name:?}, and one unknown event turns off every hook in the file");
    match distance {
        0 => None,
        1..=MAX_SLIPPED_LETTERS => Some(AuditItem::problem(
            "hooks",
            message,
            format!("rename it to {nearest:?}"),
        )),
        _ => Some(AuditItem::suggestion(
            "hooks",
            message,
            "remove it, unless your version of Cursor has that event",
        )),
    }
}
