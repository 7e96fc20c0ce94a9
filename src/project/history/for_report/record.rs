//! Asks git about the folders where tasks lie, and sorts its answers by task.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::time::Instant;

use super::Span;
use super::places::Places;
use super::version::{Content, FileEdit, Snapshot, Step, TaskEdit, Version};
use crate::git::blob::Blob;
use crate::git::commits::{CommitsQuery, LogRequest};
use crate::git::log::MAX_READING_TIME;
use crate::git::tree::WorkTreeQuery;
use crate::git::{Explained, Git};
use crate::project::Location;
use crate::project::names::is_markdown;

#[derive(Default)]
pub struct Record {
    pub base: Snapshot,
    pub head: Snapshot,
    /// Newest first, starting with what is not committed.
    pub steps: Vec<Step>,
    /// Anywhere in the work tree, and not committed.
    deleted_on_disk: Vec<String>,
}

impl Record {
    /// Follows the docs root back through its moves.
    pub fn read(git: &Git, mut places: Places, span: &Span) -> Result<Self, Explained> {
        loop {
            let record = Self::read_in(git, &places, span)?;
            if !record.finds_former_root(git, &mut places)? {
                return Ok(record);
            }
        }
    }

    /// Whether the step that made the docs root took its tasks from another one, which `places` then has too.
    fn finds_former_root(&self, git: &Git, places: &mut Places) -> Result<bool, Explained> {
        if self.base.values().any(|version| places.is_in_root(&version.place)) {
            return Ok(false);
        }
        let touches_root = |step: &&Step| step.edits.values().any(|edit| places.is_in_root(&edit.place));
        let Some(first) = self.steps.iter().rfind(touches_root) else {
            return Ok(false);
        };
        let deleted = match &first.commit {
            Some(commit) => &git.deleted_by(&commit.id)?,
            None => &self.deleted_on_disk,
        };
        let was_added = |task: &Location| first.edits.contains_key(&task.identity());
        Ok(deleted.iter().any(|path| places.adopt_former_root(path, was_added)))
    }

    fn read_in(git: &Git, places: &Places, span: &Span) -> Result<Self, Explained> {
        let paths = places.paths_in_git();
        if paths.is_empty() {
            return Ok(Self::default());
        }
        let request = LogRequest {
            after: span.base.as_deref(),
            paths: &places.folders_above(),
            children_first: true,
            with_other_commits: true,
            ..LogRequest::default()
        };
        let log = span.head.as_ref().map(|_| CommitsQuery::start(git, &request));
        let work_tree = WorkTreeQuery::start(git);
        let files_at = |commit: &Option<String>| match commit {
            Some(commit) => git.files_at(commit, &paths),
            None => Ok(Vec::new()),
        };
        let head_files = files_at(&span.head)?;
        let base = snapshot(places, &files_at(&span.base)?);
        let head = snapshot(places, &head_files);

        let committed: HashMap<String, Blob> = head_files.into_iter().collect();
        let mut uncommitted = BTreeMap::new();
        let mut deleted_on_disk = Vec::new();
        for path in &work_tree.finish(git)?.uncommitted {
            let before = Vec::from_iter(committed.get(&**path).copied());
            let after = git.top.join(&**path).exists().then_some(Content::OnDisk);
            if after.is_none() {
                deleted_on_disk.push(path.to_string());
            }
            add_edit(&mut uncommitted, places, path, before, after);
        }
        let mut steps = vec![Step {
            commit: None,
            edits: uncommitted,
        }];
        let deadline = Instant::now() + MAX_READING_TIME;
        for (commit, changes) in log.map_or(Ok(Vec::new()), |log| log.finish(git, deadline))? {
            let mut edits = BTreeMap::new();
            for change in changes {
                let after = (!change.is_deletion()).then_some(Content::Committed(change.new));
                add_edit(&mut edits, places, &change.path, change.in_parents(), after);
            }
            if !edits.is_empty() {
                steps.push(Step {
                    commit: Some(commit),
                    edits,
                });
            }
        }
        Ok(Self {
            base,
            head,
            steps,
            deleted_on_disk,
        })
    }
}

/// The task that a file is part of, and the file's name.
fn locate(places: &Places, path_in_git: &str) -> Option<(Location, String)> {
    let file = places.on_disk(path_in_git).filter(|file| is_markdown(file))?;
    // As on disk, hidden files and folders are part of no task.
    let place = places
        .task_of(&file)
        .filter(|task| !task.name.split('/').any(|name| name.starts_with('.')))?;
    Some((place, file.file_name()?.to_string_lossy().into_owned()))
}

fn snapshot(places: &Places, files: &[(String, Blob)]) -> Snapshot {
    let mut tasks = Snapshot::new();
    for (path, blob) in files {
        if let Some((place, name)) = locate(places, path) {
            let version = tasks.entry(place.identity()).or_insert_with(|| Version {
                place,
                files: BTreeMap::new(),
            });
            version.files.insert(name, Content::Committed(*blob));
        }
    }
    tasks.retain(|_, version| version.location().has_role_file());
    tasks
}

fn add_edit(
    edits: &mut BTreeMap<PathBuf, TaskEdit>,
    places: &Places,
    path_in_git: &str,
    before: Vec<Blob>,
    after: Option<Content>,
) {
    if let Some((place, name)) = locate(places, path_in_git) {
        let edit = edits.entry(place.identity()).or_insert_with(|| TaskEdit {
            place,
            files: Vec::new(),
        });
        let before = before.into_iter().map(Content::Committed).collect();
        edit.files.push(FileEdit { name, before, after });
    }
}
