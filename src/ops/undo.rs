//! Reverts a task's last change.

use anyhow::Result;
use serde::Serialize;

use super::Context;
use crate::project::state::journals::Journals;
use crate::project::state::undo::UndoLog;
use crate::project::{choose, rename, unfinished_move};

pub struct UndoRequest {
    /// A task's name or folder. With none, the task that the circumstances single out.
    pub task: Option<String>,
}

#[derive(Serialize)]
pub struct Undone {
    pub task: String,
    /// The receipt of the change that was reverted.
    pub reverted: Vec<String>,
    pub files: Vec<String>,
}

pub fn run(context: &Context, request: UndoRequest) -> Result<Undone> {
    let Context { env, project, .. } = context;
    let location = choose::certain(env, project, request.task.as_deref())?;
    let change = UndoLog::new(env, project, &location).undo(|name| rename::plan(project, &location, name))?;
    Journals::new(env, project).bring_back_retired(&location);
    if let Some(planned) = &change.move_back {
        rename::perform(env, project, planned)?;
        unfinished_move::mark_finished(project, planned);
    } else if !location.loose {
        // This succeeds only when undoing the task's creation has left the folder empty.
        let _ = std::fs::remove_dir(&location.dir);
    }
    Ok(Undone {
        task: location.name,
        reverted: change.receipt,
        files: change.changeset.shown(),
    })
}
