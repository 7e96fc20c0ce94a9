//! Claude Code's formats and nothing else: events, settings, skills, memory files, rules and transcripts.

pub mod event;
pub mod rules;
pub mod settings;
pub mod transcript;

use super::Agent;
use crate::project::{Project, knowledge};
use crate::sys::Actor;
use crate::sys::env::variable;
use crate::task::TaskFile;

pub struct ClaudeCode;

impl Agent for ClaudeCode {
    fn recognise_caller(&self) -> Option<Actor> {
        let session = variable("CLAUDE_CODE_SESSION_ID")?;
        Some(Actor::Agent { session: Some(session) })
    }

    fn scoped_rules(&self, project: &Project, files: &[String]) -> Vec<TaskFile> {
        let covering = rules::all(project).into_iter().filter(|rule| rule.covers(files));
        let nested = rules::nested(project, knowledge::folders(project, files).iter().flatten());
        covering.map(|rule| rule.file).chain(nested).collect()
    }
}
