//! The parts of a brief, and how soon each thing in them is needed. A lower rank is taken sooner.
//!
//! Roughly: what ranks under 30 fits in 2,000 units, under 50 in 4,000, and under 70 in 8,000.

use crate::vocabulary::{Cue, Cues, Topic};

pub type Rank = f32;

/// For a line that says nothing by itself. It appears when something beneath it does.
pub const NEVER: Rank = Rank::INFINITY;

/// In the order in which they are printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Part {
    About,
    Goal,
    Pinned,
    Handoff,
    State,
    Next,
    Blockers,
    Questions,
    Error,
    Hypotheses,
    Checklist,
    Endpoints,
    Decisions,
    Avoid,
    Constraints,
    Recent,
    KeyFiles,
    Knowledge,
    Notes,
    Plan,
}

/// How a part's entries are ranked.
#[derive(Clone, Copy)]
pub struct Pace {
    /// The rank of its first entry.
    pub first: Rank,
    /// What each later entry adds, and each later passage on the same subject.
    pub step: Rank,
    /// What going deeper adds: a further sentence of an entry, or an entry nested in it.
    pub depth: Rank,
}

impl Part {
    pub const COUNT: usize = Self::Plan as usize + 1;

    /// Its name in JSON, its heading, and its pace.
    fn row(self) -> (&'static str, &'static str, [Rank; 3]) {
        match self {
            Self::About => ("about", "", [0., 1., 6.]),
            Self::Goal => ("goal", "Goal:", [2., 24., 20.]),
            Self::Pinned => ("pinned", "## Pinned (overrides older documents)", [4., 3., 6.]),
            Self::Handoff => ("handoff", "## Handoff", [8., 3., 8.]),
            Self::State => ("state", "## State", [4., 5.5, 10.]),
            Self::Next => ("next", "## Next", [6., 7., 16.]),
            Self::Blockers => ("blockers", "## Blockers", [8., 5., 16.]),
            Self::Questions => ("questions", "## Open questions", [24., 8., 20.]),
            Self::Error => ("error_signature", "## Error signature", [9., 5., 8.]),
            Self::Hypotheses => ("hypotheses", "## Hypotheses", [9., 1., 10.]),
            Self::Checklist => ("checklist", "## Checklist", [10., 8., 14.]),
            Self::Endpoints => ("endpoints", "## Endpoints", [11., 1., 10.]),
            Self::Decisions => ("decisions", "## Decisions", [10., 2.5, 6.]),
            Self::Avoid => ("avoid", "## Avoid", [14., 5., 20.]),
            Self::Constraints => ("constraints", "## Constraints", [18., 5., 18.]),
            Self::Recent => ("recent_work", "## Recent work", [14., 4., 9.]),
            Self::KeyFiles => ("key_files", "## Key files", [29., 10., 26.]),
            Self::Knowledge => ("knowledge", "## Project knowledge", [26., 2., 8.]),
            Self::Notes => ("notes", "## Other notes", [54., 5., 12.]),
            Self::Plan => ("plan", "## From the plan", [60., 5., 12.]),
        }
    }

    pub fn name(self) -> &'static str {
        self.row().0
    }

    pub fn heading(self) -> &'static str {
        self.row().1
    }

    pub fn pace(self) -> Pace {
        let [first, step, depth] = self.row().2;
        Pace { first, step, depth }
    }

    /// The part that a topic has to itself, if it has one.
    pub fn of(topic: Topic) -> Option<Self> {
        Some(match topic {
            Topic::Goal | Topic::Summary => Self::Goal,
            Topic::Pinned => Self::Pinned,
            Topic::State | Topic::Progress | Topic::Session => Self::State,
            Topic::Next => Self::Next,
            Topic::Blockers => Self::Blockers,
            Topic::Questions => Self::Questions,
            Topic::ErrorSignature => Self::Error,
            Topic::Hypotheses => Self::Hypotheses,
            Topic::Endpoints => Self::Endpoints,
            Topic::Decisions => Self::Decisions,
            Topic::Avoid => Self::Avoid,
            Topic::Constraints => Self::Constraints,
            Topic::KeyFiles => Self::KeyFiles,
            _ => return None,
        })
    }

    /// Whether it holds whatever has no part of its own.
    pub fn is_rest(self) -> bool {
        matches!(self, Self::Notes | Self::Plan)
    }

    /// Whether it is a list, which ends by saying how many entries it leaves out.
    pub fn is_counted(self) -> bool {
        !self.is_rest() && !matches!(self, Self::About | Self::Goal | Self::Recent)
    }

    /// Whether it stops being true as the work goes on.
    pub fn ages(self) -> bool {
        matches!(self, Self::State | Self::Next | Self::Blockers)
    }
}

/// How much later than its part's first entry a passage on `topic` starts.
pub fn delay(topic: Option<Topic>) -> Rank {
    match topic {
        Some(Topic::Findings) => -6.,
        Some(Topic::Approach) => -4.,
        Some(Topic::Summary) => 2.,
        Some(Topic::Background) => 6.,
        Some(Topic::Progress) => 10.,
        Some(Topic::Steps) => 14.,
        Some(Topic::Session) => 16.,
        Some(Topic::Reference) => 26.,
        _ => 0.,
    }
}

/// Added where a heading only hints at its topic.
pub const HINTED: Rank = 4.;
/// Added to the plan's passages, since the other files are kept more up to date.
pub const PLANNED: Rank = 5.;
/// Added to what is over or for another time: old sessions, rejected options, work set aside.
pub const BYGONE: Rank = 26.;
/// Added to another account of the goal, among the other notes.
pub const SECOND_GOAL: Rank = -8.;
/// Added to code.
pub const CODE: Rank = 16.;
/// Every decision's headline ranks before this, and every decision's detail after it.
pub const DECISION_DETAIL: Rank = 42.;
/// What was saved under devdocs's own headings is whole by this rank, before any of the rest is taken.
pub const SAVED_WHOLE: Rank = 50.;
/// The first of the items that were ticked last.
pub const LATEST_TICK: Rank = 38.;
/// A phase's line of progress.
pub const PHASE: Rank = 36.;
/// The text of a rule file.
pub const RULE_TEXT: Rank = 44.;

/// What the entry at `position` in a list adds.
pub fn later(step: Rank, position: usize) -> Rank {
    spread(step, position as Rank)
}

/// What going `position` steps adds. The steps shrink, so that a long list goes on while others go deeper.
pub fn spread(step: Rank, position: Rank) -> Rank {
    step * position.min(2. * position.sqrt())
}

/// What a piece's length adds: of two that are needed alike, the shorter is taken first.
pub fn bulk(units: usize) -> Rank {
    units as Rank / 16.
}

/// `rank` pressed below `limit`, with the order kept.
pub fn below(limit: Rank, rank: Rank) -> Rank {
    const BEND: Rank = 12.;
    let over = rank - (limit - BEND);
    if over <= 0. || rank == NEVER {
        rank
    } else {
        limit - BEND * BEND / (BEND + over)
    }
}

/// The rank of a part's best piece. Every part gets its first word in before a long list takes the room.
pub fn opening(rank: Rank) -> Rank {
    if rank < DECISION_DETAIL { below(18., rank) } else { rank }
}

/// A sentence that states a rule, a choice or a wait moves up, wherever it stands.
pub fn cued(rank: Rank, cues: Cues) -> Rank {
    const BEST: Rank = 30.;
    let is_cued = [Cue::Rule, Cue::Choice, Cue::Waiting]
        .into_iter()
        .any(|cue| cues.has(cue));
    if is_cued {
        (rank - 7.).min(BEST + (rank - BEST) * 0.4)
    } else {
        rank
    }
}
