//! The changes that `init` makes to Claude Code's files: the settings, the skills and the memory file.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::rules::TOP_MEMORY_FILES;
use super::settings::{self, STATUS_LINE_SETTING};
use crate::advice::{Advice, Call, Operation, advice};
use crate::agent::install::hook_settings::HookSettings;
use crate::agent::install::instructions::{InstructionFiles, Loading};
use crate::agent::install::plan::Plan;
use crate::agent::install::settings_file::SettingsPlace;
use crate::agent::install::skills::{self, Skill};
use crate::agent::install::{InstallSite, Installer, Scope};
use crate::project::boundary::FileOrigin;

pub struct ClaudeInstaller<'a> {
    site: &'a InstallSite<'a>,
    scope: Scope,
    /// The scope's `.claude` folder.
    folder: PathBuf,
    settings: SettingsPlace,
}

impl Installer for ClaudeInstaller<'_> {
    fn folders(&self) -> Vec<&Path> {
        vec![&self.folder]
    }

    fn plan(&self, plan: &mut Plan) -> Result<()> {
        let mut place = self.settings.clone();
        // The permission for a skill of the user's own is not devdocs's to give or to take.
        for skill in &skills::ALL {
            if self.is_users_own(skill, plan)? {
                let permission = settings::skill_permission(skill);
                place.wanted.permissions.retain(|wanted| *wanted != permission);
            }
        }
        place.plan(plan)?;
        for skill in &skills::ALL {
            self.plan_skill(skill, plan)?;
        }
        if self.scope == Scope::Project {
            self.memory_files().plan(plan)?;
        }
        Ok(())
    }

    fn is_installed(&self) -> bool {
        self.settings.is(self.site, HookSettings::is_installed)
    }

    /// The project's and the local settings share one folder of skills.
    fn shared_files(&self) -> Vec<PathBuf> {
        let mut files = skills::paths_in(&self.folder);
        if self.scope == Scope::Project {
            files.extend(self.memory_files().file_in_use(self.site).cloned());
        }
        files
    }

    fn next_steps(&self) -> Vec<Advice> {
        let mut steps = Vec::new();
        steps.extend(self.advice_to_ignore_local_settings());
        let places = settings::places(self.site);
        for place in &places {
            if place.is(self.site, HookSettings::has_old_command) {
                let path = self.site.display_path(place.scope, &place.path);
                let subject = format!("The hooks in {path} are out of date: run `");
                steps.push(advice![subject, place.scope.init_call(), "`."]);
            }
        }
        let has_status_line = |settings: &HookSettings| !settings.value()["statusLine"].is_null();
        if !places.iter().any(|place| place.is(self.site, has_status_line)) {
            steps.push(
                format!("For the task in the status line, add to your settings:\n  {STATUS_LINE_SETTING}").into(),
            );
        }
        steps.push(advice![
            "Next: start Claude Code, approve a plan and type /create-dev-docs. `",
            Call::new(Operation::Doctor),
            "` checks the set-up."
        ]);
        steps
    }
}

impl<'a> ClaudeInstaller<'a> {
    pub fn new(site: &'a InstallSite<'a>, scope: Scope) -> Result<Self> {
        Ok(Self {
            site,
            scope,
            folder: settings::folder(site, scope)?,
            settings: settings::place(site, scope)?,
        })
    }

    fn memory_files(&self) -> InstructionFiles {
        InstructionFiles::new(self.site, &TOP_MEMORY_FILES, Loading::FirstThatExists)
    }

    /// The client has git ignore the local settings only when it makes the file itself.
    fn advice_to_ignore_local_settings(&self) -> Option<Advice> {
        let path = &self.settings.path;
        if self.scope != Scope::Local || self.site.project.boundary.origin(path) != FileOrigin::Untracked {
            return None;
        }
        let file = self.site.display_path(self.scope, path);
        Some(format!("Git does not ignore {file}. To keep it out of commits, add it to .gitignore.").into())
    }

    fn command_path(&self, skill: &Skill) -> PathBuf {
        self.folder.join("commands").join(format!("{}.md", skill.name))
    }

    /// Whether the skill's name is taken by a skill or a command that devdocs never wrote.
    fn is_users_own(&self, skill: &Skill, plan: &Plan) -> Result<bool> {
        Ok(match plan.read(&skill.path_in(&self.folder))? {
            Some(doc) => !skills::is_stamped(doc.text()),
            None => self.command_path(skill).exists(),
        })
    }

    fn plan_skill(&self, skill: &Skill, plan: &mut Plan) -> Result<()> {
        let path = skill.path_in(&self.folder);
        // A skill would hide the user's command of the same name.
        let users_command = self.command_path(skill);
        if !plan.is_removing() && users_command.exists() && plan.read(&path)?.is_none() {
            let command = plan.display_path(&users_command);
            let note = format!("Left /{} alone: {command} is your own.", skill.name);
            plan.notes.push(note.into());
            return Ok(());
        }
        plan.change_generated_file(skills::file(path, skill.text()))
    }
}
