//! Writes the reason for a block under its item, and takes it away when the block is over.

use std::collections::BTreeSet;

use anyhow::Result;

use super::reading::readings;
use super::select;
use super::spot::{nested_indent, require_bullet};
use crate::edit::{Editor, require_text};
use crate::markdown::{Edit, literal};
use crate::task::items::block_reason::{self, LABEL};
use crate::task::{Effect, Role, State};

impl Editor<'_> {
    pub(in crate::edit) fn block_because(&mut self, typed: &str, reason: &str) -> Result<()> {
        require_text(typed, "the item")?;
        require_text(reason, "the reason")?;
        let chosen: BTreeSet<usize> = select::items(&self.task, typed, State::Blocked)?.into_iter().collect();
        self.set_states(chosen.iter().map(|&index| (index, State::Blocked)).collect())?;
        self.copy_list_to_tasks_file()?;

        let doc = self.doc(Role::Tasks);
        let line = format!("{LABEL} {}", literal::line(reason));
        let expected = readings(doc, &self.task.checklist);
        let mut edits = Vec::new();
        let mut effects = Vec::new();
        for index in chosen {
            let item = &self.task.checklist.items[index];
            require_bullet(doc, item, "save the reason as a blocker instead")?;
            match block_reason::bullet(doc, item) {
                Some(old) if doc.slice(&old.text) == line => continue,
                Some(old) => edits.push(Edit::new(old.text.clone(), &line)),
                None => {
                    let text_end = doc.line_at(doc.blocks()[item.source.block].text.end).end;
                    let indent = nested_indent(doc, item);
                    edits.push(doc.insert_after(text_end, &format!("{indent}- {line}"), false));
                }
            }
            effects.push(Effect::BlockExplained {
                item_id: item.id.clone(),
                reason: literal::line(reason),
            });
        }
        self.receipt.effects.extend(effects);
        self.edit(Role::Tasks, edits)?;
        self.verify_readings(&expected)
    }

    /// Removes the reason of each item that is not blocked, whether a flag, a hand or a merge changed its state.
    pub(in crate::edit) fn remove_ended_block_reasons(&mut self) -> Result<()> {
        let doc = self.doc(Role::Tasks);
        if self.task.checklist.role != Role::Tasks || !doc.text().contains(LABEL) {
            return Ok(());
        }
        let mut edits = Vec::new();
        let mut effects = Vec::new();
        for item in &self.task.checklist.items {
            // A reason that has notes nested in it stays, since those are someone's own.
            if item.state != State::Blocked
                && let Some(bullet) = block_reason::bullet(doc, item)
                && bullet.end <= doc.line_at(bullet.text.end).end
            {
                let previous_end = doc
                    .line_at(doc.text()[..doc.line_at(bullet.start).start].trim_end().len())
                    .end;
                edits.push(Edit::new(previous_end..bullet.end, ""));
                effects.push(Effect::BlockReasonRemoved {
                    item_id: item.id.clone(),
                    reason: block_reason::words(doc, bullet),
                });
            }
        }
        let expected = readings(doc, &self.task.checklist);
        self.receipt.effects.extend(effects);
        self.edit(Role::Tasks, edits)?;
        self.verify_readings(&expected)
    }
}
