//! What happens in a session and what devdocs answers, in terms that belong to no one agent.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::project::state::listening::Bookmark;
use crate::task::said::Message;

#[derive(Debug)]
pub struct Event {
    pub kind: EventKind,
    /// The same in every report of this event and in no other, from an agent whose payloads allow that.
    pub id: Option<u64>,
    /// The session's id. A subagent has its parent's.
    pub session: Option<String>,
    /// The agent's working folder, which need not be the hook's.
    pub folder: Option<PathBuf>,
    pub transcript: Option<Transcript>,
    /// How many tokens the context holds, from an agent that tells it and has no transcript to read.
    pub reported_tokens: Option<u64>,
    pub in_subagent: bool,
    /// Tells one subagent from another, in an agent that names them.
    pub subagent_id: Option<String>,
    /// From an agent whose subagents' events look like the session's own.
    pub subagent_call: Option<SubagentCall>,
    /// The user's own words in the event: a prompt, or the answers to questions.
    pub said: Vec<Message>,
    /// The shell command that has just ended, if that was the tool.
    pub command: Option<RanCommand>,
}

/// The tool call that runs a subagent.
#[derive(Debug)]
pub enum SubagentCall {
    /// The reply must repeat the tool's input.
    Begins {
        input: Value,
    },
    Ended,
}

#[derive(Debug, PartialEq, Eq)]
pub struct RanCommand {
    pub text: String,
    /// What it printed, if it failed.
    pub error: Option<String>,
}

impl RanCommand {
    /// A failure is worded as Claude Code words it.
    pub fn ended(text: &str, exit_code: i64, output: &str) -> Self {
        Self {
            text: text.to_owned(),
            error: (exit_code != 0).then(|| format!("Exit code {exit_code}\n{output}")),
        }
    }
}

#[derive(Debug, PartialEq, Eq)]
pub enum EventKind {
    /// The model begins with a new context. A subagent that has just been sent is `New`.
    Start(StartCause),
    /// A turn begins. `text` is what the user typed, and is empty if the client wrote the prompt itself.
    Prompt {
        text: String,
    },
    /// The agent is about to ask the user to approve a plan.
    PlanProposed {
        plan: String,
    },
    PlanApproved {
        plan: String,
    },
    /// Any other tool has finished.
    ToolUsed {
        edited_files: Vec<PathBuf>,
    },
    /// The agent is about to run a shell command that may call devdocs. Only an agent whose shell has no session id
    /// reports this.
    BeforeOwnCommand,
    /// That command has finished.
    AfterOwnCommand,
    /// The conversation is about to be replaced by a summary.
    BeforeCompaction,
    /// The summary that replaces the conversation has been written. An agent may report one summary twice: before the
    /// new context starts, and after.
    Summarised {
        summary: String,
    },
    /// The agent has answered the user. Only an agent whose `TurnEnd` lacks the reply reports this.
    Replied {
        text: String,
    },
    /// The agent is about to hand back to the user. `was_extended` if a hook has already kept this turn going.
    TurnEnd {
        was_extended: bool,
        last_reply: String,
    },
    /// The session is over. `was_cleared` if the user cleared the context, so that another session follows at once.
    End {
        was_cleared: bool,
    },
}

impl Event {
    /// How many tokens the model's context holds.
    pub fn tokens_in_use(&self) -> Option<u64> {
        match &self.transcript {
            Some(transcript) => (transcript.count_tokens)(&transcript.path),
            None => self.reported_tokens,
        }
    }
}

impl EventKind {
    /// The user's message, if this is a prompt that has one.
    pub fn typed(&self) -> Option<Message> {
        match self {
            Self::Prompt { text } if !text.is_empty() => Some(Message::typed(text)),
            _ => None,
        }
    }

    /// Whether a reply reaches the model and the user at once, without making the turn any longer.
    pub fn can_add_context(&self) -> bool {
        matches!(
            self,
            Self::Start(_) | Self::Prompt { .. } | Self::ToolUsed { .. } | Self::AfterOwnCommand
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StartCause {
    New,
    Resumed,
    /// A copy of another session's conversation, under a new id.
    Forked,
    Cleared,
    Compacted,
    Unknown,
}

/// The agent's own log of the conversation.
#[derive(Clone, Debug)]
pub struct Transcript {
    pub path: PathBuf,
    /// Reads the agent's format. Most events never need the count, so it is not taken while decoding.
    pub count_tokens: fn(&Path) -> Option<u64>,
    /// For an agent whose events do not bring all that the user says.
    pub read_said: Option<ReadSince<Vec<Heard>>>,
    /// For an agent whose events bring no summary.
    pub read_summaries: Option<ReadSince<Vec<Summary>>>,
    /// For an agent whose events do not show a compaction.
    pub find_compaction: Option<ReadSince<bool>>,
    /// For an agent that reports a [`SubagentCall`]: whether such a call has ended, in whatever way.
    pub find_subagent_end: Option<ReadSince<bool>>,
}

/// Reads a transcript from a bookmark on, and moves the bookmark to the end.
pub type ReadSince<T> = fn(&Path, &mut Bookmark) -> T;

/// What a transcript tells of the user's words.
#[derive(Debug, PartialEq, Eq)]
pub enum Heard {
    /// `time` is that of its row, in seconds since 1970.
    Said { message: Message, time: Option<i64> },
    /// The user withdrew a message before the agent saw it.
    TakenBack(Message),
}

/// What a compaction put in the place of the conversation.
pub struct Summary {
    pub text: String,
    /// That of its row, in seconds since 1970.
    pub time: Option<i64>,
}

impl Transcript {
    pub fn new(path: PathBuf, count_tokens: fn(&Path) -> Option<u64>) -> Self {
        Self {
            path,
            count_tokens,
            read_said: None,
            read_summaries: None,
            find_compaction: None,
            find_subagent_end: None,
        }
    }

    /// What the user said after the bookmark, which moves to the end.
    pub fn said_since(&self, bookmark: &mut Bookmark) -> Vec<Heard> {
        self.read_said
            .map(|read| read(&self.path, bookmark))
            .unwrap_or_default()
    }

    /// The summaries after the bookmark, which moves to the end.
    pub fn summaries_since(&self, bookmark: &mut Bookmark) -> Vec<Summary> {
        self.read_summaries
            .map(|read| read(&self.path, bookmark))
            .unwrap_or_default()
    }

    /// Whether the conversation was compacted after the bookmark, which moves to the end.
    pub fn has_compaction_since(&self, bookmark: &mut Bookmark) -> bool {
        self.find_compaction.is_some_and(|find| find(&self.path, bookmark))
    }

    /// Whether the call of a subagent ended after the bookmark, which moves to the end.
    pub fn has_subagent_end_since(&self, bookmark: &mut Bookmark) -> bool {
        self.find_subagent_end.is_some_and(|find| find(&self.path, bookmark))
    }
}

#[derive(Debug, PartialEq, Eq)]
pub enum Reply {
    Silence,
    /// Text for the model, and a line that only the user sees.
    AddContext {
        text: String,
        user_notice: Option<String>,
    },
    /// At the end of a turn: the agent must go on, starting from this reason.
    KeepWorking {
        reason: String,
    },
    /// Before a compaction: text to add to the summariser's instructions.
    GuideSummary {
        instructions: String,
    },
}

impl Reply {
    /// What the agent must go on with. At the end of a turn, that is the only way in which most agents take any text.
    pub fn reason_to_go_on(&self, event: &EventKind) -> Option<&str> {
        match (self, event) {
            (Self::KeepWorking { reason }, _) => Some(reason),
            (Self::AddContext { text, .. }, EventKind::TurnEnd { .. }) => Some(text),
            _ => None,
        }
    }

    /// One reply that adds the context and the notices of both.
    pub fn followed_by(self, next: Self) -> Self {
        match (self, next) {
            (
                Self::AddContext { text, user_notice },
                Self::AddContext {
                    text: next_text,
                    user_notice: next_notice,
                },
            ) => {
                let notices = user_notice.into_iter().chain(next_notice);
                Self::AddContext {
                    text: format!("{}\n{next_text}", text.trim_end()).trim().to_owned(),
                    user_notice: notices.reduce(|first, second| format!("{first}\n{second}")),
                }
            }
            (first, Self::Silence) => first,
            (_, next) => next,
        }
    }

    /// Gives the model each of `parts` on lines of its own. With no parts it is silence.
    pub fn context(parts: impl IntoIterator<Item = String>) -> Self {
        let parts: Vec<String> = parts.into_iter().filter(|part| !part.is_empty()).collect();
        if parts.is_empty() {
            return Self::Silence;
        }
        Self::AddContext {
            text: parts.join("\n"),
            user_notice: None,
        }
    }
}
