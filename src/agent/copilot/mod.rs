//! GitHub Copilot CLI: its hook payloads, settings and transcript. Copilot in VS Code runs the same hooks.

pub mod hooks;
mod setup;
mod transcript;

use std::path::PathBuf;

use super::event::{Event, EventKind, Reply};
use super::limit::ReplyLimit;
use super::payload::SenderSigns;
use super::setup::Setup;
use super::{Agent, Capabilities, CompactionSign, StartReply};
use crate::sys::Actor;
use crate::sys::env::variable;

/// The client cuts what comes with a tool's result at 10 KiB, in mid-line.
const LIMIT_AFTER_TOOL: ReplyLimit = ReplyLimit::Utf8Bytes(10_240);
/// The extension in whose folder VS Code keeps its transcripts.
const VS_CODE_EXTENSION: &str = "github.copilot-chat";

pub struct Copilot;

impl Agent for Copilot {
    fn capabilities(&self) -> Capabilities {
        Capabilities {
            reply_limit: ReplyLimit::AMPLE,
            clear_command: "/clear",
            start_reply: StartReply::Delivered,
            compaction_sign: CompactionSign::EventBefore,
            can_guide_summary: false,
            shows_notices: false,
        }
    }

    fn capabilities_at(&self, event: &Event) -> Capabilities {
        let mut capabilities = self.capabilities();
        if matches!(event.kind, EventKind::ToolUsed { .. }) {
            capabilities.reply_limit = LIMIT_AFTER_TOOL;
        }
        capabilities
    }

    fn recognise_caller(&self) -> Option<Actor> {
        let session = variable("COPILOT_AGENT_SESSION_ID")?;
        Some(Actor::Agent { session: Some(session) })
    }

    fn has_sent(&self, signs: &SenderSigns) -> bool {
        let mut folders = signs.transcript_path.split(['/', '\\']);
        let is_vs_code = folders.any(|folder| folder.eq_ignore_ascii_case(VS_CODE_EXTENSION));
        // Only the CLI's hooks get its variable. An agent that was started from its shell does not.
        is_vs_code || signs.is_to_default_hook && self.start_folder().is_some()
    }

    fn start_folder(&self) -> Option<PathBuf> {
        variable("COPILOT_PROJECT_DIR").map(PathBuf::from)
    }

    fn decode(&self, payload: &[u8]) -> serde_json::Result<Option<Event>> {
        hooks::decode(payload)
    }

    fn encode(&self, event: &Event, reply: &Reply) -> String {
        hooks::encode(event, reply)
    }

    fn setup(&self) -> &'static Setup {
        &setup::SETUP
    }
}
