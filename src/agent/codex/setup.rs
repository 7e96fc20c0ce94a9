//! Where Codex keeps its hooks and instructions, and which events devdocs hooks.

use std::time::Duration;

use super::{audit, hooks, sandbox};
use crate::advice::Advice;
use crate::agent::setup::audit::audit_each_scope;
use crate::agent::setup::hook_command::HookCommand;
use crate::agent::setup::hook_format::{
    COMPACTION_TIMEOUT, EMPTY_OBJECT, EntryShape, HookFormat, HookedEvent, TURN_END_TIMEOUT, USUAL_TIMEOUT,
};
use crate::agent::setup::instructions::{AGENTS_FILE, InstructionFiles};
use crate::agent::setup::skills::SkillsFolder;
use crate::agent::setup::{Hooks, Install, Scope, Setup};

/// The longest that the client allows.
const SESSION_END_TIMEOUT: Duration = Duration::from_secs(3);

/// Codex records its trust in a hook against the whole handler. Any change to one of these, a timeout too, would stop
/// that hook without a word until the user trusts it again. Of the two commands, only that of the user's system counts.
const HOOK_FORMAT: HookFormat = HookFormat {
    agent_name: "Codex",
    events: &[
        HookedEvent::new("SessionStart", USUAL_TIMEOUT),
        HookedEvent::new("UserPromptSubmit", USUAL_TIMEOUT),
        HookedEvent::new("PostToolUse", USUAL_TIMEOUT),
        HookedEvent::new("PreCompact", COMPACTION_TIMEOUT),
        HookedEvent::new("SubagentStart", USUAL_TIMEOUT).added_late(),
        HookedEvent::new("Stop", TURN_END_TIMEOUT),
        HookedEvent::new("SessionEnd", SESSION_END_TIMEOUT),
    ],
    entry_shape: EntryShape::GroupPerSystem,
    takes_git_bash: false,
    merges_scopes: false,
    allows_comments: false,
    empty_file: EMPTY_OBJECT,
};

pub const SETUP: Setup = Setup {
    name: HOOK_FORMAT.agent_name,
    key: "codex",
    project_folder: ".codex",
    user_folder: audit::user_folder,
    hook_file: "hooks.json",
    local_hook_file: None,
    hooks: Hooks::Settings(&HOOK_FORMAT),
    hook_command: HookCommand::for_agent,
    permissions: Vec::new,
    folder_access: Some(sandbox::WRITABLE_ROOTS),
    skills_folder: SkillsFolder::Shared,
    instruction_files: |site| {
        InstructionFiles::new(site, &[&[AGENTS_FILE]])
            .overridden_by("AGENTS.override.md")
            .cut_at(audit::max_instruction_bytes(site))
    },
    signs_of_use: &[".codex"],
    plugin_id_start: None,
    next_steps,
    trial_payload: hooks::payload_after_compaction,
    audit_settings: audit::run,
    audit: audit_each_scope,
};

fn next_steps(install: &Install) -> Vec<Advice> {
    install.steps_to_trust(if install.scope == Scope::User {
        "trust the hooks at \"Hooks need review\" or in /hooks. Until then it skips them."
    } else {
        "trust this folder, then the hooks at \"Hooks need review\" or in /hooks. Until then it skips them."
    })
}
