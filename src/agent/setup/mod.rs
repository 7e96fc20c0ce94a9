//! Setting an agent up, and auditing that. Each agent describes itself in one [`Setup`]. `init` plans an [`Install`]
//! from it for one scope, and `doctor` lists its [`AuditItem`]s.

pub mod audit;
mod audit_item;
pub mod drafts;
pub mod folder_access;
pub mod hook_command;
pub mod hook_format;
pub mod hook_settings;
mod install;
pub mod instruction_plan;
pub mod instructions;
pub mod json_text;
pub mod marked_block;
pub mod permissions;
mod plan;
mod plugin_script;
pub mod readers;
pub mod settings_file;
mod site;
pub mod skills;
mod stamp;
pub mod trial;

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

pub use self::audit_item::AuditItem;
use self::folder_access::FolderAccess;
use self::hook_command::HookCommand;
use self::hook_format::HookFormat;
pub use self::install::Install;
use self::instructions::InstructionFiles;
pub use self::plan::{InstallAction, Plan};
use self::settings_file::SettingsFile;
pub use self::site::{InstallSite, Scope};
use self::skills::SkillsFolder;
use super::DEFAULT_AGENT;
use crate::advice::{self, Advice, Call};

/// What `init` installs for one agent, and how `doctor` audits it.
pub struct Setup {
    /// The product's name, for messages.
    pub name: &'static str,
    /// The short name that `--agent` takes.
    pub key: &'static str,
    /// The agent's folder in a project.
    pub project_folder: &'static str,
    pub user_folder: fn(&InstallSite) -> Result<PathBuf>,
    /// The file that runs the hook, from either folder.
    pub hook_file: &'static str,
    /// Its counterpart in the project's folder that is not committed. Without one, the agent has no local scope.
    pub local_hook_file: Option<&'static str>,
    pub hooks: Hooks,
    /// The command for the agent's key in a scope.
    pub hook_command: fn(&str, Scope) -> HookCommand,
    /// For the list at `permissions.allow` in the settings.
    pub permissions: fn() -> Vec<String>,
    /// How the agent is let into the folder of private notes, where devdocs knows a setting for that.
    pub folder_access: Option<FolderAccess>,
    pub skills_folder: SkillsFolder,
    pub instruction_files: fn(&InstallSite) -> InstructionFiles,
    /// Files and folders that show that a project uses the agent.
    pub signs_of_use: &'static [&'static str],
    /// How the settings name devdocs's plugin from a marketplace, which takes the place of `init`.
    pub plugin_id_start: Option<&'static str>,
    /// What the user should do after an install.
    pub next_steps: fn(&Install) -> Vec<Advice>,
    /// What the agent sends after a compaction, given the project's folder.
    pub trial_payload: fn(&Path) -> Value,
    /// The faults that only this agent can have, given its settings in every scope.
    pub audit_settings: fn(&InstallSite, &[SettingsFile]) -> Vec<AuditItem>,
    /// All that `doctor` says of the agent. For most, that is [`audit::audit_each_scope`].
    pub audit: fn(&Setup, &InstallSite) -> Vec<AuditItem>,
}

/// How an agent comes to run the hook.
pub enum Hooks {
    Settings(&'static HookFormat),
    /// The source of a JavaScript plugin.
    Plugin(&'static str),
}

impl Setup {
    /// Whether this is the agent that `init` sets up when none is named.
    pub fn is_default(&self) -> bool {
        self.key == DEFAULT_AGENT.key()
    }

    /// The call that installs this agent into a scope.
    pub fn init_call(&self, scope: Scope) -> Call {
        if self.is_default() {
            return scope.init_call();
        }
        scope
            .init_call()
            .named("agent", advice::Value::Text(self.key.to_owned()))
    }

    /// The agent in every scope for which it has a folder, whether or not devdocs is there.
    pub fn installs<'a>(&'a self, site: &'a InstallSite) -> impl Iterator<Item = Install<'a>> {
        let scopes = Scope::ALL.into_iter();
        scopes.filter_map(move |scope| Install::new(self, site, scope).ok())
    }

    /// Whether the project has the agent's own files, so that someone probably uses it here.
    pub fn is_used_here(&self, site: &InstallSite) -> bool {
        self.signs_of_use
            .iter()
            .any(|sign| site.start_folder.join(sign).exists())
    }

    pub fn is_set_up(&self, site: &InstallSite) -> bool {
        self.installs(site).any(|install| install.has_devdocs())
    }

    /// The scopes in which devdocs is installed, and `init` would bring the hooks up to date.
    pub fn outdated_scopes(&self, site: &InstallSite) -> Vec<Scope> {
        let outdated = self.installs(site).filter(Install::is_outdated);
        outdated.map(|install| install.scope).collect()
    }

    /// The settings files that exist and parse. Each other one adds a problem to `items`.
    pub fn read_settings(&self, site: &InstallSite, items: &mut Vec<AuditItem>) -> Vec<SettingsFile> {
        let mut files = Vec::new();
        for install in self.installs(site) {
            match install.read_settings() {
                Ok(file) => files.extend(file),
                Err(error) => items.push(AuditItem::of_error("settings", &error)),
            }
        }
        files
    }
}
