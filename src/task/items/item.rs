//! An item of the checklist, and the count of items in each state.

use serde::{Deserialize, Serialize};

use super::checkbox::Checkbox;
use crate::markdown::Document;
use crate::task::State;
use crate::text;
use crate::vocabulary::id_prefix;

#[derive(Clone, Debug)]
pub struct Item {
    /// Unique in the checklist.
    pub id: String,
    /// Plain text, without the leading ID where that is the item's id.
    pub text: String,
    /// The merged state: done if a box in the context file that repeats the item is.
    pub state: State,
    /// An index into the checklist's phases.
    pub phase: usize,
    /// The item that this one is nested in.
    pub parent: Option<usize>,
    /// Why the box is not work, if it is not. Such a box is in no count.
    pub not_work: Option<NotWork>,
    /// How the item stands in its own file.
    pub source: Checkbox,
    /// The length of the leading ID and its punctuation in `source.text`, or 0.
    pub(in crate::task) prefix_length: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum NotWork {
    HowTo,
    Routine,
    Legend,
}

impl NotWork {
    pub fn reason(self) -> &'static str {
        match self {
            Self::HowTo => "it says how to use the list",
            Self::Routine => "it is a routine",
            Self::Legend => "it explains a mark",
        }
    }
}

impl Item {
    /// Whether the item is work, and neither done nor dropped.
    pub fn is_unfinished(&self) -> bool {
        self.not_work.is_none() && !self.state.is_closed()
    }

    /// What the item is compared by: its text apart from case, markup and ID.
    pub fn key(&self) -> String {
        text::key(self.bare_text())
    }

    /// The text without any leading ID, unique or not.
    pub fn bare_text(&self) -> &str {
        &self.source.text[self.prefix_length..]
    }

    /// The ID that the text starts with, unique or not.
    pub fn leading_id(&self) -> Option<&str> {
        if self.prefix_length == 0 {
            return None;
        }
        id_prefix::leading(&self.source.text).map(|prefix| prefix.id)
    }

    /// An offset on the item's first line.
    pub fn offset(&self, doc: &Document) -> usize {
        doc.blocks()[self.source.block].start
    }

    /// The id and the text, short enough for a receipt.
    pub fn label(&self) -> String {
        const MAX_TEXT_LENGTH: usize = 72;
        format!("{} {}", self.id, text::shorten(&self.text, MAX_TEXT_LENGTH))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    /// Leaves dropped items out.
    pub total: usize,
    pub done: usize,
    pub open: usize,
    pub doing: usize,
    pub blocked: usize,
    pub dropped: usize,
}

impl Counts {
    pub fn of(items: &[Item]) -> Self {
        let mut counts = Self::default();
        for item in items.iter().filter(|item| item.not_work.is_none()) {
            match item.state {
                State::Open => counts.open += 1,
                State::Doing => counts.doing += 1,
                State::Blocked => counts.blocked += 1,
                State::Done => counts.done += 1,
                State::Dropped => counts.dropped += 1,
            }
        }
        counts.total = counts.open + counts.doing + counts.blocked + counts.done;
        counts
    }
}
