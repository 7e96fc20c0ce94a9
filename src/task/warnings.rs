//! Faults in a task's files that whoever reads its counts should know of.

use super::{Role, Task};
use crate::advice::{Advice, Call, Operation, advice};
use crate::text::plural;

impl Task {
    /// What makes the counts less than they seem. A listing looks for hidden items only where none seem to be left.
    pub fn warnings(&self, thorough: bool) -> Vec<Advice> {
        let mut warnings = Vec::new();
        for (_, file) in self.files() {
            warnings.extend(
                file.doc
                    .conflict()
                    .map(|offset| format!("{} holds a merge conflict", file.place(offset)).into()),
            );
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
        if thorough || items.iter().all(|item| item.state.is_closed()) {
            warnings.extend(self.hidden_warning().map(Advice::from));
        }
        if thorough && let Some(file) = self.list_file().filter(|_| self.checklist.role != Role::Tasks) {
            warnings.push(format!("these items are from {}, since no tasks file has any", file.name()).into());
        }
        warnings
    }

    /// How many items a slip in the Markdown hides, and which slip.
    pub fn hidden_warning(&self) -> Option<String> {
        let (file, hidden) = (self.file(Role::Tasks)?, self.hidden_items());
        let first = hidden.first()?;
        Some(format!(
            "{} not counted, from {}: {}",
            plural(hidden.len(), "item"),
            file.place(first.offset),
            first.why(&file.doc)
        ))
    }
}
