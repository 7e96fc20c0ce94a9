//! The JSON that an agent gives a command hook, and the forms of an answer. Claude Code set this shape, and Codex,
//! Gemini CLI, Copilot CLI and Cursor follow it with their own names for events and tools.

use std::path::PathBuf;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::{Value, json};

use super::event::{Event, EventKind, StartCause};
use super::limit::ReplyLimit;

/// Any field may be absent, null or of another type in some version of a client.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Payload {
    #[serde(deserialize_with = "lenient")]
    pub hook_event_name: String,
    #[serde(deserialize_with = "lenient")]
    pub session_id: Option<String>,
    #[serde(deserialize_with = "lenient")]
    pub cwd: Option<PathBuf>,
    #[serde(deserialize_with = "lenient")]
    pub transcript_path: Option<PathBuf>,
    /// Present only inside a subagent.
    #[serde(deserialize_with = "lenient")]
    pub agent_id: Option<String>,
    #[serde(deserialize_with = "lenient")]
    pub agent_type: Option<String>,
    /// From Copilot CLI, whose subagents have sessions of their own: the session that sent this one.
    #[serde(deserialize_with = "lenient")]
    pub parent_agent_id: Option<String>,
    #[serde(deserialize_with = "lenient")]
    pub timestamp: String,
    #[serde(deserialize_with = "lenient", alias = "prompt_response")]
    pub last_assistant_message: String,
    #[serde(deserialize_with = "lenient")]
    pub compact_summary: String,
    /// The cause of a SessionStart.
    #[serde(deserialize_with = "lenient")]
    pub source: String,
    /// The cause of a SessionEnd.
    #[serde(deserialize_with = "lenient")]
    pub reason: String,
    #[serde(deserialize_with = "lenient")]
    pub prompt: String,
    #[serde(deserialize_with = "lenient")]
    pub tool_name: String,
    #[serde(deserialize_with = "lenient")]
    pub tool_use_id: Option<String>,
    #[serde(deserialize_with = "lenient")]
    pub stop_hook_active: bool,
    /// Why a tool failed.
    #[serde(deserialize_with = "lenient")]
    pub error: String,
    pub tool_input: Value,
    pub tool_response: Value,
    /// Copilot CLI's name for the response.
    pub tool_result: Value,
    /// Sent only to a status line.
    pub context_window: Value,
}

/// What shows which client is calling a hook.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct SenderSigns {
    #[serde(deserialize_with = "lenient")]
    pub cursor_version: Option<String>,
    #[serde(deserialize_with = "lenient")]
    pub transcript_path: String,
    /// The hook's command names no agent, and so is Claude Code's.
    #[serde(skip)]
    pub is_to_default_hook: bool,
}

/// A value of the wrong type counts as absent.
pub fn lenient<'de, D: Deserializer<'de>, T: DeserializeOwned + Default>(deserializer: D) -> Result<T, D::Error> {
    Ok(T::deserialize(Value::deserialize(deserializer)?).unwrap_or_default())
}

impl Payload {
    pub fn start(&self) -> EventKind {
        EventKind::Start(match self.source.as_str() {
            "startup" | "new" => StartCause::New,
            "resume" => StartCause::Resumed,
            "fork" => StartCause::Forked,
            "clear" => StartCause::Cleared,
            "compact" => StartCause::Compacted,
            _ => StartCause::Unknown,
        })
    }

    /// Claude Code's summariser runs as a subagent too, but one of an empty type.
    pub fn is_of_named_subagent(&self) -> bool {
        self.agent_id.is_some() && self.agent_type.as_deref() != Some("")
    }

    pub fn turn_end(&self) -> EventKind {
        EventKind::TurnEnd {
            was_extended: self.stop_hook_active,
            last_reply: self.last_assistant_message.clone(),
        }
    }

    pub fn end(&self) -> EventKind {
        EventKind::End {
            was_cleared: self.reason == "clear",
        }
    }

    /// The event with its session, its folder and any prompt. The caller adds what only it can read.
    pub fn event(&self, kind: EventKind) -> Event {
        Event {
            said: Vec::from_iter(kind.typed()),
            kind,
            id: None,
            session: self.session_id.clone(),
            folder: self.cwd.clone(),
            transcript: None,
            reported_tokens: None,
            in_subagent: self.agent_id.is_some(),
            subagent_id: self.agent_id.clone(),
            subagent_call: None,
            command: None,
        }
    }
}

/// A reply must name the event that it answers.
pub fn event_name(event: &Event) -> &'static str {
    match event.kind {
        EventKind::Start(StartCause::New) if event.in_subagent => "SubagentStart",
        EventKind::Start(_) => "SessionStart",
        EventKind::Prompt { .. } => "UserPromptSubmit",
        EventKind::PlanProposed { .. } | EventKind::BeforeOwnCommand => "PreToolUse",
        EventKind::PlanApproved { .. } | EventKind::ToolUsed { .. } | EventKind::AfterOwnCommand => "PostToolUse",
        EventKind::BeforeCompaction => "PreCompact",
        EventKind::Summarised { .. } => "PostCompact",
        EventKind::Replied { .. } | EventKind::TurnEnd { .. } => "Stop",
        EventKind::End { .. } => "SessionEnd",
    }
}

/// The answer that adds `text` to the context at the event of that name.
pub fn context_answer(event_name: &str, text: &str, user_notice: Option<&str>) -> String {
    let mut output = json!({"hookSpecificOutput": {"hookEventName": event_name, "additionalContext": text}});
    if let Some(notice) = user_notice {
        output["systemMessage"] = json!(notice);
    }
    format!("{output}\n")
}

/// The answer that keeps a turn going.
pub fn keep_working_answer(reason: &str, limit: ReplyLimit) -> String {
    format!("{}\n", json!({"decision": "block", "reason": limit.cut(reason)}))
}
