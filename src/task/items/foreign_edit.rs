//! Setting a box in another workflow's checklist, with words for the states that its tool has no mark for.

use std::ops::Range;

use super::marks::{StateInText, starts_struck};
use crate::markdown::{Document, Edit};
use crate::task::{Marks, State};
use crate::vocabulary::id_prefix;

pub const OPTIONAL_BOX_END: &str = "]* ";
pub const BLOCKED_REMARK: &str = " (blocked)";
const DOING_REMARK: &str = " (in progress)";

/// The edits that make a box read as `state`. A state without a mark leaves the box open, and goes into its words.
pub(super) fn set_box(doc: &Document, block: usize, in_box: &Range<usize>, marks: Marks, state: State) -> Vec<Edit> {
    let mark = marks.mark(state);
    let mut edits = vec![Edit::new(in_box.clone(), mark.unwrap_or(State::Open.mark()))];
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
    let box_end = if doc.text()[in_box.end..].starts_with(OPTIONAL_BOX_END) {
        "]*"
    } else {
        "]"
    };
    let after_box = in_box.end + box_end.len()..doc.blocks()[block].text.end;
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
