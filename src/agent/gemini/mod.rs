//! Gemini CLI: its hook payloads, settings and transcript.

pub mod hooks;
mod setup;
mod transcript;

use std::path::PathBuf;

use super::event::{Event, Reply};
use super::limit::ReplyLimit;
use super::setup::Setup;
use super::{Agent, Capabilities, CompactionSign, StartReply};
use crate::sys::Actor;
use crate::sys::env::variable;

pub struct Gemini;

impl Agent for Gemini {
    fn capabilities(&self) -> Capabilities {
        Capabilities {
            reply_limit: ReplyLimit::AMPLE,
            clear_command: "/clear",
            // The text is lost after /clear and an interactive resume. With -p it is put in front of the prompt, which
            // then is not expanded as a command, and is missing after a resume.
            start_reply: StartReply::Lost,
            compaction_sign: CompactionSign::Transcript,
            can_guide_summary: false,
            shows_notices: true,
        }
    }

    fn recognise_caller(&self) -> Option<Actor> {
        // The shell gets no session id. `project/state/running.rs` makes up for that.
        variable("GEMINI_CLI")?;
        Some(Actor::Agent { session: None })
    }

    fn start_folder(&self) -> Option<PathBuf> {
        variable("GEMINI_PROJECT_DIR").map(PathBuf::from)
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
