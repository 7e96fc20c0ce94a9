//! What is decided about each section of a file before its text is read.

use jiff::civil::Date;

use crate::brief::part::Part;
use crate::brief::rank::Rank;
use crate::markdown::{Block, Document, Kind};
use crate::task::{Role, TaskFile};
use crate::vocabulary::Topic;

/// One of the task's files, with a place for each of its sections.
pub struct PlacedFile<'a> {
    pub role: Role,
    pub file: &'a TaskFile,
    /// The part for whatever in this file has no part of its own.
    pub catch_all: Part,
    pub places: Vec<SectionPlace>,
}

/// Where a section goes in the brief.
#[derive(Clone, Copy)]
pub struct SectionPlace {
    /// None for a section that is never quoted.
    pub part: Option<Part>,
    pub topic: Option<Topic>,
    /// The section starts a passage. Other sections continue the passage that they are nested in.
    pub opens_passage: bool,
    /// The heading says no more than that of its part.
    pub has_plain_heading: bool,
    /// The heading is one that devdocs writes, so the text is quoted as it was typed.
    pub has_own_heading: bool,
    /// No section gives the task's goal, so a `Goal:` field here may.
    pub may_give_goal: bool,
    /// How much later than usual the section's passage starts.
    pub delay: Rank,
    /// The entry of a log that the section is, or is nested in.
    pub log_entry: Option<LogEntry>,
}

/// A section such as "Session 3" or "2026-01-05".
#[derive(Clone, Copy)]
pub struct LogEntry {
    pub number: Option<u32>,
    pub date: Option<Date>,
}

impl SectionPlace {
    /// The place of a section in a file that is quoted as a whole.
    pub fn within(part: Part) -> Self {
        Self {
            part: Some(part),
            topic: None,
            opens_passage: false,
            has_plain_heading: false,
            has_own_heading: false,
            may_give_goal: false,
            delay: 0.0,
            log_entry: None,
        }
    }

    /// Takes the section out of its part, and makes it a passage among the other notes.
    pub fn move_to_catch_all(&mut self, catch_all: Part) {
        self.part = Some(catch_all);
        self.has_own_heading = false;
        self.opens_passage = true;
    }

    /// Gives the section the place of one under the heading that devdocs writes for `topic`.
    pub fn treat_as_saved(&mut self, topic: Topic) {
        *self = Self {
            part: Part::of(topic),
            topic: Some(topic),
            opens_passage: true,
            has_plain_heading: true,
            has_own_heading: true,
            delay: 0.0,
            log_entry: None,
            ..*self
        };
    }

    /// The section's part, if that is one that speaks of the present.
    pub fn part_that_goes_stale(&self) -> Option<Part> {
        self.part.filter(|part| part.can_go_stale())
    }

    /// Whether devdocs replaces the section's text on saving. A list of progress only grows.
    pub fn is_kept_up_to_date(&self) -> bool {
        self.has_own_heading && self.topic != Some(Topic::Progress)
    }

    /// Whether the heading names a subject or a log entry, and not only a kind of note.
    pub fn is_specific(&self) -> bool {
        !self.has_plain_heading && (!self.opens_passage || matches!(self.topic, None | Some(Topic::Session)))
    }

    /// Whether the heading is little use without the one above it.
    pub fn is_vague(&self) -> bool {
        self.has_plain_heading || self.topic.is_some_and(|topic| topic != Topic::Session)
    }
}

/// Whether a block is worth reading at all.
pub fn has_words(block: &Block) -> bool {
    !matches!(block.kind, Kind::Html | Kind::Rule)
}

pub fn has_text(doc: &Document, section: usize) -> bool {
    doc.body(section).iter().any(has_words)
}
