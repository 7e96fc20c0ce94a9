//! One agent in one scope: what is there now, and what `init` changes in the hooks and the skills.

use std::path::PathBuf;

use anyhow::Result;

use super::hook_command::HookCommand;
use super::hook_settings::{HookSettings, WantedSettings};
use super::settings_file::{self, SettingsFile};
use super::skills::{self, SkillsFolder};
use super::{Hooks, InstallSite, Plan, Scope, Setup, plugin_script};
use crate::advice::{Advice, Argument, advice};
use crate::error::ErrorKind;

/// None of its files and folders need exist.
pub struct Install<'a> {
    pub setup: &'a Setup,
    pub site: &'a InstallSite<'a>,
    pub scope: Scope,
    /// The agent's own folder.
    pub folder: PathBuf,
    /// The settings or the plugin that run the hook.
    pub hook_path: PathBuf,
}

impl<'a> Install<'a> {
    pub fn new(setup: &'a Setup, site: &'a InstallSite<'a>, scope: Scope) -> Result<Self> {
        let folder = match scope {
            Scope::Project | Scope::Local => site.start_folder.join(setup.project_folder),
            Scope::User => (setup.user_folder)(site)?,
        };
        let hook_file = match scope {
            Scope::Project | Scope::User => setup.hook_file,
            Scope::Local => setup.local_hook_file.ok_or_else(|| no_local_scope(setup))?,
        };
        Ok(Self {
            setup,
            site,
            scope,
            hook_path: folder.join(hook_file),
            folder,
        })
    }

    fn hook_command(&self) -> HookCommand {
        (self.setup.hook_command)(self.setup.key, self.scope)
    }

    /// `None` for an agent that takes a plugin.
    fn wanted_settings(&self) -> Option<WantedSettings> {
        let Hooks::Settings(format) = self.setup.hooks else {
            return None;
        };
        Some(WantedSettings {
            format,
            command: self.hook_command(),
            permissions: (self.setup.permissions)(),
        })
    }

    pub fn read_settings(&self) -> Result<Option<SettingsFile>> {
        match self.wanted_settings() {
            Some(wanted) => SettingsFile::read(self.site, self.scope, &self.hook_path, wanted),
            None => Ok(None),
        }
    }

    /// Whether the settings are there, parse, and pass the test.
    fn settings_pass(&self, test: fn(&HookSettings) -> bool) -> bool {
        matches!(self.read_settings(), Ok(Some(file)) if test(&file.settings))
    }

    /// Whether the file that runs the hook is there, and its text passes the test. It need not parse.
    fn text_passes(&self, test: impl Fn(&str) -> bool) -> bool {
        matches!(self.site.read(self.scope, &self.hook_path), Ok(Some(doc)) if test(doc.text()))
    }

    fn mentions_hook(&self) -> bool {
        self.text_passes(|text| text.contains(&self.hook_command().essence))
    }

    /// Whether a removal may find something of `init`'s here.
    pub fn is_installed(&self) -> bool {
        match self.setup.hooks {
            // Its command names no agent, so a permission of the user's own may mention it too.
            Hooks::Settings(_) if self.setup.is_default() => self.settings_pass(HookSettings::is_installed),
            Hooks::Settings(_) => self.mentions_hook(),
            Hooks::Plugin(_) => self.hook_path.exists(),
        }
    }

    /// Whether devdocs is here, even by hand, in part, from a marketplace or in a file that will not parse.
    pub fn has_devdocs(&self) -> bool {
        let names_plugin = |id_start| self.text_passes(|text| text.contains(&format!("\"{id_start}")));
        self.is_installed()
            || self.settings_pass(HookSettings::has_hooks)
            || self.setup.plugin_id_start.is_some_and(names_plugin)
            || self.read_settings().is_err() && self.mentions_hook()
    }

    /// Whether `init` would change the hooks that are here.
    pub fn is_outdated(&self) -> bool {
        match self.setup.hooks {
            Hooks::Settings(_) => self.settings_pass(HookSettings::is_outdated),
            Hooks::Plugin(source) => self.text_passes(|text| plugin_script::is_outdated(text, source)),
        }
    }

    /// The folder that holds `skills`.
    fn skills_parent(&self) -> Result<PathBuf> {
        Ok(match (self.setup.skills_folder, self.scope) {
            (SkillsFolder::Own, _) => self.folder.clone(),
            (SkillsFolder::Shared, Scope::User) => self.site.home()?.join(skills::SHARED_FOLDER),
            (SkillsFolder::Shared, Scope::Project | Scope::Local) => self.site.start_folder.join(skills::SHARED_FOLDER),
        })
    }

    /// The folders that the hooks and the skills go in.
    pub fn folders(&self) -> Result<[PathBuf; 2]> {
        Ok([self.folder.clone(), self.skills_parent()?])
    }

    /// The skills of this install, which the removal of another agent or scope could take.
    pub fn skill_files(&self) -> Vec<PathBuf> {
        match self.skills_parent() {
            Ok(parent) => skills::ALL.iter().map(|skill| skill.path_in(&parent)).collect(),
            Err(_) => Vec::new(),
        }
    }

    /// Adds the changes, and a note for each thing that is left alone. It writes nothing.
    pub fn plan(&self, plan: &mut Plan) -> Result<()> {
        let skills_parent = self.skills_parent()?;
        if let Some(mut wanted) = self.wanted_settings() {
            // The permission for a skill of the user's own is not devdocs's to give or to take.
            for skill in &skills::ALL {
                let permission = skill.permission();
                if wanted.permissions.contains(&permission) && skill.is_users_own(&skills_parent, plan)? {
                    wanted.permissions.retain(|other| *other != permission);
                }
            }
            settings_file::plan(&self.hook_path, wanted, plan)?;
        }
        if let Hooks::Plugin(source) = self.setup.hooks {
            plan.change_generated_file(plugin_script::file(self.hook_path.clone(), source))?;
        }
        for skill in &skills::ALL {
            skill.plan(self.setup.skills_folder, &skills_parent, plan)?;
        }
        Ok(())
    }

    /// The next steps in most agents: to mend the settings that keep the hooks from running, and to trust the hooks.
    /// `trust_step` is a sentence that starts with a verb.
    pub fn steps_to_trust(&self, trust_step: &str) -> Vec<Advice> {
        let name = self.setup.name;
        let files = self.setup.read_settings(self.site, &mut Vec::new());
        let mut steps = Vec::new();
        for item in (self.setup.audit_settings)(self.site, &files) {
            if item.is_problem && item.name == "hooks" {
                let remedy = item.remedy.unwrap_or_default();
                steps.push(advice![format!("Warning: in {name}, "), item.message, "; ", remedy]);
            }
        }
        steps.push(format!("Next, in {name}: {trust_step}").into());
        steps
    }
}

fn no_local_scope(setup: &Setup) -> anyhow::Error {
    ErrorKind::BadInput.error(
        format!("devdocs has no local set-up for {}", setup.name),
        advice![
            "nothing was changed; leave out ",
            Argument::Flag("local"),
            ", or run `",
            setup.init_call(Scope::User),
            "` for you alone"
        ],
    )
}
