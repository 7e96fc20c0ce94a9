//! What happens in a session and what devdocs answers, in terms that belong to no one agent.

use std::path::{Path, PathBuf};

use crate::project::state::said::Bookmark;
use crate::task::said::Message;

#[derive(Debug)]
pub struct Event {
    pub kind: EventKind,
    /// The session's id. A subagent has its parent's.
    pub session: Option<String>,
    /// The agent's working folder, which need not be the hook's.
    pub folder: Option<PathBuf>,
    pub transcript: Option<Transcript>,
    pub in_subagent: bool,
    /// The user's own words in the event: a prompt, or the answers to questions.
    pub said: Vec<Message>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum EventKind {
    /// The model begins with a new context.
    Start(StartCause),
    /// The user sent a message.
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
        edited_file: Option<PathBuf>,
    },
    /// The conversation is about to be replaced by a summary.
    BeforeCompaction,
    /// The summary that replaces the conversation has been written. An agent may report one summary twice: before the
    /// new context starts, and after.
    Summarised {
        summary: String,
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
#[derive(Debug)]
pub struct Transcript {
    pub path: PathBuf,
    /// Reads the agent's format. Most events never need the count, so it is not taken while decoding.
    pub count_tokens: fn(&Path) -> Option<u64>,
    pub read_said: fn(&Path, &mut Bookmark) -> Vec<Heard>,
}

/// What a transcript tells of the user's words.
#[derive(Debug, PartialEq, Eq)]
pub enum Heard {
    Said(Message),
    /// The user withdrew a message before the agent saw it.
    TakenBack(Message),
}

impl Transcript {
    /// How many tokens the model's context holds.
    pub fn tokens_in_use(&self) -> Option<u64> {
        (self.count_tokens)(&self.path)
    }

    /// What the user said after the bookmark, which moves to the end.
    pub fn said_since(&self, bookmark: &mut Bookmark) -> Vec<Heard> {
        (self.read_said)(&self.path, bookmark)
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
