//! Cursor, the editor and its CLI: its hook payloads and settings.

mod hooks;
mod setup;

use std::path::PathBuf;

use super::event::{Event, Reply};
use super::payload::SenderSigns;
use super::setup::Setup;
use super::{Agent, Capabilities, CompactionSign, StartReply};
use crate::sys::Actor;
use crate::sys::env::variable;

pub struct Cursor;

impl Agent for Cursor {
    fn capabilities(&self) -> Capabilities {
        Capabilities {
            reply_limit: hooks::REPLY_LIMIT,
            clear_command: "/clear",
            start_reply: StartReply::Delivered,
            compaction_sign: CompactionSign::EventBefore,
            can_guide_summary: false,
            shows_notices: false,
        }
    }

    fn recognise_caller(&self) -> Option<Actor> {
        let session = variable("CURSOR_CONVERSATION_ID");
        (session.is_some() || variable("CURSOR_AGENT").is_some()).then_some(Actor::Agent { session })
    }

    fn has_sent(&self, signs: &SenderSigns) -> bool {
        signs.cursor_version.is_some()
    }

    fn start_folder(&self) -> Option<PathBuf> {
        variable("CURSOR_PROJECT_DIR").map(PathBuf::from)
    }

    fn decode(&self, payload: &[u8]) -> serde_json::Result<Option<Event>> {
        hooks::decode(payload, self.start_folder())
    }

    fn encode(&self, event: &Event, reply: &Reply) -> String {
        hooks::encode(&event.kind, reply)
    }

    fn setup(&self) -> &'static Setup {
        &setup::SETUP
    }
}
