//! Result types that several operations share.

use serde::Serialize;

use crate::task::{Item, State, Task};
use crate::text;

/// Every item repeats its phase's name, so a very long heading would multiply.
const MAX_PHASE_CHARS: usize = 400;

/// An item, as every command's JSON gives it.
#[derive(Clone, Serialize)]
pub struct ItemView {
    pub id: String,
    pub text: String,
    pub state: State,
    pub phase: Option<String>,
    pub file: String,
    pub line: usize,
    #[serde(skip)]
    pub parent: Option<usize>,
}

impl ItemView {
    pub fn new(task: &Task, item: &Item) -> Option<Self> {
        let file = task.list_file()?;
        let phase = &task.checklist.phases[item.phase].name;
        Some(Self {
            id: item.id.clone(),
            text: item.text.clone(),
            state: item.state,
            phase: (!phase.is_empty()).then(|| text::shorten(phase, MAX_PHASE_CHARS)),
            file: file.path.clone(),
            line: file.doc.line_number(item.offset(&file.doc)),
            parent: item.parent,
        })
    }
}
