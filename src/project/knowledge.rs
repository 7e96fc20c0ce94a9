//! What the project keeps beside its tasks: pins, handoffs and longer-lived documents.
//!
//! All of it is optional, so a file that cannot be read, or that may not be quoted, is passed over.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::boundary::Access;
use super::{Location, Project, adrs};
use crate::advice::Advice;
use crate::error;
use crate::sys::{absolute, read};
use crate::task::TaskFile;
use crate::task::handoffs::{self, Handoff, HandoffLog};
use crate::task::requests;
use crate::text::plural;

/// For all the files that `include` names together.
const MAX_PINNED_BYTES: u64 = read::MAX_BYTES;
/// Documents that a project may keep at its top, under `docs/`, and beside the code that they are about.
const KNOWLEDGE_FILES: [&str; 2] = ["PROJECT_KNOWLEDGE.md", "TROUBLESHOOTING.md"];
const LATEST_RECORDS_NAMED: usize = 3;

/// The file, if it is there and no link takes it out of the project.
pub fn read_if_inside(project: &Project, path: &Path) -> Option<TaskFile> {
    if is_quotable_file(project, path) {
        load(project, path)
    } else {
        None
    }
}

fn is_quotable_file(project: &Project, path: &Path) -> bool {
    path.is_file() && project.may_quote(path)
}

fn load(project: &Project, path: &Path) -> Option<TaskFile> {
    let name = project.display_path(path);
    Some(TaskFile {
        doc: read::optional_document(path, &name).ok()??,
        path: name,
    })
}

/// The files that the configuration's `include` names.
#[derive(Default)]
pub struct Pins {
    pub files: Vec<TaskFile>,
    /// For each file that is there and may not be quoted, why not and how to allow it.
    pub refusals: Vec<Advice>,
}

pub fn pins(project: &Project) -> Pins {
    let mut pins = Pins::default();
    let mut seen = HashSet::new();
    let mut room = MAX_PINNED_BYTES;
    for named in &project.config.include {
        let mut path = absolute(&project.notes_home, named);
        if project.has_notes_apart() && !path.exists() {
            path = absolute(&project.dir, named);
        }
        let Ok(metadata) = path.metadata() else { continue };
        if !metadata.is_file() || !seen.insert(path.clone()) {
            continue;
        }
        if let Err(refusal) = project
            .boundary
            .admit_included(&path, &project.root, &project.notes_home)
        {
            pins.refusals.push(error::as_warning(&refusal));
        } else if metadata.len() > room {
            let name = project.display_path(&path);
            let mebibytes = MAX_PINNED_BYTES / (1024 * 1024);
            pins.refusals
                .push(format!("{name} is not quoted: `include` is limited to {mebibytes} MiB").into());
        } else {
            room -= metadata.len();
            if let Some(file) = load(project, &path) {
                pins.files.push(file);
            }
        }
    }
    pins
}

/// The task's newest handoff, from its own folder or from the project's file.
pub fn handoff(project: &Project, task: &Location) -> Option<(TaskFile, Handoff)> {
    let logs = SharedHandoffs::read(project).logs_of(project, task);
    let (file, block) = requests::latest_with_requests(&logs, &project.config.sections)?;
    Some((file.clone(), block))
}

/// The project's file of handoffs, read and sorted by task once for any number of tasks.
#[derive(Default)]
pub struct SharedHandoffs {
    file: Option<Arc<TaskFile>>,
    /// The blocks that devdocs wrote, by their task's name in lower case.
    by_name: HashMap<String, Vec<Handoff>>,
    /// Each of these has to be searched for a task's name.
    handwritten: Vec<Handoff>,
}

impl SharedHandoffs {
    pub fn read(project: &Project) -> Self {
        let mut shared = Self::default();
        let Some(file) = read_if_inside(project, &project.notes_home.join(handoffs::FILE_NAME)) else {
            return shared;
        };
        for block in handoffs::blocks(&file.doc) {
            match block.name_in_standard_heading().map(str::to_lowercase) {
                Some(name) => shared.by_name.entry(name).or_default().push(block),
                None => shared.handwritten.push(block),
            }
        }
        shared.file = Some(Arc::new(file));
        shared
    }

    /// Whether the file has a block for the task.
    pub fn names(&self, task: &Location) -> bool {
        self.log_of(task).is_some()
    }

    fn log_of(&self, task: &Location) -> Option<HandoffLog> {
        let file = Arc::clone(self.file.as_ref()?);
        let mut blocks = self.by_name.get(&task.name.to_lowercase()).cloned().unwrap_or_default();
        let handwritten = self.handwritten.iter();
        blocks.extend(handwritten.filter(|block| block.is_for(&file.doc, &task.name)).cloned());
        // Of two blocks with one time, the upper is the later.
        blocks.sort_by_key(|block| block.section);
        (!blocks.is_empty()).then_some(HandoffLog { file, blocks })
    }

    /// The task's handoffs in the project's file, which is written to once it exists, and in its own folder.
    pub fn logs_of(&self, project: &Project, task: &Location) -> Vec<HandoffLog> {
        let mut logs = Vec::from_iter(self.log_of(task));
        if task.dir != project.dir {
            logs.extend(handoffs_beside(project, task));
        }
        logs
    }
}

fn handoffs_beside(project: &Project, task: &Location) -> Option<HandoffLog> {
    let path = task.dir.join(handoffs::FILE_NAME);
    if !path.is_file() || task.admit(project, &path, Access::Quote).is_err() {
        return None;
    }
    // Loose tasks share their folder.
    Some(HandoffLog::read(
        load(project, &path)?,
        task.loose.then_some(&task.name),
    ))
}

/// For each file, the folders that exist between the project and it, the innermost last. Files that share them give
/// one list.
pub fn folders(project: &Project, files: &[String]) -> Vec<Vec<PathBuf>> {
    let mut seen = HashSet::new();
    let mut lists = Vec::new();
    for (folder, _) in files.iter().filter_map(|file| file.rsplit_once('/')) {
        if seen.insert(folder) {
            let list = existing_folders_down_to(project, folder);
            if !list.is_empty() && !lists.contains(&list) {
                lists.push(list);
            }
        }
    }
    lists
}

fn existing_folders_down_to(project: &Project, folder: &str) -> Vec<PathBuf> {
    let folder = absolute(&project.dir, Path::new(folder));
    let Ok(below) = folder.strip_prefix(&project.dir) else {
        return Vec::new();
    };
    let mut list = Vec::new();
    let mut dir = project.dir.clone();
    for name in below {
        dir.push(name);
        if !dir.is_dir() {
            break;
        }
        list.push(dir.clone());
    }
    list
}

/// Where the project's longer-lived knowledge is, a line for each place. `folders` are those of the task's files.
pub fn pointers(project: &Project, folders: &[Vec<PathBuf>]) -> Vec<String> {
    let mut lines = Vec::new();
    let context = project.dir.join("CONTEXT.md");
    if is_quotable_file(project, &context) {
        lines.push(project.display_path(&context));
    }
    for path in KNOWLEDGE_FILES
        .iter()
        .flat_map(|name| nearest_copies(project, name, folders))
    {
        let line = project.display_path(&path);
        if !lines.contains(&line) {
            lines.push(line);
        }
    }
    if let Some(records) = adrs::find(project).filter(|records| !records.files.is_empty()) {
        let newest_first = records.files.iter().rev().map(|file| file.name.as_str());
        let latest = newest_first.take(LATEST_RECORDS_NAMED).collect::<Vec<_>>().join(", ");
        let count = plural(records.files.len(), "decision record");
        lines.push(format!(
            "{}/ holds {count}. Latest: {latest}",
            project.display_path(&records.dir)
        ));
    }
    lines
}

/// The file with this name that is nearest to each of the task's files. The project's own serves those that have none.
fn nearest_copies(project: &Project, name: &str, folders: &[Vec<PathBuf>]) -> Vec<PathBuf> {
    let copy_in = |dir: &PathBuf| Some(dir.join(name)).filter(|path| is_quotable_file(project, path));
    let mut copies: Vec<PathBuf> = folders
        .iter()
        .filter_map(|list| list.iter().rev().find_map(copy_in))
        .collect();
    let each_has_its_own = !folders.is_empty() && copies.len() == folders.len();
    if !each_has_its_own && let Some(at_top) = copy_in(&project.dir).or_else(|| copy_in(&project.dir.join("docs"))) {
        copies.push(at_top);
    }
    copies
}
