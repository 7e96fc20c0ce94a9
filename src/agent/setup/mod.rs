//! Setting an agent up, and auditing that. Claude Code has its own [`Setup`]; every other agent is a [`CommonSetup`],
//! which is mostly data.

mod audit;
mod install;

use std::path::PathBuf;

use anyhow::Result;

use super::audit::{AuditItem, TrialPayload};
use super::install::hook_command::HookCommand;
use super::install::hook_format::HookFormat;
use super::install::hook_settings::WantedSettings;
use super::install::instructions::InstructionFiles;
use super::install::settings_file::{SettingsFile, SettingsPlace};
use super::install::{InstallSite, Installer, Scope};
use crate::advice::{Argument, Call, Value, advice};
use crate::error::ErrorKind;

pub trait Setup: Sync {
    /// What adds devdocs to the agent's files in a scope, or takes it out.
    fn installer<'a>(&'a self, site: &'a InstallSite, scope: Scope) -> Result<Box<dyn Installer + 'a>>;

    /// The call that installs this agent into a scope.
    fn init_call(&self, scope: Scope) -> Call;

    /// Whether the project has the agent's own files, so that someone probably uses it here.
    fn is_used_here(&self, site: &InstallSite) -> bool;

    /// Whether any scope has devdocs in it, even by hand, in part or in a file that will not parse.
    fn is_set_up(&self, site: &InstallSite) -> bool;

    /// The scopes in which devdocs is installed, and `init` would bring the hooks up to date.
    fn outdated_scopes(&self, site: &InstallSite) -> Vec<Scope>;

    /// Whether the set-up works, and what in it could keep notes from coming back.
    fn audit(&self, site: &InstallSite) -> Vec<AuditItem>;
}

/// An agent that has one file of hooks for the project and one for the user, and reads skills from `.agents/skills`.
pub struct CommonSetup {
    pub name: &'static str,
    pub key: &'static str,
    /// The agent's folder in a project.
    pub project_folder: &'static str,
    pub user_folder: fn(&InstallSite) -> Result<PathBuf>,
    /// The file that runs the hook, from either folder.
    pub hook_file: &'static str,
    pub hooks: Hooks,
    pub instruction_files: fn(&InstallSite) -> InstructionFiles,
    /// Files and folders that show that a project uses the agent.
    pub signs_of_use: &'static [&'static str],
    /// What the client asks before it runs the hooks of a scope, as a sentence that starts with a verb.
    pub trust_step: fn(Scope) -> &'static str,
    pub trial_payload: TrialPayload,
    /// What else keeps this agent from running the hooks, given its settings in every scope.
    pub audit_settings: fn(&InstallSite, &[SettingsFile]) -> Vec<AuditItem>,
}

/// How an agent comes to run the hook.
pub enum Hooks {
    Settings(&'static HookFormat),
    /// The source of a JavaScript plugin.
    Plugin(&'static str),
}

const COMMON_SCOPES: [Scope; 2] = [Scope::Project, Scope::User];

impl CommonSetup {
    fn folder(&self, site: &InstallSite, scope: Scope) -> Result<PathBuf> {
        match scope {
            Scope::Project => Ok(site.start_folder.join(self.project_folder)),
            Scope::User => (self.user_folder)(site),
            Scope::Local => Err(ErrorKind::BadInput.error(
                format!("devdocs has no local set-up for {}", self.name),
                advice![
                    "nothing was changed; leave out ",
                    Argument::Flag("local"),
                    ", or run `",
                    self.init_call(Scope::User),
                    "` for you alone"
                ],
            )),
        }
    }

    fn hook_path(&self, site: &InstallSite, scope: Scope) -> Result<PathBuf> {
        Ok(self.folder(site, scope)?.join(self.hook_file))
    }

    /// `None` for an agent that takes a plugin, and for a scope that has no folder.
    fn settings_place(&self, site: &InstallSite, scope: Scope) -> Option<SettingsPlace> {
        let Hooks::Settings(format) = self.hooks else {
            return None;
        };
        let wanted = WantedSettings {
            format,
            command: HookCommand::for_agent(self.key, scope),
            permissions: Vec::new(),
        };
        let path = self.hook_path(site, scope).ok()?;
        Some(SettingsPlace { scope, path, wanted })
    }

    /// The project's settings, and then the user's.
    pub fn settings_places(&self, site: &InstallSite) -> Vec<SettingsPlace> {
        let scopes = COMMON_SCOPES.into_iter();
        scopes.filter_map(|scope| self.settings_place(site, scope)).collect()
    }

    fn is_set_up_in(&self, site: &InstallSite, scope: Scope) -> bool {
        match self.settings_place(site, scope) {
            Some(place) => place.mentions(site, &place.wanted.command.essence),
            None => self.hook_path(site, scope).is_ok_and(|plugin| plugin.exists()),
        }
    }
}

impl Setup for CommonSetup {
    fn installer<'a>(&'a self, site: &'a InstallSite, scope: Scope) -> Result<Box<dyn Installer + 'a>> {
        Ok(Box::new(install::CommonInstaller::new(self, site, scope)?))
    }

    fn init_call(&self, scope: Scope) -> Call {
        scope.init_call().named("agent", Value::Text(self.key.to_owned()))
    }

    fn is_used_here(&self, site: &InstallSite) -> bool {
        self.signs_of_use
            .iter()
            .any(|sign| site.start_folder.join(sign).exists())
    }

    fn is_set_up(&self, site: &InstallSite) -> bool {
        COMMON_SCOPES.into_iter().any(|scope| self.is_set_up_in(site, scope))
    }

    fn outdated_scopes(&self, site: &InstallSite) -> Vec<Scope> {
        let is_outdated = |scope: &Scope| audit::is_outdated(self, site, *scope);
        COMMON_SCOPES.into_iter().filter(is_outdated).collect()
    }

    fn audit(&self, site: &InstallSite) -> Vec<AuditItem> {
        audit::run(self, site)
    }
}
