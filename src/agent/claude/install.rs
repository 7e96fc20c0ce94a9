//! The changes that `init` makes to Claude Code's files: the settings, the skills and the memory file.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::rules::{MEMORY_FILE, TOP_MEMORY_FILES};
use super::settings::{self, ClaudeSettings, FIRST_HOOK_COMMAND, Preexisting, STATUS_LINE_SETTING};
use crate::advice::{Advice, Call, Operation, advice};
use crate::agent::install::marked_block::MarkedBlock;
use crate::agent::install::skills::{self, Skill};
use crate::agent::install::{InstallAction, InstallSite, Installer, Scope};
use crate::markdown::Document;
use crate::project::boundary::FileOrigin;
use crate::project::state::user::UserRecord;
use crate::sys::{Changeset, FileChange, read, resolve};

/// What a removal cannot tell from the files themselves. It is kept only when there is something to say, and without
/// it a file or a list that ends up empty is taken out too.
#[derive(Default, Deserialize, Serialize, PartialEq, Eq)]
#[serde(default)]
struct BeforeInstall {
    settings: Preexisting,
    /// The path and the text of each file that held only white space or `{}`. Pairs are the stored form.
    blank_files: Vec<(PathBuf, String)>,
}

impl BeforeInstall {
    fn blank_text_of(&self, path: &Path) -> Option<&str> {
        let (_, text) = self.blank_files.iter().find(|(blank, _)| blank == path)?;
        Some(text)
    }
}

struct MemoryFile {
    path: PathBuf,
    /// `None` for a file that is yet to be made.
    doc: Option<Document>,
    block: MarkedBlock,
}

pub struct ClaudeInstaller<'a> {
    site: &'a InstallSite<'a>,
    scope: Scope,
    action: InstallAction,
    /// The scope's `.claude` folder.
    folder: PathBuf,
}

impl Installer for ClaudeInstaller<'_> {
    fn folder_to_lock(&self) -> &Path {
        let mut above = self.folder.ancestors().skip(1);
        above.find(|folder| folder.is_dir()).unwrap_or(&self.site.start_folder)
    }

    fn plan(&self, changeset: &mut Changeset, notes: &mut Vec<Advice>) -> Result<()> {
        let before: BeforeInstall = self.record().read().unwrap_or_default();
        self.plan_settings(&before, changeset)?;
        if !(self.is_removing() && self.other_scope_needs_skills()) {
            for skill in &skills::ALL {
                self.plan_skill(skill, changeset, notes)?;
            }
        }
        if self.scope == Scope::Project {
            self.plan_memory(&before, changeset, notes)?;
        }
        Ok(())
    }

    fn before_writing(&self, changeset: &Changeset) {
        let settings = self.settings_of(self.scope);
        // Only a first install sees the files as the user had them.
        if self.is_removing() || settings.as_ref().is_some_and(ClaudeSettings::is_installed) {
            return;
        }
        let mut before = BeforeInstall::default();
        if let Some(settings) = settings {
            before.settings = settings.preexisting();
        }
        for file in &changeset.files {
            if let Some(text) = blank_text_before(file) {
                before.blank_files.push((file.path.clone(), text));
            }
        }
        if before == BeforeInstall::default() {
            self.delete_record();
        } else {
            let _ = self.record().write(Some(&before));
        }
    }

    fn after_writing(&self, changeset: &Changeset) {
        if !self.is_removing() {
            return;
        }
        for removed in changeset.files.iter().filter(|file| file.after.is_none()) {
            let folders = removed.path.ancestors().skip(1);
            for folder in folders.take_while(|folder| folder.starts_with(&self.folder)) {
                // Only an empty folder can be removed this way.
                let _ = std::fs::remove_dir(folder);
            }
        }
        self.delete_record();
    }

    fn is_installed_in_another_scope(&self) -> bool {
        Scope::ALL
            .into_iter()
            .any(|scope| scope != self.scope && self.is_installed_in(scope))
    }

    fn next_steps(&self) -> Vec<Advice> {
        let mut steps = Vec::new();
        steps.extend(self.advice_to_ignore_local_settings());
        for scope in Scope::ALL {
            if self
                .settings_of(scope)
                .is_some_and(|settings| settings.has_command(FIRST_HOOK_COMMAND))
            {
                steps.push(advice![
                    "Also run `",
                    scope.init_call(),
                    "`: those settings hold an earlier command, so each hook would run twice."
                ]);
            }
        }
        if !self.has_status_line() {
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
    pub fn new(site: &'a InstallSite<'a>, scope: Scope, action: InstallAction) -> Result<Self> {
        let folder = settings::folder(site, scope)?;
        Ok(Self {
            site,
            scope,
            action,
            folder,
        })
    }

    fn is_removing(&self) -> bool {
        self.action == InstallAction::Remove
    }

    fn display_path(&self, path: &Path) -> String {
        self.site.display_path(self.scope, path)
    }

    fn settings_path(&self) -> PathBuf {
        self.folder.join(settings::file_name(self.scope))
    }

    /// Where the [`BeforeInstall`] is kept.
    fn record(&self) -> UserRecord {
        UserRecord::new(self.site.env, "init", &self.settings_path())
    }

    fn delete_record(&self) {
        let _ = self.record().write(None::<&BeforeInstall>);
    }

    fn settings_of(&self, scope: Scope) -> Option<ClaudeSettings> {
        let path = settings::folder(self.site, scope)
            .ok()?
            .join(settings::file_name(scope));
        let doc = read::document(&path, "").ok()?;
        ClaudeSettings::parse(doc.text(), "").ok()
    }

    fn is_installed_in(&self, scope: Scope) -> bool {
        self.settings_of(scope).is_some_and(|settings| settings.is_installed())
    }

    /// The project's and the local settings share one folder of skills.
    fn other_scope_needs_skills(&self) -> bool {
        match self.scope {
            Scope::Project => self.is_installed_in(Scope::Local),
            Scope::Local => self.is_installed_in(Scope::Project),
            Scope::User => false,
        }
    }

    /// The client has git ignore the local settings only when it makes the file itself.
    fn advice_to_ignore_local_settings(&self) -> Option<Advice> {
        let path = self.settings_path();
        if self.scope != Scope::Local || self.site.project.boundary.origin(&path) != FileOrigin::Untracked {
            return None;
        }
        let file = self.display_path(&path);
        Some(format!("Git does not ignore {file}. To keep it out of commits, add it to .gitignore.").into())
    }

    fn has_status_line(&self) -> bool {
        let mut all_settings = Scope::ALL.into_iter().filter_map(|scope| self.settings_of(scope));
        all_settings.any(|settings| !settings.value()["statusLine"].is_null())
    }

    /// Every file that is written is read here first, so this one check covers them all.
    fn read(&self, path: &Path) -> Result<Option<Document>> {
        self.site.admit(self.scope, path)?;
        read::optional_document(path, &self.display_path(path))
    }

    /// Changes a file that devdocs shares with the user. One that is left with nothing goes back to how it was found.
    fn plan_shared_file(
        &self,
        path: PathBuf,
        old: Option<&Document>,
        mut text: String,
        before: &BeforeInstall,
        changeset: &mut Changeset,
    ) -> Result<()> {
        let display_path = self.display_path(&path);
        let Some(old) = old else {
            if self.is_removing() {
                return Ok(());
            }
            return changeset.write(path, &display_path, None, &Document::new(text));
        };
        let is_emptied = self.is_removing() && old.text() != text && matches!(text.trim(), "" | "{}");
        if is_emptied {
            if let Some(as_found) = before.blank_text_of(&path) {
                text = as_found.to_owned();
            } else if !path.is_symlink() {
                return changeset.remove(path, &display_path, old);
            }
        }
        changeset.write(path, &display_path, Some(old), &old.with_text(text))
    }

    fn plan_settings(&self, before: &BeforeInstall, changeset: &mut Changeset) -> Result<()> {
        let path = self.settings_path();
        let display_path = self.display_path(&path);
        let old = self.read(&path)?;
        let mut settings = ClaudeSettings::parse(old.as_ref().map_or("", Document::text), &display_path)?;
        let unchanged = settings.text().to_owned();
        match self.action {
            InstallAction::Add => settings.install(&display_path)?,
            InstallAction::Remove => settings.uninstall(&before.settings)?,
        }
        if settings.text() == unchanged {
            return Ok(());
        }
        self.plan_shared_file(path, old.as_ref(), settings.text().to_owned(), before, changeset)
    }

    fn plan_skill(&self, skill: &Skill, changeset: &mut Changeset, notes: &mut Vec<Advice>) -> Result<()> {
        let path = self.folder.join("skills").join(skill.name).join("SKILL.md");
        let display_path = self.display_path(&path);
        // A skill would hide the user's command of the same name.
        let users_command = self.folder.join("commands").join(format!("{}.md", skill.name));
        let old = self.read(&path)?;
        match &old {
            Some(old) if !skills::is_untouched(old.text()) => {
                notes.push(format!("Left {display_path} alone: it is your own, or was edited.").into());
            }
            Some(old) if self.is_removing() => changeset.remove(path, &display_path, old)?,
            Some(old) if old.text().replace('\r', "") == skill.text().replace('\r', "") => {}
            None if self.is_removing() => {}
            None if users_command.exists() => {
                let command = self.display_path(&users_command);
                notes.push(format!("Left /{} alone: {command} is your own.", skill.name).into());
            }
            _ => changeset.write(path, &display_path, old.as_ref(), &Document::new(skill.text()))?,
        }
        Ok(())
    }

    /// The block goes into the one file that the client prefers, and comes out of all of them.
    fn plan_memory(&self, before: &BeforeInstall, changeset: &mut Changeset, notes: &mut Vec<Advice>) -> Result<()> {
        let mut files = self.existing_memory_files()?;
        if !self.is_removing() {
            files.truncate(1);
            if files.is_empty() {
                files.push(MemoryFile {
                    path: self.site.start_folder.join(MEMORY_FILE),
                    doc: None,
                    block: MarkedBlock::Absent,
                });
            }
        }
        for file in files {
            if file.block == MarkedBlock::Edited {
                let display_path = self.display_path(&file.path);
                notes.push(format!("Left the devdocs block in {display_path} alone: it was edited.").into());
            }
            let old = file.doc.clone().unwrap_or_else(|| Document::new(""));
            let new = match self.action {
                InstallAction::Add => file.block.install(&old),
                InstallAction::Remove => file.block.uninstall(&old),
            };
            self.plan_shared_file(file.path, file.doc.as_ref(), new.text().to_owned(), before, changeset)?;
        }
        Ok(())
    }

    fn existing_memory_files(&self) -> Result<Vec<MemoryFile>> {
        let mut files: Vec<MemoryFile> = Vec::new();
        for name in TOP_MEMORY_FILES {
            let path = self.site.start_folder.join(name);
            let Some(doc) = self.read(&path)? else { continue };
            let is_link_to_another = files.iter().any(|file| resolve(&file.path).ok() == resolve(&path).ok());
            if !is_link_to_another {
                let block = MarkedBlock::find(&doc, &self.display_path(&path))?;
                files.push(MemoryFile {
                    path,
                    doc: Some(doc),
                    block,
                });
            }
        }
        Ok(files)
    }
}

/// The file's text before the change, if that was only white space and braces.
fn blank_text_before(file: &FileChange) -> Option<String> {
    let doc = Document::decode(file.before.clone()?).ok()?;
    if doc
        .text()
        .contains(|c: char| !c.is_whitespace() && c != '{' && c != '}')
    {
        return None;
    }
    Some(doc.text().to_owned())
}
