//! The `continue` tool.

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

use super::ToolSpec;
use crate::advice::Operation;
use crate::mcp::arguments;
use crate::mcp::caller::{Caller, ask_for_task};
use crate::ops::resume::{self, ResumeRequest};
use crate::sys::Actor;

pub const TOOL: ToolSpec = ToolSpec {
    operation: Operation::Continue,
    description: "The brief to resume a task from: state, next step, decisions, dead ends. budget is in characters.",
    schema: arguments::schema::<Arguments>,
    is_read_only: true,
    run: |caller, given| run(caller, arguments::parse(given)?),
};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    task: Option<String>,
    budget: Option<usize>,
}

fn run(caller: &mut Caller, arguments: Arguments) -> Result<String> {
    let request = ResumeRequest {
        task: arguments.task,
        budget: arguments.budget,
    };
    if let Some(typed) = &request.task {
        let task = caller.named_task(typed)?;
        let resumption = resume::run(&caller.context, &request)?;
        caller.has_used(&task);
        return Ok(resumption.brief.text);
    }
    if !caller.is_session_reliable() {
        // The brief then says that its task is a guess, and names the others.
        caller.context.env.actor = Actor::Agent { session: None };
    }
    let resumption = resume::run(&caller.context, &request).map_err(ask_for_task)?;
    caller.has_used(&resumption.location);
    Ok(resumption.brief.text)
}
