//! The `continue` tool.

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Access, ToolSpec};
use crate::advice::{Argument, Operation, advice};
use crate::error::ErrorKind;
use crate::mcp::arguments;
use crate::mcp::caller::{Caller, ask_for_task};
use crate::ops::carry_on;
use crate::ops::resume::{self, ResumeRequest};
use crate::sys::Actor;

pub const TOOL: ToolSpec = ToolSpec {
    operation: Operation::Continue,
    description: "The brief to resume a task from: state, next step, decisions, dead ends. With none live, a session's \
        recap. budget is in characters.",
    schema: arguments::schema::<Arguments>,
    access: Access::Reads,
    run: |caller, given| run(caller, arguments::parse(given)?),
};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    task: Option<String>,
    session: Option<String>,
    budget: Option<usize>,
}

fn run(caller: &mut Caller, arguments: Arguments) -> Result<String> {
    if let Some(id) = &arguments.session {
        if arguments.task.is_some() {
            let advice = advice!["leave out ", Argument::Flag("task"), " or ", Argument::Flag("session")];
            return Err(ErrorKind::BadInput.error("both a task and a session are given", advice));
        }
        let continuation = carry_on::from_session(&caller.context, id, arguments.budget)?;
        return Ok(continuation.plain_text().to_owned());
    }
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
    let actor = caller.context.env.actor.clone();
    if !caller.is_session_reliable() {
        // The brief then says that its task is a guess, and names the others.
        caller.context.env.actor = Actor::Agent { session: None };
    }
    let resumed = resume::run(&caller.context, &request);
    // A recap must not quote the caller's own session to it.
    caller.context.env.actor = actor;
    let continuation = carry_on::from_brief(&caller.context, &request, resumed).map_err(ask_for_task)?;
    if let (Some(resumption), None) = (&continuation.resumption, &continuation.recap) {
        caller.has_used(&resumption.location);
    }
    Ok(continuation.plain_text().to_owned())
}
