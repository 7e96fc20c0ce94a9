//! A note, read as changes. It uses the same headings as the task's files.

use std::collections::HashMap;
use std::ops::Range;

use super::list_depth;
use crate::markdown::{Block, Document, Edit, Kind, splice};
use crate::task::items::{self, Checkbox};
use crate::task::notes::FileNotes;
use crate::task::{Change, NewItem, NoteEntry, State};
use crate::text;
use crate::vocabulary::{Saving, Topic, Vocabulary, dates};

/// Where text with no heading goes.
const DEFAULT_HEADING: &str = "Notes";

/// The note's checkboxes as one change, and then a change for each of its headings.
pub fn changes(note: &Document, vocabulary: &Vocabulary) -> Vec<Change> {
    read(note, vocabulary, |_| true)
}

/// As `changes`, for a note whose checkboxes are items only under `heading`. Any other stays where it is, as text.
pub fn changes_ticking_under(heading: &str, note: &Document, vocabulary: &Vocabulary) -> Vec<Change> {
    read(note, vocabulary, |title| text::key(title) == text::key(heading))
}

/// `holds_items` is given the heading that a checkbox stands under.
fn read(note: &Document, vocabulary: &Vocabulary, holds_items: impl Fn(&str) -> bool) -> Vec<Change> {
    let note = Document::new(text::with_lf(note.text()));
    let doc = with_labels_as_headings(&FileNotes::new(&note, vocabulary));
    let note = FileNotes::new(&doc, vocabulary);
    let is_item = |checkbox: &Checkbox| {
        let owner = owner_of(&note, doc.blocks()[checkbox.block].section);
        holds_items(&doc.sections()[owner].title)
    };
    let mut boxes = items::boxes(&doc);
    boxes.retain(|checkbox| is_item(checkbox) || is_next_step(&note, checkbox));
    let new_items = boxes_as_items(&doc, boxes.iter().filter(|checkbox| is_item(checkbox)), vocabulary);
    let mut changes = Vec::new();
    if !new_items.is_empty() {
        changes.push(Change::Boxes(new_items));
    }

    let doc = without_boxes_and_date(&note, &boxes);
    let note = FileNotes::new(&doc, vocabulary);
    // Where in `changes` each replaced topic is.
    let mut positions: HashMap<Topic, usize> = HashMap::new();
    for part in parts(&note) {
        match note.plain_topic(part.owner) {
            Some(topic) if topic.purpose().saving == Saving::Replaces => {
                let text = part.as_one_text(&doc);
                if text.is_empty() {
                    continue;
                }
                // A heading that occurs twice in the note adds to its first part.
                if let Some(&position) = positions.get(&topic)
                    && let Change::Replace { text: earlier, .. } = &mut changes[position]
                {
                    earlier.push_str(&format!("\n\n{text}"));
                } else {
                    positions.insert(topic, changes.len());
                    changes.push(Change::Replace { topic, text });
                }
            }
            _ => {
                let entries = part.as_entries(&doc);
                if !entries.is_empty() {
                    let heading = part.heading(&note).to_owned();
                    changes.push(Change::Append { heading, entries });
                }
            }
        }
    }
    changes
}

/// The section whose heading says where a section's text goes: the nearest with a topic, else the outermost.
fn owner_of(note: &FileNotes, section: usize) -> usize {
    note.saved_under(section)
        .or(note.doc.ancestry(section).last())
        .unwrap_or(section)
}

fn is_next_step(note: &FileNotes, checkbox: &Checkbox) -> bool {
    !checkbox.state.is_closed() && note.saved_topic(note.doc.blocks()[checkbox.block].section) == Some(Topic::Next)
}

fn is_outer_paragraph(block: &Block) -> bool {
    block.kind == Kind::Paragraph && block.parent.is_none()
}

/// Where no heading says what a text is, a line that starts with "**Next Steps:**" or the like stands for one.
fn with_labels_as_headings(notes: &FileNotes) -> Document {
    let note = notes.doc;
    let mut edits = Vec::new();
    for block in note.blocks() {
        if is_outer_paragraph(block) && notes.saved_topic(block.section).is_none() {
            let lines = note.lines_in(block.text.clone());
            edits.extend(lines.filter_map(|line| label_to_heading(note, line, &notes.vocabulary)));
        }
    }
    Document::new(splice(note.text(), &mut edits))
}

/// None unless the line starts with a bold label that names a topic.
fn label_to_heading(note: &Document, line: Range<usize>, vocabulary: &Vocabulary) -> Option<Edit> {
    let (label, rest) = note.slice(&line).strip_prefix("**")?.split_once("**")?;
    let label = label.trim_end_matches(':');
    let rest = rest.trim_start_matches([':', ' ']);
    vocabulary.plain_topic(label)?;
    Some(Edit::new(line.start..line.end - rest.len(), format!("## {label}\n")))
}

fn boxes_as_items<'a>(
    note: &Document,
    boxes: impl Iterator<Item = &'a Checkbox>,
    vocabulary: &Vocabulary,
) -> Vec<NewItem> {
    let phases: Vec<Option<&str>> = note
        .sections()
        .iter()
        .map(|section| as_phase_name(&section.title, vocabulary))
        .collect();
    let as_item = |checkbox: &Checkbox| {
        let block = &note.blocks()[checkbox.block];
        NewItem {
            text: checkbox.text.clone(),
            phase: phases[block.section].map(str::to_owned),
            state: checkbox.state,
            depth: list_depth(block),
        }
    };
    boxes.map(as_item).collect()
}

/// None for a heading such as "Progress" or "Done", which names no phase.
fn as_phase_name<'a>(title: &'a str, vocabulary: &Vocabulary) -> Option<&'a str> {
    let is_generic = title.is_empty()
        || vocabulary.plain_topic(title).is_some()
        || State::of_words(title).is_some()
        || text::key(title) == text::key(DEFAULT_HEADING);
    if is_generic { None } else { Some(title) }
}

/// The note without its date and its checkboxes. One that is a next step, or has notes nested in it, stays as a bullet.
fn without_boxes_and_date(notes: &FileNotes, boxes: &[Checkbox]) -> Document {
    let note = notes.doc;
    let blocks = note.blocks();
    let mut is_kept = vec![true; blocks.len()];
    for checkbox in boxes {
        is_kept[checkbox.block] = is_next_step(notes, checkbox);
    }
    for (index, block) in blocks.iter().enumerate().rev() {
        if is_kept[index]
            && let Some(parent) = block.parent
        {
            is_kept[parent] = true;
        }
    }

    let mut edits = Vec::new();
    for checkbox in boxes {
        let block = &blocks[checkbox.block];
        if is_kept[checkbox.block] {
            let words = note.text()[checkbox.mark.end + "]".len()..block.text.end].trim_start();
            edits.push(Edit::new(block.text.start..block.text.end - words.len(), ""));
        } else {
            edits.push(note.remove_lines(&(block.start..block.text.end)));
        }
    }
    for date in dates::stamps(note) {
        // Only the end of bold may follow the date, or the line says more than a date.
        let ends_its_line = note.line_at(date.range.start).end <= date.range.end + "**".len();
        if ends_its_line && note.block_at(date.range.start).is_some_and(is_outer_paragraph) {
            edits.push(note.remove_lines(&date.range));
        }
    }
    Document::new(splice(note.text(), &mut edits))
}

/// A run of a note's sections whose text is saved under one heading.
struct NotePart {
    /// The section with that heading.
    owner: usize,
    sections: Vec<usize>,
}

fn parts(note: &FileNotes) -> Vec<NotePart> {
    let mut parts: Vec<NotePart> = Vec::new();
    for section in 0..note.doc.sections().len() {
        let owner = owner_of(note, section);
        match parts.last_mut() {
            Some(part) if part.owner == owner => part.sections.push(section),
            _ => parts.push(NotePart {
                owner,
                sections: vec![section],
            }),
        }
    }
    parts
}

impl NotePart {
    /// The heading to append under. The title of the whole note is none.
    fn heading<'a>(&self, note: &FileNotes<'a>) -> &'a str {
        let section = &note.doc.sections()[self.owner];
        let is_note_title =
            note.doc.is_title(self.owner) && !section.nested.is_empty() && note.plain_topic(self.owner).is_none();
        if section.title.is_empty() || is_note_title {
            DEFAULT_HEADING
        } else {
            &section.title
        }
    }

    /// Subheadings become bold labels, so that the text can be replaced as a whole later.
    fn as_one_text(&self, note: &Document) -> String {
        let mut paragraphs = Vec::new();
        for &section in &self.sections {
            if let Some(body) = body_text(note, section) {
                if section != self.owner {
                    paragraphs.push(bold_title(note, section));
                }
                paragraphs.push(body.to_owned());
            }
        }
        paragraphs.join("\n\n")
    }

    /// Each subsection is one entry, with its heading first.
    fn as_entries(&self, note: &Document) -> Vec<NoteEntry> {
        let mut entries = Vec::new();
        for &section in &self.sections {
            if section == self.owner {
                entries.extend(entries_of_body(note, section));
            } else if let Some(body) = body_text(note, section) {
                entries.push(NoteEntry::Text(format!("{}\n{body}", bold_title(note, section))));
            }
        }
        entries
    }
}

fn bold_title(note: &Document, section: usize) -> String {
    format!("**{}**", note.sections()[section].title)
}

/// A section's outermost blocks, without comments and rules.
fn content_blocks(note: &Document, section: usize) -> impl Iterator<Item = &Block> {
    note.body(section)
        .iter()
        .filter(move |block| block.parent.is_none() && block.kind != Kind::Rule && !note.is_comment(block))
}

/// The Markdown from a section's first content to its last. None if it has no content.
fn body_text(note: &Document, section: usize) -> Option<&str> {
    let first = content_blocks(note, section).next()?;
    let last = content_blocks(note, section).last()?;
    Some(&note.text()[note.line_at(first.start).start..last.end])
}

/// An entry for each bullet, paragraph and table. A code fence stays with the entry before it.
fn entries_of_body(note: &Document, section: usize) -> Vec<NoteEntry> {
    let mut entries = Vec::new();
    // A paragraph that ends in a colon keeps the list that follows it.
    let mut follows_colon = false;
    for block in content_blocks(note, section) {
        let source = &note.text()[block.start..block.end];
        match (block.kind, entries.last_mut()) {
            (Kind::Row { header }, Some(NoteEntry::Table { rows, .. }))
                if note.blocks()[header].start != block.start =>
            {
                rows.push(source.to_owned());
            }
            (Kind::Row { .. }, _) => entries.push(NoteEntry::Table {
                header: Some(source.to_owned()),
                rows: Vec::new(),
            }),
            (Kind::Bullet { .. }, Some(NoteEntry::Text(text))) if follows_colon => {
                text.push_str(&format!("\n{source}"));
            }
            (Kind::Bullet { .. }, _) => {
                let text = bullet_text(note, block);
                if !text.is_empty() {
                    entries.push(NoteEntry::Text(text));
                }
            }
            (Kind::Fence { .. }, Some(NoteEntry::Text(text))) => text.push_str(&format!("\n{source}")),
            _ => entries.push(NoteEntry::of_text(source)),
        }
        if !block.is_bullet() {
            follows_colon = source.trim_end_matches(['*', ' ']).ends_with(':');
        }
    }
    entries
}

/// A bullet with all that is nested in it, without its marker and its indent.
fn bullet_text(note: &Document, bullet: &Block) -> String {
    let before_text = &note.text()[note.line_at(bullet.start).start..bullet.text.start];
    let indent = before_text.chars().count();
    let mut lines = Vec::new();
    for line in note.text()[bullet.text.start..bullet.end].split('\n') {
        let leading_spaces = line.len() - line.trim_start_matches(' ').len();
        lines.push(&line[leading_spaces.min(indent)..]);
    }
    lines.join("\n").trim().to_owned()
}
