//! Result types that several operations share.

use serde::{Deserialize, Serialize, Serializer};

use crate::task::items::block_reason;
use crate::task::{Item, Standing, State, Task};
use crate::text;

/// Every item repeats its phase's name, so a very long heading would multiply.
const MAX_PHASE_CHARS: usize = 400;

/// An item, as every command's JSON gives it.
#[derive(Clone, Serialize, Deserialize)]
pub struct ItemView {
    pub id: String,
    pub text: String,
    pub state: State,
    pub phase: Option<String>,
    pub file: String,
    pub line: usize,
    #[serde(serialize_with = "standing_word", skip_serializing_if = "follows_from_state")]
    #[serde(skip_deserializing)]
    pub standing: Standing,
    /// Why the item is blocked, waits, is a leftover or is not work.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(skip)]
    pub parent: Option<usize>,
}

impl ItemView {
    pub fn new(task: &Task, item: &Item) -> Option<Self> {
        let file = task.list_file()?;
        let phase = &task.checklist.phases[item.phase].name;
        let standing = task.standing_of(item);
        Some(Self {
            id: item.id.clone(),
            text: item.text.clone(),
            state: item.state,
            phase: (!phase.is_empty()).then(|| text::shorten(phase, MAX_PHASE_CHARS)),
            file: file.path.clone(),
            line: file.doc.line_number(item.offset(&file.doc)),
            standing,
            reason: block_reason::of(&file.doc, item).or_else(|| reason(task, standing)),
            parent: item.parent,
        })
    }
}

fn reason(task: &Task, standing: Standing) -> Option<String> {
    match standing {
        Standing::Waiting { on } => Some(format!("it depends on {}", task.checklist.items[on].id)),
        Standing::Leftover(leftover) => Some(leftover.reason().to_owned()),
        Standing::NotWork(not_work) => Some(not_work.reason().to_owned()),
        _ => None,
    }
}

fn follows_from_state(standing: &Standing) -> bool {
    matches!(standing, Standing::Live | Standing::Closed)
}

fn standing_word<S: Serializer>(standing: &Standing, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(standing.word())
}
