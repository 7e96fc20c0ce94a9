//! An agent's JSON settings on disk: reading them, and planning their change.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use super::hook_settings::{HookSettings, WantedSettings};
use super::{InstallSite, Plan, Scope};
use crate::markdown::Document;

pub struct SettingsFile {
    pub scope: Scope,
    pub path: PathBuf,
    pub display_path: String,
    pub settings: HookSettings,
}

impl SettingsFile {
    pub fn read(site: &InstallSite, scope: Scope, path: &Path, wanted: WantedSettings) -> Result<Option<Self>> {
        let Some(doc) = site.read(scope, path)? else {
            return Ok(None);
        };
        let display_path = site.display_path(scope, path);
        Ok(Some(Self {
            scope,
            path: path.to_owned(),
            settings: HookSettings::parse(doc.text(), &display_path, wanted)?,
            display_path,
        }))
    }
}

/// The file that decides the setting at a JSON pointer, if it gives it this value. The local settings override the
/// project's, and those the user's.
pub fn file_that_sets<'a>(files: &'a [SettingsFile], pointer: &str, wanted: &Value) -> Option<&'a SettingsFile> {
    for scope in [Scope::Local, Scope::Project, Scope::User] {
        if let Some(file) = files.iter().find(|file| file.scope == scope)
            && let Some(value) = file.settings.value().pointer(pointer)
        {
            return if value == wanted { Some(file) } else { None };
        }
    }
    None
}

pub fn plan(path: &Path, wanted: WantedSettings, plan: &mut Plan) -> Result<()> {
    let display_path = plan.display_path(path);
    let old = plan.read(path)?;
    let old_text = old.as_ref().map_or("", Document::text);
    let mut settings = HookSettings::parse(old_text, &display_path, wanted)?;
    let unchanged = settings.text().to_owned();
    let before = plan.recall(path);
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
            plan.remember(path, old.as_ref(), preexisting);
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
    plan.change_shared_file(path, old.as_ref(), new_text)
}
