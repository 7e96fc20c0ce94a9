//! How each agent's settings list the commands that run devdocs's hook.

use std::time::Duration;

use serde::Serialize;

use super::hook_command::HookCommand;
use crate::sys::shell::ShellProgram;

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
    /// What an earlier version wrote, and `init` replaces.
    pub old_matcher: Option<&'static str>,
    /// An install without this event is only out of date, and not broken.
    pub is_late_addition: bool,
    pub timeout: Duration,
}

impl HookedEvent {
    pub const fn new(name: &'static str, timeout: Duration) -> Self {
        Self {
            name,
            matcher: None,
            old_matcher: None,
            is_late_addition: false,
            timeout,
        }
    }

    pub const fn matching(mut self, matcher: &'static str) -> Self {
        self.matcher = Some(matcher);
        self
    }

    pub const fn added_late(mut self) -> Self {
        self.is_late_addition = true;
        self
    }

    pub const fn once_matching(mut self, matcher: &'static str) -> Self {
        self.old_matcher = Some(matcher);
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
    /// The handlers themselves, each with one command.
    Handler,
}

impl EntryShape {
    pub fn is_group(self) -> bool {
        !matches!(self, Self::HandlerPerShell | Self::Handler)
    }

    /// A handler's key for its main command.
    pub fn main_key(self) -> &'static str {
        match self {
            Self::GroupInSeconds | Self::GroupInMilliseconds | Self::GroupPerSystem | Self::Handler => "command",
            Self::HandlerPerShell => "bash",
        }
    }

    /// A handler's key for a separate command for PowerShell.
    pub fn powershell_key(self) -> Option<&'static str> {
        match self {
            Self::GroupInSeconds | Self::GroupInMilliseconds | Self::Handler => None,
            Self::GroupPerSystem => Some("commandWindows"),
            Self::HandlerPerShell => Some("powershell"),
        }
    }
}

/// One agent's JSON file of hooks.
pub struct HookFormat {
    pub agent_name: &'static str,
    pub events: &'static [HookedEvent],
    pub entry_shape: EntryShape,
    /// On Windows the client runs a hook in Git Bash if there is one. The others always take PowerShell there.
    pub takes_git_bash: bool,
    /// The client runs the hooks of all scopes as one list, and identical commands in it once.
    pub merges_scopes: bool,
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
    Handler {
        command: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        matcher: Option<&'static str>,
        timeout: u64,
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
    /// The shell in which the client runs a hook on this machine, and the command for that.
    pub fn on_this_machine(&self, command: &HookCommand) -> (ShellProgram, String) {
        let shell = if cfg!(windows) && !self.takes_git_bash {
            ShellProgram::PowerShell
        } else {
            ShellProgram::posix_or(ShellProgram::PowerShell)
        };
        match shell {
            ShellProgram::Posix(_) => (shell, command.for_sh()),
            ShellProgram::PowerShell | ShellProgram::Cmd => (shell, command.for_powershell()),
        }
    }

    /// A handler with one command for all systems gets what this machine needs.
    pub fn main_command(&self, command: &HookCommand) -> String {
        match self.entry_shape.powershell_key() {
            Some(_) => command.for_sh(),
            None => self.on_this_machine(command).1,
        }
    }

    pub fn entry(&self, event: &HookedEvent, command: &HookCommand) -> Entry {
        let group = |timeout| Entry::Group {
            matcher: event.matcher,
            hooks: [Handler {
                r#type: "command",
                command: self.main_command(command),
                timeout,
                command_on_windows: self.entry_shape.powershell_key().map(|_| command.for_powershell()),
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
            EntryShape::Handler => Entry::Handler {
                command: self.main_command(command),
                matcher: event.matcher,
                timeout: event.timeout.as_secs(),
            },
        }
    }
}
