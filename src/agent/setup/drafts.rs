//! The instruction files as they will be. A file that is made for one agent changes what another loads, so each step
//! of a change must see those before it.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::plan::real_path;
use super::{InstallSite, Scope};
use crate::markdown::Document;

pub struct Draft {
    pub path: PathBuf,
    /// The file on disk.
    pub found: Option<Document>,
    pub doc: Document,
}

pub struct Drafts<'a> {
    pub site: &'a InstallSite<'a>,
    pub changed: Vec<Draft>,
}

impl<'a> Drafts<'a> {
    pub fn new(site: &'a InstallSite<'a>) -> Self {
        let changed = Vec::new();
        Self { site, changed }
    }

    pub fn display_path(&self, path: &Path) -> String {
        self.site.display_path(Scope::Project, path)
    }

    pub fn exists(&self, path: &Path) -> bool {
        path.exists() || self.position(path).is_some()
    }

    pub fn read(&self, path: &Path) -> Result<Option<Document>> {
        match self.position(path) {
            Some(index) => Ok(Some(self.changed[index].doc.clone())),
            None => self.site.read(Scope::Project, path),
        }
    }

    /// Changes the file, which starts empty if there is none.
    pub fn edit(&mut self, path: &Path, change: impl FnOnce(&Document) -> Result<Document>) -> Result<()> {
        let found = self.read(path)?;
        let doc = change(found.as_ref().unwrap_or(&Document::new("")))?;
        match self.position(path) {
            Some(index) => self.changed[index].doc = doc,
            None => self.changed.push(Draft {
                path: path.to_owned(),
                found,
                doc,
            }),
        }
        Ok(())
    }

    fn position(&self, path: &Path) -> Option<usize> {
        let real = real_path(path);
        self.changed.iter().position(|draft| real_path(&draft.path) == real)
    }
}
