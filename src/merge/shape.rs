//! The kinds of node that a merge tells apart.

use std::mem::discriminant;

use jiff::civil::{Date, Time};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    FrontMatter,
    /// A key of the front matter, or its closing line.
    Setting,
    Section {
        level: usize,
        purpose: SectionPurpose,
    },
    Bullet,
    /// A header row and the line under it. Its rows are its children.
    Table,
    /// `numbered` if its first cell only counts the rows.
    Row {
        numbered: bool,
    },
    Paragraph,
    /// Code, HTML, a rule or a conflict.
    Verbatim,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SectionPurpose {
    /// The section collects entries, so both sides may add to it.
    List,
    /// The section says one thing, as Current State does, so two new versions of it disagree.
    Statement,
    Handoff(HandoffTime),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct HandoffTime {
    pub date: Date,
    pub time: Option<Time>,
}

impl Shape {
    pub fn is_same_kind(self, other: Self) -> bool {
        discriminant(&self) == discriminant(&other)
    }

    pub fn is_section(self) -> bool {
        matches!(self, Self::Section { .. })
    }

    pub fn is_statement(self) -> bool {
        matches!(self, Self::Section { purpose, .. } if purpose == SectionPurpose::Statement)
    }

    /// When the section was written, if it is a handoff.
    pub fn handoff_time(self) -> Option<HandoffTime> {
        match self {
            Self::Section {
                purpose: SectionPurpose::Handoff(written),
                ..
            } => Some(written),
            _ => None,
        }
    }
}
