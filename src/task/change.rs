//! A change to a task, as data: what a request, a note, a plan and a fix all become.

use super::{Role, State};
use crate::vocabulary::Topic;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Change {
    /// `item` is as the user typed it: an id, a list of ids, a phase or a phrase.
    SetState { item: String, state: State },
    /// Adds those that their phase does not have yet.
    Add(Vec<NewItem>),
    /// Adds those that the list at the anchor does not have yet.
    AddBeside { items: Vec<NewItem>, anchor: Anchor },
    /// Gives one item other words.
    Reword { item: String, text: String },
    /// Moves items, each with all that is nested in it.
    Move { items: Vec<String>, to: Place },
    /// Blocks items, and says why for as long as they are blocked.
    Block { item: String, reason: String },
    /// A plan's steps. Adds those that no item stands for yet.
    Steps(Vec<NewItem>),
    /// A note's checkboxes. Each sets the state of its item or is added, and none reopens one.
    Boxes(Vec<NewItem>),
    /// Replaces the text of the topic's section.
    Replace { topic: Topic, text: String },
    /// Appends the entries that are not there yet.
    Append { heading: String, entries: Vec<NoteEntry> },
    /// Removes the one note that holds these words.
    RemoveNote(String),
    /// Makes a dead end of the one decision that holds `words`, unless it is among `new_decisions`.
    Supersede { words: String, new_decisions: Vec<String> },
    /// Logs a hypothesis, or adds findings to it. With no text, it means the one that is untested.
    Hypothesis {
        text: Option<String>,
        findings: Vec<String>,
    },
    /// Corrects paths in the tasks and context files. The ranges are in the task as it is before this change.
    RenamePaths(Vec<Rename>),
    /// Pauses the task, or with `false` takes it up again.
    Pause(bool),
    /// Confirms that the notes still hold.
    Reviewed,
}

impl Change {
    /// The sections that these changes give new text.
    pub fn replaced_topics(changes: &[Self]) -> Vec<Topic> {
        let topic = |change: &Self| match change {
            Self::Replace { topic, .. } => Some(*topic),
            _ => None,
        };
        changes.iter().filter_map(topic).collect()
    }

    /// One entry under a heading. A text that starts with `|` is a table row.
    pub fn note(heading: &str, text: &str) -> Self {
        Self::Append {
            heading: heading.to_owned(),
            entries: vec![NoteEntry::of_text(text)],
        }
    }
}

/// Where in the checklist an item goes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Place {
    /// The end of the phase with this name, which is made if it is new.
    Phase(String),
    Beside(Anchor),
}

/// A place that is given by an item, as the user typed it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Anchor {
    pub relation: Relation,
    pub item: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    /// As the item's next sibling.
    After,
    /// As the item's last child.
    Under,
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
    /// How deep it is nested in the items before it. 0 for an outermost item.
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
    /// A table if each line of `text` is a row, else the text as it is.
    pub fn of_text(text: &str) -> Self {
        let lines: Vec<String> = text.trim().lines().map(|line| line.trim().to_owned()).collect();
        let is_row = |line: &String| line.len() > 1 && line.starts_with('|') && line.ends_with('|');
        if lines.is_empty() || !lines.iter().all(is_row) {
            return Self::Text(text.to_owned());
        }
        let is_delimiter_row = |line: &str| line.chars().all(|c| "|-: ".contains(c));
        match &lines[..] {
            [header, second, rows @ ..] if is_delimiter_row(second) => Self::Table {
                header: Some(header.clone()),
                rows: rows.to_vec(),
            },
            _ => Self::Table {
                header: None,
                rows: lines,
            },
        }
    }
}
