//! What Claude Code sends to a hook or a status line, and what a hook prints in answer.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::{said, transcript};
use crate::agent::event::{Event, EventKind, RanCommand, Reply, StartCause, Transcript};
use crate::agent::limit::ReplyLimit;
use crate::agent::payload::{self, Payload};

/// The most that a hook may add to the context. One more, and the client keeps only the first 2,000.
pub const REPLY_LIMIT: ReplyLimit = ReplyLimit::Utf16Units(10_000);

/// The tool that asks the user to approve a plan.
pub const PLAN_TOOL: &str = "ExitPlanMode";
const EDITING_TOOLS: [&str; 4] = ["Edit", "Write", "MultiEdit", "NotebookEdit"];
const SHELL_TOOLS: [&str; 2] = ["Bash", "PowerShell"];
/// The shell tools, as a hook's matcher.
pub const SHELL_MATCHER: &str = "Bash|PowerShell";
const FAILURE_EVENT: &str = "PostToolUseFailure";
/// Any other error is of a command that was refused or interrupted, and says nothing about the command.
const FAILURE_OPENING: &str = "Exit code";

fn ran_command(payload: &Payload) -> Option<RanCommand> {
    let has_failed = payload.hook_event_name == FAILURE_EVENT;
    if !SHELL_TOOLS.contains(&payload.tool_name.as_str()) || has_failed && !payload.error.starts_with(FAILURE_OPENING) {
        return None;
    }
    Some(RanCommand {
        text: payload.tool_input["command"].as_str()?.to_owned(),
        error: has_failed.then(|| payload.error.clone()),
    })
}

fn edited_file(payload: &Payload) -> Option<PathBuf> {
    if !EDITING_TOOLS.contains(&payload.tool_name.as_str()) {
        return None;
    }
    let input = &payload.tool_input;
    Some(input["file_path"].as_str().or(input["notebook_path"].as_str())?.into())
}

/// The plan is in the tool's input before the approval, and in its response after it.
fn plan_in(payload: &Payload) -> Option<String> {
    let plan = payload.tool_response["plan"]
        .as_str()
        .or(payload.tool_input["plan"].as_str())?;
    if payload.tool_name != PLAN_TOOL || plan.trim().is_empty() {
        return None;
    }
    Some(plan.to_owned())
}

pub fn decode(bytes: &[u8]) -> serde_json::Result<Option<Event>> {
    let payload: Payload = crate::agent::json::parse(bytes)?;
    // The summariser runs as a subagent of an empty type, but on the user's own conversation.
    let is_summariser = payload.hook_event_name == "SubagentStop" && payload.agent_type.as_deref() == Some("");
    let kind = match payload.hook_event_name.as_str() {
        "SessionStart" => payload.start(),
        "SubagentStart" if payload.is_of_named_subagent() => EventKind::Start(StartCause::New),
        // A plan is not the user's words, but it is what the user asks for.
        "UserPromptSubmit" => match payload.prompt.strip_prefix(said::PLAN_OPENING) {
            Some(plan) => EventKind::Prompt { text: plan.to_owned() },
            None => said::CLIENT_TEXT.prompt_event(&payload.prompt),
        },
        "PreToolUse" => match plan_in(&payload) {
            Some(plan) => EventKind::PlanProposed { plan },
            None => return Ok(None),
        },
        "PostToolUse" => match plan_in(&payload) {
            Some(plan) => EventKind::PlanApproved { plan },
            None => EventKind::ToolUsed {
                edited_files: Vec::from_iter(edited_file(&payload)),
            },
        },
        FAILURE_EVENT if ran_command(&payload).is_some() => EventKind::ToolUsed {
            edited_files: Vec::new(),
        },
        "PreCompact" => EventKind::BeforeCompaction,
        "SubagentStop" if is_summariser => EventKind::Summarised {
            summary: payload.last_assistant_message.clone(),
        },
        "PostCompact" => EventKind::Summarised {
            summary: payload.compact_summary.clone(),
        },
        "Stop" => payload.turn_end(),
        "SessionEnd" => payload.end(),
        _ => return Ok(None),
    };
    let mut event = payload.event(kind);
    if payload.hook_event_name == "PostToolUse" && payload.tool_name == said::QUESTION_TOOL {
        event.said = said::answers(&payload.tool_response);
    }
    Ok(Some(Event {
        command: ran_command(&payload),
        transcript: payload.transcript_path.map(|path| Transcript {
            read_said: Some(transcript::said_since),
            ..Transcript::new(path, transcript::tokens_in_use)
        }),
        in_subagent: event.in_subagent && !is_summariser,
        ..event
    }))
}

pub fn encode(event: &Event, reply: &Reply) -> String {
    match reply {
        Reply::Silence => String::new(),
        Reply::GuideSummary { instructions } => format!("{}\n", REPLY_LIMIT.cut(instructions)),
        Reply::KeepWorking { reason } => payload::keep_working_answer(reason, REPLY_LIMIT),
        Reply::AddContext { text, user_notice } => {
            payload::context_answer(event_name(event), REPLY_LIMIT.cut(text), user_notice.as_deref())
        }
    }
}

fn event_name(event: &Event) -> &'static str {
    if event.command.as_ref().is_some_and(|command| command.error.is_some()) {
        return FAILURE_EVENT;
    }
    payload::event_name(event)
}

/// What the client sends once it has compacted a conversation in `folder`.
pub fn payload_after_compaction(folder: &Path) -> Value {
    json!({"hook_event_name": "SessionStart", "source": "compact", "cwd": folder})
}

/// What the client tells its status line.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct StatusLineInput {
    pub session: Option<String>,
    pub folder: Option<PathBuf>,
    /// How full the context is. No hook is told this.
    pub context_percent: Option<u8>,
}

pub fn decode_status_line(bytes: &[u8]) -> serde_json::Result<StatusLineInput> {
    let payload: Payload = crate::agent::json::parse(bytes)?;
    let used = payload.context_window["used_percentage"].as_f64();
    Ok(StatusLineInput {
        session: payload.session_id,
        folder: payload.cwd,
        context_percent: used.map(|percent| percent.round().clamp(0.0, 100.0) as u8),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn event(payload: &Value) -> Option<Event> {
        decode(payload.to_string().as_bytes()).unwrap()
    }

    /// Also checks that a reply would name the event as the payload did.
    fn kind(payload: Value) -> EventKind {
        let event = event(&payload).unwrap();
        assert_eq!(event_name(&event), payload["hook_event_name"]);
        event.kind
    }

    #[test]
    fn a_start_has_its_cause() {
        for (source, cause) in [
            ("startup", StartCause::New),
            ("resume", StartCause::Resumed),
            ("fork", StartCause::Forked),
            ("clear", StartCause::Cleared),
            ("compact", StartCause::Compacted),
            ("teleport", StartCause::Unknown),
        ] {
            assert_eq!(
                kind(json!({"hook_event_name": "SessionStart", "source": source})),
                EventKind::Start(cause)
            );
        }
    }

    #[test]
    fn a_prompt_has_its_text_and_its_session() {
        let payload = json!({
            "hook_event_name": "UserPromptSubmit", "prompt": "Round the totals", "session_id": "s-7",
            "cwd": "/shop", "transcript_path": "/logs/s-7.jsonl",
        });
        let event = event(&payload).unwrap();
        assert_eq!(event.session.as_deref(), Some("s-7"));
        assert_eq!(event.folder, Some("/shop".into()));
        assert_eq!(event.transcript.unwrap().path, Path::new("/logs/s-7.jsonl"));
        assert!(!event.in_subagent);
        assert_eq!(
            kind(payload),
            EventKind::Prompt {
                text: "Round the totals".into()
            }
        );
    }

    #[test]
    fn a_plan_is_proposed_and_then_approved_as_the_user_left_it() {
        let mut payload =
            json!({"hook_event_name": "PreToolUse", "tool_name": "ExitPlanMode", "tool_input": {"plan": "# Draft"}});
        assert_eq!(
            kind(payload.clone()),
            EventKind::PlanProposed { plan: "# Draft".into() }
        );
        payload["hook_event_name"] = json!("PostToolUse");
        payload["tool_response"] = json!({"plan": "# Amended"});
        assert_eq!(
            kind(payload),
            EventKind::PlanApproved {
                plan: "# Amended".into()
            }
        );
    }

    #[test]
    fn only_an_editing_tool_has_an_edited_file() {
        for (tool, input, edited) in [
            ("Write", json!({"file_path": "cart.rs"}), Some("cart.rs")),
            (
                "NotebookEdit",
                json!({"notebook_path": "sales.ipynb"}),
                Some("sales.ipynb"),
            ),
            ("Read", json!({"file_path": "cart.rs"}), None),
        ] {
            let payload = json!({"hook_event_name": "PostToolUse", "tool_name": tool, "tool_input": input});
            assert_eq!(
                kind(payload),
                EventKind::ToolUsed {
                    edited_files: Vec::from_iter(edited.map(PathBuf::from))
                }
            );
        }
    }

    #[test]
    fn a_compaction_a_stop_and_an_end_are_told_apart() {
        assert_eq!(
            kind(json!({"hook_event_name": "PreCompact", "trigger": "auto"})),
            EventKind::BeforeCompaction
        );
        for was_extended in [false, true] {
            let payload =
                json!({"hook_event_name": "Stop", "stop_hook_active": was_extended, "last_assistant_message": "Done."});
            let last_reply = "Done.".to_owned();
            assert_eq!(
                kind(payload),
                EventKind::TurnEnd {
                    was_extended,
                    last_reply
                }
            );
        }
        for (reason, was_cleared) in [("clear", true), ("logout", false)] {
            assert_eq!(
                kind(json!({"hook_event_name": "SessionEnd", "reason": reason})),
                EventKind::End { was_cleared }
            );
        }
    }

    #[test]
    fn a_field_of_the_wrong_type_counts_as_absent() {
        let event = event(&json!({"hook_event_name": "Stop", "session_id": 7, "agent_id": "helper"})).unwrap();
        assert_eq!(event.session, None);
        assert!(event.in_subagent);
    }

    #[test]
    fn other_events_are_passed_over() {
        assert!(event(&json!({"hook_event_name": "Notification"})).is_none());
        assert!(event(&json!({"hook_event_name": "PreToolUse", "tool_name": "Bash"})).is_none());
    }

    #[test]
    fn the_status_line_learns_how_full_the_context_is() {
        let input = decode_status_line(br#"{"context_window": {"used_percentage": 41.6}}"#).unwrap();
        assert_eq!(input.context_percent, Some(42));
    }
}
