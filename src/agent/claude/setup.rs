//! Claude Code's [`Setup`]. It is the agent that `init` sets up when none is named.

use anyhow::Result;

use super::install::ClaudeInstaller;
use super::{audit, settings};
use crate::advice::Call;
use crate::agent::audit::AuditItem;
use crate::agent::install::hook_command::BARE_HOOK_COMMAND;
use crate::agent::install::hook_settings::HookSettings;
use crate::agent::install::settings_file::SettingsPlace;
use crate::agent::install::{InstallSite, Installer, Scope};
use crate::agent::setup::Setup;

pub struct ClaudeSetup;

impl Setup for ClaudeSetup {
    fn installer<'a>(&'a self, site: &'a InstallSite, scope: Scope) -> Result<Box<dyn Installer + 'a>> {
        Ok(Box::new(ClaudeInstaller::new(site, scope)?))
    }

    fn init_call(&self, scope: Scope) -> Call {
        scope.init_call()
    }

    fn is_used_here(&self, site: &InstallSite) -> bool {
        [".claude", "CLAUDE.md"]
            .iter()
            .any(|sign| site.start_folder.join(sign).exists())
    }

    fn is_set_up(&self, site: &InstallSite) -> bool {
        let has_devdocs = |place: &SettingsPlace| {
            place.is(site, HookSettings::has_hooks)
                || place.mentions(site, &format!("\"{}", settings::PLUGIN_ID_START))
                || place.read(site).is_err() && place.mentions(site, BARE_HOOK_COMMAND)
        };
        settings::places(site).iter().any(has_devdocs)
    }

    fn outdated_scopes(&self, site: &InstallSite) -> Vec<Scope> {
        let places = settings::places(site).into_iter();
        let outdated = places.filter(|place| place.is(site, HookSettings::is_outdated));
        outdated.map(|place| place.scope).collect()
    }

    fn audit(&self, site: &InstallSite) -> Vec<AuditItem> {
        audit::run(site)
    }
}
