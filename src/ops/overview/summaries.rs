//! What a listing last read in each task of a large project, kept so that only changed tasks are read again.
//!
//! A summary is found by the names, sizes and times of its task's files, much as git finds a file unchanged.

use std::collections::HashMap;
use std::fs::Metadata;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Reason, Row};
use crate::ops::status::TaskStatus;
use crate::ops::view::ItemView;
use crate::project::knowledge::SharedHandoffs;
use crate::project::state::seen;
use crate::project::state::store::Store;
use crate::project::{Location, Project};
use crate::sys::Env;
use crate::task::{Counts, Standing, Status, handoffs};

/// Fewer tasks are read before anyone could notice, so nothing is kept of them.
const MIN_TASKS: usize = 50;
/// A file that changed more lately could change again within the same tick of a coarse clock, such as FAT's.
const SETTLED_AFTER: Duration = Duration::from_secs(2);

/// Stands for one state of a task's files.
pub type FilesKey = u64;

/// The part of a row that comes from the text of the task's files.
#[derive(Deserialize, Serialize)]
pub struct Summary {
    status: Status,
    updated: Option<String>,
    counts: Counts,
    /// An item's own JSON gives only a word for its standing.
    next: Option<(ItemView, Standing)>,
    leftovers: usize,
    empty_phases: Vec<String>,
    pub waiting: Vec<Reason>,
}

impl Summary {
    fn of(row: &Row) -> Self {
        let task = &row.task;
        Self {
            status: task.status,
            updated: task.updated.clone(),
            counts: task.counts,
            next: task.next.as_ref().map(|item| (item.clone(), item.standing)),
            leftovers: task.leftovers,
            empty_phases: task.empty_phases.clone(),
            waiting: row.waiting.clone(),
        }
    }

    pub fn status(&self, project: &Project, location: &Location) -> TaskStatus {
        TaskStatus {
            status: self.status,
            updated: self.updated.clone(),
            counts: self.counts,
            next: self.next.clone().map(|(item, standing)| ItemView { standing, ..item }),
            leftovers: self.leftovers,
            empty_phases: self.empty_phases.clone(),
            ..TaskStatus::unread(project, location, None)
        }
    }
}

pub struct Summaries {
    store: Store,
    record: PathBuf,
    /// Has been given all that decides a summary, apart from the task's own files.
    reader: DefaultHasher,
    kept: HashMap<FilesKey, Summary>,
}

impl Summaries {
    /// `None` where no summaries are kept.
    pub fn open(env: &Env, project: &Project, task_count: usize, with_archived: bool) -> Option<Self> {
        if task_count < MIN_TASKS || seen::keeps_nothing(project) {
            return None;
        }
        let mut reader = DefaultHasher::new();
        // Another build may read the same notes differently.
        hash_state(&std::env::current_exe().ok()?.metadata().ok()?, &mut reader);
        env!("CARGO_PKG_VERSION").hash(&mut reader);
        (&project.dir, &project.notes_home, &project.config.sections).hash(&mut reader);
        let store = Store::private(env, project, "summaries");
        let record = project.root.join(if with_archived { "all" } else { "active" });
        Some(Self {
            kept: store.read(&record),
            store,
            record,
            reader,
        })
    }

    /// To be taken before the files are read. `None` for a task that is always read: other files than its own have a
    /// say in it, or one of its own is a link or has just changed.
    pub fn key(&self, location: &Location, shared: &SharedHandoffs) -> Option<FilesKey> {
        if location.layout.is_some() || location.loose || shared.names(location) {
            return None;
        }
        let mut hasher = self.reader.clone();
        (&location.name, location.archived).hash(&mut hasher);
        let extras = location.extras.iter();
        let handoff = extras.filter(|name| name.eq_ignore_ascii_case(handoffs::FILE_NAME));
        for path in location.paths().chain(handoff.map(|name| location.dir.join(name))) {
            let file = path.symlink_metadata().ok()?;
            if !file.is_file() || file.modified().ok()?.elapsed().ok()? < SETTLED_AFTER {
                return None;
            }
            path.as_os_str().hash(&mut hasher);
            hash_state(&file, &mut hasher);
        }
        Some(hasher.finish())
    }

    pub fn get(&self, key: FilesKey) -> Option<&Summary> {
        self.kept.get(&key)
    }

    /// Keeps the summaries of these rows and no others. A failure only makes the next listing slower.
    pub fn replace(&self, rows: &[(Row, Option<FilesKey>)]) {
        // Each front end spells a warning in its own way, and an error may pass.
        let is_sound = |row: &Row| row.task.warnings.is_empty() && row.task.error.is_none();
        let sound = rows.iter().filter(|(row, _)| is_sound(row));
        let rows: Vec<(FilesKey, &Row)> = sound.filter_map(|(row, key)| Some(((*key)?, row))).collect();
        if rows.len() == self.kept.len() && rows.iter().all(|(key, _)| self.kept.contains_key(key)) {
            return;
        }
        let summaries: HashMap<FilesKey, Summary> = rows.iter().map(|(key, row)| (*key, Summary::of(row))).collect();
        if let Ok(json) = serde_json::to_vec(&summaries) {
            let _ = self.store.write_bytes(&self.record, &json);
        }
    }
}

fn hash_state(file: &Metadata, hasher: &mut DefaultHasher) {
    (file.len(), file.modified().ok(), file.created().ok()).hash(hasher);
    // `cp -p` and `rsync` set the time of the content back, but cannot set this one.
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        (file.ino(), file.ctime(), file.ctime_nsec()).hash(hasher);
    }
}
