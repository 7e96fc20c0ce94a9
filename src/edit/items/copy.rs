//! A task with no items in its tasks file is read from another file's list. To be changed, that list is copied over.

use anyhow::Result;

use super::DEFAULT_PHASE;
use crate::edit::Editor;
use crate::markdown::{Document, literal};
use crate::task::{Checklist, Effect, Role, State};

impl Editor<'_> {
    /// Does nothing if the checklist is in the tasks file already.
    pub(super) fn copy_list_to_tasks_file(&mut self) -> Result<()> {
        let checklist = &self.task.checklist;
        if checklist.role == Role::Tasks {
            return Ok(());
        }
        let Some(source) = self.task.list_file() else {
            return Ok(());
        };
        let copy = checklist_as_markdown(checklist, &source.doc);
        let expected: Vec<State> = checklist.items.iter().map(|item| item.state).collect();
        let earlier_ids = self.current_ids();
        let from_file = source.name().to_owned();
        self.record(Effect::ChecklistCopied { from_file });

        self.create_if_missing(Role::Tasks);
        let tasks = self.doc(Role::Tasks);
        let edit = tasks.insert_after(tasks.content_end(), copy.trim(), true);
        self.edit(Role::Tasks, vec![edit])?;

        // If the copy is not read as a list, the original is read again, and its states would pass the check.
        if self.task.checklist.role != Role::Tasks {
            return Err(self.misread_error());
        }
        self.verify_states(&expected)?;
        self.keep_ids(&earlier_ids)
    }
}

fn checklist_as_markdown(checklist: &Checklist, source: &Document) -> String {
    let mut markdown = String::new();
    // How deep each item so far is nested, by its index.
    let mut depths: Vec<usize> = Vec::new();
    for phase in &checklist.phases {
        let heading = if phase.name.is_empty() || source.is_title(phase.section) {
            DEFAULT_PHASE.to_owned()
        } else {
            literal::line(&phase.name)
        };
        markdown.push_str(&format!("\n## {heading}\n\n"));
        for item in checklist.items_of(phase) {
            let depth = item.parent.map_or(0, |parent| depths[parent] + 1);
            depths.push(depth);
            let indent = "  ".repeat(depth);
            let text = literal::line(&item.source.text);
            markdown.push_str(&format!("{indent}- [{}] {text}\n", item.state.mark()));
        }
    }
    markdown
}
