//! A section's text as the entries that are weighed one by one, and an entry's text as clauses.

use std::ops::Range;

use crate::brief::part::Part;
use crate::markdown::inline::{self, TokenKind};
use crate::markdown::{Block, Document, Kind, fields};
use crate::task::Item;
use crate::text;
use crate::vocabulary::note_words::THEN;
use crate::vocabulary::{Topic, Vocabulary};

/// How much of a text is weighed.
const MAX_WEIGHED_BYTES: usize = 600;
/// A line that ends in a colon or is all bold is a title only below this many bytes.
const LONG_TITLE: usize = 80;
/// The longest word for "then" fits in this many bytes.
const THEN_BYTES: usize = 24;

/// A bullet, a row, a block of code, a paragraph or one field of a paragraph.
pub struct Entry<'a> {
    pub block: &'a Block,
    pub range: Range<usize>,
    /// The entry with its marker, and with all that is nested in it or that it introduces.
    pub extent: Range<usize>,
    /// The entry that this one is nested in or introduced by.
    pub outer: Option<usize>,
    pub source: &'a str,
    /// Empty if the entry has none. A title is all label.
    pub label: &'a str,
    /// The text after the label.
    pub value: Range<usize>,
    /// What the label names, or else what the outer entry's does.
    pub topic: Option<Topic>,
    /// The entry is one of the checklist's items, or is nested in one.
    pub is_in_item: bool,
}

impl Entry<'_> {
    pub fn part(&self) -> Option<Part> {
        self.topic.and_then(Part::of)
    }

    /// Whether the entry only names what follows it.
    pub fn is_title(&self) -> bool {
        self.value.is_empty()
    }

    /// Whether the entry is a note to weigh. Code is not, and the checklist speaks for its own items.
    pub fn is_note(&self) -> bool {
        self.block.is_prose() && !self.is_in_item
    }
}

/// The start of some Markdown as plain text, without a box.
pub fn plain(source: &str) -> String {
    let source = inline::box_mark(source).map_or(source, |mark| &source[mark.end + "]".len()..]);
    inline::plain(source[..source.floor_char_boundary(MAX_WEIGHED_BYTES)].trim_start())
}

/// `items` are those of the checklist, if it is in this file.
pub fn of_section<'a>(doc: &'a Document, section: usize, items: &[Item], vocabulary: &Vocabulary) -> Vec<Entry<'a>> {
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
            let mut entry = read(doc, block, range, vocabulary);
            let is_top_paragraph = block.kind == Kind::Paragraph && block.parent.is_none();
            let is_title_used = title.is_some_and(|title| title + 1 < entries.len());
            if is_top_paragraph && (is_title_used || entry.is_title() || entry.topic.is_some()) {
                title = None;
            }
            let bullet = block.parent.and_then(|parent| parent.checked_sub(first_block));
            entry.outer = bullet.map(|bullet| first_entries[bullet]).or(title);
            entry.is_in_item = items.binary_search_by_key(&index, |item| item.source.block).is_ok();
            if let Some(outer) = entry.outer {
                entry.is_in_item |= entries[outer].is_in_item;
                entry.topic = entry.part().and(entry.topic).or(entries[outer].topic);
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

fn read<'a>(doc: &'a Document, block: &'a Block, range: Range<usize>, vocabulary: &Vocabulary) -> Entry<'a> {
    let source = doc.slice(&range);
    let mut label = "";
    let mut value = range.clone();
    if block.kind == Kind::Paragraph || block.is_bullet() {
        let is_bold = source.starts_with("**") && source.ends_with("**") && !block.is_bullet();
        let is_title = source.len() < LONG_TITLE && (is_bold || source.trim_end_matches('*').ends_with([':', '：']));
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
        _ if value.is_empty() => vocabulary.topic(&plain(label)),
        _ => vocabulary
            .label_topic(label)
            .or_else(|| next_by_hint(label, vocabulary)),
    };
    Entry {
        block,
        extent: if block.kind == Kind::Paragraph {
            range.clone()
        } else {
            block.start..block.end
        },
        range,
        outer: None,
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

/// The sentences and steps in `range`, each with the punctuation and space after it. Text that was typed into `update`
/// is not wrapped, so there each line is a clause.
pub fn clauses(doc: &Document, range: &Range<usize>, lines_are_clauses: bool) -> Vec<Range<usize>> {
    let source = doc.slice(range);
    let mut starts = vec![0];
    let mut depth: usize = 0;
    for token in inline::tokens(source).filter(|token| token.kind == TokenKind::Text) {
        for (at, c) in token.source.char_indices() {
            let at = token.range.start + at;
            let after = &source[at + c.len_utf8()..];
            let is_end = match c {
                '(' | '（' => {
                    depth += 1;
                    false
                }
                ')' | '）' => {
                    depth = depth.saturating_sub(1);
                    false
                }
                ';' | '；' | '。' => true,
                '.' | '!' | '?' => after.starts_with(char::is_whitespace) && !starts_in_lower_case(after),
                ',' | '，' => THEN.starts(&text::key(&after[..after.floor_char_boundary(THEN_BYTES)])),
                '\n' => lines_are_clauses,
                _ => false,
            };
            if is_end && depth == 0 && at >= starts[starts.len() - 1] {
                starts.push(source.len() - after.trim_start().len());
            }
        }
    }
    starts.push(source.len());
    starts.dedup();
    let to_range = |pair: &[usize]| range.start + pair[0]..range.start + pair[1];
    starts.windows(2).map(to_range).collect()
}

fn starts_in_lower_case(text: &str) -> bool {
    text.trim_start().starts_with(char::is_lowercase)
}
