//! Letting an agent into a folder outside the project, which its sandbox or its file tools would keep it out of.

use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;

use super::hook_settings::elements;
use super::json_text::JsonText;
use super::{Install, InstallAction, Plan};

/// The list of such folders in an agent's settings for the user.
pub struct FolderAccess {
    /// From the agent's folder.
    pub file: &'static str,
    /// The list's name, for messages.
    pub setting: &'static str,
    /// The file's text with the folder added or taken out, given the setting's name, the text and the folder.
    pub change: fn(&str, &str, &str, InstallAction) -> Result<String>,
}

impl FolderAccess {
    pub fn plan(&self, install: &Install, folder: &Path, plan: &mut Plan) -> Result<()> {
        let path = install.folder.join(self.file);
        let action = plan.action;
        let failure = format!("cannot change {} in {}", self.setting, plan.display_path(&path));
        plan.amend_shared_file(&path, |text| {
            (self.change)(self.setting, text, &folder.to_string_lossy(), action).context(failure)
        })
    }

    pub fn is_given(&self, install: &Install, folder: &Path) -> bool {
        let Ok(Some(doc)) = install.site.read(install.scope, &install.folder.join(self.file)) else {
            return false;
        };
        let with_folder = (self.change)(self.setting, doc.text(), &folder.to_string_lossy(), InstallAction::Add);
        with_folder.is_ok_and(|text| text == doc.text())
    }
}

/// A [`FolderAccess::change`] for JSON settings, where `setting` is keys joined by dots.
pub fn change_json(setting: &str, text: &str, folder: &str, action: InstallAction) -> Result<String> {
    let Some(start) = text.find(|c: char| c != '\u{feff}' && !c.is_whitespace()) else {
        return Ok(text.to_owned());
    };
    let mut json = JsonText::new(&text[start..], true)?;
    let keys: Vec<&str> = setting.split('.').collect();
    let list = keys.iter().fold(json.value(), |outer, key| outer[key].clone());
    let position = elements(&list)
        .iter()
        .map(Value::as_str)
        .position(|listed| listed == Some(folder));
    match (action, position) {
        (InstallAction::Add, None) => json.push(&keys, &folder)?,
        (InstallAction::Remove, Some(index)) => {
            json.remove(&[&keys[..], &[&index.to_string()]].concat(), "")?;
            for depth in (1..=keys.len()).rev() {
                if json.empty_at(&keys[..depth]).is_some() {
                    json.remove(&keys[..depth], "")?;
                }
            }
        }
        _ => {}
    }
    Ok(format!("{}{}", &text[..start], json.text()))
}
