//! The `status` tool.

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Access, ToolSpec, label, progress, warning_lines};
use crate::advice::Operation;
use crate::advice::{Call, Value};
use crate::mcp::arguments;
use crate::mcp::caller::Caller;
use crate::ops::Context;
use crate::ops::overview::{self, ReasonKind, Row};
use crate::ops::status::{self, TaskStatus};
use crate::ops::view::ItemView;
use crate::task::{Standing, elsewhere};
use crate::wording::attention;

const MAX_WORKTREES: usize = 2;

pub const TOOL: ToolSpec = ToolSpec {
    operation: Operation::Status,
    description: "List the tasks, or one task's open items with their ids. all adds closed items, or archived tasks.",
    schema: arguments::schema::<Arguments>,
    access: Access::Reads,
    run: |caller, given| run(caller, arguments::parse(given)?),
};

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Arguments {
    task: Option<String>,
    all: bool,
}

fn run(caller: &mut Caller, arguments: Arguments) -> Result<String> {
    let context = &caller.context;
    let shows_all = arguments.all;
    if let Some(typed) = arguments.task {
        caller.named_task(&typed)?;
        let task = status::of_task(context, &typed)?;
        let mut lines = summary(context, &task);
        lines.extend(checklist(task.items.as_deref().unwrap_or_default(), shows_all));
        lines.extend(task.empty_phases.iter().map(|name| format!("## {name} (no items yet)")));
        let lists = |waiting| attention::lists(waiting, &task.name, context.spelling);
        for list in task.attention.iter().flat_map(lists) {
            lines.push(format!("{}:", list.title));
            lines.extend(list.lines.iter().map(|line| format!("- {line}")));
        }
        return Ok(lines.join("\n"));
    }
    let overview = overview::of_project(context, shows_all)?;
    let mut lines: Vec<String> = overview
        .most_urgent_first()
        .into_iter()
        .flat_map(|row| row_lines(context, row))
        .collect();
    if lines.is_empty() {
        let create = Call::new(Operation::Create).positional(Value::Placeholder("NAME"));
        lines.push(format!(
            "No active tasks. Start one with {}",
            context.spelling.call(&create)
        ));
    }
    lines.extend(
        overview
            .unrecognised
            .iter()
            .map(|path| format!("note: {path} is part of no task")),
    );
    lines.extend(overview.layouts_hint.map(|hint| format!("note: {hint}")));
    Ok(lines.join("\n"))
}

/// Another worktree's words are not quoted to an agent, since its branch may be a stranger's.
fn row_lines(context: &Context, row: &Row) -> Vec<String> {
    if let Some(path) = &row.only_in {
        return vec![format!(
            "{}: {}, only in worktree {path}",
            row.task.name,
            progress(row.task.counts)
        )];
    }
    let mut lines = summary(context, &row.task);
    if let Some(reason) = row.waiting.first() {
        lines.push(match (&reason.worktree, reason.kind) {
            (Some(path), _) => format!("It needs a person in worktree {path}."),
            (None, ReasonKind::NeedsPerson) => format!("Needs a person: {}", reason.text),
            (None, ReasonKind::Blocked) => format!("Blocked: {}", reason.text),
        });
    }
    lines
}

/// A line on where the task stands, then the worktrees that are ahead, and its warnings.
fn summary(context: &Context, task: &TaskStatus) -> Vec<String> {
    if let Some(why) = &task.error {
        return vec![format!("{}: unreadable: {why}", task.name)];
    }
    let mut line = format!("{}: {}, {}", task.name, progress(task.counts), task.status.word());
    if task.counts.blocked > 0 {
        line += &format!(", {} blocked", task.counts.blocked);
    }
    if let Some(date) = &task.updated {
        line += &format!(", notes of {date}");
    }
    if let Some(next) = &task.next {
        line += &format!(". Next: {}", label(next));
    }
    let worktrees = elsewhere::lines(&task.worktrees, MAX_WORKTREES);
    [vec![line], worktrees, warning_lines(context, &task.warnings)].concat()
}

fn checklist(items: &[ItemView], shows_all: bool) -> Vec<String> {
    let mut lines = Vec::new();
    let mut phase = None;
    for item in items {
        if !shows_all && matches!(item.standing, Standing::Closed | Standing::NotWork(_)) {
            continue;
        }
        if item.phase.as_ref() != phase {
            phase = item.phase.as_ref();
            lines.extend(phase.map(|name| format!("## {name}")));
        }
        let mut line = format!("[{}] {} {}", item.state.mark(), item.id, item.text);
        if let Some(parent) = item.parent {
            line += &format!(" (under {})", items[parent].id);
        }
        if let Some(reason) = &item.reason {
            line += &format!(" ({reason})");
        }
        lines.push(line);
    }
    lines
}
