//! Removing the one note that holds a phrase.

use anyhow::Result;

use crate::advice::{Call, Operation, advice};
use crate::edit::phrases::has_scattered_words;
use crate::edit::{Editor, require_text};
use crate::error::ErrorKind;
use crate::markdown::{Document, inline};
use crate::task::notes::{Entry, FileNotes, remove_note_lines};
use crate::task::{Effect, Role};
use crate::text;
use crate::vocabulary::dates;

const MAX_SUGGESTED_NOTES: usize = 3;
const MAX_LISTED_NOTES: usize = 10;
const MAX_LISTED_NOTE_CHARS: usize = 72;

impl Editor<'_> {
    pub(in crate::edit) fn remove_note(&mut self, words: &str) -> Result<()> {
        require_text(words, "the note")?;
        let doc = self.doc(Role::Context);
        let file = FileNotes::new(doc, self.vocabulary);
        let wanted = text::key(&inline::plain(words));
        let note = self.choose_note(&file, words, &wanted)?;
        if note.may_be_several(doc) {
            require_whole_quote(note, &wanted)?;
        }
        // The list after a paragraph is notes of its own.
        let end = if note.block.is_bullet() {
            note.block.end
        } else {
            note.range.end
        };
        let extent = note.extent.start..end;
        if self.item_offsets(doc).iter().any(|item| extent.contains(item)) {
            return Err(ErrorKind::Conflict.error(
                format!("the note that holds {words:?} has items nested in it"),
                "nothing was written; move the items out first, or edit the file",
            ));
        }
        let edit = remove_note_lines(doc, &extent);
        self.record(Effect::NoteRemoved {
            heading: doc.sections()[note.block.section].title.clone(),
            text: doc.text()[note.range.start..end].to_owned(),
        });
        self.edit(Role::Context, vec![edit])
    }

    /// The words of each note that `remove_note` could take `words` to mean.
    pub fn notes_holding(&self, words: &str) -> Vec<String> {
        let file = FileNotes::new(self.doc(Role::Context), self.vocabulary);
        let notes = self.removable_notes(&file);
        let found = notes_named_by(file.doc, &notes, &text::key(&inline::plain(words)));
        found.iter().map(|note| note.words()).collect()
    }

    fn choose_note<'t>(&self, file: &'t FileNotes, words: &str, wanted: &str) -> Result<&'t Entry<'t>> {
        let doc = file.doc;
        let notes = self.removable_notes(file);
        let found = notes_named_by(doc, &notes, wanted);
        if let [only] = found[..] {
            return Ok(only);
        }
        if !found.is_empty() {
            let listed = list_notes(doc, found.iter().copied(), MAX_LISTED_NOTES);
            return Err(ErrorKind::Ambiguous.error(
                format!("{} notes hold {words:?}:{listed}", found.len()),
                "nothing was written; give a phrase that only one of them has, or all of it after its heading: \"Avoid: …\"",
            ));
        }
        let mut message = format!("no note of {} holds {words:?}", self.task.name);
        let mut closest = notes;
        closest.retain(|note| has_scattered_words(&note.key(), wanted));
        if !closest.is_empty() {
            let listed = list_notes(doc, closest.iter().copied(), MAX_SUGGESTED_NOTES);
            message.push_str(&format!("; the closest:{listed}"));
        }
        let show_notes = Call::on_task(Operation::Continue, &self.task.argument);
        Err(ErrorKind::NotFound.error(message, advice!["`", show_notes, "` shows the notes"]))
    }

    /// Where each of the context file's boxes starts, in order.
    fn item_offsets(&self, doc: &Document) -> Vec<usize> {
        let checklist = &self.task.checklist;
        let context_boxes = checklist.context_boxes.iter();
        let mut blocks: Vec<usize> = context_boxes.map(|context_box| context_box.source.block).collect();
        if checklist.role == Role::Context {
            blocks.extend(checklist.items.iter().map(|item| item.source.block));
        }
        blocks.sort_unstable();
        blocks.iter().map(|&block| doc.blocks()[block].start).collect()
    }

    /// The notes in force: no code, items, dates or history.
    fn removable_notes<'t>(&self, file: &'t FileNotes) -> Vec<&'t Entry<'t>> {
        let items = self.item_offsets(file.doc);
        let dates = dates::stamps(file.doc);
        let in_force = (0..file.doc.sections().len()).filter(|&section| !file.is_history(section));

        let mut notes = Vec::new();
        for note in in_force.flat_map(|section| file.entries(section)) {
            let is_date = dates.iter().any(|date| note.range.contains(&date.range.start));
            let is_item = items.binary_search(&note.block.start).is_ok();
            if note.is_note() && !note.is_table_header() && !is_date && !is_item {
                notes.push(note);
            }
        }
        notes
    }
}

/// The notes that the key `wanted` spells in full after their heading, else those that hold it as a phrase.
///
/// No partial match is better than another, or repeating the call would remove the runner-up.
fn notes_named_by<'d>(doc: &Document, notes: &[&'d Entry<'d>], wanted: &str) -> Vec<&'d Entry<'d>> {
    let heading_keys: Vec<String> = doc.sections().iter().map(|section| text::key(&section.title)).collect();
    let mut spelled_in_full = Vec::new();
    let mut holding_phrase = Vec::new();
    for &note in notes {
        let key = note.key();
        let after_heading = wanted.strip_prefix(&heading_keys[note.block.section]);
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

/// For a text that may be several notes: only all of it shows that all of it is meant.
pub(super) fn require_whole_quote(note: &Entry, wanted: &str) -> Result<()> {
    if wanted.ends_with(&note.key()) {
        return Ok(());
    }
    Err(ErrorKind::Ambiguous.error(
        format!(
            "those words are part of a text that may say several things:\n  {:?}",
            note.words()
        ),
        "nothing was written; give all of that text if all of it is to go, or edit the file",
    ))
}

/// The first notes for an error's message, each on a new line.
pub(super) fn list_notes<'n>(doc: &Document, notes: impl Iterator<Item = &'n Entry<'n>>, max_listed: usize) -> String {
    let mut list = String::new();
    for note in notes.take(max_listed) {
        let start = text::shorten(&inline::plain(doc.slice(&note.range)), MAX_LISTED_NOTE_CHARS);
        list.push_str(&format!(
            "\n  {start:?} under {}",
            doc.sections()[note.block.section].title
        ));
    }
    list
}
