//! What Gemini CLI sends to a hook, and what a hook prints in answer.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::transcript;
use crate::agent::event::{Event, EventKind, Reply, Transcript};
use crate::agent::limit::ReplyLimit;
use crate::agent::payload::{self, Payload};
use crate::agent::typed::{ClientText, as_feedback};

pub const SHELL_TOOL: &str = "run_shell_command";
const EDITING_TOOLS: [&str; 2] = ["write_file", "replace"];

const CLIENT_TEXT: ClientText = ClientText {
    preamble_tags: &["hook_context"],
    openings: &["System: Please continue.", "System: Potential loop detected."],
    unwrap: without_referenced_files,
};

/// The client appends the text of each file that a prompt names with `@`.
fn without_referenced_files(prompt: &str) -> &str {
    let parts = prompt.split_once("--- Content from referenced files ---");
    parts.map_or(prompt, |(typed, _)| typed)
}

pub fn decode(bytes: &[u8]) -> serde_json::Result<Option<Event>> {
    let payload: Payload = crate::agent::json::parse(bytes)?;
    let kind = match payload.hook_event_name.as_str() {
        "SessionStart" => payload.start(),
        "BeforeAgent" => CLIENT_TEXT.prompt_event(&payload.prompt),
        "BeforeTool" if may_run_devdocs(&payload) => EventKind::BeforeOwnCommand,
        "AfterTool" if may_run_devdocs(&payload) => EventKind::AfterOwnCommand,
        "AfterTool" => EventKind::ToolUsed {
            edited_files: Vec::from_iter(edited_file(&payload)),
        },
        "AfterAgent" => payload.turn_end(),
        "SessionEnd" => payload.end(),
        // PreCompress is among these: it comes before every request, whether or not anything is compressed.
        _ => return Ok(None),
    };
    let event = payload.event(kind);
    Ok(Some(Event {
        transcript: payload.transcript_path.map(|path| Transcript {
            find_compaction: Some(transcript::has_compaction_since),
            ..Transcript::new(path, transcript::tokens_in_use)
        }),
        ..event
    }))
}

fn may_run_devdocs(payload: &Payload) -> bool {
    let command = payload.tool_input["command"].as_str().unwrap_or_default();
    payload.tool_name == SHELL_TOOL && command.contains("devdocs")
}

fn edited_file(payload: &Payload) -> Option<PathBuf> {
    if !EDITING_TOOLS.contains(&payload.tool_name.as_str()) || !payload.tool_response["error"].is_null() {
        return None;
    }
    let absolute = payload.tool_response["returnDisplay"]["filePath"].as_str();
    Some(absolute.or(payload.tool_input["file_path"].as_str())?.into())
}

pub fn encode(event: &EventKind, reply: &Reply) -> String {
    if let Some(reason) = reply.reason_to_go_on(event) {
        return payload::keep_working_answer(&as_feedback(reason), ReplyLimit::AMPLE);
    }
    let Reply::AddContext { text, user_notice } = reply else {
        return String::new();
    };
    let event_name = match event {
        EventKind::Start(_) => "SessionStart",
        EventKind::Prompt { .. } => "BeforeAgent",
        EventKind::ToolUsed { .. } | EventKind::AfterOwnCommand => "AfterTool",
        _ => return String::new(),
    };
    payload::context_answer(event_name, ReplyLimit::AMPLE.cut(text), user_notice.as_deref())
}

/// No event follows a compaction, so a trial asks for the brief as a user would.
pub fn payload_after_compaction(folder: &Path) -> Value {
    json!({"hook_event_name": "BeforeAgent", "prompt": "continue", "cwd": folder})
}
