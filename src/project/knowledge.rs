//! What the project keeps beside its tasks: pins, handoffs and longer-lived documents.
//!
//! All of it is optional, so a file that cannot be read, or that lies outside the project, is passed over.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::boundary::Purpose;
use super::{Location, Project, adrs};
use crate::error;
use crate::sys::{absolute, read};
use crate::task::TaskFile;
use crate::task::handoffs::{self, Handoff};
use crate::text::plural;

/// For all the files that `include` names together.
const MAX_PINNED_BYTES: u64 = read::MAX_BYTES;

/// A file that may be quoted: it is there, and no link takes it out of the project.
pub fn read_if_inside(project: &Project, path: &Path) -> Option<TaskFile> {
    (path.is_file() && project.may_quote(path)).then(|| load(project, path))?
}

fn load(project: &Project, path: &Path) -> Option<TaskFile> {
    let shown = project.display_path(path);
    Some(TaskFile {
        doc: read::optional_document(path, &shown).ok()??,
        path: shown,
    })
}

/// The files that the configuration's `include` names.
#[derive(Default)]
pub struct Pins {
    pub files: Vec<TaskFile>,
    /// For each file that is there and may not be quoted, why not and how to allow it.
    pub refusals: Vec<String>,
}

pub fn pins(project: &Project) -> Pins {
    let mut pins = Pins::default();
    let mut seen = HashSet::new();
    let mut room = MAX_PINNED_BYTES;
    for named in &project.config.include {
        let path = absolute(&project.dir, named);
        let Ok(metadata) = path.metadata() else { continue };
        if !metadata.is_file() || !seen.insert(path.clone()) {
            continue;
        }
        match project.boundary.admit_included(&path, &project.root) {
            Err(refusal) => pins.refusals.push(error::with_help(&refusal)),
            Ok(()) if metadata.len() > room => {
                let limit = MAX_PINNED_BYTES >> 20;
                pins.refusals.push(format!(
                    "{} is not quoted: `include` is limited to {limit} MiB",
                    project.display_path(&path)
                ));
            }
            Ok(()) => {
                room -= metadata.len();
                pins.files.extend(load(project, &path));
            }
        }
    }
    pins
}

/// The task's newest handoff, from its own folder or from the project's file.
pub fn handoff(project: &Project, task: &Location) -> Option<(TaskFile, Handoff)> {
    let newest = |file: TaskFile, own: bool| {
        let blocks = handoffs::blocks(&file.doc).into_iter();
        let block = handoffs::newest(blocks.filter(|block| own || block.is_for(&file.doc, &task.name)))?;
        Some((file, block))
    };
    let beside = task.dir.join(handoffs::FILE_NAME);
    let own = (beside.is_file() && task.admit(project, &beside, Purpose::Quote).is_ok())
        .then(|| load(project, &beside))
        .flatten();
    let own = own.and_then(|file| newest(file, !task.loose && task.dir != project.dir));
    let shared = read_if_inside(project, &project.dir.join(handoffs::FILE_NAME)).and_then(|file| newest(file, false));
    own.into_iter()
        .chain(shared)
        .reduce(|own, shared| if shared.1.is_later_than(&own.1) { shared } else { own })
}

/// For each file, the folders that exist between the project and it, the innermost last. Files that share them give
/// one list.
pub fn folders(project: &Project, files: &[String]) -> Vec<Vec<PathBuf>> {
    let (mut asked, mut lists) = (HashSet::new(), Vec::new());
    for file in files {
        let Some((folder, _)) = file.rsplit_once('/').filter(|(folder, _)| asked.insert(*folder)) else {
            continue;
        };
        let folder = absolute(&project.dir, Path::new(folder));
        let Ok(below) = folder.strip_prefix(&project.dir) else {
            continue;
        };
        let downwards = below.iter().scan(project.dir.clone(), |dir, name| {
            dir.push(name);
            dir.is_dir().then(|| dir.clone())
        });
        let list: Vec<_> = downwards.collect();
        if !list.is_empty() && !lists.contains(&list) {
            lists.push(list);
        }
    }
    lists
}

/// Where the project's longer-lived knowledge is, a line for each place. `folders` are those of the task's files.
pub fn pointers(project: &Project, folders: &[Vec<PathBuf>]) -> Vec<String> {
    let present = |path: PathBuf| (path.is_file() && project.may_quote(&path)).then(|| project.display_path(&path));
    let mut found: Vec<String> = present(project.dir.join("CONTEXT.md")).into_iter().collect();
    for name in ["PROJECT_KNOWLEDGE.md", "TROUBLESHOOTING.md"] {
        let top = || present(project.dir.join(name)).or_else(|| present(project.dir.join("docs").join(name)));
        let nearest: Vec<_> = folders
            .iter()
            .map(|list| list.iter().rev().find_map(|dir| present(dir.join(name))))
            .collect();
        let needs_top = nearest.is_empty() || nearest.contains(&None);
        for path in nearest.into_iter().flatten().chain(needs_top.then(top).flatten()) {
            if !found.contains(&path) {
                found.push(path);
            }
        }
    }
    if let Some(records) = adrs::find(project).filter(|records| !records.files.is_empty()) {
        let latest: Vec<_> = records
            .files
            .iter()
            .rev()
            .take(3)
            .map(|(_, name)| name.as_str())
            .collect();
        let count = plural(records.files.len(), "decision record");
        found.push(format!(
            "{}/ holds {count}. Latest: {}",
            project.display_path(&records.dir),
            latest.join(", ")
        ));
    }
    found
}
