//! `devdocs statusline`: one line for Claude Code's status line.

use std::path::Path;

use super::hook::{receive, session_context};
use super::output::Report;
use super::style::{BOLD, DIM, WARNING, fit, paint};
use crate::agent::claude::ClaudeCode;
use crate::agent::claude::hooks::decode_status_line;
use crate::agent::claude::setup::STATUS_LINE_SETTING;
use crate::ops::statusline::{self, StatusLine};
use crate::project::state::sessions::NEARLY_FULL_PERCENT;
use crate::task::Status;

const MAX_TASK_WIDTH: usize = 40;
const MAX_ITEM_WIDTH: usize = 50;

#[derive(clap::Args)]
#[command(after_help = format!("Example, in .claude/settings.json:\n  {STATUS_LINE_SETTING}"))]
pub struct Args {}

pub fn run(folder: Option<&Path>, root: Option<&Path>) -> StatusLine {
    let input = receive(decode_status_line).unwrap_or_default();
    match session_context(&ClaudeCode, input.folder.as_deref().or(folder), root, input.session) {
        Ok(context) => statusline::run(&context, input.context_percent),
        Err(_) => StatusLine::without_task(input.context_percent),
    }
}

impl Report for StatusLine {
    fn text(&self) -> String {
        let mut task = match &self.task {
            Some(name) => paint(BOLD, fit(name, MAX_TASK_WIDTH)),
            None => paint(DIM, "no task"),
        };
        if let Some(counts) = self.counts
            && counts.total > 0
        {
            task += &format!(" {}/{}", counts.done, counts.total);
        }
        let mut parts = vec![task];
        match (self.status, &self.next) {
            (Some(Status::Active), Some(next)) => parts.push(format!("next {}", next.label_within(MAX_ITEM_WIDTH))),
            (Some(Status::Active), None) | (None, _) => {}
            (Some(status), _) => parts.push(status.word().to_owned()),
        }
        if let Some(percent) = self.context_percent {
            let style = if percent >= NEARLY_FULL_PERCENT { WARNING } else { DIM };
            parts.push(paint(style, format_args!("context {percent}%")));
        }
        parts.join(" · ") + "\n"
    }
}
