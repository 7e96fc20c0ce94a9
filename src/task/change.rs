//! What a flag, a `--from` note and a `--fix` all become.

use super::{Role, State};
use crate::vocabulary::Topic;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Change {
    /// `item` is an ITEM as the user typed it.
    SetState {
        item: String,
        state: State,
    },
    /// Adds those that their phase does not have yet.
    Add(Vec<NewItem>),
    /// A plan's steps. Adds those that no phase has yet.
    Steps(Vec<NewItem>),
    /// A note's checkboxes. Each sets the state of its item or is added, and none reopens one.
    Boxes(Vec<NewItem>),
    Replace {
        topic: Topic,
        text: String,
    },
    /// Appends the entries that are not there yet.
    Append {
        heading: String,
        entries: Vec<NoteEntry>,
    },
    RemoveNote(String),
    /// Logs a hypothesis, or adds findings to it. With no text, it means the one that is untested.
    Hypothesis {
        text: Option<String>,
        findings: Vec<String>,
    },
    /// Corrects paths in the tasks and context files. The ranges are in the task as it is before this change.
    RenamePaths(Vec<Rename>),
    Pause(bool),
    Reviewed,
}

impl Change {
    /// One entry under a heading. A text that starts with `|` is a table row.
    pub fn note(heading: &str, text: &str) -> Self {
        Self::Append {
            heading: heading.to_owned(),
            entries: NoteEntry::of_text(text),
        }
    }
}

/// A path in one of a task's files, and what to write in its place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rename {
    pub role: Role,
    pub range: std::ops::Range<usize>,
    pub to: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NewItem {
    pub text: String,
    pub phase: Option<String>,
    pub state: State,
    /// How many of the items before it it is nested in.
    pub depth: usize,
}

impl NewItem {
    pub fn new(text: &str, phase: Option<&str>) -> Self {
        Self {
            text: text.to_owned(),
            phase: phase.map(str::to_owned),
            state: State::Open,
            depth: 0,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NoteEntry {
    /// Markdown, without a list marker.
    Text(String),
    /// Rows as they were written. With no header they follow the columns of the table that is there.
    Table { header: Option<String>, rows: Vec<String> },
}

impl NoteEntry {
    pub fn of_text(text: &str) -> Vec<Self> {
        let mut rows: Vec<String> = text.trim().lines().map(|line| line.trim().to_owned()).collect();
        if rows.is_empty()
            || !rows
                .iter()
                .all(|row| row.starts_with('|') && row.len() > 1 && row.ends_with('|'))
        {
            return vec![Self::Text(text.to_owned())];
        }
        let has_header = rows.get(1).is_some_and(|row| row.chars().all(|c| "|-: ".contains(c)));
        let header = has_header.then(|| rows.drain(..2).next()).flatten();
        vec![Self::Table { header, rows }]
    }
}
