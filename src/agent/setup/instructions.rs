//! Which instruction files an agent loads. `init`, `rule` and `doctor` all ask [`InstructionFiles::loaded`].

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::InstallSite;
use super::drafts::Drafts;
use super::plan::real_path;
use crate::project::private::RULES_FILE;
use crate::rules::imports;
use crate::sys::absolute;

/// The instruction file that most agents read.
pub const AGENTS_FILE: &str = "AGENTS.md";

/// How many imports in a row a client follows.
const MAX_IMPORT_DEPTH: usize = 5;

#[derive(Clone)]
pub struct InstructionFiles {
    /// The agent loads the first group of which a file exists. With none, the very first file is the one to make.
    groups: Vec<Vec<PathBuf>>,
    /// A file that teammates may lack. It hides every group but its own.
    pub personal: Option<PathBuf>,
    /// Whether the personal file is loaded beside the first group, and not in place of it.
    personal_joins_first_group: bool,
    follows_imports: bool,
    /// How much of a file the agent reads.
    pub max_bytes: usize,
    folder: PathBuf,
}

impl InstructionFiles {
    /// The names are given from the folder that the agent starts in.
    pub fn new(site: &InstallSite, groups: &[&[&str]]) -> Self {
        let folder = site.start_folder.clone();
        let paths = |names: &&[&str]| names.iter().map(|name| folder.join(name)).collect();
        Self {
            groups: groups.iter().map(paths).collect(),
            personal: None,
            personal_joins_first_group: false,
            follows_imports: false,
            max_bytes: usize::MAX,
            folder,
        }
    }

    /// Where the notes are private, the one file that devdocs may write rules in. The hook brings it to every agent.
    pub fn private(site: &InstallSite) -> Option<Self> {
        site.project.is_private.then(|| Self {
            groups: vec![vec![site.project.notes_home.join(RULES_FILE)]],
            ..Self::new(site, &[])
        })
    }

    /// With a personal file that is loaded beside the first group.
    pub fn extended_by(mut self, name: &str) -> Self {
        self.personal_joins_first_group = true;
        self.overridden_by(name)
    }

    /// With a personal file that is loaded in place of all others.
    pub fn overridden_by(mut self, name: &str) -> Self {
        self.personal = Some(self.folder.join(name));
        self
    }

    pub fn with_imports(mut self) -> Self {
        self.follows_imports = true;
        self
    }

    pub fn cut_at(mut self, max_bytes: usize) -> Self {
        self.max_bytes = max_bytes;
        self
    }

    /// The same agent for a teammate, who has no personal file.
    pub fn for_teammate(&self) -> Self {
        Self {
            personal: None,
            ..self.clone()
        }
    }

    /// The files that the agent loads at each start, each once, however many links and imports lead to it.
    pub fn loaded(&self, drafts: &Drafts) -> Vec<PathBuf> {
        let existing = |group: &Vec<PathBuf>| -> Vec<PathBuf> {
            group.iter().filter(|path| drafts.exists(path)).cloned().collect()
        };
        let mut found = match &self.personal {
            Some(personal) if drafts.exists(personal) && self.personal_joins_first_group => {
                [existing(&self.groups[0]), vec![personal.clone()]].concat()
            }
            Some(personal) if drafts.exists(personal) => vec![personal.clone()],
            _ => {
                let mut groups = self.groups.iter().map(existing);
                groups.find(|group| !group.is_empty()).unwrap_or_default()
            }
        };
        let mut loaded = Vec::new();
        let mut seen = BTreeSet::new();
        for _ in 0..=MAX_IMPORT_DEPTH {
            found.retain(|path| seen.insert(real_path(path)));
            let imported = found.iter().flat_map(|path| self.imported_by(path, drafts)).collect();
            loaded.append(&mut found);
            found = imported;
        }
        loaded
    }

    /// Only files in the project count.
    pub fn imported_by(&self, path: &Path, drafts: &Drafts) -> Vec<PathBuf> {
        if self.follows_imports
            && let (Ok(Some(doc)), Some(folder)) = (drafts.read(path), path.parent())
        {
            let names = imports::find(&doc);
            let paths = names.iter().map(|name| absolute(folder, Path::new(name)));
            return paths
                .filter(|path| path.starts_with(&self.folder) && drafts.exists(path))
                .collect();
        }
        Vec::new()
    }

    /// Every file that the agent loads, or would if another did not hide it. They need not exist.
    pub fn all(&self, drafts: &Drafts) -> Vec<PathBuf> {
        let mut paths = self.groups.concat();
        paths.extend(self.personal.clone());
        paths.extend(self.loaded(drafts));
        paths.extend(self.for_teammate().loaded(drafts));
        let mut seen = BTreeSet::new();
        paths.retain(|path| seen.insert(real_path(path)));
        paths
    }

    /// Where new text reaches the agent. `AGENTS.md` is best, since one copy there serves other agents too.
    pub fn file_to_write(&self, drafts: &Drafts) -> PathBuf {
        if let Some(personal) = &self.personal
            && drafts.exists(personal)
        {
            return personal.clone();
        }
        let loaded = self.loaded(drafts);
        let shared = loaded.iter().find(|path| **path == self.shared_file());
        shared.or(loaded.first()).unwrap_or(&self.groups[0][0]).clone()
    }

    pub fn shared_file(&self) -> PathBuf {
        self.folder.join(AGENTS_FILE)
    }
}
