//! What `decide/` asks of `act/`.

use super::hook::LiveTask;
use crate::journal::Deed;
use crate::project::Location;
use crate::project::state::plans::PlanApproval;

pub enum Step<'a> {
    /// A line for the model. It follows any brief, which leaves room for it.
    Say(String),
    /// Name the live tasks, first the one with this identity, which was in hand before the context was cleared.
    Hint {
        cleared_task: Option<String>,
    },
    /// The hint, and what can be said of the project when no task is clear.
    HintWithPins,
    Brief {
        task: LiveTask,
        occasion: Occasion,
    },
    /// Tell of earlier sessions, in answer to the first message. `task` is the session's own, or the one that was in
    /// hand before the context was cleared.
    Recap {
        message: String,
        task: Option<LiveTask>,
    },
    /// The brief of the latest live task, which says that it is a guess.
    GuessedBrief {
        latest: Location,
        others: Vec<Location>,
    },
    /// The goal, pins, constraints and dead ends of the task.
    RulesForSubagent(LiveTask),
    KeepPlan {
        plan: &'a str,
        approval: PlanApproval,
    },
    /// Ask the summariser for a note on the task, or at least to keep its name.
    GuideSummary {
        task: Option<LiveTask>,
    },
    SaveSummary(&'a str),
    /// The context that was just compacted is over.
    CountCompaction,
    /// Add to the session's journal.
    Record(Deed),
    KeepReply(&'a str),
    /// Add the commits that were made since this time.
    RecordCommits {
        since: i64,
    },
    /// Run the project's checks of these files. Any failure or remark keeps the agent at work for one more turn.
    EndTurn {
        edited: Vec<String>,
        remarks: Vec<String>,
    },
}

/// Why a task's brief is given.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Occasion {
    Asked,
    Resumed,
    Compacted,
    /// The session came back from a compaction under a new id, so its task is a guess.
    UnderNewId,
}
