//! Tells work on a task from an edit that swept over many files, such as a formatter's or a search and replace.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};

use crate::check::versions;
use crate::git::blob::Blob;
use crate::git::log::ContentOrigin;
use crate::git::repo::Repo;
use crate::markdown::Document;
use crate::project::layout;
use crate::sys::parallel::lock;

/// A commit that edits Markdown in fewer places than this is no bulk edit.
const MIN_PLACES: usize = 3;
/// Nobody works on this many tasks in one commit, so the words that it added need not be compared.
const SURELY_BULK_TASKS: usize = 10;
/// One new task in a commit is most likely new work, whatever date it bears.
const MIN_PILED_TASKS: usize = 2;
/// How many of a commit's files have their words compared.
const MAX_COMPARED_FILES: usize = 60;

/// What is known of each commit that has been asked about, by its id. Many tasks ask about the same one.
#[derive(Default)]
pub struct BulkEdits(Mutex<HashMap<Box<str>, Arc<CommitEdits>>>);

/// A file as it was before an edit.
#[derive(Clone)]
pub struct EarlierVersion {
    pub path: Arc<str>,
    pub blob: Blob,
}

struct FileEdit {
    path: Arc<str>,
    before: EarlierVersion,
    after: Blob,
}

/// One commit's edits of Markdown files that were there before it.
struct CommitEdits {
    /// Those of tasks come first.
    edits: Vec<FileEdit>,
    index_by_path: HashMap<Arc<str>, usize>,
    place_count: usize,
    task_count: usize,
    /// How many tasks got a new file.
    added_task_count: usize,
    /// For each word that the commit added, the places that got it.
    places_by_word: OnceLock<HashMap<String, HashSet<String>>>,
}

impl BulkEdits {
    /// The version that the change replaced, if the change was part of a bulk edit and no work on its task.
    pub fn version_before(&self, repo: &Repo, change: &ContentOrigin) -> Option<EarlierVersion> {
        let commit = self.of_commit(repo, change.commit);
        if commit.place_count < MIN_PLACES {
            return None;
        }
        let edit = &commit.edits[*commit.index_by_path.get(&change.path)?];
        let (old, new) = edit.documents(repo)?;
        if versions::shows_progress(&old, &new) {
            return None;
        }
        let is_mechanical = commit.task_count >= SURELY_BULK_TASKS
            || versions::added_words(&old, &new)
                .iter()
                .all(|word| commit.adds_elsewhere(repo, word, place_of(&edit.path)));
        if is_mechanical { Some(edit.before.clone()) } else { None }
    }

    /// Whether the change added the file, in a commit that added the notes of several tasks.
    pub fn is_added_in_a_pile(&self, repo: &Repo, change: &ContentOrigin) -> bool {
        if change.replaced != Blob::ABSENT {
            return false;
        }
        let commit = self.of_commit(repo, change.commit);
        let was_moved = commit.index_by_path.contains_key(&change.path);
        !was_moved && commit.added_task_count >= MIN_PILED_TASKS
    }

    fn of_commit(&self, repo: &Repo, commit: usize) -> Arc<CommitEdits> {
        let id = repo.log().commits[commit].id.clone();
        lock(&self.0)
            .entry(id)
            .or_insert_with(|| Arc::new(CommitEdits::read(repo, commit)))
            .clone()
    }
}

impl CommitEdits {
    fn read(repo: &Repo, commit: usize) -> Self {
        let mut edits = markdown_edits(repo, commit);
        edits.sort_by_cached_key(|edit| !is_of_a_task(&edit.path));
        let places: HashSet<&str> = edits.iter().map(|edit| place_of(&edit.path)).collect();
        Self {
            index_by_path: edits
                .iter()
                .enumerate()
                .map(|(index, edit)| (edit.path.clone(), index))
                .collect(),
            place_count: places.len(),
            task_count: places.iter().filter(|place| is_of_a_task(place)).count(),
            added_task_count: count_added_tasks(repo, commit),
            places_by_word: OnceLock::new(),
            edits,
        }
    }

    /// Whether the commit added the word in so many places besides `place` that it is not that task's own.
    fn adds_elsewhere(&self, repo: &Repo, word: &str, place: &str) -> bool {
        let places_by_word = self.places_by_word.get_or_init(|| self.read_words(repo));
        let places = places_by_word.get(word).into_iter().flatten();
        places.filter(|other| *other != place).count() + 1 >= MIN_PLACES
    }

    fn read_words(&self, repo: &Repo) -> HashMap<String, HashSet<String>> {
        let mut places_by_word: HashMap<String, HashSet<String>> = HashMap::new();
        for edit in self.edits.iter().take(MAX_COMPARED_FILES) {
            let Some((old, new)) = edit.documents(repo) else {
                continue;
            };
            for word in versions::added_words(&old, &new) {
                places_by_word
                    .entry(word)
                    .or_default()
                    .insert(place_of(&edit.path).to_owned());
            }
        }
        places_by_word
    }
}

impl FileEdit {
    /// The file before and after.
    fn documents(&self, repo: &Repo) -> Option<(Document, Document)> {
        let read = |blob| Document::decode(repo.read_blob(blob)?).ok();
        Some((read(self.before.blob)?, read(self.after)?))
    }
}

/// A file that was moved with its folder, and edited on the way, is an edit too.
fn markdown_edits(repo: &Repo, commit: usize) -> Vec<FileEdit> {
    let log = repo.log();
    let mut edits = Vec::new();
    let mut added = Vec::new();
    let mut deleted = HashMap::new();
    for path in log.files[commit].paths.iter().filter(|path| path.ends_with(".md")) {
        let Some(change) = log.change_in(commit, path) else {
            continue;
        };
        let before = EarlierVersion {
            path: path.clone(),
            blob: change.old,
        };
        if change.new == Blob::ABSENT {
            deleted.insert(folder_and_name(path), before);
        } else if change.old == Blob::ABSENT {
            added.push((path, change.new));
        } else {
            edits.push(FileEdit {
                path: path.clone(),
                before,
                after: change.new,
            });
        }
    }
    for (path, after) in added {
        if let Some(before) = deleted.remove(&folder_and_name(path)) {
            let path = path.clone();
            edits.push(FileEdit { path, before, after });
        }
    }
    edits
}

fn folder_and_name(path: &str) -> Vec<&str> {
    path.rsplit('/').take(2).collect()
}

/// What the files of one task have in common: their folder or, for loose files, the path without the role.
fn place_of(path: &str) -> &str {
    let (folder, _) = path.rsplit_once('/').unwrap_or_default();
    if Path::new(folder).file_name().is_some_and(layout::is_bucket) {
        path.rsplit_once(['-', '_', '/']).map_or(path, |(stem, _)| stem)
    } else {
        folder
    }
}

fn is_of_a_task(path: &str) -> bool {
    path.split('/').any(layout::is_bucket)
}

fn count_added_tasks(repo: &Repo, commit: usize) -> usize {
    let log = repo.log();
    let is_added = |path: &str| {
        log.change_in(commit, path)
            .is_some_and(|change| change.old == Blob::ABSENT)
    };
    let paths = log.files[commit].paths.iter();
    let added = paths.filter(|path| is_of_a_task(path) && is_added(path));
    added.map(|path| place_of(path)).collect::<HashSet<_>>().len()
}
