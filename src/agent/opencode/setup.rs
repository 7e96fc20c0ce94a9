//! Where OpenCode keeps its plugins and instructions.

use super::hooks;
use crate::agent::install::instructions::{AGENTS_FILE, InstructionFiles, Loading};
use crate::agent::setup::{CommonSetup, Hooks};

/// A new `AGENTS.md` would hide an existing `CLAUDE.md` from the client, so there the block goes in that.
const INSTRUCTION_FILES: [&str; 2] = [AGENTS_FILE, "CLAUDE.md"];

pub const SETUP: CommonSetup = CommonSetup {
    name: "OpenCode",
    key: "opencode",
    project_folder: ".opencode",
    user_folder: |site| Ok(site.user_folder("XDG_CONFIG_HOME", ".config")?.join("opencode")),
    hook_file: "plugins/devdocs.js",
    hooks: Hooks::Plugin(include_str!("../../../templates/opencode-plugin.js")),
    instruction_files: |site| InstructionFiles::new(site, &INSTRUCTION_FILES, Loading::FirstThatExists),
    signs_of_use: &[".opencode", "opencode.json", "opencode.jsonc"],
    trust_step: |_| "start it again. It loads the plugin with no trust step.",
    trial_payload: hooks::payload_after_compaction,
    audit_settings: |_, _| Vec::new(),
};
