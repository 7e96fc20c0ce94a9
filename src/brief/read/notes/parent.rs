//! What entries are listed under, and the rank that each entry gets from its position there.

use crate::brief::candidates::NewLine;
use crate::brief::part::Part;
use crate::brief::rank::{self, Rank, STALE_PENALTY};

/// A heading, a label such as `Next steps:`, or an entry with others nested in it.
#[derive(Clone, Copy)]
pub struct Parent {
    pub part: Part,
    /// None where the entries stand directly under their part's heading.
    pub line: Option<usize>,
    /// The rank of the first entry.
    pub first_rank: Rank,
    pub entry_count: usize,
    /// The entries are the reasons for a decision, not decisions.
    pub holds_details: bool,
    /// The parent is a decision's name, so a `Decision:` field in it is the headline.
    pub names_decision: bool,
    /// The entries are over, or were not chosen, so no word in them moves them up.
    is_demoted: bool,
    pub holds_next_steps: bool,
    /// The entries stand among the next steps, but tell of something else.
    pub is_aside: bool,
}

/// The order in which a section's `count` entries are needed.
#[derive(Clone, Copy)]
pub enum EntryOrder {
    AsWritten,
    /// For a log whose newest entry is its last.
    LastFirst {
        count: usize,
    },
    /// For a list that grows at its end: the oldest and the newest entries come first, in turns.
    BothEnds {
        count: usize,
    },
}

/// Where one entry goes, and how soon it is needed.
#[derive(Clone, Copy)]
pub struct EntrySlot {
    pub parent: Parent,
    pub rank: Rank,
}

impl Parent {
    pub fn new(part: Part, line: Option<usize>, first_rank: Rank) -> Self {
        Self {
            part,
            line,
            first_rank,
            entry_count: 0,
            holds_details: false,
            names_decision: false,
            is_demoted: false,
            holds_next_steps: part == Part::Next,
            is_aside: false,
        }
    }

    /// Counts one more entry, and returns its rank.
    pub fn next_rank(&mut self, order: EntryOrder) -> Rank {
        let from_start = self.entry_count;
        let from_end = |count: usize| count.saturating_sub(from_start + 1);
        let position = match order {
            EntryOrder::AsWritten => from_start,
            EntryOrder::LastFirst { count } => from_end(count),
            EntryOrder::BothEnds { count } => (2 * from_start).min(2 * from_end(count) + 1),
        };
        self.entry_count += 1;
        self.first_rank + rank::for_position(rank::weights(self.part).per_entry, position)
    }

    /// A parent for a new list of the same kind of entries.
    pub fn nested(self, line: Option<usize>, first_rank: Rank) -> Self {
        Self {
            line,
            first_rank,
            entry_count: 0,
            ..self
        }
    }

    pub fn demoted(self) -> Self {
        Self {
            first_rank: self.first_rank + STALE_PENALTY,
            is_demoted: true,
            holds_details: true,
            ..self
        }
    }

    /// Whether one of the entries could be the next action.
    pub fn offers_action(&self) -> bool {
        self.holds_next_steps && !self.is_demoted && !self.is_aside
    }

    /// The line for one of the entries.
    pub fn entry<'t>(&self, text: &'t str, rank: Rank) -> NewLine<'t> {
        let keeps_its_order = matches!(self.part, Part::Hypotheses | Part::Endpoints | Part::Pinned);
        NewLine {
            parent: self.line,
            is_detail: self.holds_details,
            is_weighed: !self.is_demoted && !keeps_its_order,
            ..NewLine::new(self.part, text, rank)
        }
    }
}
