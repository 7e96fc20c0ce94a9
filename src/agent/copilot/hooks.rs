//! What Copilot CLI sends to a hook, and what a hook prints in answer. An event that is spelled as Claude Code spells it
//! gets a payload in nearly that shape, from Copilot's own hook files and from Claude Code's settings alike.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::transcript;
use crate::agent::event::{Event, EventKind, RanCommand, Reply, StartCause, Transcript};
use crate::agent::limit::ReplyLimit;
use crate::agent::patch::{self, PATCH_TOOL};
use crate::agent::payload::{self, Payload};
use crate::agent::typed::{ClientText, as_feedback};

const EDITING_TOOLS: [&str; 3] = ["Write", "Edit", PATCH_TOOL];
const VS_CODE_EDITING_TOOLS: [&str; 5] = [
    "create_file",
    "replace_string_in_file",
    "multi_replace_string_in_file",
    "insert_edit_into_file",
    "edit_notebook_file",
];
const SHELL_TOOLS: [&str; 2] = ["bash", "powershell"];

const CLIENT_TEXT: ClientText = ClientText {
    preamble_tags: &["system_notification", "system_reminder"],
    // Autopilot keeps a turn going with this.
    openings: &["You have not yet marked the task as complete"],
    ..ClientText::NONE
};

pub fn decode(bytes: &[u8]) -> serde_json::Result<Option<Event>> {
    let payload: Payload = crate::agent::json::parse(bytes)?;
    let session = payload.parent_agent_id.clone().or(payload.session_id.clone());
    let log = payload
        .transcript_path
        .clone()
        .or_else(|| transcript::usual_path(session.as_deref()?));
    let kind = match payload.hook_event_name.as_str() {
        "SessionStart" => payload.start(),
        "SubagentStart" if payload.agent_id.is_some() => EventKind::Start(StartCause::New),
        "UserPromptSubmit" => CLIENT_TEXT.prompt_event(&payload.prompt),
        "PostToolUse" => EventKind::ToolUsed {
            edited_files: edited_files(&payload),
        },
        "PreCompact" => EventKind::BeforeCompaction,
        // A subagent's turn is not the session's.
        "Stop" if payload.agent_id.is_some() => return Ok(None),
        "Stop" => EventKind::TurnEnd {
            was_extended: payload.stop_hook_active,
            last_reply: log
                .as_deref()
                .and_then(|log| transcript::reply_before(log, &payload.timestamp))
                .unwrap_or_default(),
        },
        "SessionEnd" => payload.end(),
        "" => return Ok(subagent_start(&payload, &crate::agent::json::parse(bytes)?)),
        _ => return Ok(None),
    };
    Ok(Some(Event {
        session,
        command: ran_command(&payload),
        transcript: log.map(|path| Transcript {
            read_summaries: Some(transcript::summaries_since),
            ..Transcript::new(path, transcript::tokens_in_use)
        }),
        ..payload.event(kind)
    }))
}

/// The one payload that devdocs takes in Copilot's own spelling. It is known by its fields.
fn subagent_start(payload: &Payload, fields: &Value) -> Option<Event> {
    let text_of = |name: &str| fields[name].as_str().map(str::to_owned);
    fields["agentName"].is_string().then(|| Event {
        session: text_of("sessionId"),
        in_subagent: true,
        // Through Claude Code's settings, only the subagent's own fields are spelled as there.
        subagent_id: text_of("agentId").or(payload.agent_id.clone()),
        ..payload.event(EventKind::Start(StartCause::New))
    })
}

/// The output ends with a line such as `<shellId: 0 completed with exit code 3>`, unless the command is still running.
fn ran_command(payload: &Payload) -> Option<RanCommand> {
    if !SHELL_TOOLS.contains(&payload.tool_name.to_lowercase().as_str()) {
        return None;
    }
    let (output, status) = payload.tool_result["text_result_for_llm"].as_str()?.rsplit_once('<')?;
    let (_, exit_code) = status.trim_end().strip_suffix('>')?.split_once("with exit code ")?;
    Some(RanCommand::ended(
        payload.tool_input["command"].as_str()?,
        exit_code.parse().ok()?,
        output,
    ))
}

fn edited_files(payload: &Payload) -> Vec<PathBuf> {
    let input = &payload.tool_input;
    if VS_CODE_EDITING_TOOLS.contains(&payload.tool_name.as_str()) {
        let edits = input["replacements"].as_array().into_iter().flatten().chain([input]);
        return edits
            .filter_map(|edit| Some(edit["filePath"].as_str()?.into()))
            .collect();
    }
    if !EDITING_TOOLS.contains(&payload.tool_name.as_str()) {
        return Vec::new();
    }
    match input["path"].as_str() {
        Some(path) => vec![path.into()],
        None => patch::files_in(input.as_str().or(input["input"].as_str()).unwrap_or_default()),
    }
}

/// The CLI reads the top level of an answer, and VS Code reads `hookSpecificOutput`, so both hold the same.
pub fn encode(event: &Event, reply: &Reply) -> String {
    let limit = ReplyLimit::AMPLE;
    let mut answer = match (reply.reason_to_go_on(&event.kind), reply) {
        (Some(reason), _) => json!({"decision": "block", "reason": limit.cut(&as_feedback(reason))}),
        (None, Reply::AddContext { text, .. }) if !text.is_empty() => json!({"additionalContext": limit.cut(text)}),
        _ => return String::new(),
    };
    let mut nested = answer.clone();
    nested["hookEventName"] = json!(payload::event_name(event));
    answer["hookSpecificOutput"] = nested;
    format!("{answer}\n")
}

/// No event follows a compaction, so a trial asks for the brief as a user would.
pub fn payload_after_compaction(folder: &Path) -> Value {
    json!({"hook_event_name": "UserPromptSubmit", "prompt": "continue", "cwd": folder})
}
