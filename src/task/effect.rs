//! What a change did, as data. A front end puts it into words.

use std::collections::HashSet;

use jiff::civil::Date;

use super::{Place, State};
use crate::advice::{Advice, Spelling};

/// All that one write did, in order, and what its caller should know.
#[derive(Clone, Debug, Default)]
pub struct Receipt {
    pub effects: Vec<Effect>,
    pub warnings: Vec<Advice>,
}

impl Receipt {
    /// The headings that notes were saved under, each once, in the order of their first save.
    pub fn saved_headings(&self) -> Vec<&str> {
        let mut seen = HashSet::new();
        let mut headings = Vec::new();
        for effect in &self.effects {
            if let Effect::NotesSaved { heading } = effect
                && seen.insert(heading)
            {
                headings.push(heading.as_str());
            }
        }
        headings
    }

    /// Whether a merge conflict under the heading was settled.
    pub fn has_settled(&self, wanted: &str) -> bool {
        let mut effects = self.effects.iter();
        effects.any(|effect| matches!(effect, Effect::ConflictSettled { heading, .. } if heading == wanted))
    }

    pub fn has_saved_notes(&self) -> bool {
        self.effects
            .iter()
            .any(|effect| matches!(effect, Effect::NotesSaved { .. }))
    }
}

/// How a front end words a receipt, as well as advice. The undo journal stores these lines, to show them again later.
pub trait Wording: Spelling {
    fn receipt_lines(&self, receipt: &Receipt) -> Vec<String>;
}

/// One thing that a write did. An `item` is an item's label: its id and the start of its text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Effect {
    StateSet {
        item: String,
        state: State,
    },
    /// A new state overwrote a table's status cell that was in someone's own words.
    StatusCellReplaced {
        item_id: String,
        old_text: String,
    },
    /// The item was ticked only in the context file, and the tasks file followed.
    TickMerged {
        item: String,
    },
    /// A box in the context file followed its item or its phase.
    ContextBoxSet {
        text: String,
        is_ticked: bool,
    },
    ChecklistCopied {
        from_file: String,
    },
    ItemAdded {
        item: String,
        state: State,
    },
    ItemReworded {
        item: String,
        old_text: String,
    },
    /// `to` has a phase's whole title, or an item's id.
    ItemMoved {
        item: String,
        to: Place,
    },
    BlockExplained {
        item_id: String,
        reason: String,
    },
    BlockReasonRemoved {
        item_id: String,
        reason: String,
    },

    NotesSaved {
        heading: String,
    },
    SectionReplaced {
        heading: String,
        old_text: String,
    },
    /// Both sides of a merge conflict gave way to new text.
    ConflictSettled {
        heading: String,
        ours: String,
        theirs: String,
    },
    /// A section's old text was too valuable to overwrite, and stays under a heading of its own.
    OldTextKept {
        heading: String,
    },
    RowReplaced {
        old_row: String,
    },
    RequestClosed {
        text: String,
    },
    NoteRemoved {
        heading: String,
        text: String,
    },
    DecisionSuperseded {
        text: String,
    },
    HypothesisLogged {
        number: usize,
        text: String,
    },
    /// `name` is what the log calls the hypothesis, such as `H2`.
    ResultRecorded {
        name: String,
        text: String,
    },
    PathRenamed {
        from: String,
        to: String,
    },

    Paused {
        old_status: Option<String>,
    },
    Resumed,
    Reviewed {
        date: Date,
    },

    FilesCreated,
    /// A plan that was captured from an agent's plan mode was used.
    PlanTaken {
        title: String,
        is_approved: bool,
    },
    /// A new plan became the task's plan.
    PlanAdopted,
    /// The plan that a new one replaced was stored in a file of its own.
    EarlierPlanKept {
        file: String,
    },
    /// A new plan was stored in a file of its own, because a bug's log has the plan's place.
    PlanKept {
        file: String,
    },
    RecordWritten {
        file: String,
    },
    HandoffWritten {
        file: String,
    },
}
