//! What Gemini CLI sends to a hook, and what a hook prints in answer.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::transcript::{self, SUBAGENT_TOOL};
use crate::agent::event::{Event, EventKind, RanCommand, Reply, StartCause, SubagentCall, Transcript};
use crate::agent::limit::ReplyLimit;
use crate::agent::payload::{self, Payload};
use crate::agent::typed::{ClientText, Element, as_feedback};

pub const SHELL_TOOL: &str = "run_shell_command";
/// The tools that devdocs must hear of before they run, as a hook's matcher.
pub const BEFORE_TOOL_MATCHER: &str = "run_shell_command|invoke_agent";
const EDITING_TOOLS: [&str; 2] = ["write_file", "replace"];
/// What the client reports of a turn in which the model wrote nothing.
const NO_REPLY: &str = "[no response text]";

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
        "BeforeTool" if payload.tool_name == SUBAGENT_TOOL => EventKind::Start(StartCause::New),
        "BeforeTool" if may_run_devdocs(&payload) => EventKind::BeforeOwnCommand,
        "AfterTool" if may_run_devdocs(&payload) => EventKind::AfterOwnCommand,
        "AfterTool" => EventKind::ToolUsed {
            edited_files: Vec::from_iter(edited_file(&payload)),
        },
        "AfterAgent" => EventKind::TurnEnd {
            was_extended: payload.stop_hook_active,
            last_reply: last_reply(&payload),
        },
        "SessionEnd" => payload.end(),
        // PreCompress is among these: it comes before every request, whether or not anything is compressed.
        _ => return Ok(None),
    };
    let event = payload.event(kind);
    let subagent_call = subagent_call(&payload);
    Ok(Some(Event {
        in_subagent: matches!(subagent_call, Some(SubagentCall::Begins { .. })),
        subagent_call,
        command: ran_command(&payload),
        transcript: payload.transcript_path.map(|path| Transcript {
            read_summaries: Some(transcript::summaries_since),
            find_compaction: Some(transcript::has_compaction_since),
            find_subagent_end: Some(transcript::has_subagent_end_since),
            ..Transcript::new(path, transcript::tokens_in_use)
        }),
        ..event
    }))
}

fn subagent_call(payload: &Payload) -> Option<SubagentCall> {
    match (payload.hook_event_name.as_str(), payload.tool_name.as_str()) {
        ("BeforeTool", SUBAGENT_TOOL) => Some(SubagentCall::Begins {
            input: payload.tool_input.clone(),
        }),
        ("AfterTool", SUBAGENT_TOOL) => Some(SubagentCall::Ended),
        _ => None,
    }
}

/// The event has all that the model wrote in the turn, its remarks between tools too. The log tells them apart.
fn last_reply(payload: &Payload) -> String {
    let whole_turn = payload.last_assistant_message.trim();
    if whole_turn == NO_REPLY {
        return String::new();
    }
    match payload.transcript_path.as_deref().and_then(transcript::last_reply) {
        Some(reply) if whole_turn.ends_with(&reply) => reply,
        _ => whole_turn.to_owned(),
    }
}

/// The model is given the output, and under it a line for each fact of the process. A command that was cancelled or
/// sent to the background has no such report.
fn ran_command(payload: &Payload) -> Option<RanCommand> {
    if payload.tool_name != SHELL_TOOL {
        return None;
    }
    let content = payload.tool_response["llmContent"].as_str()?;
    let report = Element::at_start_of(content).map_or(content, |wrapper| wrapper.content);
    let mut output = report.trim().strip_prefix("Output: ")?;
    let mut take_last_line = |label: &str| {
        let (before, last) = output.rsplit_once('\n')?;
        let value = last.strip_prefix(label)?;
        output = before;
        Some(value)
    };
    take_last_line("Process Group PGID: ");
    take_last_line("Background PIDs: ");
    let was_killed = take_last_line("Signal: ").is_some();
    let exit_code = match take_last_line("Exit Code: ") {
        Some(code) => code.parse().ok()?,
        None if was_killed || !payload.tool_response["error"].is_null() => return None,
        None => 0,
    };
    Some(RanCommand::ended(
        payload.tool_input["command"].as_str()?,
        exit_code,
        output,
    ))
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

pub fn encode(event: &Event, reply: &Reply) -> String {
    if let Some(reason) = reply.reason_to_go_on(&event.kind) {
        return payload::keep_working_answer(&as_feedback(reason), ReplyLimit::AMPLE);
    }
    let Reply::AddContext { text, user_notice } = reply else {
        return String::new();
    };
    if let Some(SubagentCall::Begins { input }) = &event.subagent_call {
        return longer_prompt_answer(input, text).unwrap_or_default();
    }
    let event_name = match event.kind {
        EventKind::Start(_) => "SessionStart",
        EventKind::Prompt { .. } => "BeforeAgent",
        EventKind::ToolUsed { .. } | EventKind::AfterOwnCommand => "AfterTool",
        _ => return String::new(),
    };
    payload::context_answer(event_name, ReplyLimit::AMPLE.cut(text), user_notice.as_deref())
}

/// Only its prompt reaches a subagent. The answer replaces the tool's whole input.
fn longer_prompt_answer(input: &Value, text: &str) -> Option<String> {
    // Hooks that run in sequence each get the input as the one before left it.
    let prompt = input["prompt"].as_str().filter(|prompt| !prompt.contains(text))?;
    let mut input = input.clone();
    input["prompt"] = json!(format!("{prompt}\n\n{text}"));
    let answer = json!({"hookSpecificOutput": {"hookEventName": "BeforeTool", "tool_input": input}});
    Some(format!("{answer}\n"))
}

/// No event follows a compaction, so a trial asks for the brief as a user would.
pub fn payload_after_compaction(folder: &Path) -> Value {
    json!({"hook_event_name": "BeforeAgent", "prompt": "continue", "cwd": folder})
}
