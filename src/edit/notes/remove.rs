//! Removing the one note that holds a phrase.

use std::collections::HashSet;

use anyhow::Result;

use crate::advice::{Call, Operation, advice};
use crate::edit::phrases::has_scattered_words;
use crate::edit::{Editor, require_text};
use crate::error::ErrorKind;
use crate::markdown::{Block, Document, Edit, Kind, inline};
use crate::task::{Effect, Role};
use crate::text;
use crate::vocabulary::{Topic, dates};

const MAX_SUGGESTED_NOTES: usize = 3;
const MAX_LISTED_NOTES: usize = 10;
const MAX_LISTED_NOTE_CHARS: usize = 72;

impl Editor<'_> {
    pub(in crate::edit) fn remove_note(&mut self, words: &str) -> Result<()> {
        require_text(words, "the note")?;
        let doc = self.doc(Role::Context);
        let note = self.choose_note(doc, words)?;
        let edit = remove_block(doc, note);
        self.record(Effect::NoteRemoved {
            heading: doc.sections()[note.section].title.clone(),
            text: doc.text()[note.text.start..note.end].to_owned(),
        });
        self.edit(Role::Context, vec![edit])
    }

    fn choose_note<'d>(&self, doc: &'d Document, words: &str) -> Result<&'d Block> {
        let wanted = text::key(&inline::plain(words));
        let notes = self.removable_notes(doc);
        let found = notes_named_by(doc, &notes, &wanted);
        if let [only] = found[..] {
            return Ok(only);
        }
        if !found.is_empty() {
            let listed = list_notes(doc, &found, MAX_LISTED_NOTES);
            return Err(ErrorKind::Ambiguous.error(
                format!("{} notes hold {words:?}:{listed}", found.len()),
                "nothing was written; give a phrase that only one of them has, or all of it after its heading: \"Avoid: …\"",
            ));
        }
        let mut message = format!("no note of {} holds {words:?}", self.task.name);
        let mut closest = notes;
        closest.retain(|note| has_scattered_words(&text::key(&doc.plain(note)), &wanted));
        if !closest.is_empty() {
            let listed = list_notes(doc, &closest, MAX_SUGGESTED_NOTES);
            message.push_str(&format!("; the closest:{listed}"));
        }
        let show_notes = Call::on_task(Operation::Continue, &self.task.argument);
        Err(ErrorKind::NotFound.error(message, advice!["`", show_notes, "` shows the notes"]))
    }

    /// The blocks that are notes in force: no headings, items, dates, table headers or history.
    fn removable_notes<'d>(&self, doc: &'d Document) -> Vec<&'d Block> {
        let checklist = &self.task.checklist;
        let context_boxes = checklist.context_boxes.iter();
        let mut item_blocks: HashSet<usize> = context_boxes.map(|context_box| context_box.source.block).collect();
        if checklist.role == Role::Context {
            item_blocks.extend(checklist.items.iter().map(|item| item.source.block));
        }
        let is_history: Vec<bool> = (0..doc.sections().len())
            .map(|section| self.is_history(doc, section))
            .collect();
        let dates = dates::stamps(doc);

        let mut notes = Vec::new();
        for (index, block) in doc.blocks().iter().enumerate() {
            let is_header = block.kind == Kind::Heading || block.kind == Kind::Row { header: index };
            let is_date = dates.iter().any(|date| block.text.contains(&date.range.start));
            let is_item = item_blocks.contains(&index);
            if block.is_prose() && !is_header && !is_date && !is_item && !is_history[block.section] {
                notes.push(block);
            }
        }
        notes
    }

    fn is_history(&self, doc: &Document, section: usize) -> bool {
        self.vocabulary.is_earlier(doc, section)
            || self.vocabulary.plain_topic(&doc.sections()[section].title) == Some(Topic::Contributors)
    }
}

/// The notes that the key `wanted` spells in full after their heading, else those that hold it as a phrase.
///
/// No partial match is better than another, or repeating the call would remove the runner-up.
fn notes_named_by<'d>(doc: &Document, notes: &[&'d Block], wanted: &str) -> Vec<&'d Block> {
    let heading_keys: Vec<String> = doc.sections().iter().map(|section| text::key(&section.title)).collect();
    let mut spelled_in_full = Vec::new();
    let mut holding_phrase = Vec::new();
    for &note in notes {
        let key = text::key(&doc.plain(note));
        let after_heading = wanted.strip_prefix(&heading_keys[note.section]);
        if after_heading.and_then(|rest| rest.strip_prefix(' ')) == Some(&key) {
            spelled_in_full.push(note);
        } else if !wanted.is_empty() && text::has_phrase(&key, wanted) {
            holding_phrase.push(note);
        }
    }
    if spelled_in_full.is_empty() {
        holding_phrase
    } else {
        spelled_in_full
    }
}

/// Removes a block with all that is nested in it. One that stood alone takes one of its two blank lines along.
pub(super) fn remove_block(doc: &Document, block: &Block) -> Edit {
    let is_blank_at = |offset: usize| doc.slice(&doc.line_at(offset)).trim().is_empty();
    let mut removal = doc.remove_lines(&(block.start..block.end));
    if let Some(line_above) = doc.lines_in(0..removal.range.start).last()
        && is_blank_at(line_above.start)
        && is_blank_at(removal.range.end)
    {
        removal.range.start = line_above.start;
    }
    removal
}

/// The first notes for an error's message, each on a new line.
pub(super) fn list_notes(doc: &Document, notes: &[&Block], max_listed: usize) -> String {
    let mut list = String::new();
    for note in notes.iter().take(max_listed) {
        let start = text::shorten(&doc.plain(note), MAX_LISTED_NOTE_CHARS);
        list.push_str(&format!("\n  {start:?} under {}", doc.sections()[note.section].title));
    }
    list
}
