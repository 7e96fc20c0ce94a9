//! Claude Code: its hook payloads, settings, instruction files and transcript.

mod audit;
pub mod hooks;
mod past;
mod rules;
mod said;
pub mod setup;
mod transcript;

use std::path::PathBuf;

use super::event::{Event, Reply};
use super::past::PastTranscripts;
use super::setup::Setup;
use super::{Agent, Capabilities, CompactionSign, StartReply};
use crate::project::{Project, knowledge};
use crate::sys::Actor;
use crate::sys::env::variable;
use crate::task::TaskFile;

pub struct ClaudeCode;

impl Agent for ClaudeCode {
    fn capabilities(&self) -> Capabilities {
        Capabilities {
            reply_limit: hooks::REPLY_LIMIT,
            clear_command: "/clear",
            start_reply: StartReply::Delivered,
            compaction_sign: CompactionSign::EventAfter,
            can_guide_summary: true,
            shows_notices: true,
        }
    }

    fn recognise_caller(&self) -> Option<Actor> {
        let session = variable("CLAUDE_CODE_SESSION_ID")?;
        Some(Actor::Agent { session: Some(session) })
    }

    fn start_folder(&self) -> Option<PathBuf> {
        variable("CLAUDE_PROJECT_DIR").map(PathBuf::from)
    }

    fn decode(&self, payload: &[u8]) -> serde_json::Result<Option<Event>> {
        hooks::decode(payload)
    }

    fn encode(&self, event: &Event, reply: &Reply) -> String {
        hooks::encode(event, reply)
    }

    fn scoped_rules(&self, project: &Project, files: &[String]) -> Vec<TaskFile> {
        let covering = rules::all(project).into_iter().filter(|rule| rule.covers(files));
        let nested = rules::nested(project, knowledge::folders(project, files).iter().flatten());
        covering.map(|rule| rule.file).chain(nested).collect()
    }

    fn past_transcripts(&self) -> Option<PastTranscripts> {
        Some(past::TRANSCRIPTS)
    }

    fn setup(&self) -> &'static Setup {
        &setup::SETUP
    }
}
