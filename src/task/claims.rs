//! What the words of a note claim about the state of some work.

use super::State;
use crate::text;
use crate::vocabulary::item_words::{DOING, DONE, OPEN};
use crate::vocabulary::note_words::{NOT_BEGUN, START};

fn emoji_states(text: &str) -> impl Iterator<Item = State> {
    let emoji = text.char_indices().filter_map(|(at, _)| State::of_emoji(&text[at..]));
    emoji.map(|(state, _)| state)
}

/// Whether a plain text calls anything done.
pub fn says_done(text: &str) -> bool {
    let key = text::key(text);
    // "Complete the form" is an order.
    let after_order = key.strip_prefix("complete ").unwrap_or(&key);
    DONE.occurs_in(after_order) || emoji_states(text).any(State::is_closed)
}

/// Whether a plain text calls anything open or under way.
pub fn says_unfinished(text: &str) -> bool {
    let key = text::key(text);
    [OPEN, DOING, START, NOT_BEGUN].iter().any(|list| list.occurs_in(&key))
        || emoji_states(text).any(|state| !state.is_closed())
}

/// Whether a plain text says that the work has yet to begin, as "Planning" and "0/12 done" do.
pub fn says_not_begun(text: &str) -> bool {
    NOT_BEGUN.occurs_in(&text::key(text)) || text.starts_with("0/") || text.starts_with("0 / ")
}

/// Whether a text has a ticked box, or an emoji that stands for one.
pub fn has_closed_mark(text: &str) -> bool {
    text.contains("[x]") || emoji_states(text).any(State::is_closed)
}
