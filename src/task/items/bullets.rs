//! List entries that start with a box or a state's emoji.

use std::ops::Range;

use super::checkbox::Checkbox;
use super::marks::{MarkStyle, StateInText};
use crate::markdown::{Document, inline};
use crate::task::{Marks, State};

pub fn find(doc: &Document, marks: Marks) -> impl Iterator<Item = Checkbox> {
    doc.blocks()
        .iter()
        .enumerate()
        .filter(|(_, block)| block.is_bullet())
        .filter_map(move |(index, _)| with_box(doc, index, marks).or_else(|| with_emoji(doc, index)))
}

fn with_box(doc: &Document, block: usize, marks: Marks) -> Option<Checkbox> {
    let entry = &doc.blocks()[block].text;
    let text = doc.slice(entry);
    let (in_entry, mut state) = match inline::box_mark(text) {
        Some(mark) => (mark.clone(), State::of_mark(&text[mark])),
        None if marks == Marks::PhaseStatus => word_in_box(text)?,
        None => return None,
    };
    let mark = entry.start + in_entry.start..entry.start + in_entry.end;
    let after_box = mark.end + "]".len()..entry.end;
    let in_text = StateInText::find(doc, &after_box);
    if state == State::Open
        && let Some(in_text) = &in_text
    {
        state = in_text.state();
    }
    Some(Checkbox {
        block,
        state,
        style: MarkStyle::Box,
        marks: Marks::default(),
        mark,
        text: text_without_remark(doc, after_box, in_text),
    })
}

/// The word and its state, if `text` starts with a box such as `[in_progress]`.
fn word_in_box(text: &str) -> Option<(Range<usize>, State)> {
    let (word, _) = text.strip_prefix('[')?.split_once("] ")?;
    if !word.chars().all(|c| c.is_ascii_alphabetic() || " _-".contains(c)) {
        return None;
    }
    Some(("[".len().."[".len() + word.len(), State::of_words(word)?))
}

fn with_emoji(doc: &Document, block: usize) -> Option<Checkbox> {
    let entry = &doc.blocks()[block].text;
    let (state, length) = State::of_emoji(doc.slice(entry))?;
    let mark = entry.start..entry.start + length;
    let after_emoji = mark.end..entry.end;
    // The remark is left out here too, so that the text stays the same when the emoji is rewritten as a box.
    let in_text = StateInText::find(doc, &after_emoji);
    Some(Checkbox {
        block,
        state,
        style: MarkStyle::Emoji,
        marks: Marks::default(),
        mark,
        text: text_without_remark(doc, after_emoji, in_text),
    })
}

fn text_without_remark(doc: &Document, mut range: Range<usize>, in_text: Option<StateInText>) -> String {
    if let Some(StateInText::DoingRemark(remark)) = in_text {
        range.end = remark.start;
    }
    inline::plain(doc.slice(&range))
}
