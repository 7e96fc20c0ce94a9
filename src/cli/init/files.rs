//! The changes that `init` makes to Claude Code's files: the settings, the skills and the memory file.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::agent::claude::settings::{Preexisting, Scope, Settings};
use crate::agent::install::memory::{self, Block};
use crate::agent::install::skills;
use crate::markdown::Document;
use crate::project::Project;
use crate::project::state::user::UserRecord;
use crate::sys::{Changeset, Env, FileChange, read, relative, resolve};
use crate::text::visible::PrintablePath;

/// What `--remove` cannot tell from the files themselves. It is kept only when there is something to say, and without
/// it a file or a list that ends up empty is taken out too.
#[derive(Default, Deserialize, Serialize, PartialEq, Eq)]
#[serde(default)]
struct Before {
    settings: Preexisting,
    /// The files that were there with nothing in them, each with its white space or its `{}`.
    blank_files: Vec<(PathBuf, String)>,
}

pub struct Installer<'a> {
    env: &'a Env,
    project: &'a Project,
    scope: Scope,
    remove: bool,
    /// Where Claude Code starts.
    start: PathBuf,
    /// The scope's `.claude` folder.
    folder: PathBuf,
}

impl<'a> Installer<'a> {
    pub fn new(env: &'a Env, project: &'a Project, scope: Scope, remove: bool) -> Result<Self> {
        let start = super::start_folder(env, project);
        Ok(Self {
            env,
            project,
            scope,
            remove,
            folder: scope.folder(env, &start)?,
            start,
        })
    }

    /// The folder to lock.
    pub fn existing_folder(&self) -> &Path {
        self.folder
            .ancestors()
            .skip(1)
            .find(|folder| folder.is_dir())
            .unwrap_or(&self.start)
    }

    fn display_path(&self, path: &Path) -> String {
        if self.scope == Scope::User {
            path.printable()
        } else {
            relative(&self.start, path)
        }
    }

    fn settings_path(&self) -> PathBuf {
        self.folder.join(self.scope.file_name())
    }

    fn record(&self) -> UserRecord {
        UserRecord::new(self.env, "init", &self.settings_path())
    }

    fn settings_of(&self, scope: Scope) -> Option<Settings> {
        let doc = read::document(&scope.folder(self.env, &self.start).ok()?.join(scope.file_name()), "").ok()?;
        Settings::parse(doc.text(), "").ok()
    }

    pub fn is_installed_elsewhere(&self, among: &[Scope]) -> bool {
        among.iter().any(|&scope| {
            scope != self.scope && self.settings_of(scope).is_some_and(|settings| settings.is_installed())
        })
    }

    pub fn has_status_line(&self) -> bool {
        Scope::ALL.iter().any(|&scope| {
            self.settings_of(scope)
                .is_some_and(|settings| !settings.value()["statusLine"].is_null())
        })
    }

    /// The changes, and a note for each thing that is left alone.
    pub fn plan(&self) -> Result<(Changeset, Vec<String>)> {
        let (mut changeset, mut notes) = (Changeset::default(), Vec::new());
        let before: Before = self.record().read().unwrap_or_default();
        self.settings(&before, &mut changeset)?;
        // The project's and the local settings share one folder of skills.
        if !(self.remove && self.scope != Scope::User && self.is_installed_elsewhere(&[Scope::Project, Scope::Local])) {
            skills::ALL
                .iter()
                .try_for_each(|skill| self.skill(skill, &mut changeset, &mut notes))?;
        }
        if self.scope == Scope::Project {
            self.memory(&before, &mut changeset, &mut notes)?;
        }
        Ok((changeset, notes))
    }

    fn read(&self, path: &Path) -> Result<Option<Document>> {
        // Every file that `init` writes is read here first. The user's own folder is not the repository's to shape.
        if self.scope != Scope::User {
            self.project.admit(path)?;
        }
        read::optional_document(path, &self.display_path(path))
    }

    /// Writes a file that devdocs shares with the user. One that is left with nothing goes back to how it was found.
    fn write_shared(
        &self,
        path: PathBuf,
        old: Option<&Document>,
        text: &str,
        before: &Before,
        changeset: &mut Changeset,
    ) -> Result<()> {
        let shown = self.display_path(&path);
        let found = before
            .blank_files
            .iter()
            .find(|(blank, _)| *blank == path)
            .map(|(_, text)| text.as_str());
        let is_emptied = self.remove && ["", "{}"].contains(&text.trim()) && old.is_some_and(|old| old.text() != text);
        let text = if is_emptied {
            found.or(path.is_symlink().then_some(text))
        } else {
            Some(text)
        };
        match (old, text) {
            (Some(old), Some(text)) => changeset.write(path, &shown, Some(old), &old.with_text(text.to_owned())),
            (Some(old), None) => changeset.remove(path, &shown, old),
            (None, Some(text)) if !self.remove => changeset.write(path, &shown, None, &Document::new(text)),
            (None, _) => Ok(()),
        }
    }

    fn settings(&self, before: &Before, changeset: &mut Changeset) -> Result<()> {
        let path = self.settings_path();
        let (old, shown) = (self.read(&path)?, self.display_path(&path));
        let mut settings = Settings::parse(old.as_ref().map_or("", Document::text), &shown)?;
        let unchanged = settings.text().to_owned();
        if self.remove {
            settings.uninstall(&before.settings)
        } else {
            settings.install(&shown)
        }?;
        if settings.text() == unchanged {
            Ok(())
        } else {
            self.write_shared(path, old.as_ref(), settings.text(), before, changeset)
        }
    }

    fn skill(&self, skill: &skills::Skill, changeset: &mut Changeset, notes: &mut Vec<String>) -> Result<()> {
        let path = self.folder.join("skills").join(skill.name).join("SKILL.md");
        // A skill would hide the user's command of the same name.
        let command = self.folder.join("commands").join(format!("{}.md", skill.name));
        let (old, shown) = (self.read(&path)?, self.display_path(&path));
        match &old {
            Some(old) if !skills::is_untouched(old.text()) => {
                notes.push(format!("Left {shown} alone: it is your own, or was edited."))
            }
            Some(old) if self.remove => changeset.remove(path, &shown, old)?,
            Some(old) if old.text().replace('\r', "") == skill.text().replace('\r', "") => {}
            None if self.remove => {}
            None if command.exists() => notes.push(format!(
                "Left /{} alone: {} is your own.",
                skill.name,
                self.display_path(&command)
            )),
            _ => changeset.write(path, &shown, old.as_ref(), &Document::new(skill.text()))?,
        }
        Ok(())
    }

    fn memory(&self, before: &Before, changeset: &mut Changeset, notes: &mut Vec<String>) -> Result<()> {
        let mut found = Vec::new();
        for path in memory::FILE_NAMES.map(|name| self.start.join(name)) {
            // One is often a link to another.
            let is_seen = found
                .iter()
                .any(|(seen, ..): &(PathBuf, _, _)| resolve(seen).ok() == resolve(&path).ok());
            if let Some(doc) = self.read(&path)?.filter(|_| !is_seen) {
                let block = memory::find(&doc, &self.display_path(&path))?;
                found.push((path, Some(doc), block));
            }
        }
        if !self.remove {
            found.truncate(1);
            found.extend(
                found
                    .is_empty()
                    .then(|| (self.start.join(memory::FILE_NAMES[0]), None, Block::Absent)),
            );
        }
        for (path, old, block) in found {
            if matches!(block, Block::Edited) {
                notes.push(format!(
                    "Left the devdocs block in {} alone: it was edited.",
                    self.display_path(&path)
                ));
            }
            let doc = old.clone().unwrap_or_else(|| Document::new(""));
            let new = if self.remove {
                memory::uninstall(&doc, &block)
            } else {
                memory::install(&doc, &block)
            };
            self.write_shared(path, old.as_ref(), new.text(), before, changeset)?;
        }
        Ok(())
    }

    /// Before a first install is written, notes what a later `--remove` must leave.
    pub fn remember(&self, changeset: &Changeset) {
        let settings = self.settings_of(self.scope);
        if self.remove || settings.as_ref().is_some_and(Settings::is_installed) {
            return;
        }
        let blank = |file: &FileChange| {
            let text = Document::decode(file.before.clone()?).ok()?.text().to_owned();
            text.chars()
                .all(|c| c.is_whitespace() || c == '{' || c == '}')
                .then(|| (file.path.clone(), text))
        };
        let before = Before {
            settings: settings.map(|settings| settings.preexisting()).unwrap_or_default(),
            blank_files: changeset.files.iter().filter_map(blank).collect(),
        };
        let _ = self
            .record()
            .write(Some(&before).filter(|before| **before != Before::default()));
    }

    /// After a removal, takes out the folders that it emptied, and the record.
    pub fn tidy(&self, changeset: &Changeset) {
        if !self.remove {
            return;
        }
        for file in changeset.files.iter().filter(|file| file.after.is_none()) {
            for folder in file
                .path
                .ancestors()
                .skip(1)
                .take_while(|folder| folder.starts_with(&self.folder))
            {
                let _ = std::fs::remove_dir(folder);
            }
        }
        let _ = self.record().write(None::<&Before>);
    }
}
