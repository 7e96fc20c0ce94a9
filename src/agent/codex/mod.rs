//! Codex CLI: its hook payloads, settings and transcript.

mod audit;
mod command;
mod editor;
pub mod hooks;
mod past;
mod sandbox;
mod setup;
mod transcript;

use std::path::PathBuf;

use super::event::{Event, Reply};
use super::past::PastTranscripts;
use super::setup::Setup;
use super::{Agent, Capabilities, CompactionSign, StartReply};
use crate::sys::Actor;
use crate::sys::env::variable;

pub struct Codex;

impl Agent for Codex {
    fn capabilities(&self) -> Capabilities {
        Capabilities {
            reply_limit: hooks::REPLY_LIMIT,
            clear_command: "/clear",
            start_reply: StartReply::Delivered,
            compaction_sign: CompactionSign::EventAfter,
            // With OpenAI as the provider, the summary is written out of reach and stored encrypted.
            can_guide_summary: false,
            shows_notices: true,
        }
    }

    fn recognise_caller(&self) -> Option<Actor> {
        let session = variable("CODEX_SESSION_ID")?;
        Some(Actor::Agent { session: Some(session) })
    }

    fn start_folder(&self) -> Option<PathBuf> {
        None
    }

    fn decode(&self, payload: &[u8]) -> serde_json::Result<Option<Event>> {
        hooks::decode(payload)
    }

    fn encode(&self, event: &Event, reply: &Reply) -> String {
        hooks::encode(event, reply)
    }

    fn past_transcripts(&self) -> Option<PastTranscripts> {
        Some(past::TRANSCRIPTS)
    }

    fn setup(&self) -> &'static Setup {
        &setup::SETUP
    }
}
