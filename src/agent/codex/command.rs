//! How a shell command ended. The event has its output, and only the transcript has its exit code.

use crate::agent::event::RanCommand;
use crate::agent::log_file::{self, row_with};
use crate::agent::payload::Payload;

const SHELL_TOOL: &str = "Bash";

/// The client writes the command's row before it runs the hook. Without that row, nothing is known of the command.
pub fn ran_command(payload: &Payload) -> Option<RanCommand> {
    if payload.tool_name != SHELL_TOOL {
        return None;
    }
    let id = payload.tool_use_id.as_deref()?;
    let exit_code = log_file::find_last(payload.transcript_path.as_ref()?, |line| {
        let row = row_with(line, id)?;
        let item = &row["payload"]["item"];
        if item["id"] == id {
            item["exit_code"].as_i64()
        } else {
            None
        }
    })?;
    let output = payload.tool_response.as_str().unwrap_or_default();
    Some(RanCommand::ended(
        payload.tool_input["command"].as_str()?,
        exit_code,
        output,
    ))
}
