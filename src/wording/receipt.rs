//! A receipt in words: a line for each effect.

use serde::Serialize;

use crate::advice::Spelling;
use crate::lesson::Lesson;
use crate::task::{Effect, Place, Receipt, Relation, State};
use crate::text::{MAX_QUOTED_CHARS, quote, shorten};

/// How much of a text is shown where it only has to be recognised.
const MAX_MENTIONED_CHARS: usize = 60;
/// How much of a hypothesis is shown when it is first logged.
const MAX_NEW_HYPOTHESIS_CHARS: usize = 72;

/// A receipt as it is printed. The fields are published as JSON.
#[derive(Clone, Debug, Default, Serialize)]
pub struct SpelledReceipt {
    /// A line for each effect, apart from the saving of notes.
    pub changes: Vec<String>,
    /// The headings that notes were saved under.
    pub saved: Vec<String>,
    pub warnings: Vec<String>,
}

impl SpelledReceipt {
    pub fn new(receipt: &Receipt, spelling: &dyn Spelling) -> Self {
        let is_change = |effect: &&Effect| !matches!(effect, Effect::NotesSaved { .. });
        Self {
            changes: receipt.effects.iter().filter(is_change).map(effect_line).collect(),
            saved: receipt.saved_headings().into_iter().map(str::to_owned).collect(),
            warnings: receipt.warnings.iter().map(|warning| warning.spell(spelling)).collect(),
        }
    }

    /// The changes, then one line for all that was saved.
    pub fn lines(&self) -> Vec<String> {
        let mut lines = self.changes.clone();
        if !self.saved.is_empty() {
            lines.push(saved_line(&self.saved.join(", ")));
        }
        lines
    }
}

pub fn effect_line(effect: &Effect) -> String {
    match effect {
        Effect::StateSet { item, state } => format!("{} {item}", state.past_tense()),
        Effect::StatusCellReplaced { item_id, old_text } => {
            format!("replaced the status {} of {item_id}", quote(old_text))
        }
        Effect::TickMerged { item } => format!("done {item} (it was ticked in the context file)"),
        Effect::ContextBoxSet { text, is_ticked } => {
            let verb = if *is_ticked { "ticked" } else { "cleared" };
            format!("{verb} {:?} in the context file", shorten(text, MAX_MENTIONED_CHARS))
        }
        Effect::ChecklistCopied { from_file } => format!("copied the checklist of {from_file} into the tasks file"),
        Effect::ItemAdded { item, state } => match state {
            State::Open => format!("added {item}"),
            _ => format!("added {item} ({})", state.word()),
        },
        Effect::ItemReworded { item, old_text } => format!("reworded {item}, which said {}", quote(old_text)),
        Effect::ItemMoved { item, to } => match to {
            Place::Phase(title) => format!("moved {item} (to {})", shorten(title, MAX_MENTIONED_CHARS)),
            Place::Beside(anchor) => match anchor.relation {
                Relation::After => format!("moved {item} (after {})", anchor.item),
                Relation::Under => format!("moved {item} (under {})", anchor.item),
            },
        },
        Effect::BlockExplained { item_id, reason } => format!("noted why {item_id} is blocked: {}", quote(reason)),
        Effect::BlockReasonRemoved { item_id, reason } => {
            format!("removed why {item_id} was blocked: {}", quote(reason))
        }

        Effect::NotesSaved { heading } => saved_line(heading),
        Effect::SectionReplaced { heading, old_text } => format!("replaced {heading}, which said {}", quote(old_text)),
        Effect::ConflictSettled { heading, ours, theirs } => format!(
            "settled the conflict in {heading}, where ours said {} and theirs {}",
            quote(ours),
            quote(theirs)
        ),
        Effect::OldTextKept { heading } => format!("kept the old text under {heading:?}"),
        Effect::RowReplaced { old_row } => format!("replaced the row {}", shorten(old_row, MAX_QUOTED_CHARS)),
        Effect::RequestClosed { text } => format!("closed the request {}", quote(text)),
        Effect::NoteRemoved { heading, text } => format!("removed {} under {heading}", quote(text)),
        Effect::DecisionSuperseded { text } => format!("superseded {}", quote(text)),
        Effect::HypothesisLogged { number, text } => {
            format!("logged H{number} {}", shorten(text, MAX_NEW_HYPOTHESIS_CHARS))
        }
        Effect::ResultRecorded { name, text } => {
            format!("recorded the result of {name} {}", shorten(text, MAX_MENTIONED_CHARS))
        }
        Effect::PathRenamed { from, to } => format!("renamed {from} to {to}"),

        Effect::Paused { old_status: None } => "paused".to_owned(),
        Effect::Paused { old_status: Some(old) } => format!("paused, in place of the status {}", quote(old)),
        Effect::Resumed => "taken up again".to_owned(),
        Effect::Reviewed { date } => format!("reviewed on {date}"),

        Effect::FilesCreated => "created the task's files".to_owned(),
        Effect::PlanTaken { title, is_approved } => {
            let approval = if *is_approved {
                "approved"
            } else {
                "its approval was not seen"
            };
            format!("took the plan {title:?} ({approval})")
        }
        Effect::PlanAdopted => "adopted the new plan".to_owned(),
        Effect::EarlierPlanKept { file } => format!("kept the earlier plan as {file}"),
        Effect::PlanKept { file } => format!("kept the plan as {file}"),
        Effect::RecordWritten { file } => format!("wrote {file}"),
        Effect::HandoffWritten { file } => format!("handoff in {file}"),
    }
}

fn saved_line(headings: &str) -> String {
    format!("saved {headings}")
}

/// What `create` quotes from other work. Empty if there is nothing.
pub fn lesson_lines(lessons: &[Lesson]) -> Vec<String> {
    let mut lines: Vec<String> = lessons.iter().map(|lesson| format!("  {}", lesson.quoted())).collect();
    if !lines.is_empty() {
        lines.insert(0, "Learned in other work on these files:".to_owned());
    }
    lines
}
