//! Where Claude Code keeps its settings, skills and instructions, which events devdocs hooks, and what it may run.

use std::path::PathBuf;

use super::rules::MEMORY_FILE;
use super::{audit, hooks};
use crate::advice::{Advice, advice};
use crate::agent::setup::folder_access::{self, FolderAccess};
use crate::agent::setup::hook_command::{BARE_HOOK_COMMAND, HookCommand};
use crate::agent::setup::hook_format::{
    COMPACTION_TIMEOUT, EMPTY_OBJECT, EntryShape, HookFormat, HookedEvent, SESSION_END_TIMEOUT, TURN_END_TIMEOUT,
    USUAL_TIMEOUT,
};
use crate::agent::setup::instructions::{AGENTS_FILE, InstructionFiles};
use crate::agent::setup::permissions::SHELL_TOOLS;
use crate::agent::setup::skills::{self, Skill, SkillsFolder};
use crate::agent::setup::{Hooks, Install, InstallSite, Scope, Setup};
use crate::project::boundary::FileOrigin;

const FOLDER: &str = ".claude";

/// The user adds this by hand, since a status line replaces any other.
pub const STATUS_LINE_SETTING: &str = r#""statusLine": {"type": "command", "command": "devdocs statusline"}"#;

const HOOK_FORMAT: HookFormat = HookFormat {
    agent_name: "Claude Code",
    events: &[
        HookedEvent::new("SessionStart", USUAL_TIMEOUT),
        HookedEvent::new("UserPromptSubmit", USUAL_TIMEOUT),
        HookedEvent::new("PreToolUse", USUAL_TIMEOUT).matching(hooks::PLAN_TOOL),
        HookedEvent::new("PostToolUse", USUAL_TIMEOUT),
        HookedEvent::new("PostToolUseFailure", USUAL_TIMEOUT).matching(hooks::SHELL_MATCHER),
        HookedEvent::new("PreCompact", COMPACTION_TIMEOUT),
        HookedEvent::new("SubagentStart", USUAL_TIMEOUT).added_late(),
        // The summariser is a subagent of an empty type, and an empty matcher matches every type.
        HookedEvent::new("SubagentStop", USUAL_TIMEOUT),
        HookedEvent::new("PostCompact", USUAL_TIMEOUT),
        HookedEvent::new("Stop", TURN_END_TIMEOUT),
        HookedEvent::new("SessionEnd", SESSION_END_TIMEOUT),
    ],
    entry_shape: EntryShape::GroupInSeconds,
    takes_git_bash: true,
    merges_scopes: true,
    allows_comments: false,
    empty_file: EMPTY_OBJECT,
};

/// What an agent may run unasked. `init` changes these very settings, `merge-driver` overwrites any file that it is
/// given, `said` and `sessions` can delete for good, `hook` takes what it is sent for the user's words, and `rule`
/// instructs every later session, so none of them is here.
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

pub const SETUP: Setup = Setup {
    name: HOOK_FORMAT.agent_name,
    key: "claude",
    project_folder: FOLDER,
    user_folder: |site| site.user_folder("CLAUDE_CONFIG_DIR", FOLDER),
    hook_file: "settings.json",
    local_hook_file: Some("settings.local.json"),
    hooks: Hooks::Settings(&HOOK_FORMAT),
    hook_command,
    permissions,
    folder_access: Some(FolderAccess {
        file: "settings.json",
        setting: "permissions.additionalDirectories",
        change: folder_access::change_json,
    }),
    skills_folder: SkillsFolder::Own,
    instruction_files,
    signs_of_use: &[FOLDER, "CLAUDE.md"],
    plugin_id_start: Some("devdocs@"),
    next_steps,
    trial_payload: hooks::payload_after_compaction,
    audit_settings: audit::permissions_for_hook,
    audit: audit::run,
};

/// The same in every scope, since the client runs identical handlers once. The last word tells this hook from the
/// plugin's, and from one that is out of date in another scope, so that an event which reaches both is answered once.
fn hook_command(_key: &str, _: Scope) -> HookCommand {
    HookCommand {
        essence: BARE_HOOK_COMMAND.to_owned(),
        words: format!("{BARE_HOOK_COMMAND} --claude"),
    }
}

/// The client reads `AGENTS.md` only where it has no file of its own.
fn instruction_files(site: &InstallSite) -> InstructionFiles {
    InstructionFiles::new(site, &[&[MEMORY_FILE, ".claude/CLAUDE.md"], &[AGENTS_FILE]])
        .extended_by("CLAUDE.local.md")
        .with_imports()
}

fn permissions() -> Vec<String> {
    let mut permissions = Vec::new();
    for tool in SHELL_TOOLS {
        permissions.extend(ALLOWED_COMMANDS.map(|command| format!("{tool}(devdocs {command} *)")));
        // A wildcard would also match `--forget`.
        permissions.push(format!("{tool}(devdocs sessions)"));
    }
    permissions.extend(skills::ALL.iter().map(Skill::permission));
    permissions
}

fn next_steps(install: &Install) -> Vec<Advice> {
    let Install { setup, site, scope, .. } = *install;
    let mut steps = Vec::new();
    if scope == Scope::Local {
        steps.extend(warning_of_untracked(install));
    }
    let files = setup.read_settings(site, &mut Vec::new());
    if files.iter().all(|file| file.settings.value()["statusLine"].is_null()) {
        steps.push(format!("For the task in the status line, add to your settings:\n  {STATUS_LINE_SETTING}").into());
    }
    steps.push("Next, in Claude Code: start it, and trust the folder if it asks.".into());
    steps
}

/// The client has git ignore the local settings only when it makes the file itself, and never the skills.
fn warning_of_untracked(install: &Install) -> Option<Advice> {
    let is_untracked = |path: &PathBuf| install.site.project.boundary.origin(path) == FileOrigin::Untracked;
    let mut untracked = Vec::new();
    if is_untracked(&install.hook_path) {
        untracked.push(install.site.display_path(install.scope, &install.hook_path));
    }
    if install.skill_files().iter().any(is_untracked) {
        untracked.push(format!("devdocs's skills in {FOLDER}/skills"));
    }
    if untracked.is_empty() {
        return None;
    }
    Some(advice![
        format!("Git does not ignore {}. ", untracked.join(" or ")),
        "To keep that out of commits, add it to .git/info/exclude, or use `",
        Scope::Project.init_call().flag("private"),
        "` instead."
    ])
}
