//! What the headings above some items say about them.

use std::collections::HashMap;

use crate::markdown::{Document, Kind, inline};
use crate::task::State;
use crate::task::heading_status::HeadingStatus;
use crate::task::items::{self, is_status_label};
use crate::vocabulary::id_prefix::PhaseLabel;
use crate::vocabulary::item_words::ListTitle;
use crate::vocabulary::{Topic, Vocabulary, clauses};

/// How much of a heading or a status line is read.
const MAX_BYTES: usize = 400;

/// What a section's heading and those above it say together.
#[derive(Clone, Copy, Debug, Default)]
pub struct HeadingFacts {
    pub status: HeadingStatus,
    pub is_struck: bool,
    /// The nearest heading that names a state says "in progress".
    pub is_under_way: bool,
    /// The heading sorts items by state, as "To do" and "Done" do, so its place says nothing about the order of work.
    pub is_state_column: bool,
    pub is_criteria: bool,
    /// The heading, or one above it, is numbered as a phase.
    pub is_numbered: bool,
}

/// The facts of each section.
pub fn read(doc: &Document) -> Vec<HeadingFacts> {
    let sections = doc.sections();
    let mut title_uses: HashMap<&str, usize> = HashMap::new();
    for section in sections {
        *title_uses.entry(&section.title).or_default() += 1;
    }
    let mut all: Vec<HeadingFacts> = Vec::with_capacity(sections.len());
    for (index, section) in sections.iter().enumerate() {
        let facts = match section.parent {
            Some(parent) if !doc.is_title(index) => {
                all[parent].with_heading(doc, index, title_uses[section.title.as_str()] > 1)
            }
            _ => HeadingFacts::default(),
        };
        all.push(facts);
    }
    all
}

impl HeadingFacts {
    /// The facts of a section that is nested in this one.
    fn with_heading(mut self, doc: &Document, index: usize, is_title_repeated: bool) -> Self {
        let section = &doc.sections()[index];
        let title = &section.title[..section.title.floor_char_boundary(MAX_BYTES)];
        let field = status_field(doc, index);
        let mut said = HeadingStatus::of(title);
        let mut state = unclosed_or_dropped(title);
        if said == HeadingStatus::None
            && state.is_none()
            && let Some(field) = &field
        {
            said = HeadingStatus::of(field);
            state = unclosed_or_dropped(field);
        }
        if state == Some(State::Dropped) {
            said = HeadingStatus::SetAside;
        }
        if state.is_some() && self.status != HeadingStatus::SetAside {
            // "In progress" on a part takes back the "complete" of the whole.
            self.status = HeadingStatus::None;
        }
        self.status = said.within(self.status);
        if state.is_some() || said != HeadingStatus::None {
            self.is_under_way = state == Some(State::Doing);
        }

        if let Some(heading) = section.heading {
            self.is_struck |= items::starts_struck(doc.slice(&doc.blocks()[heading].text));
        }
        self.is_numbered |= PhaseLabel::of(title).is_some();
        if !self.is_numbered {
            self.is_state_column |=
                State::of_words(title).is_some() || Vocabulary::default().plain_topic(title) == Some(Topic::Next);
            // Criteria that each step has for itself are that step's work.
            self.is_criteria |= !is_title_repeated && ListTitle::of(title) == Some(ListTitle::Criteria);
        }
        self
    }
}

/// The state other than done that a clause of the text names.
fn unclosed_or_dropped(text: &str) -> Option<State> {
    clauses(text)
        .filter_map(State::of_words)
        .find(|&state| state != State::Done)
}

/// The value of a `Status:` line in the paragraphs that open the section.
fn status_field(doc: &Document, section: usize) -> Option<String> {
    let opening = doc.body(section).iter();
    for block in opening.take_while(|block| block.kind == Kind::Paragraph) {
        for line in doc.lines_in(block.text.clone()) {
            if let Some((label, value)) = doc.slice(&line).split_once([':', '：'])
                && value.len() < MAX_BYTES
                && is_status_label(label)
            {
                return Some(inline::plain(value.trim_start_matches(['*', ' '])));
            }
        }
    }
    None
}
