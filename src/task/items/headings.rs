//! Headings as items: those that give a state themselves or in a `Status:` field, and their numbered siblings.

use std::collections::HashSet;
use std::ops::Range;

use super::checkbox::Checkbox;
use super::marks::{MarkStyle, StateMark};
use crate::markdown::{Document, inline};
use crate::task::{Marks, State};
use crate::vocabulary::{id_prefix, item_words};

pub fn find(doc: &Document, marks: Marks) -> Vec<Checkbox> {
    let sections = doc.sections();
    let stated: Vec<Option<Checkbox>> = (0..sections.len())
        .map(|section| with_state(doc, section, marks))
        .collect();
    let parents_of_stated: HashSet<Option<usize>> = (0..sections.len())
        .filter(|&section| stated[section].is_some())
        .map(|section| sections[section].parent)
        .collect();
    let mut found = Vec::new();
    for (index, checkbox) in stated.into_iter().enumerate() {
        let section = &sections[index];
        if let Some(checkbox) = checkbox {
            found.push(checkbox);
        } else if let Some(block) = section.heading
            && parents_of_stated.contains(&section.parent)
            && !parents_of_stated.contains(&Some(index))
            && id_prefix::leading(&section.title).is_some()
        {
            let end = doc.blocks()[block].text.end;
            found.push(Checkbox {
                block,
                state: State::Open,
                style: MarkStyle::Absent,
                marks,
                mark: end..end,
                text: section.title.clone(),
            });
        }
    }
    found
}

/// The section's heading as an item, if the section gives a state.
fn with_state(doc: &Document, section: usize, marks: Marks) -> Option<Checkbox> {
    let block = doc.sections()[section].heading?;
    if doc.is_title(section) {
        return None;
    }
    let title = &doc.blocks()[block].text;
    let mark = state_in_field(doc, section, marks).or_else(|| state_in_title(doc, title))?;
    let text = inline::plain(title_without_mark(doc, title, &mark));
    if text.is_empty() {
        return None;
    }
    Some(Checkbox::new(block, mark, text))
}

/// The state in the section's first `Status:` field that names one.
fn state_in_field(doc: &Document, section: usize, marks: Marks) -> Option<StateMark> {
    for block in doc.body(section).iter().filter(|block| block.is_prose()) {
        for line in doc.lines_in(block.text.clone()) {
            if let Some((label, value)) = doc.slice(&line).split_once([':', '：'])
                && item_words::is_status_label(label)
                && let Some(mark) = state_in_value(doc, &(line.end - value.len()..line.end), marks)
            {
                return Some(mark);
            }
        }
    }
    None
}

/// A tool with status words of its own reads only the first word, as in "complete for the first release".
fn state_in_value(doc: &Document, value: &Range<usize>, marks: Marks) -> Option<StateMark> {
    let text = doc.slice(value).trim_start_matches([' ', '*']);
    let first_word = text.split(' ').next()?;
    let start = value.end - text.len();
    // What follows "done" may qualify it, while "blocked by the vendor" is plainly blocked.
    let is_decisive = |state: &State| {
        marks.status_word(*state) == Some(first_word)
            || marks == Marks::PhaseStatus && matches!(first_word, "blocked" | "skipped")
    };
    match State::of_words(first_word).filter(is_decisive) {
        Some(state) => Some(StateMark {
            state,
            style: MarkStyle::Word,
            range: start..start + first_word.len(),
        }),
        None => StateMark::at_start_of(doc, value),
    }
}

/// A box at the start of a title, an emoji anywhere in it, or a state word after a dash or in brackets.
fn state_in_title(doc: &Document, title: &Range<usize>) -> Option<StateMark> {
    const MAX_CHARS: usize = 400;
    let text = doc.slice(title);
    for (at, c) in text.char_indices().take(MAX_CHARS) {
        let start = if State::of_emoji(&text[at..]).is_some() || at == 0 && c == '[' {
            at
        } else if "—–([".contains(c) || c == '-' && text[..at].ends_with(' ') {
            at + c.len_utf8()
        } else {
            continue;
        };
        if let Some(mark) = StateMark::at_start_of(doc, &(title.start + start..title.end)) {
            return Some(mark);
        }
    }
    None
}

/// The part of the title before its mark, or the part after a mark that comes first.
fn title_without_mark<'a>(doc: &'a Document, title: &Range<usize>, mark: &StateMark) -> &'a str {
    if !title.contains(&mark.range.start) {
        return doc.slice(title);
    }
    let bracket = if mark.style == MarkStyle::Box { "[".len() } else { 0 };
    let before =
        doc.text()[title.start..mark.range.start - bracket].trim_end_matches([' ', '-', '—', '–', '(', '[', ':', '*']);
    if before.is_empty() {
        &doc.text()[mark.range.end + bracket..title.end]
    } else {
        before
    }
}
