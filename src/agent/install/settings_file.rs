//! An agent's JSON settings on disk: reading them, and planning their change.

use std::path::PathBuf;

use anyhow::Result;

use super::hook_settings::{HookSettings, WantedSettings};
use super::plan::Plan;
use super::{InstallSite, Scope};
use crate::markdown::Document;

/// Where a scope's settings are, whether or not the file exists.
#[derive(Clone)]
pub struct SettingsPlace {
    pub scope: Scope,
    pub path: PathBuf,
    pub wanted: WantedSettings,
}

pub struct SettingsFile {
    pub scope: Scope,
    pub path: PathBuf,
    pub display_path: String,
    pub settings: HookSettings,
}

impl SettingsPlace {
    pub fn read(&self, site: &InstallSite) -> Result<Option<SettingsFile>> {
        let Some(doc) = site.read(self.scope, &self.path)? else {
            return Ok(None);
        };
        let display_path = site.display_path(self.scope, &self.path);
        Ok(Some(SettingsFile {
            scope: self.scope,
            path: self.path.clone(),
            settings: HookSettings::parse(doc.text(), &display_path, self.wanted.clone())?,
            display_path,
        }))
    }

    /// Whether the settings are there, parse, and pass the test.
    pub fn is(&self, site: &InstallSite, test: fn(&HookSettings) -> bool) -> bool {
        matches!(self.read(site), Ok(Some(file)) if test(&file.settings))
    }

    /// Whether the file holds these words. This works on a file that will not parse.
    pub fn mentions(&self, site: &InstallSite, words: &str) -> bool {
        matches!(site.read(self.scope, &self.path), Ok(Some(doc)) if doc.text().contains(words))
    }

    pub fn plan(&self, plan: &mut Plan) -> Result<()> {
        let display_path = plan.display_path(&self.path);
        let old = plan.read(&self.path)?;
        let old_text = old.as_ref().map_or("", Document::text);
        let mut settings = HookSettings::parse(old_text, &display_path, self.wanted.clone())?;
        let unchanged = settings.text().to_owned();
        let before = plan.recall(&self.path);
        if plan.is_removing() {
            settings.uninstall(&before, &display_path)?;
        } else {
            // Only a first install sees the file as the user had it.
            if !settings.is_installed() {
                let preexisting = if old.is_some() {
                    settings.preexisting()
                } else {
                    Default::default()
                };
                plan.remember(&self.path, old.as_ref(), preexisting);
            }
            settings.install(&before, &display_path)?;
        }
        if settings.text() == unchanged {
            return Ok(());
        }
        let new_text = if settings.holds_nothing() {
            "{}\n"
        } else {
            settings.text()
        };
        plan.change_shared_file(&self.path, old.as_ref(), new_text)
    }
}
