//! What an agent's status line shows. It also records how full the context is, which no hook is told.

use serde::Serialize;

use super::Context;
use super::view::ItemView;
use crate::markdown::inline;
use crate::project::choose::{self, Choice};
use crate::project::state::sessions::Session;
use crate::task::{Counts, Status};

#[derive(Default, Serialize)]
pub struct StatusLine {
    pub task: Option<String>,
    pub status: Option<Status>,
    pub counts: Option<Counts>,
    pub next: Option<ItemView>,
    pub context_percent: Option<u8>,
}

impl StatusLine {
    pub fn without_task(context_percent: Option<u8>) -> Self {
        Self {
            context_percent,
            ..Self::default()
        }
    }
}

/// A status line has no room for an error, so whatever cannot be read is left out.
pub fn run(context: &Context, context_percent: Option<u8>) -> StatusLine {
    let Context { env, project, .. } = context;
    let mut line = StatusLine::without_task(context_percent);
    if !project.has_tasks() {
        return line;
    }
    if let Some(percent) = context_percent {
        Session::update(env, project, |session| session.context.percent = percent);
    }
    if let Ok(Choice::Clear(location)) = choose::choose(env, project, None)
        && let Ok(task) = location.load_summary(project)
    {
        line.task = Some(inline::plain(&task.name));
        line.status = Some(task.status());
        line.counts = Some(task.checklist.counts());
        line.next = task.next_item().and_then(|item| ItemView::new(&task, item));
    }
    line
}
