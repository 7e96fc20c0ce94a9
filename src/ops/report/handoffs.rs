//! Which of a task's handoffs were written in a report's period.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use jiff::civil::DateTime;

use super::period::{Period, PeriodKind};
use crate::git::Git;
use crate::git::cat_file::BlobReader;
use crate::handoff::HandoffSummary;
use crate::markdown::Document;
use crate::ops::Context;
use crate::project::history::for_report;
use crate::project::{Location, Project};
use crate::task::Task;
use crate::task::handoffs::{self, Handoff, HandoffLog};

pub struct PeriodHandoffs<'a> {
    project: &'a Project,
    /// Where the period starts at a time.
    start: Option<DateTime>,
    /// Where it starts at a commit. Times cannot tell then, since a rebased branch is older than its base.
    base: Option<Base>,
    /// When the handoffs were written that the project's file had at that commit.
    shared_at_base: HashSet<DateTime>,
}

struct Base {
    git: Git,
    blobs: BlobReader,
    commit: String,
}

impl<'a> PeriodHandoffs<'a> {
    pub fn new(context: &'a Context, period: &Period, named: Option<&Location>) -> Self {
        let project = &context.project;
        let mut base = None;
        if period.kind == PeriodKind::Revision
            && let Some(commit) = period.base.clone()
            && let Some(git) = for_report::repository(project, named)
        {
            let blobs = BlobReader::new(git.clone());
            base = Some(Base { git, blobs, commit });
        }
        Self {
            project,
            start: period
                .start
                .map(|start| context.env.now().time_zone().to_datetime(start)),
            shared_at_base: base
                .as_ref()
                .map(|base| base.handoffs_in(&project.notes_home))
                .unwrap_or_default(),
            base,
        }
    }

    /// `then` is the task at the period's start, if it has changed since.
    pub fn summary(&self, logs: &[HandoffLog], location: &Location, then: Option<&Task>) -> HandoffSummary {
        let own_at_base = match &self.base {
            Some(base) if !logs.is_empty() => base.handoffs_in(&self.earlier_folder(location, then)),
            _ => HashSet::new(),
        };
        let shared_file = self.project.notes_home.join(handoffs::FILE_NAME);
        let mut blocks = Vec::new();
        for log in logs {
            let is_shared = log.file.path == self.project.display_path(&shared_file);
            let at_base = if is_shared { &self.shared_at_base } else { &own_at_base };
            for block in &log.blocks {
                let time = written(block);
                if !at_base.contains(&time) && self.start.is_none_or(|start| time >= start) {
                    blocks.push((time, log.file.doc.slice(&block.range)));
                }
            }
        }
        blocks.sort_by_key(|&(time, _)| Reverse(time));
        let texts: Vec<&str> = blocks.into_iter().map(|(_, text)| text).collect();
        HandoffSummary::of(&texts, &self.project.config.sections)
    }

    /// The task may have been renamed or archived since.
    fn earlier_folder(&self, location: &Location, then: Option<&Task>) -> PathBuf {
        let file = then.and_then(|then| then.files().next());
        let folder = file.and_then(|(_, file)| Path::new(&file.path).parent());
        folder.map_or_else(|| location.dir.clone(), |folder| self.project.dir.join(folder))
    }
}

impl Base {
    fn handoffs_in(&self, folder: &Path) -> HashSet<DateTime> {
        let path = self.git.spelling_of(&folder.join(handoffs::FILE_NAME));
        let bytes = self.blobs.read_at(&self.commit, &path);
        let doc = bytes.and_then(|bytes| Document::decode(bytes).ok());
        doc.iter()
            .flat_map(handoffs::blocks)
            .map(|block| written(&block))
            .collect()
    }
}

fn written(block: &Handoff) -> DateTime {
    block.date.to_datetime(block.time.unwrap_or_default())
}
