//! In a clean merge, no item may be done unless a side has that same text done.
//!
//! Two changes that are sound apart can break that rule together. One side ticks the first line of a long item while the
//! other rewrites its last, or one marks a table's row done while the other changes the work that the row names.

use std::collections::HashSet;

use crate::markdown::Document;
use crate::task::{State, Task, TaskFile};

/// Whether `merged` has a done item that is done on neither side.
pub fn has_unearned(merged: &str, sides: [&Document; 2]) -> bool {
    let mut unearned = done_items(Document::new(merged));
    for side in sides {
        if !unearned.is_empty() {
            unearned = &unearned - &done_items(side.clone());
        }
    }
    !unearned.is_empty()
}

/// The texts of the done items, without their ids, which a merge may change.
fn done_items(doc: Document) -> HashSet<String> {
    let task = Task::new(
        "",
        enum_map::EnumMap::from_array([
            None,
            None,
            Some(TaskFile {
                path: String::new(),
                doc,
            }),
        ]),
    );
    task.checklist
        .items
        .iter()
        .filter(|item| item.state == State::Done)
        .map(|item| item.key())
        .collect()
}
