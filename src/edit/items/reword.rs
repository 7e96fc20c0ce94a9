//! Gives an item other words. Its state, written id, tags, comments, detail lines and all that is nested in it stay.

use anyhow::Result;

use super::grouping::TextKeys;
use super::reading::readings;
use super::style::IdMarkup;
use super::{select, title};
use crate::edit::{Editor, require_text};
use crate::markdown::inline::{self, TokenKind};
use crate::markdown::{Document, Edit, Kind, literal};
use crate::task::items::{Checkbox, StateInText, foreign};
use crate::task::{Effect, Item, Role, ids};
use crate::text;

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
        let details = detail_lines(doc, &old.source);
        // A listing shows the detail lines after the words, so a text that was copied from one ends in them.
        let words = match words.strip_suffix(&details) {
            Some(before) if before.ends_with(' ') => before.trim_end(),
            _ => &words,
        };
        let edits = new_words(doc, &old.source, old.leading_id(), words).ok_or_else(|| self.misread_error())?;
        if doc.slice(&edits[0].range) == edits[0].text {
            return Ok(());
        }
        let mut expected = readings(doc, checklist);
        expected[index].key.clear();
        let written_ids = self.written_ids();
        let mut earlier_ids = self.current_ids();
        earlier_ids[index] = None;
        // A box in the context file is paired with its item by its words, so it gets the new ones too.
        let context = self.doc(Role::Context);
        let mut context_edits = Vec::new();
        for twin in checklist
            .context_boxes
            .iter()
            .filter(|twin| twin.twin_of == Some(index))
        {
            let id = ids::leading(&twin.source.text).and(old.leading_id());
            let twins_words = if detail_lines(context, &twin.source).is_empty() {
                format!("{words} {details}")
            } else {
                words.to_owned()
            };
            context_edits.extend(new_words(context, &twin.source, id, twins_words.trim_end()).unwrap_or_default());
        }
        self.edit(Role::Tasks, edits)?;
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
        self.keep_ids(&earlier_ids)?;
        let items = &self.task.checklist.items;
        let has_lost_its_id = |(id, item): (&Option<String>, &Item)| id.as_ref().is_some_and(|id| *id != item.id);
        let has_new_words = text::key(&items[index].source.text).contains(&TextKeys::new(words).whole);
        if !has_new_words || written_ids.iter().zip(items).any(has_lost_its_id) {
            return Err(self.misread_error());
        }
        let old_words = old.bare_text().strip_suffix(&details).unwrap_or(old.bare_text());
        self.record(Effect::ItemReworded {
            item: items[index].label(),
            old_text: old_words.trim_end().to_owned(),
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

/// The lines after an item's words in the same paragraph, as plain text.
fn detail_lines(doc: &Document, checkbox: &Checkbox) -> String {
    let block = &doc.blocks()[checkbox.block];
    if !block.is_bullet() {
        return String::new();
    }
    inline::plain(&doc.text()[title::of_bullet(doc, checkbox).end..block.text.end])
}

/// The first edit replaces the words. None for a heading or a row whose words cannot be told from their markup.
fn new_words(doc: &Document, checkbox: &Checkbox, id: Option<&str>, words: &str) -> Option<Vec<Edit>> {
    let block = &doc.blocks()[checkbox.block];
    if !block.is_bullet() {
        let words = match block.kind {
            Kind::Row { .. } => words.replace('|', "\\|"),
            _ => words.to_owned(),
        };
        let range = title::of_heading_or_row(doc, checkbox, id.is_some())?;
        return Some(vec![Edit::new(range, words)]);
    }

    let range = title::of_bullet(doc, checkbox);
    let old = doc.slice(&range);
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
    let mut new = match id {
        Some(id) => format!(" {}", IdMarkup::read(old, Some(id)).around(id, &text)),
        None => format!(" {text}"),
    };
    for comment in inline::tokens(old).filter(|token| token.kind == TokenKind::Comment) {
        new.push_str(&format!(" {}", comment.source));
    }
    if range.end < block.text.end {
        let line = format!("{}{new}", &doc.text()[doc.line_at(range.start).start..range.start]);
        let first_detail = doc.slice(&doc.line_at(doc.next_line(range.end)));
        // Without a break, the next rewording would take the detail for the end of these words.
        if old.ends_with(title::HARD_BREAK) || title::wraps_onto(&line, first_detail) {
            new.push_str(title::HARD_BREAK);
        }
    }

    let mut edits = vec![Edit::new(range.clone(), new)];
    // A strike-through that opens in the old words may close in a detail line.
    if let Some(StateInText::Struck { close, .. }) = StateInText::find(doc, &(range.start..block.text.end))
        && close.start >= range.end
    {
        edits.push(Edit::new(close, ""));
    }
    Some(edits)
}
