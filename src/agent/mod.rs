//! Each agent's formats: its events, replies, settings and transcript.

pub mod claude;
pub mod install;

use crate::project::Project;
use crate::sys::Actor;
use crate::task::TaskFile;

/// Every agent that devdocs supports.
pub const AGENTS: &[&dyn Agent] = &[&claude::ClaudeCode];

pub trait Agent: Sync {
    /// The caller, if this process's variables show that this agent started it.
    fn recognise_caller(&self) -> Option<Actor>;

    /// The instruction files that the agent loads only when it reads one of `files`, and that a compaction can
    /// therefore lose. `files` are given from the project.
    fn scoped_rules(&self, project: &Project, files: &[String]) -> Vec<TaskFile>;
}

/// Who started this process.
pub fn detect_caller() -> Actor {
    let recognised = AGENTS.iter().find_map(|agent| agent.recognise_caller());
    recognised.unwrap_or(Actor::Person)
}

/// Every agent's [`Agent::scoped_rules`].
pub fn scoped_rules(project: &Project, files: &[String]) -> Vec<TaskFile> {
    let of_each_agent = AGENTS.iter().flat_map(|agent| agent.scoped_rules(project, files));
    of_each_agent.collect()
}
