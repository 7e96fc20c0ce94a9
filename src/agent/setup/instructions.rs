//! Which of an agent's instruction files gets devdocs's block.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::hook_settings::Preexisting;
use super::marked_block::MarkedBlock;
use super::plan::Plan;
use super::{InstallSite, Scope};
use crate::markdown::Document;

/// The instruction file that most agents read.
pub const AGENTS_FILE: &str = "AGENTS.md";

/// How many of its instruction files an agent loads.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Loading {
    FirstThatExists,
    All,
}

pub struct InstructionFiles {
    /// The best place for the block comes first, and is made if none of them exists.
    paths: Vec<PathBuf>,
    loading: Loading,
}

impl InstructionFiles {
    /// `names` are given from the folder that the agent starts in.
    pub fn new(site: &InstallSite, names: &[impl AsRef<Path>], loading: Loading) -> Self {
        let paths = names.iter().map(|name| site.start_folder.join(name)).collect();
        Self { paths, loading }
    }

    /// The file that the agent gets the block from, or would.
    pub fn file_in_use(&self, site: &InstallSite) -> Option<&PathBuf> {
        if self.loading == Loading::All
            && let Some(with_block) = self.paths.iter().find(|path| has_block(site, path))
        {
            return Some(with_block);
        }
        self.paths.iter().find(|path| path.exists()).or(self.paths.first())
    }

    /// The block goes into one file, and comes out of all of them.
    pub fn plan(&self, plan: &mut Plan) -> Result<()> {
        if plan.is_removing() {
            return self.paths.iter().try_for_each(|path| plan_block(path, plan));
        }
        if !self.loads_a_planned_block(plan)
            && let Some(path) = self.file_in_use(plan.site)
        {
            plan_block(path, plan)?;
        }
        Ok(())
    }

    /// Whether another agent's part of the plan already gives this agent the block.
    fn loads_a_planned_block(&self, plan: &Plan) -> bool {
        for path in &self.paths {
            if plan.is_settled(path) {
                return true;
            }
            if self.loading == Loading::FirstThatExists && path.exists() {
                break;
            }
        }
        false
    }
}

fn has_block(site: &InstallSite, path: &Path) -> bool {
    let Ok(Some(doc)) = site.read(Scope::Project, path) else {
        return false;
    };
    !matches!(MarkedBlock::find(&doc, ""), Ok(MarkedBlock::Absent))
}

fn plan_block(path: &Path, plan: &mut Plan) -> Result<()> {
    if !plan.settle(path) {
        return Ok(());
    }
    let display_path = plan.display_path(path);
    let found = plan.read(path)?;
    let old = found.clone().unwrap_or_else(|| Document::new(""));
    let block = MarkedBlock::find(&old, &display_path)?;
    if block == MarkedBlock::Edited {
        let note = format!("Left the devdocs block in {display_path} alone: it was edited.");
        plan.notes.push(note.into());
    }
    let new = if plan.is_removing() {
        plan.recall(path);
        block.uninstall(&old)
    } else {
        if block == MarkedBlock::Absent {
            plan.remember(path, found.as_ref(), Preexisting::default());
        }
        block.install(&old)
    };
    plan.change_shared_file(path, found.as_ref(), new.text())
}
