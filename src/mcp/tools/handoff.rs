//! The `handoff` tool.

use anyhow::Result;

use super::{TASK, ToolSpec, progress, receipt_lines};
use crate::advice::Operation;
use crate::mcp::arguments::{Arguments, Parameter, Shape};
use crate::mcp::caller::Caller;
use crate::ops::handoff::{self, HandoffRequest};

pub const TOOL: ToolSpec = ToolSpec {
    operation: Operation::Handoff,
    description: "Leave a dated note for whoever takes the task up next. needs: what a person must do.",
    parameters: &[
        TASK,
        Parameter::optional("shipped", Shape::List),
        Parameter::optional("verified", Shape::List),
        Parameter::optional("needs", Shape::List),
        Parameter::optional("next", Shape::List),
    ],
    is_read_only: false,
    run,
};

fn run(caller: &mut Caller, arguments: &Arguments) -> Result<String> {
    let task = caller.task_to_write(arguments.text("task").as_deref())?;
    let request = HandoffRequest {
        task: task.clone(),
        note: None,
        shipped: arguments.list("shipped"),
        verified: arguments.list("verified"),
        needs: arguments.list("needs"),
        next: arguments.list("next"),
    };
    let handed_off = handoff::run(&caller.context, request)?;
    caller.has_used(&task);
    let mut lines = vec![format!("{}: {}", handed_off.task, progress(handed_off.counts))];
    if !handed_off.added {
        lines.push(format!("already in {}", handed_off.file));
    }
    lines.extend(receipt_lines(&caller.context, &handed_off.receipt));
    Ok(lines.join("\n"))
}
