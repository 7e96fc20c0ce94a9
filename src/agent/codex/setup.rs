//! Where Codex keeps its hooks and instructions, and which events devdocs hooks.

use std::time::Duration;

use super::{audit, hooks};
use crate::agent::install::Scope;
use crate::agent::install::hook_format::{
    COMPACTION_TIMEOUT, EMPTY_OBJECT, EntryShape, HookFormat, HookedEvent, TURN_END_TIMEOUT, USUAL_TIMEOUT,
};
use crate::agent::install::instructions::{AGENTS_FILE, InstructionFiles, Loading};
use crate::agent::setup::{CommonSetup, Hooks};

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
        HookedEvent::new("Stop", TURN_END_TIMEOUT),
        HookedEvent::new("SessionEnd", SESSION_END_TIMEOUT),
    ],
    entry_shape: EntryShape::GroupPerSystem,
    takes_git_bash: false,
    allows_comments: false,
    empty_file: EMPTY_OBJECT,
};

pub const SETUP: CommonSetup = CommonSetup {
    name: HOOK_FORMAT.agent_name,
    key: "codex",
    project_folder: ".codex",
    user_folder: audit::user_folder,
    hook_file: "hooks.json",
    hooks: Hooks::Settings(&HOOK_FORMAT),
    instruction_files: |site| InstructionFiles::new(site, &[AGENTS_FILE], Loading::FirstThatExists),
    signs_of_use: &[".codex"],
    trust_step,
    trial_payload: hooks::payload_after_compaction,
    audit_settings: audit::run,
};

fn trust_step(scope: Scope) -> &'static str {
    if scope == Scope::User {
        "trust the hooks at \"Hooks need review\" or in /hooks. Until then it skips them."
    } else {
        "trust this folder, then the hooks at \"Hooks need review\" or in /hooks. Until then it skips them."
    }
}
