//! Where OpenCode keeps its plugins and instructions.

use super::hooks;
use crate::agent::setup::audit::audit_each_scope;
use crate::agent::setup::hook_command::HookCommand;
use crate::agent::setup::instructions::{AGENTS_FILE, InstructionFiles};
use crate::agent::setup::skills::SkillsFolder;
use crate::agent::setup::{Hooks, Setup};

/// A new `AGENTS.md` would hide an existing `CLAUDE.md` from the client, so there the block goes in that.
const INSTRUCTION_FILES: [&[&str]; 2] = [&[AGENTS_FILE], &["CLAUDE.md"]];

pub const SETUP: Setup = Setup {
    name: "OpenCode",
    key: "opencode",
    project_folder: ".opencode",
    user_folder: |site| Ok(site.user_folder("XDG_CONFIG_HOME", ".config")?.join("opencode")),
    hook_file: "plugins/devdocs.js",
    local_hook_file: None,
    hooks: Hooks::Plugin(include_str!("../../../templates/opencode-plugin.js")),
    hook_command: HookCommand::for_agent,
    permissions: Vec::new,
    folder_access: None,
    skills_folder: SkillsFolder::Shared,
    instruction_files: |site| InstructionFiles::new(site, &INSTRUCTION_FILES),
    signs_of_use: &[".opencode", "opencode.json", "opencode.jsonc"],
    plugin_id_start: None,
    next_steps: |install| install.steps_to_trust("start it again. It loads the plugin with no trust step."),
    trial_payload: hooks::payload_after_compaction,
    audit_settings: |_, _| Vec::new(),
    audit: audit_each_scope,
};
