//! Every weight that decides how soon something is needed. A lower rank is taken sooner.
//!
//! A piece's rank is its part's `first`, plus its position in its list, plus its depth in its entry, plus the delays
//! below. `weighed` then moves it up for a cue word and down for its length. What counts as a decision's headline is in
//! `candidates.rs`, and the order within a long list in `read/notes/parent.rs`.
//!
//! Roughly: what ranks under 30 fits in 2,000 units, and under 50 in 4,000.

use super::part::Part;
use crate::vocabulary::{Cue, Cues, Topic};

pub type Rank = f32;

/// For a line that says nothing by itself. Such a line appears when something beneath it does.
pub const NEVER: Rank = Rank::INFINITY;
/// Added to what is over or for another time: old sessions, rejected options, work set aside.
pub const STALE_PENALTY: Rank = 26.0;
/// What was saved under devdocs's own headings is whole by this rank, before any other notes are taken.
pub const SAVED_WHOLE: Rank = 50.0;
/// From this rank on, text is background. It rounds off a short brief, and does not lengthen a long one.
pub const BACKGROUND: Rank = 52.0;
/// Text from this rank on is not worth its room, however much is free: estimates, reference matter, finished work.
pub const FILLER: Rank = 1000.0;
/// Added to make something filler. No bonus brings it back.
pub const FILLER_PENALTY: Rank = 2.0 * FILLER;

#[derive(Clone, Copy)]
pub struct PartWeights {
    /// The rank of the part's first entry.
    pub first: Rank,
    /// What each later entry adds, and each later passage on the same subject.
    pub per_entry: Rank,
    /// What going deeper adds: a further sentence of an entry, or an entry nested in it.
    pub per_depth: Rank,
}

#[rustfmt::skip]
pub const fn weights(part: Part) -> PartWeights {
    match part {
        Part::About       => PartWeights { first:  0.0, per_entry:  1.0, per_depth:  6.0 },
        Part::Goal        => PartWeights { first:  2.0, per_entry: 32.0, per_depth: 30.0 },
        Part::Pinned      => PartWeights { first:  4.0, per_entry:  3.0, per_depth:  6.0 },
        Part::Handoff     => PartWeights { first:  8.0, per_entry:  3.0, per_depth:  8.0 },
        Part::SessionNote => PartWeights { first:  3.0, per_entry:  2.0, per_depth:  8.0 },
        Part::State       => PartWeights { first:  1.0, per_entry:  5.0, per_depth: 10.0 },
        Part::Next        => PartWeights { first:  6.0, per_entry:  7.0, per_depth: 16.0 },
        Part::NextItem    => PartWeights { first:  3.0, per_entry:  0.0, per_depth:  0.0 },
        Part::Blockers    => PartWeights { first:  8.0, per_entry:  5.0, per_depth: 16.0 },
        Part::Questions   => PartWeights { first: 30.0, per_entry:  8.0, per_depth: 20.0 },
        Part::Error       => PartWeights { first:  9.0, per_entry:  5.0, per_depth:  8.0 },
        Part::Hypotheses  => PartWeights { first:  9.0, per_entry:  1.0, per_depth: 10.0 },
        Part::Checklist   => PartWeights { first: 10.0, per_entry:  8.0, per_depth: 14.0 },
        Part::Endpoints   => PartWeights { first: 11.0, per_entry:  1.0, per_depth: 10.0 },
        Part::Decisions   => PartWeights { first:  7.0, per_entry:  2.5, per_depth:  6.0 },
        Part::Avoid       => PartWeights { first: 14.0, per_entry:  5.0, per_depth: 20.0 },
        Part::Constraints => PartWeights { first: 18.0, per_entry:  5.0, per_depth: 18.0 },
        Part::Lessons     => PartWeights { first: 46.0, per_entry:  0.4, per_depth:  0.0 },
        Part::Recent      => PartWeights { first: 14.0, per_entry:  4.0, per_depth:  9.0 },
        Part::KeyFiles    => PartWeights { first: 29.0, per_entry: 10.0, per_depth: 26.0 },
        Part::Knowledge   => PartWeights { first: 26.0, per_entry:  2.0, per_depth:  8.0 },
        Part::Notes       => PartWeights { first: 54.0, per_entry:  5.0, per_depth: 12.0 },
        Part::Plan        => PartWeights { first: 60.0, per_entry:  5.0, per_depth: 12.0 },
        Part::OutOfDate   => PartWeights { first: 44.0, per_entry:  3.0, per_depth: 30.0 },
    }
}

/// How much later than its part's first entry a passage on `topic` starts.
pub fn topic_delay(topic: Option<Topic>) -> Rank {
    match topic {
        Some(Topic::Findings | Topic::Approach) => -2.0,
        Some(Topic::Summary) => 2.0,
        Some(Topic::Background) => 6.0,
        Some(Topic::Progress) => 10.0,
        Some(Topic::Steps) => 14.0,
        Some(Topic::Session) => 16.0,
        Some(Topic::Reference) => FILLER_PENALTY,
        _ => 0.0,
    }
}

pub struct DecisionWeights {
    /// Every decision's headline ranks before this, and every decision's detail after it.
    pub details_start: Rank,
    /// A detail's own rank is divided by this and added to `details_start`.
    pub detail_divisor: Rank,
    /// The same for a detail that was saved under devdocs's own heading.
    pub saved_detail_divisor: Rank,
    /// At most this many decisions come before the last constraint.
    pub before_constraints: usize,
}

pub const DECISIONS: DecisionWeights = DecisionWeights {
    details_start: 42.0,
    detail_divisor: 4.0,
    saved_detail_divisor: 8.0,
    before_constraints: 30,
};

/// The ranks of what the brief opens with.
pub struct OpeningRanks {
    pub action: Rank,
    /// The best piece of the goal, of the state and of the blockers ranks no later than this.
    pub first_of_part: Rank,
    /// The line that names the next item beside a note's step.
    pub named_item: Rank,
    /// The checklist's line for an item that the opening gives in full.
    pub repeated_item: Rank,
}

pub const OPENING: OpeningRanks = OpeningRanks {
    action: 0.0,
    first_of_part: 0.5,
    named_item: weights(Part::NextItem).first,
    repeated_item: 40.0,
};

/// What is added to a note for where it stands and what it is.
pub struct Delays {
    /// Its heading only hints at its topic.
    pub hinted_topic: Rank,
    /// It is nested in a title or a hypothesis, so the two are taken together.
    pub under_name: Rank,
    pub code: Rank,
}

pub const DELAYS: Delays = Delays {
    hinted_topic: 4.0,
    under_name: 0.01,
    code: 16.0,
};

pub struct ChecklistWeights {
    pub next_item: Rank,
    /// Scales the delay of items that are started or blocked.
    pub under_way_factor: Rank,
    /// With no more unfinished items than this, all of them are shown before any other notes.
    pub few_items: usize,
    /// The item that was ticked last.
    pub latest_tick: Rank,
    /// The line that names the finished phases.
    pub finished_phases: Rank,
    /// The line that names the leftovers.
    pub leftovers: Rank,
    /// The line that names the phases with no items yet, while there is a next item. Without one it takes that rank.
    pub empty_phases: Rank,
    /// A phase's line of progress.
    pub phase: Rank,
    /// An item's notes follow the item, or this rank if the item comes later.
    pub item_notes_limit: Rank,
    /// The notes under a phase's heading.
    pub phase_notes: Rank,
}

pub const CHECKLIST: ChecklistWeights = ChecklistWeights {
    next_item: 0.0,
    under_way_factor: 0.5,
    few_items: 24,
    latest_tick: 38.0,
    finished_phases: 30.0,
    leftovers: 20.0,
    empty_phases: 28.0,
    phase: 36.0,
    item_notes_limit: 90.0,
    phase_notes: 72.0,
};

/// The ranks of lines that do not quote the task's notes.
pub struct FactRanks {
    pub guessed_task: Rank,
    pub warning: Rank,
    /// The line that says where the notes are.
    pub notes_folder: Rank,
    pub first_conflict: Rank,
    pub per_conflict: Rank,
    /// The name of a rule file. After a compaction this may be the only trace of the rule.
    pub rule_name: Rank,
    pub rule_text: Rank,
    /// Files that were edited after the notes were saved.
    pub edited_files: Rank,
    pub uncommitted_files: Rank,
    /// The other files in the task's folder.
    pub extra_files: Rank,
    /// A lesson that names no file bears on the work less often, so it only rounds off a short brief.
    pub general_lesson: Rank,
}

pub const FACTS: FactRanks = FactRanks {
    guessed_task: 0.0,
    warning: 1.0,
    notes_folder: 4.0,
    first_conflict: 4.0,
    per_conflict: 1.0,
    rule_name: 8.0,
    rule_text: 44.0,
    edited_files: 14.0,
    uncommitted_files: 22.0,
    extra_files: 34.0,
    general_lesson: BACKGROUND,
};

/// How the pieces of one line differ in rank.
pub struct PieceWeights {
    /// How many steps of `per_depth` the end of a sentence is.
    pub sentence_steps: Rank,
    /// The same for the end of a clause, or of some lines of code.
    pub clause_steps: Rank,
    /// This many UTF-16 units add 1, so that the shorter of two equal pieces is taken first.
    pub units_per_rank: Rank,
    /// A piece with a cue word moves up by at least this much.
    pub cue_bonus: Rank,
    /// A piece with a cue word is also pulled towards this rank.
    pub cue_target: Rank,
    /// The share of its distance from `cue_target` that such a piece keeps.
    pub cue_distance_kept: Rank,
    /// No cue moves a piece ahead of this.
    pub best_weighed: Rank,
    /// A part's best piece is pressed below this, so that one long list cannot crowd out a whole part.
    pub part_opening: Rank,
}

pub const PIECES: PieceWeights = PieceWeights {
    sentence_steps: 1.0,
    clause_steps: 0.6,
    units_per_rank: 16.0,
    cue_bonus: 7.0,
    cue_target: 30.0,
    cue_distance_kept: 0.3,
    best_weighed: 1.0,
    part_opening: 18.0,
};

/// With 2, the first four steps count in full, and later ones ever less.
const STEP_DAMPING: Rank = 2.0;
/// `pressed_below` changes only the ranks that come within this distance of its limit, or pass it.
const PRESSED_RANGE: Rank = 12.0;

/// What the entry at `position` in a list adds.
pub fn for_position(per_step: Rank, position: usize) -> Rank {
    for_steps(per_step, position as Rank)
}

/// What going `steps` steps adds. The steps shrink, so that a long list goes on while others go deeper.
pub fn for_steps(per_step: Rank, steps: Rank) -> Rank {
    per_step * steps.min(STEP_DAMPING * steps.sqrt())
}

/// Maps any rank to one below `limit`, and keeps the order of ranks.
pub fn pressed_below(limit: Rank, rank: Rank) -> Rank {
    let excess = rank - (limit - PRESSED_RANGE);
    if excess <= 0.0 || rank == NEVER {
        return rank;
    }
    limit - PRESSED_RANGE * PRESSED_RANGE / (PRESSED_RANGE + excess)
}

/// Maps a rank of background to one just before all background, and keeps the order of such ranks.
pub fn before_background(rank: Rank) -> Rank {
    BACKGROUND - BACKGROUND / rank
}

/// Moves a piece up if it states a rule, a choice or a wait, and down for its length.
pub fn weighed(rank: Rank, text: &str, units: usize) -> Rank {
    let cues = Cues::of(text);
    let mut rank = rank;
    if cues.has(Cue::Rule) || cues.has(Cue::Choice) || cues.has(Cue::Waiting) {
        let pulled = PIECES.cue_target + (rank - PIECES.cue_target) * PIECES.cue_distance_kept;
        rank = pulled.min(rank - PIECES.cue_bonus);
    }
    (rank + units as Rank / PIECES.units_per_rank).max(PIECES.best_weighed)
}

pub enum DecisionPiece {
    /// What was decided.
    Headline,
    /// A reason, an alternative or anything else after the headline.
    Detail,
    /// A detail under devdocs's own heading.
    SavedDetail,
}

/// The final rank of a piece of a decision: all headlines come before any detail.
pub fn of_decision(piece: DecisionPiece, rank: Rank) -> Rank {
    let DecisionWeights {
        details_start,
        detail_divisor,
        saved_detail_divisor,
        ..
    } = DECISIONS;
    match piece {
        DecisionPiece::Headline => pressed_below(details_start, rank),
        DecisionPiece::Detail => rank.max(details_start + rank / detail_divisor),
        DecisionPiece::SavedDetail => details_start + pressed_below(SAVED_WHOLE, rank) / saved_detail_divisor,
    }
}

/// The final rank of a part's best piece. A part that has nothing as useful as a decision's headline is not moved up.
pub fn of_part_opening(part: Part, rank: Rank) -> Rank {
    if matches!(part, Part::Goal | Part::State | Part::Blockers) && rank < BACKGROUND {
        OPENING.first_of_part
    } else if rank < DECISIONS.details_start {
        pressed_below(PIECES.part_opening, rank)
    } else {
        rank
    }
}
