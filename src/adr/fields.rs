//! A record's status and date, in whichever layout it has them.

use std::ops::Range;

use jiff::civil::Date;

use crate::markdown::{Document, Kind, front_matter, inline};
use crate::task::items::is_status_label;
use crate::text;
use crate::vocabulary::{dates, note_words};

/// A record's status and date stand above its prose, within this many blocks.
const MAX_HEAD_BLOCKS: usize = 24;
/// A text of this many bytes is too long to be the date's label.
const DATE_LABEL_LIMIT: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldLayout {
    /// `status: accepted`, as in MADR 3 and 4.
    FrontMatter,
    /// `* Status: accepted`, as in MADR 2, or a bold label.
    Line,
    /// `| Status | Accepted |`
    Cell,
    /// The first line under `## Status`, as in adr-tools.
    Section,
}

/// Where a record gives its status or its date.
#[derive(Clone, Debug)]
pub struct AdrField {
    pub layout: FieldLayout,
    pub value: Range<usize>,
}

/// Tells the label of the wanted field from other text.
type LabelTest = fn(&str) -> bool;

pub fn status_field(doc: &Document) -> Option<AdrField> {
    find_field(doc, is_status_label)
}

pub fn date_field(doc: &Document) -> Option<AdrField> {
    find_field(doc, is_date_label)
}

/// The status as plain text, with a link reduced to its words.
pub fn status(doc: &Document) -> Option<String> {
    let written = doc.slice(&status_field(doc)?.value).trim_matches(['"', '\'']);
    let plain = inline::plain(&without_first_link(written)).replace("\\]", "]");
    let status = plain.trim_end_matches('*');
    if status.is_empty() {
        return None;
    }
    Some(status.to_owned())
}

pub fn date(doc: &Document) -> Option<Date> {
    let written = dates::find(doc.slice(&date_field(doc)?.value))?;
    Some(written.date)
}

pub fn is_superseded(doc: &Document) -> bool {
    let Some(status) = status(doc) else { return false };
    let key = text::key(&status);
    note_words::SUPERSEDED.phrases().any(|word| key.starts_with(word))
}

/// A status word with its letters in the case that `example` has. Any further words stay as they are.
pub fn in_case_of(example: &str, status: &str) -> String {
    let mut letters = example.chars().filter(char::is_ascii_alphabetic);
    let (word, rest) = status.split_at(status.find(' ').unwrap_or(status.len()));
    match (letters.next(), letters.next()) {
        (Some(first), Some(_)) if first.is_lowercase() => word.to_lowercase() + rest,
        (Some(_), Some(second)) if second.is_uppercase() => word.to_uppercase() + rest,
        _ => status.to_owned(),
    }
}

/// Whether the text opens bold and does not close it, as `**Status` does.
pub fn leaves_bold_open(text: &str) -> bool {
    text.matches("**").count() == 1
}

fn is_date_label(label: &str) -> bool {
    label.len() < DATE_LABEL_LIMIT && note_words::DATE_LABELS.is(&text::key(label))
}

fn without_first_link(written: &str) -> String {
    let Some((before, target)) = written.split_once("](") else {
        return written.to_owned();
    };
    let after = target.split_once(')').map_or("", |(_, after)| after);
    before.replacen('[', "", 1) + after
}

fn find_field(doc: &Document, is_label: LabelTest) -> Option<AdrField> {
    if let Some(field) = field_in_front_matter(doc, is_label) {
        return Some(field);
    }
    let head_blocks = doc.blocks().len().min(MAX_HEAD_BLOCKS);
    (0..head_blocks).find_map(|index| field_in_block(doc, index, is_label))
}

fn field_in_front_matter(doc: &Document, is_label: LabelTest) -> Option<AdrField> {
    // A line that starts with anything but a letter is a comment, or part of another key's value.
    let value = doc
        .lines_in(front_matter::body(doc)?)
        .filter(|line| doc.slice(line).starts_with(char::is_alphabetic))
        .find_map(|line| value_after_colon(doc, line, is_label))?;
    Some(AdrField {
        layout: FieldLayout::FrontMatter,
        value,
    })
}

fn field_in_block(doc: &Document, index: usize, is_label: LabelTest) -> Option<AdrField> {
    let block = &doc.blocks()[index];
    let written = doc.slice(&block.text);
    match block.kind {
        Kind::Heading if is_label(written) => {
            let below = doc.blocks().get(index + 1)?;
            if !below.is_prose() || below.kind == Kind::Heading {
                return None;
            }
            Some(AdrField {
                layout: FieldLayout::Section,
                value: doc.lines_in(below.text.clone()).next()?,
            })
        }
        Kind::Row { header } if header != index => match &inline::cells(written)[..] {
            [label, value] if is_label(&written[label.clone()]) => Some(AdrField {
                layout: FieldLayout::Cell,
                value: block.start + value.start..block.start + value.end,
            }),
            _ => None,
        },
        _ if block.is_prose() => {
            let mut lines = doc.lines_in(block.text.clone());
            Some(AdrField {
                layout: FieldLayout::Line,
                value: lines.find_map(|line| value_after_colon(doc, line, is_label))?,
            })
        }
        _ => None,
    }
}

/// The value in a line of the form `Label: value`.
fn value_after_colon(doc: &Document, line: Range<usize>, is_label: LabelTest) -> Option<Range<usize>> {
    let (label, mut value) = doc.slice(&line).split_once([':', '：'])?;
    if !is_label(label) {
        return None;
    }
    // The bold of `**Status:** Accepted` closes after the colon.
    if leaves_bold_open(label) {
        value = value.strip_prefix("**").unwrap_or(value);
    }
    let start = line.end - value.trim_start().len();
    Some(start..start + value.trim().len())
}
