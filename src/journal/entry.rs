//! One thing that was said or done in a session.

use serde::{Deserialize, Serialize};

use super::summary;
use crate::task::said::Message;
use crate::text::{self, secrets};

const MAX_REPLY_CHARS: usize = 6_000;
pub const MAX_NOTE_CHARS: usize = 12_000;
const MAX_COMMAND_CHARS: usize = 400;
const MAX_ERROR_CHARS: usize = 300;
const MAX_SUBJECT_CHARS: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct Entry {
    /// In seconds since 1970.
    pub at: i64,
    /// The agent's key, such as `codex`. It is empty where that is not known.
    pub agent: String,
    pub place: Place,
    /// The identities of the tasks that it counts for. A message that leads from one task to the next has both.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tasks: Vec<String>,
    /// The version of each such task's notes at the time. Empty where that is not known, as for what was heard late.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<u64>,
    /// A summariser found the message spent, or held by the notes. Briefs no longer quote it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_retired: bool,
    pub deed: Deed,
}

/// Where in a repository a session was.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
pub struct Place {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub branch: Option<String>,
    /// The folder of a linked worktree. The main checkout has none, so that it can be moved.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub worktree: Option<String>,
}

/// The functions that make one mask its text and bound it.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Deed {
    /// The user's.
    Message(Message),
    /// The agent's, at the end of a turn.
    Reply {
        text: String,
    },
    /// What a compaction's summary said of the current work and the next step, a line each.
    Summary {
        text: String,
    },
    /// The summariser's note, as Markdown, in a session that had no task to save it to.
    Note {
        text: String,
    },
    /// `file` is given from the project.
    Edit {
        file: String,
    },
    Commit {
        id: String,
        subject: String,
    },
    /// A shell command that failed with this error, or one that worked in the place of a failed one.
    Command {
        text: String,
        error: Option<String>,
    },
    /// The context was replaced by a summary.
    Compacted,
    /// The agent said that the session is over.
    Ended,
}

impl Deed {
    pub fn message(message: &Message) -> Option<Self> {
        message.to_keep().map(Self::Message)
    }

    pub fn reply(reply: &str) -> Option<Self> {
        let text = kept(reply, MAX_REPLY_CHARS);
        (!text.is_empty()).then_some(Self::Reply { text })
    }

    pub fn summary(summary: &str) -> Option<Self> {
        let text = summary::current_work(&secrets::mask(summary)).join("\n");
        (!text.is_empty()).then_some(Self::Summary { text })
    }

    pub fn note(markdown: &str) -> Self {
        Self::Note {
            text: kept(markdown, MAX_NOTE_CHARS),
        }
    }

    pub fn commit(id: &str, subject: &str) -> Self {
        Self::Commit {
            id: id.to_owned(),
            subject: kept(subject, MAX_SUBJECT_CHARS),
        }
    }

    pub fn command(command: &str, error: Option<&str>) -> Self {
        Self::Command {
            text: kept(command, MAX_COMMAND_CHARS),
            error: error.map(|error| kept(error, MAX_ERROR_CHARS)),
        }
    }

    /// Its main text, which may be empty.
    pub fn text(&self) -> &str {
        match self {
            Self::Message(Message { text, .. })
            | Self::Reply { text, .. }
            | Self::Summary { text, .. }
            | Self::Note { text }
            | Self::Command { text, .. } => text,
            Self::Edit { file } => file,
            Self::Commit { subject, .. } => subject,
            Self::Compacted | Self::Ended => "",
        }
    }

    /// Whether the settings `keep_prompts` and `autosave` let it be kept, and shown.
    pub fn is_allowed(&self, keeps_messages: bool, keeps_work: bool) -> bool {
        match self {
            Self::Message(_) => keeps_messages,
            Self::Compacted | Self::Ended => keeps_messages || keeps_work,
            _ => keeps_work,
        }
    }
}

impl Entry {
    /// An entry that counts for no task.
    pub fn new(at: i64, agent: &str, place: Place, deed: Deed) -> Self {
        Self {
            at,
            agent: agent.to_owned(),
            place,
            tasks: Vec::new(),
            notes: Vec::new(),
            is_retired: false,
            deed,
        }
    }

    /// The user's message, unless it is a bare acknowledgement, which means nothing away from its exchange.
    pub fn telling_message(&self) -> Option<&Message> {
        match &self.deed {
            Deed::Message(message) if !message.is_acknowledgement() => Some(message),
            _ => None,
        }
    }
}

/// Masking comes first, since a cut could part a secret from its label.
fn kept(text: &str, max_chars: usize) -> String {
    text::start_and_end(secrets::mask(&text::with_lf(text)).trim(), max_chars)
}
