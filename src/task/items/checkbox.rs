//! A place in a file that records a state, and the edits that change that state.

use std::ops::Range;

use super::foreign_edit;
use super::marks::{MarkStyle, StateInText, StateMark};
use crate::markdown::{Document, Edit, Kind};
use crate::task::{Marks, State};

/// A box, or whatever stands for one: an emoji, a `Status:` field or a table cell.
#[derive(Clone, Debug)]
pub struct Checkbox {
    pub block: usize,
    pub state: State,
    pub style: MarkStyle,
    /// Which marks may be written in its place.
    pub marks: Marks,
    /// The mark inside the brackets, the emoji or the word.
    pub mark: Range<usize>,
    /// Plain text, with any leading ID.
    pub text: String,
}

impl Checkbox {
    pub(super) fn new(block: usize, mark: StateMark, text: String) -> Self {
        Self {
            block,
            state: mark.state,
            style: mark.style,
            marks: Marks::default(),
            mark: mark.range,
            text,
        }
    }

    pub(super) fn is_box(&self) -> bool {
        self.style == MarkStyle::Box
    }

    /// Whether it is a box that holds a word, as in `[pending]`.
    pub fn is_worded_box(&self, doc: &Document) -> bool {
        self.is_box() && foreign_edit::is_word(doc.slice(&self.mark))
    }

    /// The first block of the list that the checkbox is in.
    pub(super) fn list(&self, doc: &Document) -> usize {
        match doc.blocks()[self.block].kind {
            Kind::Bullet { list, .. } => list,
            _ => self.block,
        }
    }

    /// The edits that make the checkbox read as `state`.
    pub fn set(&self, doc: &Document, state: State) -> Vec<Edit> {
        if self.is_box() && self.marks != Marks::Devdocs {
            return foreign_edit::set_box(doc, self.block, &self.mark, self.marks, state);
        }
        if self.style == MarkStyle::Word
            && let Some(edit) = foreign_edit::set_status(doc, &self.mark, self.marks, state)
        {
            return vec![edit];
        }
        let mut edits = vec![Edit::new(self.mark.clone(), self.mark_for(doc, state))];
        if state == State::Open && self.is_box() {
            // With its strike-through or remark, an open box would still read as dropped or doing.
            let after_box = self.mark.end + "]".len()..doc.blocks()[self.block].text.end;
            match StateInText::find(doc, &after_box) {
                Some(StateInText::Struck { open, close }) => edits.extend([Edit::new(open, ""), Edit::new(close, "")]),
                Some(StateInText::DoingRemark(remark)) => edits.push(Edit::new(remark, "")),
                None => {}
            }
        }
        edits
    }

    fn mark_for(&self, doc: &Document, state: State) -> String {
        match self.style {
            MarkStyle::Box => state.mark().to_owned(),
            MarkStyle::Emoji => state.emoji().to_string(),
            MarkStyle::EmojiAmongBoxes => {
                let is_spaced = doc.text()[self.mark.end..].starts_with(char::is_whitespace);
                format!("[{}]{}", state.mark(), if is_spaced { "" } else { " " })
            }
            MarkStyle::Absent => format!(" {}", state.emoji()),
            MarkStyle::Word => label_styled_like(doc.slice(&self.mark), state),
        }
    }
}

/// The state's label, in capitals if the old one was, and with an emoji if the old one had one.
fn label_styled_like(old: &str, state: State) -> String {
    let label = if old.contains(char::is_lowercase) {
        let (initial, rest) = state.label().split_at(1);
        initial.to_uppercase() + rest
    } else {
        state.label().to_uppercase()
    };
    if State::of_emoji(old).is_some() {
        format!("{} {label}", state.emoji())
    } else {
        label
    }
}
