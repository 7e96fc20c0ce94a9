//! The changes that `init` makes for a [`CommonSetup`]: the hooks, the shared skills and the instruction block.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{CommonSetup, Hooks};
use crate::advice::{Advice, advice};
use crate::agent::audit::read_settings;
use crate::agent::install::plan::Plan;
use crate::agent::install::{InstallSite, Installer, Scope, plugin_script, skills};

/// The folder, in a project and in the home folder, whose `skills` several agents read.
const SHARED_FOLDER: &str = ".agents";

pub struct CommonInstaller<'a> {
    setup: &'a CommonSetup,
    site: &'a InstallSite<'a>,
    scope: Scope,
    /// The agent's own folder in this scope.
    folder: PathBuf,
    shared_folder: PathBuf,
}

impl<'a> CommonInstaller<'a> {
    pub fn new(setup: &'a CommonSetup, site: &'a InstallSite<'a>, scope: Scope) -> Result<Self> {
        let folder = setup.folder(site, scope)?;
        let shared_folder = match scope {
            Scope::User => site.home()?.join(SHARED_FOLDER),
            Scope::Project | Scope::Local => site.start_folder.join(SHARED_FOLDER),
        };
        Ok(Self {
            setup,
            site,
            scope,
            folder,
            shared_folder,
        })
    }

    /// What in the user's own settings keeps the agent from running the hooks, even once it trusts them.
    fn settings_in_the_way(&self) -> Vec<Advice> {
        let mut items = Vec::new();
        let files = read_settings(self.site, &self.setup.settings_places(self.site), &mut items);
        items.extend((self.setup.audit_settings)(self.site, &files));
        let faults = items.into_iter().filter(|item| item.is_problem && item.name == "hooks");
        let name = self.setup.name;
        faults
            .map(|fault| {
                advice![
                    format!("Warning: in {name}, "),
                    fault.message,
                    "; ",
                    fault.remedy.unwrap_or_default()
                ]
            })
            .collect()
    }

    fn plan_skills(&self, plan: &mut Plan) -> Result<()> {
        for skill in &skills::ALL {
            let path = skill.path_in(&self.shared_folder);
            // Where Claude Code's folder of skills is a link to this one, the two would rewrite each other's text.
            let is_claudes = matches!(plan.read(&path)?, Some(doc) if doc.text() == skill.text());
            if plan.is_removing() || !is_claudes {
                plan.change_generated_file(skills::file(path, skill.prose_text()))?;
            }
        }
        Ok(())
    }
}

impl Installer for CommonInstaller<'_> {
    fn folders(&self) -> Vec<&Path> {
        vec![&self.folder, &self.shared_folder]
    }

    fn plan(&self, plan: &mut Plan) -> Result<()> {
        if let Some(settings) = self.setup.settings_place(self.site, self.scope) {
            settings.plan(plan)?;
        }
        if let Hooks::Plugin(source) = self.setup.hooks {
            plan.change_generated_file(plugin_script::file(self.folder.join(self.setup.hook_file), source))?;
        }
        self.plan_skills(plan)?;
        if self.scope == Scope::Project {
            (self.setup.instruction_files)(self.site).plan(plan)?;
        }
        Ok(())
    }

    fn is_installed(&self) -> bool {
        self.setup.is_set_up_in(self.site, self.scope)
    }

    fn shared_files(&self) -> Vec<PathBuf> {
        let mut files = skills::paths_in(&self.shared_folder);
        if self.scope == Scope::Project {
            files.extend(
                (self.setup.instruction_files)(self.site)
                    .file_in_use(self.site)
                    .cloned(),
            );
        }
        files
    }

    fn next_steps(&self) -> Vec<Advice> {
        let trust_step = (self.setup.trust_step)(self.scope);
        let mut steps = self.settings_in_the_way();
        steps.push(format!("Next, in {}: {trust_step}", self.setup.name).into());
        steps
    }
}
