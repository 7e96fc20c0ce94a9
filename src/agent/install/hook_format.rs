//! How each agent's settings list the commands that run devdocs's hook.

use std::time::Duration;

use serde::Serialize;

use super::hook_command::HookCommand;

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

/// What the list of an event holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EntryShape {
    /// Groups of handlers, with timeouts in seconds.
    GroupInSeconds,
    GroupInMilliseconds,
    /// As `GroupInSeconds`, and each handler has a second command for Windows.
    GroupPerSystem,
    /// The handlers themselves, each with a command for bash and one for PowerShell.
    HandlerPerShell,
}

impl EntryShape {
    /// What a handler's `command` or `bash` is.
    pub fn main_command(self, command: &HookCommand) -> String {
        if self.has_powershell_command() {
            command.for_sh()
        } else {
            command.for_any_shell()
        }
    }

    /// Whether a handler has a separate command for PowerShell.
    fn has_powershell_command(self) -> bool {
        match self {
            Self::GroupInSeconds | Self::GroupInMilliseconds => false,
            Self::GroupPerSystem | Self::HandlerPerShell => true,
        }
    }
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
    #[serde(rename = "commandWindows", skip_serializing_if = "Option::is_none")]
    command_on_windows: Option<String>,
}

impl HookFormat {
    pub fn entry(&self, event: &HookedEvent, command: &HookCommand) -> Entry {
        let group = |timeout| Entry::Group {
            matcher: event.matcher,
            hooks: [Handler {
                r#type: "command",
                command: self.entry_shape.main_command(command),
                timeout,
                command_on_windows: self
                    .entry_shape
                    .has_powershell_command()
                    .then(|| command.for_powershell()),
            }],
        };
        match self.entry_shape {
            EntryShape::GroupInSeconds | EntryShape::GroupPerSystem => group(event.timeout.as_secs()),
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
