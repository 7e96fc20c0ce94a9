//! The commands that run devdocs's hook, and how each agent's settings list them.

use std::time::Duration;

use serde::Serialize;

use super::Scope;

/// What every handler that runs the hook contains, a hand-written one too.
pub const BARE_HOOK_COMMAND: &str = "devdocs hook";

pub const USUAL_TIMEOUT: Duration = Duration::from_secs(15);
pub const COMPACTION_TIMEOUT: Duration = Duration::from_secs(30);
/// The end of a turn runs the `verify` commands, so it gets far longer than the other events.
pub const TURN_END_TIMEOUT: Duration = Duration::from_secs(600);
/// A user who quits waits for this one.
pub const SESSION_END_TIMEOUT: Duration = Duration::from_secs(5);

pub struct HookedEvent {
    pub name: &'static str,
    /// Limits the hook to one tool or one cause.
    pub matcher: Option<&'static str>,
    pub timeout: Duration,
    /// Only saving at a compaction needs it, so the brief arrives without it.
    pub is_for_autosave: bool,
}

impl HookedEvent {
    pub const fn new(name: &'static str, timeout: Duration) -> Self {
        Self {
            name,
            matcher: None,
            timeout,
            is_for_autosave: false,
        }
    }

    pub const fn matching(mut self, matcher: &'static str) -> Self {
        self.matcher = Some(matcher);
        self
    }

    pub const fn for_autosave(mut self) -> Self {
        self.is_for_autosave = true;
        self
    }
}

/// The command line of one agent's hooks in one scope.
#[derive(Clone)]
pub struct HookCommand {
    /// What a handler must contain to count, a hand-written one too.
    pub essence: String,
    /// The program and its arguments.
    pub words: String,
    /// What `init` wrote in an earlier release. It is replaced, and taken out by a removal.
    pub earlier: Option<&'static str>,
}

impl HookCommand {
    /// The user's hook says that it is the user's, so that an event which the project's hook gets too is answered once.
    pub fn for_agent(key: &str, scope: Scope) -> Self {
        let essence = format!("{BARE_HOOK_COMMAND} --agent {key}");
        let words = match scope {
            Scope::User => format!("{essence} --user"),
            Scope::Project | Scope::Local => essence.clone(),
        };
        Self {
            essence,
            words,
            earlier: None,
        }
    }

    /// A teammate without the binary sees no error, and no failure can become the exit status that rejects a prompt or
    /// a tool. Without the binary `cat` takes the event, since a client reports a pipe that closes before it has
    /// written everything. There is no `$`, which Gemini CLI would expand.
    pub fn for_sh(&self) -> String {
        let words = &self.words;
        format!("command -v devdocs >/dev/null 2>&1 || {{ cat >/dev/null 2>&1; exit 0; }}; {words} || exit 0")
    }

    fn for_powershell(&self) -> String {
        let words = &self.words;
        format!("if (Get-Command devdocs -ErrorAction SilentlyContinue) {{ {words} }}; exit 0")
    }

    /// Whether some version of `init` wrote `command`.
    pub fn is_own(&self, command: &str) -> bool {
        command == self.for_sh() || Some(command) == self.earlier
    }
}

/// What the list of an event holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EntryShape {
    /// Groups of handlers, with timeouts in seconds.
    GroupInSeconds,
    GroupInMilliseconds,
    /// The handlers themselves, each with a command for bash and one for PowerShell.
    HandlerPerShell,
}

/// One agent's JSON file of hooks.
pub struct HookFormat {
    pub agent_name: &'static str,
    pub events: &'static [HookedEvent],
    pub entry_shape: EntryShape,
    pub allows_comments: bool,
    /// The file with nothing in it.
    pub empty_file: &'static str,
}

pub const EMPTY_OBJECT: &str = "{}\n";

/// One element of an event's list. The fields are written in this order.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Entry {
    Group {
        #[serde(skip_serializing_if = "Option::is_none")]
        matcher: Option<&'static str>,
        hooks: [Handler; 1],
    },
    HandlerPerShell {
        r#type: &'static str,
        bash: String,
        powershell: String,
        #[serde(rename = "timeoutSec")]
        timeout_seconds: u64,
    },
}

#[derive(Serialize)]
pub struct Handler {
    r#type: &'static str,
    command: String,
    timeout: u64,
}

impl HookFormat {
    pub fn entry(&self, event: &HookedEvent, command: &HookCommand) -> Entry {
        let group = |timeout| Entry::Group {
            matcher: event.matcher,
            hooks: [Handler {
                r#type: "command",
                command: command.for_sh(),
                timeout,
            }],
        };
        match self.entry_shape {
            EntryShape::GroupInSeconds => group(event.timeout.as_secs()),
            EntryShape::GroupInMilliseconds => group(event.timeout.as_millis() as u64),
            EntryShape::HandlerPerShell => Entry::HandlerPerShell {
                r#type: "command",
                bash: command.for_sh(),
                powershell: command.for_powershell(),
                timeout_seconds: event.timeout.as_secs(),
            },
        }
    }
}
