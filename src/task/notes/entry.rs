//! One entry of the notes, and how a section's text is divided into entries.

use std::ops::Range;

use jiff::civil::Date;

use crate::markdown::{Block, Document, Kind, fields, inline};
use crate::task::items::Item;
use crate::task::superseded;
use crate::vocabulary::{Lifespan, Topic, Vocabulary, dates};

/// How much of a text `plain` gives.
const MAX_PLAIN_BYTES: usize = 600;
/// A line that ends in a colon or is all bold is a title only below this many bytes.
const LONG_TITLE: usize = 80;

/// A bullet, a row, a block of code, a paragraph or one field of a paragraph.
#[derive(Clone)]
pub struct Entry<'a> {
    pub block: &'a Block,
    pub block_index: usize,
    /// The entry's own text.
    pub range: Range<usize>,
    /// The entry with its marker, and with all that is nested in it or that it introduces.
    pub extent: Range<usize>,
    /// The entry that this one is nested in or introduced by, among those of its section.
    pub parent: Option<usize>,
    pub source: &'a str,
    /// Empty if the entry has none. A title is all label.
    pub label: &'a str,
    /// The text after the label.
    pub value: Range<usize>,
    /// What the label names, or else what the parent's does. The section's topic is in its `Subject`.
    pub topic: Option<Topic>,
    /// The entry is one of the checklist's items, or is nested in one.
    pub is_in_item: bool,
}

impl Entry<'_> {
    /// Whether the entry only names what follows it.
    pub fn is_title(&self) -> bool {
        self.value.is_empty()
    }

    /// Whether the entry says something of its own. Code does not, and the checklist speaks for its own items.
    pub fn is_note(&self) -> bool {
        self.block.is_prose() && !self.is_in_item
    }

    pub fn is_table_header(&self) -> bool {
        self.block.kind
            == Kind::Row {
                header: self.block_index,
            }
    }

    /// Whether the entry stands for its block, for a reader that quotes a paragraph whole.
    pub fn opens_block(&self) -> bool {
        self.range.start == self.block.text.start && !self.is_table_header()
    }

    /// Whether the entry opens a block that is nested in no bullet.
    pub fn is_outermost(&self) -> bool {
        self.opens_block() && self.block.parent.is_none()
    }

    /// Whether the entry is labelled as something that stays true as the work goes on, such as a decision.
    pub fn is_labelled_lasting(&self) -> bool {
        self.topic
            .is_some_and(|topic| topic.purpose().lifespan == Lifespan::Lasting)
    }

    /// The date that the entry starts with. That of its section is in the `Subject`.
    pub fn date(&self) -> Option<Date> {
        let written = dates::find(self.source)?;
        let leads = !self.source[..written.range.start].contains(char::is_alphabetic);
        leads.then_some(written.date)
    }

    /// The entry's own words on one line.
    pub fn words(&self) -> String {
        superseded::words(self.block, self.source)
    }

    pub fn key(&self) -> String {
        superseded::key(&self.words())
    }

    /// Whether the entry is a paragraph in which a line may start another note, though no label says so.
    pub fn may_be_several(&self, doc: &Document) -> bool {
        let mut later_lines = doc.lines_in(self.range.clone()).skip(1);
        self.block.kind == Kind::Paragraph
            && later_lines.any(|line| inline::plain(doc.slice(&line)).starts_with(char::is_uppercase))
    }
}

/// The start of some Markdown as plain text, without a box.
pub fn plain(source: &str) -> String {
    let source = inline::box_mark(source).map_or(source, |mark| &source[mark.end + "]".len()..]);
    inline::plain(source[..source.floor_char_boundary(MAX_PLAIN_BYTES)].trim_start())
}

/// `items` are those of the checklist, if it is in this file.
pub(super) fn of_section<'a>(
    doc: &'a Document,
    section: usize,
    items: &[Item],
    vocabulary: &Vocabulary,
) -> Vec<Entry<'a>> {
    let mut entries: Vec<Entry> = Vec::new();
    let first_block = doc.sections()[section].body.start;
    // For each block so far, its first entry.
    let mut first_entries = Vec::new();
    let mut title: Option<usize> = None;
    for (index, block) in (first_block..).zip(doc.body(section)) {
        first_entries.push(entries.len());
        if matches!(block.kind, Kind::Html | Kind::Rule) {
            title = None;
            continue;
        }
        for range in fields::of_block(doc, block) {
            let mut entry = read(doc, index, range, vocabulary);
            let is_top_paragraph = block.kind == Kind::Paragraph && block.parent.is_none();
            let is_title_used = title.is_some_and(|title| title + 1 < entries.len());
            if is_top_paragraph && (is_title_used || entry.is_title() || entry.topic.is_some()) {
                title = None;
            }
            let bullet = block.parent.and_then(|parent| parent.checked_sub(first_block));
            entry.parent = bullet.map(|bullet| first_entries[bullet]).or(title);
            entry.is_in_item = items.binary_search_by_key(&index, |item| item.source.block).is_ok();
            if let Some(parent) = entry.parent {
                entry.is_in_item |= entries[parent].is_in_item;
                entry.topic = entry.topic.filter(|topic| topic.is_central()).or(entries[parent].topic);
            }
            if let Some(title) = title {
                entries[title].extent.end = entries[title].extent.end.max(entry.extent.end);
            } else if is_top_paragraph && entry.is_title() {
                title = Some(entries.len());
            }
            entries.push(entry);
        }
    }
    entries
}

/// An entry by itself, before those around it are known.
pub(super) fn read<'a>(
    doc: &'a Document,
    block_index: usize,
    range: Range<usize>,
    vocabulary: &Vocabulary,
) -> Entry<'a> {
    let block = &doc.blocks()[block_index];
    let source = doc.slice(&range);
    let mut label = "";
    let mut value = range.clone();
    if block.kind == Kind::Paragraph || block.is_bullet() {
        let is_bold = source.starts_with("**") && source.ends_with("**") && !block.is_bullet();
        let is_title = fields::without_remark(source).len() < LONG_TITLE
            && (is_bold || source.trim_end_matches('*').ends_with([':', '：']));
        if let Some(field) = fields::labelled(source) {
            label = field.label;
            value.start = range.end - field.value.len();
        } else if is_title {
            label = source;
            value.start = range.end;
        }
    }
    let topic = match label {
        "" => None,
        _ if value.is_empty() => vocabulary.topic(&plain(fields::without_remark(label))),
        _ => vocabulary
            .label_topic(label)
            .or_else(|| next_by_hint(label, vocabulary)),
    };
    Entry {
        block,
        block_index,
        extent: if block.kind == Kind::Paragraph {
            range.clone()
        } else {
            block.start..block.end
        },
        range,
        parent: None,
        source,
        label,
        value,
        topic,
        is_in_item: false,
    }
}

/// "Next up" and "Remaining for later" label steps, though they are more than the table's words.
fn next_by_hint(label: &str, vocabulary: &Vocabulary) -> Option<Topic> {
    let first_word = label
        .split(|c: char| !c.is_alphabetic())
        .find(|word| !word.is_empty())?;
    vocabulary.label_topic(first_word).filter(|topic| *topic == Topic::Next)
}
