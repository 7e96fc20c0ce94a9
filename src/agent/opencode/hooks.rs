//! What devdocs's plugin for OpenCode sends to the hook, and what it gets back. OpenCode has no command hooks, so this
//! form is devdocs's own. Installed plugins outlive an upgrade: add to it, and change nothing.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Value, json};

use crate::agent::event::{Event, EventKind, RanCommand, Reply, StartCause};
use crate::agent::patch::{self, PATCH_TOOL};
use crate::agent::typed::{ClientText, as_feedback};

const EDITING_TOOLS: [&str; 3] = ["write", "edit", "multiedit"];
const SHELL_TOOL: &str = "bash";

#[derive(Default, Deserialize)]
#[serde(default)]
struct PluginMessage {
    event: String,
    session_id: Option<String>,
    cwd: Option<PathBuf>,
    in_subagent: bool,
    subagent_id: Option<String>,
    /// The usage of the last request.
    tokens: Option<u64>,
    /// Of a start.
    cause: String,
    /// The prompt, the summary, the last reply or what a failed command printed.
    text: String,
    tool: String,
    args: Value,
    /// Of a shell command that ran to its end.
    exit_code: Option<i64>,
    was_extended: bool,
}

impl PluginMessage {
    fn start_cause(&self) -> StartCause {
        match self.cause.as_str() {
            "new" => StartCause::New,
            "resumed" => StartCause::Resumed,
            "compacted" => StartCause::Compacted,
            _ => StartCause::Unknown,
        }
    }

    fn ran_command(&self) -> Option<RanCommand> {
        if self.tool != SHELL_TOOL {
            return None;
        }
        Some(RanCommand::ended(
            self.args["command"].as_str()?,
            self.exit_code?,
            &self.text,
        ))
    }

    fn edited_files(&self) -> Vec<PathBuf> {
        if self.tool == PATCH_TOOL {
            return patch::files_in(self.args["patchText"].as_str().unwrap_or_default());
        }
        match self.args["filePath"].as_str() {
            Some(path) if EDITING_TOOLS.contains(&self.tool.as_str()) => vec![path.into()],
            _ => Vec::new(),
        }
    }
}

pub fn decode(bytes: &[u8]) -> serde_json::Result<Option<Event>> {
    let message: PluginMessage = crate::agent::json::parse(bytes)?;
    let command = message.ran_command();
    let kind = match message.event.as_str() {
        "start" => EventKind::Start(message.start_cause()),
        "prompt" => ClientText::NONE.prompt_event(&message.text),
        "tool_used" => EventKind::ToolUsed {
            edited_files: message.edited_files(),
        },
        "before_compaction" => EventKind::BeforeCompaction,
        "summarised" => EventKind::Summarised { summary: message.text },
        "turn_end" => EventKind::TurnEnd {
            was_extended: message.was_extended,
            last_reply: message.text,
        },
        "end" => EventKind::End { was_cleared: false },
        _ => return Ok(None),
    };
    Ok(Some(Event {
        said: Vec::from_iter(kind.typed()),
        kind,
        command,
        session: message.session_id,
        folder: message.cwd,
        transcript: None,
        reported_tokens: message.tokens,
        in_subagent: message.in_subagent,
        subagent_id: message.subagent_id,
        subagent_call: None,
        id: None,
    }))
}

/// The plugin knows from the event where the text goes.
pub fn encode(event: &EventKind, reply: &Reply) -> String {
    let answer = match (reply.reason_to_go_on(event), reply) {
        (Some(reason), _) => json!({"text": as_feedback(reason)}),
        (None, Reply::AddContext { text, user_notice }) => json!({"text": text, "notice": user_notice}),
        (None, Reply::GuideSummary { instructions }) => json!({"text": instructions}),
        (None, _) => return String::new(),
    };
    format!("{answer}\n")
}

/// What the plugin sends once the client has compacted a conversation in `folder`.
pub fn payload_after_compaction(folder: &Path) -> Value {
    json!({"event": "start", "cause": "compacted", "cwd": folder})
}
