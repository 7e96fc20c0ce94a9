//! Getting devdocs's block and the standing rules to each agent, once.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::drafts::Drafts;
use super::instructions::InstructionFiles;
use super::marked_block::MarkedBlock;
use super::plan::real_path;
use super::{InstallSite, Scope, Setup};
use crate::agent::{AGENTS, DEFAULT_AGENT};
use crate::markdown::Document;
use crate::rules::{self, Rule};

/// An agent, as a reader of the project's instruction files.
pub struct Reader {
    pub name: &'static str,
    pub files: InstructionFiles,
    /// It is set up for this user in this project alone, so no shared file is written for it.
    is_local: bool,
}

/// A rule, with each file and line that it stands at.
pub struct KnownRule {
    pub rule: Rule,
    pub places: Vec<(PathBuf, usize)>,
}

impl Reader {
    pub fn new(setup: &Setup, site: &InstallSite, scope: Scope) -> Self {
        Self {
            name: setup.name,
            files: InstructionFiles::private(site).unwrap_or_else(|| (setup.instruction_files)(site)),
            is_local: scope == Scope::Local,
        }
    }

    /// The agents that are set up, in any scope.
    pub fn set_up(site: &InstallSite) -> Vec<Self> {
        let mut readers = Vec::new();
        for setup in AGENTS.iter().map(|agent| agent.setup()) {
            if let Some(install) = setup.installs(site).find(super::Install::has_devdocs) {
                readers.push(Self::new(setup, site, install.scope));
            }
        }
        // A shared file that is written for another agent may serve a local one too.
        readers.sort_by_key(|reader| reader.is_local);
        readers
    }

    /// The agents whose files the project has, and one for each other file that holds rules, or else the default one.
    pub fn likely(site: &InstallSite) -> Vec<Self> {
        let drafts = Drafts::new(site);
        let mut readers = Vec::new();
        let mut served = BTreeSet::new();
        for setup in AGENTS.iter().map(|agent| agent.setup()) {
            let reader = Self::new(setup, site, Scope::Project);
            let path = reader.files.for_teammate().file_to_write(&drafts);
            let is_first_to_load = served.insert(real_path(&path));
            if setup.is_used_here(site) || is_first_to_load && !rules_in(&[path], &drafts).is_empty() {
                readers.push(reader);
            }
        }
        if readers.is_empty() {
            readers.push(Self::new(DEFAULT_AGENT.setup(), site, Scope::Project));
        }
        readers
    }

    /// Whom the text must reach: teammates first, and then this user, whose personal file may hide theirs.
    pub fn audiences(&self) -> Vec<InstructionFiles> {
        if self.is_local {
            return vec![self.files.clone()];
        }
        vec![self.files.for_teammate(), self.files.clone()]
    }

    /// The keys of the rules that reach the agent.
    pub fn loaded_rules(&self, drafts: &Drafts) -> BTreeSet<String> {
        loaded_rules(&self.files, drafts)
    }

    /// Adds each rule that does not reach the agent yet. `all` are the agents that may read the same files.
    pub fn give_rules(&self, wanted: &[Rule], all: &[Self], drafts: &mut Drafts) -> Result<()> {
        for files in self.audiences() {
            let loaded = loaded_rules(&files, drafts);
            let missing: Vec<&Rule> = wanted.iter().filter(|rule| !loaded.contains(&rule.key)).collect();
            if missing.is_empty() {
                continue;
            }
            if self.is_local {
                make_personal_file(&files, drafts)?;
            }
            let path = files.file_to_write(drafts);
            let max_bytes = bytes_read_by_all(&path, all, drafts);
            let failure = format!("cannot add a rule to {}", drafts.display_path(&path));
            drafts.edit(&path, |doc| rules::add(doc, &missing, max_bytes).context(failure))?;
        }
        Ok(())
    }
}

/// A new personal file imports the files that it would otherwise hide.
fn make_personal_file(files: &InstructionFiles, drafts: &mut Drafts) -> Result<()> {
    let Some(personal) = files.personal.as_ref().filter(|path| !drafts.exists(path)) else {
        return Ok(());
    };
    let before = files.loaded(drafts);
    drafts.edit(personal, |empty| Ok(empty.clone()))?;
    let after = files.loaded(drafts);
    let Some(hidden) = before.first().filter(|path| !after.contains(path)) else {
        return Ok(());
    };
    let import = format!("@{}\n", drafts.display_path(hidden));
    drafts.edit(personal, |_| Ok(Document::new(import)))
}

fn loaded_rules(files: &InstructionFiles, drafts: &Drafts) -> BTreeSet<String> {
    let mut keys = BTreeSet::new();
    for path in files.loaded(drafts) {
        if let Ok(Some(doc)) = drafts.read(&path) {
            let written = rules::read(&doc).into_iter();
            let within_reach = written.filter(|written| written.range.end <= files.max_bytes);
            keys.extend(within_reach.map(|written| written.rule.key));
        }
    }
    keys
}

/// How much of the file every agent that loads it reads.
pub fn bytes_read_by_all(path: &Path, readers: &[Reader], drafts: &Drafts) -> usize {
    let real = real_path(path);
    let may_load = |reader: &&Reader| reader.files.all(drafts).iter().any(|other| real_path(other) == real);
    let limits = readers.iter().filter(may_load).map(|reader| reader.files.max_bytes);
    limits.min().unwrap_or(usize::MAX)
}

/// The block in a file. One that cannot be read has none, and one with unpaired markers counts as edited.
pub fn block_in(path: &Path, drafts: &Drafts) -> MarkedBlock {
    match drafts.read(path) {
        Ok(Some(doc)) => MarkedBlock::find(&doc, "").unwrap_or(MarkedBlock::Edited),
        _ => MarkedBlock::Absent,
    }
}

/// The file that the agent gets the block from.
pub fn file_with_block(files: &InstructionFiles, drafts: &Drafts) -> Option<PathBuf> {
    let mut loaded = files.loaded(drafts);
    loaded.sort_by_key(|path| *path != files.shared_file());
    loaded
        .into_iter()
        .find(|path| block_in(path, drafts) != MarkedBlock::Absent)
}

/// The instruction files of every agent, set up or not, each once.
pub fn every_file(drafts: &Drafts) -> Vec<PathBuf> {
    let of_each = AGENTS
        .iter()
        .map(|agent| Reader::new(agent.setup(), drafts.site, Scope::Project).files);
    let mut paths: Vec<PathBuf> = of_each.flat_map(|files| files.all(drafts)).collect();
    // A file goes by its own name, and not by that of a link to it.
    paths.sort_by_key(|path| path.is_symlink());
    let mut seen = BTreeSet::new();
    paths.retain(|path| drafts.exists(path) && seen.insert(real_path(path)));
    paths
}

/// The rules in these files, each once. A file that cannot be read has none.
pub fn rules_in(paths: &[PathBuf], drafts: &Drafts) -> Vec<KnownRule> {
    let mut known: Vec<KnownRule> = Vec::new();
    let mut index_of_key = HashMap::new();
    for path in paths {
        let Ok(Some(doc)) = drafts.read(path) else {
            continue;
        };
        for written in rules::read(&doc) {
            let index = *index_of_key.entry(written.rule.key.clone()).or_insert(known.len());
            if index == known.len() {
                let places = Vec::new();
                known.push(KnownRule {
                    rule: written.rule,
                    places,
                });
            }
            known[index]
                .places
                .push((path.clone(), doc.line_number(written.range.start)));
        }
    }
    known
}

/// The rules that every agent should have. Those in a personal file are not for a file that gets committed.
pub fn shared_rules(drafts: &Drafts) -> Vec<Rule> {
    let of_each = AGENTS
        .iter()
        .map(|agent| (agent.setup().instruction_files)(drafts.site));
    let for_teammates: Vec<PathBuf> = of_each.flat_map(|files| files.for_teammate().all(drafts)).collect();
    let known = rules_in(&for_teammates, drafts);
    known.into_iter().map(|known| known.rule).collect()
}
