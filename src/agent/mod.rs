//! What differs between coding agents: their hook payloads, settings, instruction files and transcripts.
//!
//! To add an agent, make a folder like `codex/` that implements [`Agent`] and has a [`Setup`], and add it to [`AGENTS`].
//! `init` then installs it and `doctor` audits it. What devdocs does at an event is the same for every agent, and is in
//! `session/`.

pub mod claude;
pub mod codex;
pub mod copilot;
pub mod cursor;
pub mod event;
pub mod gemini;
pub mod json;
pub mod limit;
mod log_file;
pub mod opencode;
pub mod past;
mod patch;
mod payload;
pub mod setup;
mod typed;

use std::path::PathBuf;
use std::time::Duration;

use self::event::{Event, Reply};
use self::limit::ReplyLimit;
use self::past::PastTranscripts;
use self::payload::SenderSigns;
use self::setup::hook_format::TURN_END_TIMEOUT;
use self::setup::{InstallSite, Scope, Setup};
use crate::project::Project;
use crate::project::state::chosen;
pub use crate::sys::env::{HOOKS_VARIABLE, hooks_are_switched_off};
use crate::sys::{Actor, Env};
use crate::task::TaskFile;

/// Every agent that devdocs supports.
pub const AGENTS: &[&dyn Agent] = &[
    &claude::ClaudeCode,
    &codex::Codex,
    &gemini::Gemini,
    &opencode::OpenCode,
    &copilot::Copilot,
    &cursor::Cursor,
];

/// The agent that `hook` answers, and `init` sets up, when none is named.
pub const DEFAULT_AGENT: &dyn Agent = &claude::ClaudeCode;

/// How long the project's commands may run at the end of a turn, in every agent. Half a minute of the hook's time is kept
/// back, since a client discards all that a hook has printed when its time is up.
pub const TIME_AT_TURN_END: Duration = TURN_END_TIMEOUT.saturating_sub(Duration::from_secs(30));

pub trait Agent: Sync {
    /// What `init` installs for the agent, and `doctor` audits.
    fn setup(&self) -> &'static Setup;

    fn name(&self) -> &'static str {
        self.setup().name
    }

    fn key(&self) -> &'static str {
        self.setup().key
    }

    fn capabilities(&self) -> Capabilities;

    /// The same, for an agent that can do less at some events.
    fn capabilities_at(&self, _event: &Event) -> Capabilities {
        self.capabilities()
    }

    /// The caller, if this process's variables show that this agent started it.
    fn recognise_caller(&self) -> Option<Actor>;

    /// Whether a payload is this agent's, whichever hook it came through. For an agent that also runs others' hooks.
    fn has_sent(&self, _signs: &SenderSigns) -> bool {
        false
    }

    /// The folder that the session began in, if the agent tells its hooks.
    fn start_folder(&self) -> Option<PathBuf>;

    /// The event in a hook's input, or `None` for one that devdocs has no use for.
    fn decode(&self, payload: &[u8]) -> serde_json::Result<Option<Event>>;

    /// What the hook prints to give `reply` to `event`.
    fn encode(&self, event: &Event, reply: &Reply) -> String;

    /// How to read the sessions that came before `init`, for an agent whose transcripts devdocs knows.
    fn past_transcripts(&self) -> Option<PastTranscripts> {
        None
    }

    /// The instruction files that the agent loads only when it reads one of `files`, and that a compaction can
    /// therefore lose. `files` are given from the project.
    fn scoped_rules(&self, _project: &Project, _files: &[String]) -> Vec<TaskFile> {
        Vec::new()
    }
}

/// What `session/` must know of an agent to answer it well.
#[derive(Clone, Copy, Debug)]
pub struct Capabilities {
    /// The longest text that one reply can add to the model's context.
    pub reply_limit: ReplyLimit,
    /// What the user types to start afresh with an empty context.
    pub clear_command: &'static str,
    pub start_reply: StartReply,
    pub compaction_sign: CompactionSign,
    /// Whether a hook can instruct the summariser, and read its summary.
    pub can_guide_summary: bool,
    /// Whether a hook can show the user a line that the model does not get.
    pub shows_notices: bool,
}

/// What becomes of the reply to the start of a session.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StartReply {
    Delivered,
    Lost,
}

/// How devdocs learns of a compaction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompactionSign {
    /// The new context has a start event.
    EventAfter,
    /// It is announced, and nothing follows it.
    EventBefore,
    /// Only the transcript shows it.
    Transcript,
}

pub fn with_key(key: Option<&str>) -> &'static dyn Agent {
    let found = AGENTS.iter().find(|agent| Some(agent.key()) == key);
    found.copied().unwrap_or(DEFAULT_AGENT)
}

/// The agent that sent `payload` to the hook whose command names `key`. That need not be the one it was installed for.
pub fn sender(key: Option<&str>, payload: &[u8]) -> serde_json::Result<&'static dyn Agent> {
    let signs = SenderSigns {
        is_to_default_hook: key.is_none(),
        ..json::parse(payload)?
    };
    let recognised = AGENTS.iter().rev().find(|agent| agent.has_sent(&signs));
    Ok(recognised.copied().unwrap_or_else(|| with_key(key)))
}

/// Who started this process. An agent that another one started has the variables of both. Claude Code is most often the
/// outer one, so it is asked last, and an agent that names its session goes before one that does not.
pub fn detect_caller() -> Actor {
    let recognised = AGENTS.iter().rev().filter_map(|agent| agent.recognise_caller());
    let most_telling = recognised.min_by_key(|actor| actor.session().is_none());
    most_telling.unwrap_or(Actor::Person)
}

/// Every agent's [`Agent::scoped_rules`].
pub fn scoped_rules(project: &Project, files: &[String]) -> Vec<TaskFile> {
    let of_each_agent = AGENTS.iter().flat_map(|agent| agent.scoped_rules(project, files));
    of_each_agent.collect()
}

/// Whether `init` has run for this very project, for any agent, and not only for every project of the user's.
pub fn is_set_up_for(env: &Env, project: &Project) -> bool {
    // Settings that are not committed are only in the main checkout.
    let in_main_checkout = |main_checkout| {
        let mut there = env.clone();
        there.cwd = main_checkout;
        Project::find(&there).is_ok_and(|main| has_own_hooks(&there, &main))
    };
    has_own_hooks(env, project)
        || project.dir_in_main_checkout.clone().is_some_and(in_main_checkout)
        || chosen::is_chosen(env, project)
}

fn has_own_hooks(env: &Env, project: &Project) -> bool {
    let site = InstallSite::new(env, project);
    // In the home folder, the settings of a project are the user's own.
    let is_home = env.home.as_ref() == Some(&site.start_folder);
    let mut installs = AGENTS.iter().flat_map(|agent| agent.setup().installs(&site));
    !is_home && installs.any(|install| install.scope != Scope::User && install.has_devdocs())
}
