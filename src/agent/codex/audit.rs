//! What keeps Codex from running hooks that are installed. `codex exec` says nothing of any of it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Deserialize;

use crate::agent::setup::settings_file::SettingsFile;
use crate::agent::setup::{AuditItem, InstallSite, Scope};
use crate::error::ErrorKind;
use crate::git::Git;
use crate::sys::resolve;
use crate::text::visible::PrintablePath;

/// Any other top-level key makes the client ignore the whole file of hooks.
const TOP_LEVEL_KEYS: [&str; 2] = ["description", "hooks"];

const DEFAULT_INSTRUCTION_BYTES: usize = 32 * 1024;

/// The parts of the user's `config.toml` that decide whether a hook runs, and how much of the instructions is read.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Config {
    project_doc_max_bytes: Option<usize>,
    features: Features,
    /// By folder.
    projects: BTreeMap<String, ProjectTrust>,
    hooks: HookStates,
}

#[derive(Default, Deserialize)]
struct Features {
    hooks: Option<bool>,
}

#[derive(Deserialize)]
struct ProjectTrust {
    trust_level: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct HookStates {
    /// By `FILE:event_name:GROUP:HANDLER`.
    state: BTreeMap<String, HookState>,
}

#[derive(Deserialize)]
struct HookState {
    trusted_hash: Option<String>,
    enabled: Option<bool>,
}

pub fn user_folder(site: &InstallSite) -> Result<PathBuf> {
    site.user_folder("CODEX_HOME", ".codex")
}

pub fn max_instruction_bytes(site: &InstallSite) -> usize {
    let config = read_config(site).ok().flatten().unwrap_or_default();
    config.project_doc_max_bytes.unwrap_or(DEFAULT_INSTRUCTION_BYTES)
}

pub fn run(site: &InstallSite, files: &[SettingsFile]) -> Vec<AuditItem> {
    let with_hooks: Vec<&SettingsFile> = files.iter().filter(|file| file.settings.has_hooks()).collect();
    let mut items: Vec<AuditItem> = with_hooks.iter().filter_map(|file| unknown_key(file)).collect();
    let config = match read_config(site) {
        Ok(Some(config)) => config,
        Ok(None) => {
            items.push(AuditItem::suggestion(
                "trust",
                "it has no config.toml for this user, so it trusts no hook yet",
                "start it here, and trust the folder and then the hooks",
            ));
            return items;
        }
        Err(error) => {
            items.push(AuditItem::of_error("trust", &error));
            return items;
        }
    };
    if config.features.hooks == Some(false) {
        items.push(AuditItem::hooks_disabled_by("features.hooks in its config.toml"));
    }
    for file in with_hooks {
        items.push(audit_trust(site, &config, file));
    }
    items
}

fn unknown_key(file: &SettingsFile) -> Option<AuditItem> {
    let settings = file.settings.value();
    let key = settings
        .as_object()?
        .keys()
        .find(|key| !TOP_LEVEL_KEYS.contains(&key.as_str()))?;
    Some(AuditItem::problem(
        "hooks",
        format!("it ignores all of {} for the unknown key {key:?}", file.display_path),
        "remove that key",
    ))
}

fn read_config(site: &InstallSite) -> Result<Option<Config>> {
    let path = user_folder(site)?.join("config.toml");
    let Some(doc) = site.read(Scope::User, &path)? else {
        return Ok(None);
    };
    // The parser's own message quotes the line, which may hold a token.
    toml::from_str(doc.text()).map(Some).map_err(|error| {
        let line = doc.line_number(error.span().map_or(0, |span| span.start));
        ErrorKind::BadInput.error(
            format!("{}:{line}: not a valid config: {}", path.printable(), error.message()),
            "correct it; until then, which hooks are trusted is unknown",
        )
    })
}

fn audit_trust(site: &InstallSite, config: &Config, file: &SettingsFile) -> AuditItem {
    let path = &file.display_path;
    if file.scope == Scope::Project {
        if let Some(main) = main_checkout_elsewhere(&site.start_folder) {
            return AuditItem::suggestion(
                "trust",
                format!("in a linked worktree it runs the main checkout's hooks, not those in {path}"),
                format!("run this command in {} too", main.printable()),
            );
        }
        if !config.trusts_folder(&site.start_folder) {
            return AuditItem::problem(
                "trust",
                format!("this folder is not trusted, so the hooks in {path} are skipped"),
                "start it here, and trust the folder and then the hooks",
            );
        }
    }
    let mut skipped = Vec::new();
    for event in file.settings.events() {
        let handlers = file.settings.handlers(event);
        let runs = handlers.iter().any(|handler| {
            let place = format!(":{}:{}:{}", snake_case(event.name), handler.entry_index, handler.index);
            config.trusts_hook(&file.path, &place)
        });
        if !handlers.is_empty() && !runs {
            skipped.push(event.name);
        }
    }
    if skipped.is_empty() {
        // The client's hash is its own affair, so a handler that was edited after it was trusted passes here.
        return AuditItem::fine("trust", format!("trust is recorded for each hook in {path}"));
    }
    AuditItem::problem(
        "trust",
        format!(
            "the hook is untrusted or switched off for {}, in {path}",
            skipped.join(", ")
        ),
        "start it, and trust them at \"Hooks need review\" or in /hooks",
    )
}

impl Config {
    fn trusts_folder(&self, folder: &Path) -> bool {
        self.projects
            .iter()
            .any(|(named, trust)| trust.trust_level.as_deref() == Some("trusted") && is_same_path(named, folder))
    }

    /// `place` is the end of the hook's key.
    fn trusts_hook(&self, file: &Path, place: &str) -> bool {
        self.hooks.state.iter().any(|(key, state)| {
            let is_this_hook = key.strip_suffix(place).is_some_and(|named| is_same_path(named, file));
            is_this_hook && state.trusted_hash.is_some() && state.enabled != Some(false)
        })
    }
}

fn is_same_path(named: &str, path: &Path) -> bool {
    matches!((resolve(Path::new(named)), resolve(path)), (Ok(first), Ok(second)) if first == second)
}

/// The main checkout, if `folder` is the top of a linked worktree.
fn main_checkout_elsewhere(folder: &Path) -> Option<PathBuf> {
    if !folder.join(".git").is_file() {
        return None;
    }
    let common = Git::around(folder)?.ask(&["rev-parse", "--git-common-dir"])?;
    let common = resolve(&folder.join(common)).ok()?;
    // A submodule's is a folder of another name.
    if common.ends_with(".git") {
        common.parent().map(Path::to_owned)
    } else {
        None
    }
}

fn snake_case(pascal_case: &str) -> String {
    let mut snake = String::new();
    for letter in pascal_case.chars() {
        if letter.is_ascii_uppercase() && !snake.is_empty() {
            snake.push('_');
        }
        snake.push(letter.to_ascii_lowercase());
    }
    snake
}
