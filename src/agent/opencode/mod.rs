//! OpenCode: the plugin that stands in for hooks, and what it sends.

pub mod hooks;
mod setup;

use std::path::PathBuf;

use super::event::{Event, Reply};
use super::limit::ReplyLimit;
use super::setup::Setup;
use super::{Agent, Capabilities, CompactionSign, StartReply};
use crate::sys::Actor;
use crate::sys::env::variable;

pub struct OpenCode;

impl Agent for OpenCode {
    fn capabilities(&self) -> Capabilities {
        Capabilities {
            reply_limit: ReplyLimit::AMPLE,
            clear_command: "/new",
            start_reply: StartReply::Delivered,
            compaction_sign: CompactionSign::EventAfter,
            can_guide_summary: true,
            shows_notices: true,
        }
    }

    fn recognise_caller(&self) -> Option<Actor> {
        // The plugin sets this variable. Without the plugin there is no session id.
        let session = variable("DEVDOCS_OPENCODE_SESSION");
        if session.is_none() {
            variable("OPENCODE_PID")?;
        }
        Some(Actor::Agent { session })
    }

    fn start_folder(&self) -> Option<PathBuf> {
        None
    }

    fn decode(&self, payload: &[u8]) -> serde_json::Result<Option<Event>> {
        hooks::decode(payload)
    }

    fn encode(&self, event: &Event, reply: &Reply) -> String {
        hooks::encode(&event.kind, reply)
    }

    fn setup(&self) -> &'static Setup {
        &setup::SETUP
    }
}
