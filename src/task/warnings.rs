//! Faults in a task's files that whoever reads its counts should know of.

use super::{Role, Task};
use crate::advice::{Advice, Call, Operation, advice};
use crate::text::{list_with_more, plural};

const MAX_PARTS_NAMED: usize = 4;

impl Task {
    /// What makes the counts less than they seem. Unless `thorough`, hidden items are looked for only
    /// where no other item is left, which keeps a listing of many tasks quick.
    pub fn warnings(&self, thorough: bool) -> Vec<Advice> {
        let mut warnings = Vec::new();
        for (_, file) in self.files() {
            if let Some(offset) = file.doc.conflict() {
                warnings.push(format!("{} holds a merge conflict", file.place(offset)).into());
            }
        }
        if !self.unfinished_parts.is_empty() {
            let parts = list_with_more(&self.unfinished_parts, MAX_PARTS_NAMED, ", ");
            warnings.push(format!("more work is listed in {parts}").into());
        }
        let items = &self.checklist.items;
        let unmerged = items.iter().filter(|item| item.state != item.source.state).count();
        if unmerged > 0 {
            warnings.push(advice![
                plural(unmerged, "item"),
                " ticked only in the context file; `",
                Call::on_task(Operation::Update, &self.argument),
                "` merges that"
            ]);
        }
        let looks_for_hidden = thorough || !items.iter().any(|item| item.is_unfinished());
        if looks_for_hidden && let Some(warning) = self.hidden_warning() {
            warnings.push(warning.into());
        }
        if thorough
            && self.checklist.role != Role::Tasks
            && let Some(file) = self.list_file()
        {
            warnings.push(format!("these items are from {}, since no tasks file has any", file.name()).into());
        }
        warnings
    }

    /// How many items a slip in the Markdown hides, and which slip.
    pub fn hidden_warning(&self) -> Option<String> {
        let file = self.file(Role::Tasks)?;
        let hidden = self.hidden_items();
        let first = hidden.first()?;
        Some(format!(
            "{} not counted, from {}: {}",
            plural(hidden.len(), "item"),
            file.place(first.offset),
            first.why(&file.doc)
        ))
    }
}
