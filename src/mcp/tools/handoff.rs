//! The `handoff` tool.

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Access, ToolSpec, folder_line, progress, receipt_lines};
use crate::advice::Operation;
use crate::mcp::arguments;
use crate::mcp::caller::Caller;
use crate::ops::handoff::{self, HandoffRequest};

pub const TOOL: ToolSpec = ToolSpec {
    operation: Operation::Handoff,
    description: "Leave a dated note for whoever takes the task up next. needs: what a person must do.",
    schema: arguments::schema::<Arguments>,
    access: Access::Adds,
    run: |caller, given| run(caller, arguments::parse(given)?),
};

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Arguments {
    task: Option<String>,
    shipped: Vec<String>,
    verified: Vec<String>,
    needs: Vec<String>,
    next: Vec<String>,
}

fn run(caller: &mut Caller, arguments: Arguments) -> Result<String> {
    let task = caller.task_to_write(arguments.task.as_deref())?;
    let request = HandoffRequest {
        task: task.clone(),
        note: None,
        shipped: arguments.shipped,
        verified: arguments.verified,
        needs: arguments.needs,
        next: arguments.next,
    };
    let handed_off = handoff::run(&caller.context, request)?;
    caller.has_used(&task);
    let mut lines = vec![format!("{}: {}", handed_off.task, progress(handed_off.counts))];
    lines.push(folder_line(&task));
    if !handed_off.added {
        lines.push(format!("already in {}", handed_off.file));
    }
    lines.extend(receipt_lines(&caller.context, &handed_off.receipt));
    lines.extend(handed_off.hint.map(|hint| hint.spell(caller.context.spelling)));
    Ok(lines.join("\n"))
}
