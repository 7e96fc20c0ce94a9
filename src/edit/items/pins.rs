//! Keeps the ids of look-alikes. Those derive from the items' places, so an edit could hand one item's id to another.

use anyhow::Result;

use super::title::words_end;
use crate::edit::Editor;
use crate::markdown::Edit;
use crate::task::Role;
use crate::task::ids::{self, Pin};

/// For each item of an edited checklist, the id that it had before. None for an item that is new or has new words.
pub type EarlierIds = Vec<Option<String>>;

impl Editor<'_> {
    /// The ids as they are, for an edit that is about to be made.
    pub(super) fn current_ids(&self) -> EarlierIds {
        let items = self.task.checklist.items.iter();
        items.map(|item| Some(item.id.clone())).collect()
    }

    /// Pins its earlier id to each look-alike that an edit has given another.
    pub(super) fn keep_ids(&mut self, earlier: &EarlierIds) -> Result<()> {
        let doc = self.doc(Role::Tasks);
        let mut edits = Vec::new();
        let mut pinned = Vec::new();
        for (index, (item, id)) in self.task.checklist.items.iter().zip(earlier).enumerate() {
            let Some(id) = id else { continue };
            // An item that has just gained its first look-alike needs no pin, since its old id now names nothing.
            if *id == item.id || !ids::looks_derived(id) || ids::is_from_words_alone(id, &item.source.text) {
                continue;
            }
            let text = &doc.blocks()[item.source.block].text;
            edits.push(match Pin::find(doc.slice(text)) {
                Some(copied) => Edit::new(
                    text.start + copied.range.start..text.start + copied.range.end,
                    Pin::comment(id),
                ),
                None => {
                    let end = words_end(doc, &item.source).ok_or_else(|| self.misread_error())?;
                    Edit::new(end..end, format!(" {}", Pin::comment(id)))
                }
            });
            pinned.push((index, id));
        }
        let states = self.written_states();
        self.edit(Role::Tasks, edits)?;
        self.verify_states(&states)?;
        let items = &self.task.checklist.items;
        if pinned.into_iter().any(|(index, id)| items[index].id != *id) {
            return Err(self.misread_error());
        }
        Ok(())
    }
}
