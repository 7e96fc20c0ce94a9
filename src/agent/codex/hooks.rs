//! What Codex sends to a hook, and what a hook prints in answer.

use std::path::Path;

use serde_json::{Value, json};

use super::command::ran_command;
use super::transcript::{self, APPROVAL_PROMPT, CLIENT_TEXT};
use crate::agent::event::{Event, EventKind, Reply, StartCause, Transcript};
use crate::agent::limit::ReplyLimit;
use crate::agent::patch::{self, PATCH_TOOL};
use crate::agent::payload::{self, Payload};
use crate::agent::typed::as_feedback;

/// Of a longer text the client cuts out the middle.
pub const REPLY_LIMIT: ReplyLimit = ReplyLimit::Utf8Bytes(10_000);

pub fn decode(bytes: &[u8]) -> serde_json::Result<Option<Event>> {
    let payload: Payload = crate::agent::json::parse(bytes)?;
    let kind = match payload.hook_event_name.as_str() {
        "SessionStart" => payload.start(),
        "SubagentStart" if payload.is_of_named_subagent() => EventKind::Start(StartCause::New),
        "UserPromptSubmit" => match approved_plan(&payload) {
            Some(plan) => EventKind::PlanApproved { plan },
            None => CLIENT_TEXT.prompt_event(&payload.prompt),
        },
        "PostToolUse" => {
            let command = payload.tool_input["command"].as_str().unwrap_or_default();
            let is_patch = payload.tool_name == PATCH_TOOL;
            EventKind::ToolUsed {
                edited_files: if is_patch { patch::files_in(command) } else { Vec::new() },
            }
        }
        "PreCompact" => EventKind::BeforeCompaction,
        "Stop" => payload.turn_end(),
        "SessionEnd" => payload.end(),
        _ => return Ok(None),
    };
    let event = payload.event(kind);
    Ok(Some(Event {
        command: ran_command(&payload),
        transcript: payload.transcript_path.map(|path| Transcript {
            read_said: Some(transcript::said_since),
            ..Transcript::new(path, transcript::tokens_in_use)
        }),
        ..event
    }))
}

/// Plan mode has no event. The approval comes as a prompt, and only the transcript has the plan.
fn approved_plan(payload: &Payload) -> Option<String> {
    if payload.prompt.trim() != APPROVAL_PROMPT {
        return None;
    }
    transcript::last_plan(payload.transcript_path.as_ref()?)
}

/// The client drops the whole answer if it has a key that the event does not take.
pub fn encode(event: &Event, reply: &Reply) -> String {
    if let Some(reason) = reply.reason_to_go_on(&event.kind) {
        return payload::keep_working_answer(&as_feedback(reason), REPLY_LIMIT);
    }
    let Reply::AddContext { text, user_notice } = reply else {
        return String::new();
    };
    let event_name = match event.kind {
        EventKind::Start(StartCause::New) if event.in_subagent => "SubagentStart",
        EventKind::Start(_) => "SessionStart",
        EventKind::Prompt { .. } | EventKind::PlanApproved { .. } => "UserPromptSubmit",
        EventKind::ToolUsed { .. } => "PostToolUse",
        _ => return String::new(),
    };
    payload::context_answer(event_name, REPLY_LIMIT.cut(text), user_notice.as_deref())
}

/// What the client sends once it has compacted a conversation in `folder`.
pub fn payload_after_compaction(folder: &Path) -> Value {
    json!({"hook_event_name": "SessionStart", "source": "compact", "cwd": folder})
}
