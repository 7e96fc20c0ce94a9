//! Result types that several operations share.

use serde::Serialize;

use crate::task::{Item, State, Task};
use crate::text;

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
        Some(Self {
            id: item.id.clone(),
            text: item.text.clone(),
            state: item.state,
            phase: Some(text::shorten(&task.checklist.phases[item.phase].name, 400)).filter(|name| !name.is_empty()),
            file: file.path.clone(),
            line: file.doc.line_number(item.offset(&file.doc)),
            parent: item.parent,
        })
    }
}
