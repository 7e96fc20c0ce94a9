//! Gives an item other words. Its state, its written id, its tags and all that is nested in it stay.

use anyhow::Result;

use super::grouping::TextKeys;
use super::reading::readings;
use super::select;
use super::style::IdMarkup;
use crate::edit::{Editor, require_text};
use crate::markdown::{Document, Edit, Kind, inline, literal};
use crate::task::items::{Checkbox, MarkStyle, foreign};
use crate::task::{Effect, Item, Role, ids};

impl Editor<'_> {
    pub(in crate::edit) fn reword(&mut self, typed: &str, text: &str) -> Result<()> {
        require_text(typed, "the item")?;
        let index = select::one(&self.task, typed)?;
        let words = without_own_id(&self.task.checklist.items[index], &literal::line(text));
        require_text(&words, "the item's new wording")?;
        self.copy_list_to_tasks_file()?;

        let doc = self.doc(Role::Tasks);
        let checklist = &self.task.checklist;
        let old = checklist.items[index].clone();
        let edit = new_words(doc, &old.source, old.leading_id(), &words).ok_or_else(|| self.misread_error())?;
        if doc.slice(&edit.range) == edit.text {
            return Ok(());
        }
        let mut expected = readings(doc, checklist);
        expected[index].key = TextKeys::new(&words).whole;
        let written_ids = self.written_ids();
        // A box in the context file is paired with its item by its words, so it gets the new ones too.
        let twins = checklist
            .context_boxes
            .iter()
            .filter(|twin| twin.twin_of == Some(index));
        let context_edits = twins
            .filter_map(|twin| {
                let id = ids::leading(&twin.source.text).map(|prefix| prefix.id);
                new_words(self.doc(Role::Context), &twin.source, id.and(old.leading_id()), &words)
            })
            .collect();
        self.edit(Role::Tasks, vec![edit])?;
        self.edit_keeping_date(Role::Context, context_edits)?;

        // A state that the old words gave, by a strike-through or a remark, passes to the box.
        let Some(reworded) = self.task.checklist.items.get(index) else {
            return Err(self.misread_error());
        };
        if self.task.checklist.role == Role::Tasks && reworded.source.state != old.source.state {
            let edits = reworded.source.set(self.doc(Role::Tasks), old.source.state);
            self.edit(Role::Tasks, edits)?;
        }
        self.verify_readings(&expected)?;
        let items = &self.task.checklist.items;
        let has_lost_its_id = |(id, item): (&Option<String>, &Item)| id.as_ref().is_some_and(|id| *id != item.id);
        if written_ids.iter().zip(items).any(has_lost_its_id) {
            return Err(self.misread_error());
        }
        self.record(Effect::ItemReworded {
            item: items[index].label(),
            old_text: old.bare_text().to_owned(),
        });
        Ok(())
    }

    /// Each item's id, where that is written in the file.
    fn written_ids(&self) -> Vec<Option<String>> {
        let written_id = |item: &Item| (item.leading_id() == Some(&item.id)).then(|| item.id.clone());
        self.task.checklist.items.iter().map(written_id).collect()
    }
}

/// People copy an item's line and change its words, so the text may start with the id that the item has.
fn without_own_id(item: &Item, text: &str) -> String {
    match ids::leading(text) {
        Some(prefix) if Some(prefix.id) == item.leading_id() => prefix.rest.to_owned(),
        _ => text.to_owned(),
    }
}

/// None for a heading or a row whose words cannot be told from the markup around them.
fn new_words(doc: &Document, checkbox: &Checkbox, id: Option<&str>, words: &str) -> Option<Edit> {
    let block = &doc.blocks()[checkbox.block];
    if !block.is_bullet() {
        let old_words = match id {
            Some(_) => ids::leading(&checkbox.text)?.rest,
            None => &checkbox.text,
        };
        let start = block.text.start + doc.slice(&block.text).find(old_words)?;
        let words = match block.kind {
            Kind::Row { .. } => words.replace('|', "\\|"),
            _ => words.to_owned(),
        };
        return Some(Edit::new(start..start + old_words.len(), words));
    }

    let mut start = checkbox.mark.end;
    if checkbox.style == MarkStyle::Box {
        start += "]".len();
    }
    // The star of `[ ]*` marks an optional item, and belongs to the box.
    if doc.text()[start..].starts_with("* ") {
        start += "*".len();
    }
    let old = &doc.text()[start..block.text.end];
    let plain = inline::plain(old);
    let after_id = match (id, ids::leading(&plain)) {
        (Some(_), Some(prefix)) => prefix.rest,
        _ => &plain,
    };
    let tags = if words.starts_with('[') {
        ""
    } else {
        &after_id[..foreign::tags_length(after_id)]
    };
    let text = format!("{tags}{words}");
    let with_id = match id {
        Some(id) => IdMarkup::read(old, Some(id)).around(id, &text),
        None => text,
    };
    Some(Edit::new(start..block.text.end, format!(" {with_id}")))
}
