//! What the words of a sentence can say about it.

use enum_map::Enum;

/// What a sentence's own words say about it, wherever it stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Enum)]
pub enum Cue {
    /// "must", "never": a constraint or a trap.
    Rule,
    /// "decided", "instead of".
    Choice,
    /// "blocked", "awaiting".
    Waiting,
    /// "resolved".
    Settled,
    /// "alternatives": what was weighed and not chosen.
    Rejected,
    /// "this file": the sentence speaks of the notes, not of the work.
    Notes,
}
