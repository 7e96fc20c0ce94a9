//! The record of a move of several steps. While it is there, a task that is half in each place is no clash of names.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::moves::{self, PathMove, TaskMove};
use super::state::store::Store;
use super::{Location, Project};

/// The paths are below the docs root. They only say what is done: what is still to move is always planned afresh.
#[derive(Deserialize, Serialize)]
pub struct UnfinishedMove {
    /// The task's old identity.
    pub from: PathBuf,
    /// Each path as it was and as it is to be.
    pub steps: Vec<(PathBuf, PathBuf)>,
    /// The sessions, kept messages and undo history are under the new name already.
    pub have_records_followed: bool,
}

impl UnfinishedMove {
    /// The unfinished move to the identity `to`.
    pub fn read(project: &Project, to: &Path) -> Option<Self> {
        let key = project.display_path(to);
        let record: Option<Self> = store(project).read(&key);
        record.filter(|_| store(project).require_own(project, &key).is_ok())
    }
}

/// The steps that an interrupted move of the task to `to` has made.
pub fn steps_made(project: &Project, task: &Location, to: &Path) -> Vec<PathMove> {
    let root = &project.root;
    let record = UnfinishedMove::read(project, to).filter(|record| root.join(&record.from) == task.identity());
    let steps = record.into_iter().flat_map(|record| record.steps);
    let steps = steps.map(|(from, to)| PathMove {
        from: root.join(from),
        to: root.join(to),
    });
    steps.filter(|step| step.from.symlink_metadata().is_err()).collect()
}

/// As `moves::perform`, with a record of each move that `needs_record`. The caller then marks them as finished.
pub fn perform(
    project: &Project,
    planned: &[TaskMove],
    needs_record: impl Fn(&TaskMove) -> bool,
    still_fit: impl Fn(&Location) -> Result<()>,
) -> Result<()> {
    for one in planned.iter().filter(|one| !one.is_resumed && needs_record(one)) {
        save(project, one, false);
    }
    moves::perform(project, planned, still_fit).inspect_err(|_| {
        for one in planned {
            if steps_made(project, &one.task, &one.to).is_empty() {
                mark_finished(project, one);
            }
        }
    })
}

/// A move is made even if its record cannot be kept.
pub(super) fn save(project: &Project, planned: &TaskMove, have_records_followed: bool) {
    let below_root = |path: &Path| path.strip_prefix(&project.root).unwrap_or(path).to_owned();
    let steps = planned
        .steps()
        .map(|step| (below_root(&step.from), below_root(&step.to)));
    let record = UnfinishedMove {
        from: below_root(&planned.task.identity()),
        steps: steps.collect(),
        have_records_followed,
    };
    let _ = store(project).update(project.display_path(&planned.to), |stored| *stored = Some(record));
}

pub fn mark_finished(project: &Project, planned: &TaskMove) {
    if UnfinishedMove::read(project, &planned.to).is_some() {
        store(project).remove(project.display_path(&planned.to));
    }
}

fn store(project: &Project) -> Store {
    Store::in_project(project, "moves")
}
