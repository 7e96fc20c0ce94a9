//! What `doctor` looks at for Claude Code: whether the hooks are installed once, switched on, loaded and working, and
//! which instructions a compaction is likely to lose or cut.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::rules::{self, MEMORY_FILE};
use crate::advice::advice;
use crate::agent::HOOKS_VARIABLE;
use crate::agent::setup::audit::{
    audit_commands, audit_events, disabled_by_environment, display_paths, hooks_found, no_hooks_found,
};
use crate::agent::setup::drafts::Drafts;
use crate::agent::setup::hook_command::BARE_HOOK_COMMAND;
use crate::agent::setup::settings_file::{SettingsFile, file_that_sets};
use crate::agent::setup::{AuditItem, InstallSite, Scope, Setup, permissions, trial};
use crate::git::Git;
use crate::project::knowledge;
use crate::sys::{read, relative};
use crate::task::TaskFile;
use crate::text;
use crate::text::visible::PrintablePath;
use crate::vocabulary::sentences::FIRM_RULE_WORDS;

const MAX_MEMORY_LINES: usize = 200;
/// After a compaction the client keeps this many tokens of each skill that was used.
const MAX_SKILL_TOKENS: usize = 5000;
const BYTES_PER_TOKEN: usize = 4;
const MAX_QUOTED_RULE_CHARS: usize = 60;
/// How deep to look for memory files where git cannot list them.
const MAX_SEARCH_DEPTH: usize = 4;

pub fn run(setup: &Setup, site: &InstallSite) -> Vec<AuditItem> {
    let mut items = Vec::new();
    let files = setup.read_settings(site, &mut items);
    items.extend(audit_hooks(setup, site, &files));
    items.extend((setup.audit_settings)(site, &files));
    items.push(trial::run(setup));
    items.extend(audit_instructions(setup, site));
    items
}

/// The client merges the settings of all scopes, so they are judged together.
fn audit_hooks(setup: &Setup, site: &InstallSite, files: &[SettingsFile]) -> Vec<AuditItem> {
    let with_hooks: Vec<&SettingsFile> = files.iter().filter(|file| file.settings.has_hooks()).collect();
    if with_hooks.is_empty() {
        let Some(file) = file_that_enables_plugin(setup, files) else {
            return vec![no_hooks_found(setup)];
        };
        let from_plugin = format!("the hooks come from the plugin, which {} enables", file.display_path);
        return vec![disabled_hooks(files).unwrap_or_else(|| AuditItem::fine("hooks", from_plugin))];
    }

    let mut items = Vec::new();
    // Another version has other events and another command, and `init` mends both.
    if !files.iter().any(|file| file.settings.has_old_command()) {
        items.extend(audit_events(setup, &with_hooks));
    }
    items.extend(disabled_hooks(files));
    if site.env.cwd != site.start_folder && with_hooks.iter().all(|file| file.scope == Scope::Project) {
        let paths = display_paths(&with_hooks);
        items.push(AuditItem::problem(
            "hooks",
            format!("the hooks in {paths} are not loaded when Claude Code starts in this subfolder"),
            advice![
                "start it at the top of the project, or run `",
                setup.init_call(Scope::Local),
                "`"
            ],
        ));
    }
    if items.is_empty() {
        items.push(hooks_found(&with_hooks));
    }
    items.extend(files.iter().filter_map(|file| audit_commands(setup, file)));
    items
}

fn file_that_enables_plugin<'a>(setup: &Setup, files: &'a [SettingsFile]) -> Option<&'a SettingsFile> {
    let id_start = setup.plugin_id_start?;
    let ids_in = |file: &SettingsFile| match file.settings.value()["enabledPlugins"].take() {
        Value::Object(plugins) => plugins.into_iter().map(|(id, _)| id).collect(),
        _ => Vec::new(),
    };
    let own_ids = files.iter().flat_map(ids_in).filter(|id| id.starts_with(id_start));
    let mut pointers = own_ids.map(|id| format!("/enabledPlugins/{id}"));
    pointers.find_map(|pointer| file_that_sets(files, &pointer, &Value::from(true)))
}

pub fn permissions_for_hook(_: &InstallSite, files: &[SettingsFile]) -> Vec<AuditItem> {
    files.iter().filter_map(permission_for_hook).collect()
}

/// A file that is out of date has an item already, and `init` takes its own permission back.
fn permission_for_hook(file: &SettingsFile) -> Option<AuditItem> {
    if file.settings.has_old_command() {
        return None;
    }
    let allowed = file.settings.allowed();
    let mut names = allowed.iter().filter_map(Value::as_str);
    let permission = names.find(|name| permissions::covers_hook(name))?;
    Some(AuditItem::suggestion(
        "settings",
        format!(
            "{permission} in {} lets the agent run `{BARE_HOOK_COMMAND}`, and so pose as you",
            file.display_path
        ),
        "remove that permission",
    ))
}

/// The first of the settings that switch the hooks off.
fn disabled_hooks(files: &[SettingsFile]) -> Option<AuditItem> {
    let cause = if let Some(file) = file_that_sets(files, "/disableAllHooks", &Value::from(true)) {
        format!("disableAllHooks in {}", file.display_path)
    } else if let Some(file) = file_that_sets(files, &format!("/env/{HOOKS_VARIABLE}"), &Value::from("off")) {
        format!("{HOOKS_VARIABLE}=off in {}", file.display_path)
    } else {
        return disabled_by_environment();
    };
    Some(AuditItem::hooks_disabled_by(&cause))
}

fn audit_instructions(setup: &Setup, site: &InstallSite) -> Vec<AuditItem> {
    let memory_files: Vec<TaskFile> = (setup.instruction_files)(site)
        .loaded(&Drafts::new(site))
        .iter()
        .filter_map(|path| knowledge::read_if_inside(site.project, path))
        .collect();
    let mut items = Vec::new();
    if let Some(loaded) = memory_files.first() {
        let lines = loaded.doc.lines().count();
        if lines > MAX_MEMORY_LINES {
            items.push(AuditItem::problem(
                "memory",
                format!(
                    "{} has {lines} lines, and over {MAX_MEMORY_LINES} are followed less well",
                    loaded.path
                ),
                "move what only some work needs into skills or path-scoped rules",
            ));
        }
    }
    items.extend(rules_at_risk(site, memory_files));
    items.extend(
        skill_files(setup, site)
            .iter()
            .filter_map(|path| oversized_skill(site, path)),
    );
    if items.is_empty() {
        items.push(AuditItem::fine(
            "instructions",
            "no instruction file is too long, and no firm rule is loaded only for some paths",
        ));
    }
    items
}

/// An item for each file that is loaded only for some paths, and has a firm rule that is said nowhere safer.
fn rules_at_risk(site: &InstallSite, memory_files: Vec<TaskFile>) -> Vec<AuditItem> {
    let mut always_loaded = memory_files;
    let mut scoped = Vec::new();
    for rule in rules::all(site.project) {
        if rule.paths.is_empty() {
            always_loaded.push(rule.file);
        } else {
            scoped.push(rule.file);
        }
    }
    always_loaded.extend(knowledge::pins(site.project).files);
    scoped.extend(rules::nested(site.project, &folders_with_memory(&site.start_folder)));

    let keys: Vec<String> = always_loaded.iter().map(|file| text::key(file.doc.text())).collect();
    let safe_text = keys.join(" ");
    scoped
        .iter()
        .filter_map(|file| firm_rule_at_risk(file, &safe_text))
        .collect()
}

/// The folders below `top` that hold a `CLAUDE.md`. Git knows which folders are not worth a look.
fn folders_with_memory(top: &Path) -> Vec<PathBuf> {
    let files: Vec<PathBuf> = if let Some(git) = Git::around(top)
        && let Some(names) = git.ask(&["ls-files", "-z", "--cached", "--others", "--exclude-standard"])
    {
        names
            .split('\0')
            .filter(|name| name.ends_with(MEMORY_FILE))
            .map(|name| git.top.join(name))
            .collect()
    } else {
        let entries = walkdir::WalkDir::new(top)
            .max_depth(MAX_SEARCH_DEPTH)
            .into_iter()
            .flatten();
        entries.map(|entry| entry.path().to_owned()).collect()
    };
    let is_nested_source = |folder: &&Path| {
        folder.starts_with(top)
            && *folder != top
            && !folder.ends_with(".claude")
            && !folder.iter().any(|part| part == "node_modules")
    };
    files
        .iter()
        .filter(|file| file.ends_with(MEMORY_FILE))
        .filter_map(|file| file.parent())
        .filter(is_nested_source)
        .map(Path::to_owned)
        .collect()
}

/// Quotes the file's first firm rule that `safe_text` does not repeat, and counts the others.
fn firm_rule_at_risk(file: &TaskFile, safe_text: &str) -> Option<AuditItem> {
    let is_at_risk = |rule: &str| {
        let key = text::key(rule);
        FIRM_RULE_WORDS.occurs_in(&key) && !safe_text.contains(&key)
    };
    let blocks = file.doc.blocks().iter();
    let mut at_risk = blocks.filter(|block| block.is_prose() && is_at_risk(&file.doc.plain(block)));
    let first = at_risk.next()?;
    let quoted = text::shorten(&file.doc.plain(first), MAX_QUOTED_RULE_CHARS);
    let mut message = format!("{}: a compaction can lose the rule {quoted:?}", file.place(first.start));
    let others = at_risk.count();
    if others > 0 {
        message += &format!(" {}", text::and_more(others));
    }
    Some(AuditItem::problem(
        "rules",
        message,
        "repeat it in the root CLAUDE.md, or in .claude/after-compact.md",
    ))
}

fn skill_files(setup: &Setup, site: &InstallSite) -> BTreeSet<PathBuf> {
    let mut paths = BTreeSet::new();
    for install in setup.installs(site) {
        if let Ok(skills) = install.folder.join("skills").read_dir() {
            paths.extend(skills.flatten().map(|skill| skill.path().join("SKILL.md")));
        }
    }
    paths
}

fn oversized_skill(site: &InstallSite, path: &Path) -> Option<AuditItem> {
    let tokens = read::optional_bytes(path, "").ok()??.len() / BYTES_PER_TOKEN;
    if tokens <= MAX_SKILL_TOKENS {
        return None;
    }
    let display_path = if path.starts_with(&site.start_folder) {
        Path::new(&relative(&site.start_folder, path)).printable()
    } else {
        path.printable()
    };
    Some(AuditItem::problem(
        "skills",
        format!("{display_path} is about {tokens} tokens, and only {MAX_SKILL_TOKENS} come back after a compaction"),
        "put what matters first, and move the rest into files that the skill points to",
    ))
}
