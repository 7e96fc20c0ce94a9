//! `devdocs statusline`: one line for Claude Code's status line. It also tells the hooks how full the context is.

use std::path::Path;

use serde::Serialize;

use super::output::Report;
use super::style::{BOLD, DIM, WARNING, fit, paint};
use crate::agent::claude::event::Event;
use crate::markdown::inline;
use crate::ops::view::ItemView;
use crate::project::choose::{self, Choice};
use crate::project::state::sessions::Session;
use crate::session;
use crate::task::{Counts, Status};

pub const SETTING: &str = r#""statusLine": {"type": "command", "command": "devdocs statusline"}"#;

#[derive(clap::Args)]
#[command(after_help = format!("Example, in .claude/settings.json:\n  {SETTING}"))]
pub struct Args {}

#[derive(Default, Serialize)]
pub struct Line {
    task: Option<String>,
    status: Option<Status>,
    counts: Option<Counts>,
    next: Option<ItemView>,
    context_percent: Option<u8>,
}

/// A status line has no room for an error, so whatever cannot be read is left out.
pub fn run(folder: Option<&Path>, root: Option<&Path>) -> Line {
    let event = Event::receive().unwrap_or_default();
    let mut line = Line {
        context_percent: event.used_percentage(),
        ..Line::default()
    };
    let Some((env, project)) = session::environment(&event, folder, root)
        .ok()
        .filter(|(_, project)| project.has_root)
    else {
        return line;
    };
    if let Some(percent) = line.context_percent {
        Session::update(&env, &project, |session| session.context.percent = percent);
    }
    if let Ok(Choice::Clear(location)) = choose::choose(&env, &project, None)
        && let Ok(task) = location.load_summary(&project)
    {
        line.next = task.next_item().and_then(|item| ItemView::new(&task, item));
        (line.status, line.counts) = (Some(task.status()), Some(task.checklist.counts()));
        line.task = Some(inline::plain(&task.name));
    }
    line
}

impl Report for Line {
    fn text(&self) -> String {
        let progress = self
            .counts
            .filter(|counts| counts.total > 0)
            .map(|counts| format!(" {}/{}", counts.done, counts.total))
            .unwrap_or_default();
        let task = self
            .task
            .as_ref()
            .map_or_else(|| paint(DIM, "no task"), |task| paint(BOLD, fit(task, 40)) + &progress);
        let outlook = match self.status {
            Some(Status::Active) => self.next.as_ref().map(|next| format!("next {}", next.label_within(50))),
            status => status.map(|status| status.word().to_owned()),
        };
        let context = self.context_percent.map(|percent| {
            paint(
                if percent >= 80 { WARNING } else { DIM },
                format_args!("context {percent}%"),
            )
        });
        [Some(task), outlook, context]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join(" · ")
            + "\n"
    }
}
