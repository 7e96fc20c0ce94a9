//! Reads the ways in which a state is written: a box, an emoji, a word, a strike-through or a remark.

use std::ops::Range;

use crate::markdown::{Document, inline};
use crate::task::State;
use crate::vocabulary::{id_prefix, item_words};

const STRIKE: &str = "~~";
const EMPHASIS: [char; 2] = ['*', '_'];

/// How a state is written in the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MarkStyle {
    Box,
    Emoji,
    /// An emoji in a file that also has boxes. Such an emoji counts only beside a box, so it is rewritten as one.
    EmojiAmongBoxes,
    Word,
    /// A heading that says nothing, among siblings that do.
    Absent,
}

/// A state as it stands in a file.
pub struct StateMark {
    pub state: State,
    pub style: MarkStyle,
    /// The mark inside the brackets, the emoji or the word.
    pub range: Range<usize>,
}

impl StateMark {
    /// The box, emoji or state word that starts `doc[range]`. A word may have an emoji before it.
    pub fn at_start_of(doc: &Document, range: &Range<usize>) -> Option<Self> {
        let text = doc
            .slice(range)
            .trim_start_matches(|c: char| c.is_whitespace() || "*`_".contains(c));
        let start = range.end - text.len();
        if let Some(mark) = inline::box_mark(text) {
            return Some(Self {
                state: State::of_mark(&text[mark.clone()]),
                style: MarkStyle::Box,
                range: start + mark.start..start + mark.end,
            });
        }
        let emoji = State::of_emoji(text);
        let emoji_length = emoji.map_or(0, |(_, length)| length);
        let from_words = text[emoji_length..].trim_start();
        let after_words = from_words.trim_start_matches(|c: char| c.is_alphabetic() || c == ' ' || c == '_');
        let words = from_words[..from_words.len() - after_words.len()].trim_end();
        if let Some(state) = State::of_words(words) {
            return Some(Self {
                state,
                style: MarkStyle::Word,
                range: start..range.end - from_words.len() + words.len(),
            });
        }
        let (state, _) = emoji?;
        Some(Self {
            state,
            style: MarkStyle::Emoji,
            range: start..start + emoji_length,
        })
    }
}

/// What an item's text says of its state, which overrides an open box.
pub enum StateInText {
    /// The text starts struck through. These are the two `~~`.
    Struck { open: Range<usize>, close: Range<usize> },
    /// The text ends in a remark such as "(in progress)", here with the space before it.
    DoingRemark(Range<usize>),
}

impl StateInText {
    /// `range` is the item's text after its box or emoji.
    pub fn find(doc: &Document, range: &Range<usize>) -> Option<Self> {
        let text = doc.slice(range).trim_end();
        if let Some(open) = leading_strike(text) {
            let open = range.start + open..range.start + open + STRIKE.len();
            let close = open.end + text[open.end - range.start..].find(STRIKE)?;
            return Some(Self::Struck {
                open,
                close: close..close + STRIKE.len(),
            });
        }
        let (before, remark) = text.trim_end_matches(EMPHASIS).strip_suffix(')')?.rsplit_once('(')?;
        if State::of_words(remark) != Some(State::Doing) || item_words::DOUBTFUL_DOING.is(remark) {
            return None;
        }
        let start = before.trim_end_matches(EMPHASIS).trim_end().len();
        Some(Self::DoingRemark(range.start + start..range.start + text.len()))
    }

    pub fn state(&self) -> State {
        match self {
            Self::Struck { .. } => State::Dropped,
            Self::DoingRemark(_) => State::Doing,
        }
    }
}

/// Whether a heading's or an item's source starts struck through.
pub fn starts_struck(source: &str) -> bool {
    leading_strike(source).is_some_and(|open| source[open + STRIKE.len()..].contains(STRIKE))
}

/// The offset of a `~~` that has nothing but emoji and an ID before it.
fn leading_strike(text: &str) -> Option<usize> {
    const MAX_BYTES_BEFORE: usize = 32;
    let open = memchr::memchr(b'~', text.as_bytes()).filter(|&open| open < MAX_BYTES_BEFORE)?;
    if !text[open..].starts_with(STRIKE) {
        return None;
    }
    let before = inline::plain(&text[..open].replace("\\*", "").replace('*', ""));
    let before = before.trim_matches(|c: char| c == ' ' || !c.is_ascii() && !c.is_alphanumeric());
    let is_leading = before.is_empty() || id_prefix::leading(before).is_some_and(|prefix| prefix.rest.is_empty());
    is_leading.then_some(open)
}
