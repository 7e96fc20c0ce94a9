//! What Cursor sends to a hook, and what a hook prints in answer. A hook in Claude Code's settings gets the same.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Value, json};

use crate::agent::event::{Event, EventKind, RanCommand, Reply, StartCause};
use crate::agent::limit::ReplyLimit;
use crate::agent::payload::{Payload, lenient};
use crate::agent::typed::{ClientText, as_feedback};
use crate::text::fingerprint;

/// The client drops a longer text whole.
pub const REPLY_LIMIT: ReplyLimit = ReplyLimit::Utf16Units(10_000);

pub const SHELL_TOOL: &str = "Shell";
const EDITING_TOOLS: [&str; 2] = ["Write", "Delete"];
const FAILURE_EVENT: &str = "postToolUseFailure";

/// The fields that only Cursor has. The user's address is among them too, and is never read.
#[derive(Default, Deserialize)]
#[serde(default)]
struct OwnFields {
    /// The agent's shell gets this id, and not `session_id`.
    #[serde(deserialize_with = "lenient")]
    conversation_id: String,
    /// Differs from turn to turn.
    #[serde(deserialize_with = "lenient")]
    generation_id: String,
    #[serde(deserialize_with = "lenient")]
    workspace_roots: Vec<String>,
    /// The agent's reply.
    #[serde(deserialize_with = "lenient")]
    text: String,
    /// JSON, in a string.
    #[serde(deserialize_with = "lenient")]
    tool_output: String,
    #[serde(deserialize_with = "lenient")]
    error_message: String,
    #[serde(deserialize_with = "lenient")]
    failure_type: String,
    #[serde(deserialize_with = "lenient")]
    is_interrupt: bool,
    /// How a turn ended.
    #[serde(deserialize_with = "lenient")]
    status: String,
    /// How often hooks have kept this turn going.
    #[serde(deserialize_with = "lenient")]
    loop_count: u64,
    #[serde(deserialize_with = "lenient")]
    subagent_id: Option<String>,
    #[serde(deserialize_with = "lenient")]
    parent_conversation_id: String,
    /// The call that runs the subagent whose tool this is.
    #[serde(deserialize_with = "lenient")]
    parent_tool_call_id: Option<String>,
}

/// `hook_folder` is the folder of the workspace that the client runs this hook for.
pub fn decode(bytes: &[u8], hook_folder: Option<PathBuf>) -> serde_json::Result<Option<Event>> {
    let payload: Payload = crate::agent::json::parse(bytes)?;
    let own: OwnFields = crate::agent::json::parse(bytes)?;
    let parent = payload.transcript_path.as_deref().and_then(parent_conversation);
    let kind = match payload.hook_event_name.as_str() {
        "sessionStart" if parent.is_none() => EventKind::Start(StartCause::New),
        "subagentStart" => EventKind::Start(StartCause::New),
        "beforeSubmitPrompt" => ClientText::NONE.prompt_event(&payload.prompt),
        "postToolUse" | FAILURE_EVENT => EventKind::ToolUsed {
            edited_files: Vec::from_iter(edited_file(&payload)),
        },
        "preCompact" => EventKind::BeforeCompaction,
        "afterAgentResponse" => EventKind::Replied { text: own.text.clone() },
        // A turn that the user stopped, or that broke down, must not be started again.
        "stop" if own.status == "completed" => EventKind::TurnEnd {
            was_extended: own.loop_count > 0,
            last_reply: String::new(),
        },
        "sessionEnd" => payload.end(),
        _ => return Ok(None),
    };
    let subagent_id = match parent {
        _ if payload.hook_event_name == "subagentStart" => Some(own.subagent_id.clone().unwrap_or_default()),
        Some(_) => Some(own.conversation_id.clone()),
        None => own.parent_tool_call_id.clone(),
    };
    let conversations = [
        &own.parent_conversation_id,
        parent.unwrap_or_default(),
        &own.conversation_id,
    ];
    let session = conversations.into_iter().find(|id| !id.is_empty());
    let is_unique =
        !own.generation_id.is_empty() || payload.tool_use_id.is_some() || matches!(kind, EventKind::Start(_));
    Ok(Some(Event {
        id: is_unique.then(|| fingerprint(bytes)),
        session: session.map(str::to_owned).or(payload.session_id.clone()),
        folder: workspace_folder(&own, hook_folder).or(payload.cwd.clone().filter(|cwd| cwd.is_absolute())),
        in_subagent: subagent_id.is_some(),
        subagent_id,
        command: ran_command(&payload, &own),
        ..payload.event(kind)
    }))
}

/// A subagent is a conversation of its own, and its transcript is `PARENT/subagents/ID.jsonl`.
fn parent_conversation(transcript: &Path) -> Option<&str> {
    let folder = transcript.parent().filter(|folder| folder.ends_with("subagents"))?;
    folder.parent()?.file_name()?.to_str()
}

/// `cwd` is absent from most events, and in the others is that of one command.
fn workspace_folder(own: &OwnFields, hook_folder: Option<PathBuf>) -> Option<PathBuf> {
    let mut roots = own.workspace_roots.iter().map(|root| native_path(root));
    let of_hook = roots.clone().find(|root| Some(root) == hook_folder.as_ref());
    of_hook.or_else(|| roots.next())
}

/// On Windows, the editor writes a folder as in a URL: `/c:/work`.
fn native_path(root: &str) -> PathBuf {
    match root.as_bytes() {
        [b'/', _, b':', ..] if cfg!(windows) => root[1..].into(),
        _ => root.into(),
    }
}

fn edited_file(payload: &Payload) -> Option<PathBuf> {
    if payload.hook_event_name == FAILURE_EVENT || !EDITING_TOOLS.contains(&payload.tool_name.as_str()) {
        return None;
    }
    Some(payload.tool_input["file_path"].as_str()?.into())
}

/// Nothing is known of a command that was refused or interrupted, or that still runs in the background.
fn ran_command(payload: &Payload, own: &OwnFields) -> Option<RanCommand> {
    if payload.tool_name != SHELL_TOOL {
        return None;
    }
    let text = payload.tool_input["command"].as_str()?;
    if payload.hook_event_name == FAILURE_EVENT {
        return (own.failure_type == "error" && !own.is_interrupt).then(|| RanCommand {
            text: text.to_owned(),
            error: Some(own.error_message.clone()),
        });
    }
    let result: Value = crate::agent::json::parse(own.tool_output.as_bytes()).ok()?;
    let output = result["output"].as_str().unwrap_or_default();
    Some(RanCommand::ended(text, result["exitCode"].as_i64()?, output))
}

pub fn encode(event: &EventKind, reply: &Reply) -> String {
    let answer = match (reply.reason_to_go_on(event), reply) {
        // The client sends this as the user's next message.
        (Some(reason), _) => json!({"followup_message": REPLY_LIMIT.cut(&as_feedback(reason))}),
        (None, Reply::AddContext { text, .. }) if !text.is_empty() => {
            json!({"additional_context": REPLY_LIMIT.cut(text)})
        }
        _ => return String::new(),
    };
    format!("{answer}\n")
}

/// No event follows a compaction, so a trial asks for the brief as a user would.
pub fn payload_after_compaction(folder: &Path) -> Value {
    json!({"hook_event_name": "beforeSubmitPrompt", "prompt": "continue", "workspace_roots": [folder]})
}
