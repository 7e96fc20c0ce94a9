//! The changes of one `init`, gathered from every agent. A file that several agents read is changed once, and a file
//! that devdocs shares with the user goes back to how it was found.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::hook_settings::Preexisting;
use super::{InstallSite, Scope};
use crate::advice::Advice;
use crate::markdown::Document;
use crate::project::state::store::Store;
use crate::sys::{Changeset, resolve_existing_part};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InstallAction {
    Add,
    Remove,
}

/// What a removal cannot tell from a file itself. It is kept only when there is something to say, and without it a
/// file or a list that ends up empty is taken out too.
#[derive(Default, Deserialize, Serialize, PartialEq, Eq)]
#[serde(default)]
struct BeforeInstall {
    settings: Preexisting,
    /// The path and the text of each file that held only white space or `{}`. Pairs are the stored form. The record of
    /// Claude Code's settings may list its memory file too.
    blank_files: Vec<(PathBuf, String)>,
}

/// What is to be remembered about one file. The default forgets it.
struct Record {
    about: PathBuf,
    before: BeforeInstall,
}

/// A file that devdocs alone writes, such as a skill.
pub struct GeneratedFile {
    pub path: PathBuf,
    pub text: String,
    /// Whether a text is this file as some version of devdocs wrote it.
    pub is_untouched: fn(&str) -> bool,
}

pub struct Plan<'a> {
    pub site: &'a InstallSite<'a>,
    pub scope: Scope,
    pub action: InstallAction,
    pub changeset: Changeset,
    /// What is left alone, and why.
    pub notes: Vec<Advice>,
    /// The real paths of the files that need no further look.
    settled: BTreeSet<PathBuf>,
    /// From the records that have been read.
    blank_files: Vec<(PathBuf, String)>,
    records: Vec<Record>,
    folders_to_tidy: Vec<PathBuf>,
}

impl<'a> Plan<'a> {
    pub fn new(site: &'a InstallSite<'a>, scope: Scope, action: InstallAction) -> Self {
        Self {
            site,
            scope,
            action,
            changeset: Changeset::default(),
            notes: Vec::new(),
            settled: BTreeSet::new(),
            blank_files: Vec::new(),
            records: Vec::new(),
            folders_to_tidy: Vec::new(),
        }
    }

    pub fn is_removing(&self) -> bool {
        self.action == InstallAction::Remove
    }

    pub fn display_path(&self, path: &Path) -> String {
        self.site.display_path(self.scope, path)
    }

    /// Every file that is written is read here first, so the one check in it covers them all.
    pub fn read(&self, path: &Path) -> Result<Option<Document>> {
        self.site.read(self.scope, path)
    }

    /// Keeps the rest of the plan from changing the file. Returns `false` if that was so already.
    pub fn settle(&mut self, path: &Path) -> bool {
        self.settled.insert(real_path(path))
    }

    /// Has the folder, and those in it, deleted where a removal empties them.
    pub fn tidy(&mut self, folder: &Path) {
        self.folders_to_tidy.push(folder.to_owned());
    }

    /// What the settings at `path` held before the first install.
    pub fn recall(&mut self, path: &Path) -> Preexisting {
        let before: BeforeInstall = self.store().read(path);
        self.blank_files.extend(before.blank_files);
        if self.is_removing() {
            self.records.push(Record {
                about: path.to_owned(),
                before: BeforeInstall::default(),
            });
        }
        before.settings
    }

    /// Remembers how a first install finds a file.
    pub fn remember(&mut self, path: &Path, found: Option<&Document>, settings: Preexisting) {
        let mut blank_files = Vec::new();
        if let Some(found) = found
            && found.text().chars().all(|c| c.is_whitespace() || c == '{' || c == '}')
        {
            blank_files.push((path.to_owned(), found.text().to_owned()));
        }
        self.records.push(Record {
            about: path.to_owned(),
            before: BeforeInstall { settings, blank_files },
        });
    }

    /// Changes a file that devdocs shares with the user. One that is left with nothing goes back to how it was found,
    /// which takes an earlier [`Self::recall`].
    pub fn change_shared_file(&mut self, path: &Path, old: Option<&Document>, new_text: &str) -> Result<()> {
        let display_path = self.display_path(path);
        let path = path.to_owned();
        let Some(old) = old else {
            if self.is_removing() {
                return Ok(());
            }
            return self
                .changeset
                .write(path, &display_path, None, &Document::new(new_text));
        };
        let mut text = new_text;
        let is_emptied = self.is_removing() && old.text() != text && matches!(text.trim(), "" | "{}");
        if is_emptied {
            if let Some((_, as_found)) = self.blank_files.iter().find(|(blank, _)| *blank == path) {
                text = as_found;
            } else if !path.is_symlink() {
                return self.changeset.remove(path, &display_path, old);
            }
        }
        let new = old.with_text(text.to_owned());
        self.changeset.write(path, &display_path, Some(old), &new)
    }

    /// Changes a shared file that the plan may be changing already. A missing file is an empty text.
    pub fn amend_shared_file(&mut self, path: &Path, change: impl FnOnce(&str) -> Result<String>) -> Result<()> {
        let old = self.read(path)?;
        let planned = self.changeset.files.iter().position(|file| file.path == path);
        let current = match planned.map(|index| self.changeset.files.remove(index).after) {
            Some(after) => after.map(Document::decode).transpose()?,
            None => old.clone(),
        };
        let new_text = change(current.as_ref().map_or("", Document::text))?;
        self.change_shared_file(path, old.as_ref(), &new_text)
    }

    /// Writes, updates or removes the file, unless someone has edited it.
    pub fn change_generated_file(&mut self, file: GeneratedFile) -> Result<()> {
        if !self.settle(&file.path) {
            return Ok(());
        }
        let display_path = self.display_path(&file.path);
        let old = self.read(&file.path)?;
        match &old {
            Some(old) if !(file.is_untouched)(old.text()) => {
                let note = format!("Left {display_path} alone: it is your own, or was edited.");
                self.notes.push(note.into());
            }
            Some(old) if self.is_removing() => self.changeset.remove(file.path, &display_path, old)?,
            Some(old) if old.text().replace('\r', "") == file.text.replace('\r', "") => {}
            None if self.is_removing() => {}
            _ => {
                let new = Document::new(file.text);
                self.changeset.write(file.path, &display_path, old.as_ref(), &new)?;
            }
        }
        Ok(())
    }

    /// Records what a later removal must restore. It runs just before the files are replaced.
    pub fn before_writing(&self) {
        if !self.is_removing() {
            self.write_records();
        }
    }

    /// Clears away what a removal has emptied. It runs once the files are replaced.
    pub fn after_writing(&self, changeset: &Changeset) {
        if !self.is_removing() {
            return;
        }
        let is_to_tidy = |folder: &&Path| self.folders_to_tidy.iter().any(|top| folder.starts_with(top));
        for removed in changeset.files.iter().filter(|file| file.after.is_none()) {
            for folder in removed.path.ancestors().skip(1).take_while(is_to_tidy) {
                // Only an empty folder can be removed this way.
                let _ = std::fs::remove_dir(folder);
            }
        }
        self.write_records();
    }

    fn write_records(&self) {
        for record in &self.records {
            let has_something_to_say = record.before != BeforeInstall::default();
            let before = has_something_to_say.then_some(&record.before);
            let _ = self.store().set(&record.about, before);
        }
    }

    fn store(&self) -> Store {
        Store::of_user(self.site.env, "init")
    }
}

/// The path with every link followed, as far as it exists. `CLAUDE.md` is often a link to `AGENTS.md`, and one folder
/// of skills to another.
pub fn real_path(path: &Path) -> PathBuf {
    resolve_existing_part(path).unwrap_or_else(|| path.to_owned())
}
