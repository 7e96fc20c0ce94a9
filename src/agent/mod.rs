//! What differs between coding agents: their hook payloads, settings, instruction files and transcripts.
//!
//! To add an agent, make a folder like `claude/` that implements [`Agent`], and add it to [`AGENTS`]. `init` then
//! installs it and `doctor` audits it. Its hooks must run `devdocs hook --agent KEY`. What devdocs does at an event is
//! the same for every agent, and is in `session/`.

pub mod audit;
pub mod claude;
pub mod event;
pub mod install;
mod json;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use self::audit::AuditItem;
use self::event::{Event, Reply};
use self::install::{InstallAction, InstallSite, Installer, Scope};
use crate::project::Project;
use crate::sys::Actor;
use crate::sys::env::variable;
use crate::task::TaskFile;

/// Every agent that devdocs supports.
pub const AGENTS: &[&dyn Agent] = &[&claude::ClaudeCode];

/// The agent that a hook answers when its command names none.
const DEFAULT_AGENT: &dyn Agent = &claude::ClaudeCode;

/// Set to `off`, this variable silences the hooks of every agent.
pub const HOOKS_VARIABLE: &str = "DEVDOCS_HOOKS";

pub trait Agent: Sync {
    /// The product's name, for messages.
    fn name(&self) -> &'static str;

    /// The short name that the agent's hook command gives.
    fn key(&self) -> &'static str;

    fn capabilities(&self) -> Capabilities;

    /// The caller, if this process's variables show that this agent started it.
    fn recognise_caller(&self) -> Option<Actor>;

    /// The folder that the session began in, if the agent tells its hooks.
    fn start_folder(&self) -> Option<PathBuf>;

    /// The event in a hook's input, or `None` for one that devdocs has no use for.
    fn decode(&self, payload: &[u8]) -> serde_json::Result<Option<Event>>;

    /// What the hook prints to give `reply` to `event`.
    fn encode(&self, event: &Event, reply: &Reply) -> String;

    /// The instruction files that the agent loads only when it reads one of `files`, and that a compaction can
    /// therefore lose. `files` are given from the project.
    fn scoped_rules(&self, project: &Project, files: &[String]) -> Vec<TaskFile>;

    /// What adds devdocs to the agent's files, or takes it out.
    fn installer<'a>(
        &self,
        site: &'a InstallSite,
        scope: Scope,
        action: InstallAction,
    ) -> Result<Box<dyn Installer + 'a>>;

    /// The scopes in which devdocs is installed, and `init` would bring the hooks up to date.
    fn outdated_scopes(&self, site: &InstallSite) -> Vec<Scope>;

    /// Whether the set-up works, and what in it could keep notes from coming back.
    fn audit(&self, site: &InstallSite) -> Vec<AuditItem>;
}

/// What `session/` must know of an agent to answer it well.
#[derive(Clone, Copy, Debug)]
pub struct Capabilities {
    /// The longest text that one reply can add to the model's context, in UTF-16 units.
    pub max_reply_len: usize,
    /// How long the project's commands may run at the end of a turn before the agent gives up on the hook.
    pub time_at_turn_end: Duration,
    /// What the user types to start afresh with an empty context.
    pub clear_command: &'static str,
}

/// The agent whose hook is running.
pub fn with_key(key: Option<&str>) -> &'static dyn Agent {
    let named = AGENTS.iter().find(|agent| Some(agent.key()) == key);
    named.copied().unwrap_or(DEFAULT_AGENT)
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

pub fn hooks_are_switched_off() -> bool {
    variable(HOOKS_VARIABLE).is_some_and(|value| value.eq_ignore_ascii_case("off"))
}
