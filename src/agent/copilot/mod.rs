//! GitHub Copilot CLI: its hook payloads, settings and transcript.

pub mod hooks;
mod transcript;

use std::path::PathBuf;

use anyhow::Result;

use super::audit::AuditItem;
use super::event::{Event, Reply};
use super::install::{InstallAction, InstallSite, Installer, Scope};
use super::limit::ReplyLimit;
use super::{Agent, Capabilities, CompactionSign, StartReply, TIME_AT_TURN_END};
use crate::sys::Actor;
use crate::sys::env::variable;

pub struct Copilot;

impl Agent for Copilot {
    fn name(&self) -> &'static str {
        "Copilot CLI"
    }

    fn key(&self) -> &'static str {
        "copilot"
    }

    fn capabilities(&self) -> Capabilities {
        Capabilities {
            time_at_turn_end: TIME_AT_TURN_END,
            reply_limit: ReplyLimit::AMPLE,
            clear_command: "/clear",
            start_reply: StartReply::Delivered,
            compaction_sign: CompactionSign::EventBefore,
            can_guide_summary: false,
            shows_notices: false,
        }
    }

    fn recognise_caller(&self) -> Option<Actor> {
        let session = variable("COPILOT_AGENT_SESSION_ID")?;
        Some(Actor::Agent { session: Some(session) })
    }

    fn is_running_anothers_hook(&self) -> bool {
        // Only its hooks get this variable. An agent that was started from its shell does not.
        self.start_folder().is_some()
    }

    fn start_folder(&self) -> Option<PathBuf> {
        variable("COPILOT_PROJECT_DIR").map(PathBuf::from)
    }

    fn decode(&self, payload: &[u8]) -> serde_json::Result<Option<Event>> {
        hooks::decode(payload)
    }

    fn encode(&self, event: &Event, reply: &Reply) -> String {
        hooks::encode(&event.kind, reply)
    }

    fn installer<'a>(&self, _: &'a InstallSite, _: Scope, _: InstallAction) -> Result<Box<dyn Installer + 'a>> {
        anyhow::bail!("Copilot CLI has no installer")
    }

    fn outdated_scopes(&self, _: &InstallSite) -> Vec<Scope> {
        Vec::new()
    }

    fn audit(&self, _: &InstallSite) -> Vec<AuditItem> {
        Vec::new()
    }
}
