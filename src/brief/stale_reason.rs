//! Why a note is not given as current.

use serde::Serialize;

/// In JSON, these names never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    /// A step or a status names only work that is closed.
    NamesFinishedWork,
    /// A status says that the task has not been begun, and items are ticked.
    WorkHasBegun,
    /// A step for a task whose items are all closed.
    TaskFinished,
    /// An open box repeats a closed item.
    CopyOfTickedItem,
    /// The plan's own list of the work, or a count kept by hand, which the checklist has taken over.
    ReplacedByChecklist,
    /// The plan of a finished phase, or its account of the present once work has begun.
    PlanCarriedOut,
    OlderLogEntry,
    /// Another section or file speaks of the same and is newer.
    NewerNotes,
    /// A later decision goes against the note.
    Overruled,
    /// The note's own marks or words call it done or answered.
    Settled,
    StruckThrough,
    /// A committed note orders a commit or speaks of uncommitted work, and the tree is clean.
    Committed,
    /// A step makes files that are there already.
    InTheTree,
    /// A step was written on a branch that has been merged since.
    Merged,
    /// What went well, in a list of what to avoid.
    WentWell,
    /// A state that has not followed the ticks, where another file's has.
    OlderThanTicks,
}

impl Reason {
    /// What follows a line under "May be out of date".
    pub fn in_words(self) -> &'static str {
        match self {
            Self::NamesFinishedWork | Self::CopyOfTickedItem => "names finished work",
            Self::WorkHasBegun | Self::PlanCarriedOut => "the work has moved on",
            Self::TaskFinished => "every item is closed",
            Self::ReplacedByChecklist => "the checklist is newer",
            Self::OlderLogEntry | Self::NewerNotes => "there are newer notes",
            Self::OlderThanTicks => "seems older than the ticks",
            Self::Committed => "the tree is clean",
            Self::InTheTree => "already in the tree",
            Self::Merged => "written before its branch was merged",
            Self::Overruled => "a later decision differs",
            Self::Settled | Self::StruckThrough | Self::WentWell => "seems settled",
        }
    }
}

/// A note that is left out or doubted, as `continue --json` lists it.
#[derive(Clone, Debug, Serialize)]
pub struct StaleNote {
    pub file: String,
    pub line: usize,
    pub reason: Reason,
}
