//! Setting a box in another workflow's checklist, with words for the states that its tool has no mark for.

use std::ops::Range;

use super::marks::{StateInText, starts_struck};
use crate::markdown::{Document, Edit, inline};
use crate::task::{Marks, State};
use crate::vocabulary::id_prefix;

pub const BLOCKED_REMARK: &str = " (blocked)";
const DOING_REMARK: &str = " (in progress)";
/// What follows a status word to give a state that the tool has no word for.
const STATUS_REMARKS: [(State, &str); 2] = [(State::Blocked, BLOCKED_REMARK), (State::Dropped, " (skipped)")];

pub(super) struct StatusRemark {
    /// Open where there is no remark.
    pub state: State,
    /// Where the remark is, or would go.
    range: Range<usize>,
}

/// The remark after a status word, outside any brackets or emphasis around the word.
pub(super) fn status_remark(doc: &Document, word: &Range<usize>) -> StatusRemark {
    let after = doc.text()[word.end..].trim_start_matches([']', '*', '`']);
    let start = doc.text().len() - after.len();
    let found = STATUS_REMARKS.into_iter().find(|(_, remark)| after.starts_with(remark));
    let (state, remark) = found.unwrap_or((State::Open, ""));
    StatusRemark {
        state,
        range: start..start + remark.len(),
    }
}

/// The edit that makes a status word read as `state`, for a tool that has words of its own.
pub(super) fn set_status(doc: &Document, old_word: &Range<usize>, marks: Marks, state: State) -> Option<Edit> {
    let word = marks.status_word(state).or(marks.status_word(State::Open))?;
    let remark = STATUS_REMARKS
        .into_iter()
        .find(|(of, _)| *of == state)
        .map_or("", |(_, remark)| remark);
    let old_remark = status_remark(doc, old_word).range;
    let closing = doc.slice(&(old_word.end..old_remark.start));
    Some(Edit::new(
        old_word.start..old_remark.end,
        format!("{word}{closing}{remark}"),
    ))
}

/// Whether a box holds a word, as in `[pending]`.
pub(super) fn is_word(mark: &str) -> bool {
    mark.len() > 1 && mark.is_ascii()
}

/// The edits that make a box read as `state`. A state without a mark leaves the box open, and goes into its words.
pub(super) fn set_box(doc: &Document, block: usize, in_box: &Range<usize>, marks: Marks, state: State) -> Vec<Edit> {
    let spell = if is_word(doc.slice(in_box)) {
        Marks::status_word
    } else {
        Marks::mark
    };
    let mark = spell(marks, state);
    let mut edits = vec![Edit::new(
        in_box.clone(),
        mark.or(spell(marks, State::Open)).unwrap_or_default(),
    )];
    if !doc.blocks()[block].is_bullet() {
        return edits;
    }
    let range = words_range(doc, block, in_box);
    let mut words = without_state(doc, &range);
    match state {
        _ if mark.is_some() => {}
        State::Doing => words.push_str(DOING_REMARK),
        State::Blocked => words.push_str(BLOCKED_REMARK),
        _ => words = struck(&words),
    }
    if words != doc.slice(&range) {
        edits.push(Edit::new(range, words));
    }
    edits
}

/// What follows the box and any optional sign, without the space around it.
fn words_range(doc: &Document, block: usize, in_box: &Range<usize>) -> Range<usize> {
    let box_end = in_box.end + "]".len();
    let sign = inline::optional_sign(&doc.text()[box_end..]).unwrap_or_default();
    let after_box = box_end + sign.len()..doc.blocks()[block].text.end;
    let words = doc.slice(&after_box).trim_start();
    let start = after_box.end - words.len();
    start..start + words.trim_end().len()
}

fn without_state(doc: &Document, range: &Range<usize>) -> String {
    let text = doc.text();
    match StateInText::find(doc, range) {
        Some(StateInText::Struck { open, close }) => [
            &text[range.start..open.start],
            &text[open.end..close.start],
            &text[close.end..range.end],
        ]
        .concat(),
        Some(StateInText::DoingRemark(remark)) => text[range.start..remark.start].to_owned(),
        None => {
            let words = doc.slice(range);
            words.strip_suffix(BLOCKED_REMARK).unwrap_or(words).to_owned()
        }
    }
}

/// A leading ID stays outside the strike-through, since the other tool finds the item by it.
fn struck(words: &str) -> String {
    if let Some(prefix) = id_prefix::leading(words)
        && !prefix.rest.is_empty()
        && let Some(id) = words.strip_suffix(prefix.rest)
    {
        let after_id = format!("{id}~~{}~~", prefix.rest);
        if starts_struck(&after_id) {
            return after_id;
        }
    }
    format!("~~{words}~~")
}
