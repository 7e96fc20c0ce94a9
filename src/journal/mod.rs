//! One session's journal: what was said and done in it, in order. Pure.
//!
//! It is stored as one JSON value a line: the [`Head`], and then each [`Entry`]. A new entry is thus one more line, and
//! whoever looks for a task reads only the first lines.

pub mod commands;
mod entry;
mod note;
mod short_id;
pub mod summary;
mod tasks;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

pub use self::entry::{Deed, Entry, MAX_NOTE_CHARS, Place};
pub use self::short_id::short_id;
pub use self::tasks::{Adoption, TaskMark};

/// The most messages that are kept of a session, and that are read for a task. The oldest make room.
pub const MAX_MESSAGES: usize = 200;
/// What thinning leaves of the text of all other entries.
const MAX_OTHER_BYTES: usize = 64 * 1024;
/// What an entry takes beside its text.
const USUAL_OVERHEAD_BYTES: usize = 120;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Journal {
    pub head: Head,
    /// The oldest first.
    pub entries: Vec<Entry>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
pub struct Head {
    /// The id that the agent gave the session.
    pub session: String,
    /// The id of the session that this one carries on.
    #[serde(default)]
    pub follows: Option<String>,
    /// Each task that entries count for, once for each place in which the session had it. The latest is last.
    #[serde(default)]
    pub tasks: Vec<TaskMark>,
}

impl Head {
    pub fn parse(journal: &[u8]) -> Option<Self> {
        serde_json::from_slice(journal.split(|&byte| byte == b'\n').next()?).ok()
    }
}

impl Journal {
    pub fn new(session: &str) -> Self {
        let mut journal = Self::default();
        session.clone_into(&mut journal.head.session);
        journal
    }

    /// A line that a full disk cut short is passed over.
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let lines = bytes.split(|&byte| byte == b'\n').skip(1);
        Some(Self {
            head: Head::parse(bytes)?,
            entries: lines.filter_map(|line| serde_json::from_slice(line).ok()).collect(),
        })
    }

    pub fn to_bytes(&self) -> serde_json::Result<Vec<u8>> {
        Ok([serde_json::to_vec(&self.head)?, as_lines(&self.entries)?].concat())
    }

    /// The time of the latest entry, in seconds since 1970.
    pub fn last_active(&self) -> i64 {
        self.entries.iter().map(|entry| entry.at).max().unwrap_or_default()
    }

    pub fn compactions(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| entry.deed == Deed::Compacted)
    }

    /// Whether [`Self::thin`] may have dropped its first messages.
    pub fn is_full_of_messages(&self) -> bool {
        self.entries.iter().filter(|entry| is_kept_as_message(entry)).count() >= MAX_MESSAGES
    }

    /// Bounds the journal. The latest messages stay, since nobody else knows them; of the rest, the latest that fit.
    pub fn thin(&mut self) {
        let mut messages = 0;
        let mut other_bytes = 0;
        let mut has_note = false;
        self.entries.reverse();
        self.entries.retain(|entry| {
            if is_kept_as_message(entry) {
                messages += 1;
                return messages <= MAX_MESSAGES;
            }
            // The one note stands for all that the compactions before it took away.
            if note::is_note(entry) && !std::mem::replace(&mut has_note, true) {
                return true;
            }
            other_bytes += USUAL_OVERHEAD_BYTES + entry.deed.text().len();
            other_bytes <= MAX_OTHER_BYTES
        });
        self.entries.reverse();
    }
}

/// A compaction says of each message before it that the agent no longer has it.
fn is_kept_as_message(entry: &Entry) -> bool {
    entry.telling_message().is_some() || entry.deed == Deed::Compacted
}

/// Each line begins with its newline, so that it never joins one that was cut short.
pub fn as_lines(entries: &[Entry]) -> serde_json::Result<Vec<u8>> {
    let mut lines = Vec::new();
    for entry in entries {
        lines.push(b'\n');
        serde_json::to_writer(&mut lines, entry)?;
    }
    Ok(lines)
}
