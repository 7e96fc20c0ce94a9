//! What a heading says about the work beneath it: that it is set aside, or complete.
//!
//! Only a clause of its own counts: "Phase 1: complete" is complete, and "Complete the form" is not.

use super::State;
use crate::markdown::{Document, Kind, inline};
use crate::text;
use crate::vocabulary::item_words::{self, BESIDE_COMPLETE, QUALIFIERS, SHOUTED_COMPLETE, WHOLE_TASK};
use crate::vocabulary::{clauses, is_set_aside};

const TICKED_BOX: &str = "[x]";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum HeadingStatus {
    #[default]
    None,
    /// A bare ✅, which some people use as decoration.
    Ticked,
    /// The heading calls itself complete, without qualification.
    Complete,
    SetAside,
}

impl HeadingStatus {
    /// Of a heading or a status line, as plain text.
    pub fn of(text: &str) -> Self {
        if is_set_aside(text) {
            return Self::SetAside;
        }
        if !may_say_done(text) {
            return Self::None;
        }
        let claim = if clauses(text).any(says_complete) {
            Self::Complete
        } else if text.starts_with(TICKED_BOX) || emoji_states(text).any(|state| state == State::Done) {
            Self::Ticked
        } else {
            return Self::None;
        };
        if is_qualified(text) { Self::None } else { claim }
    }

    /// What this heading says together with the headings above it, which say `outer`.
    pub fn within(self, outer: Self) -> Self {
        match (self, outer) {
            (_, Self::SetAside) | (Self::None, _) | (Self::Ticked, Self::Complete) => outer,
            _ => self,
        }
    }
}

/// Where a file calls its whole task complete: in its title, or in a `Status:` field above the first section.
pub fn task_claim(doc: &Document) -> Option<usize> {
    const MAX_LINE_BYTES: usize = 400;
    let has_title = doc.sections().len() > 1 && doc.is_title(1);
    let opening_section = &doc.sections()[if has_title { 1 } else { 0 }];
    for block in doc.blocks()[..opening_section.body.end]
        .iter()
        .filter(|block| block.is_prose())
    {
        for line in doc.lines_in(block.text.clone()) {
            let source = doc.slice(&line);
            if source.len() < MAX_LINE_BYTES
                && may_say_done(source)
                && calls_task_complete(&inline::plain(source), block.kind == Kind::Heading)
            {
                return Some(line.start);
            }
        }
    }
    None
}

fn calls_task_complete(line: &str, is_title: bool) -> bool {
    let mut parts = clauses(line);
    let Some(label) = parts.next() else {
        return false;
    };
    let claim = if is_title {
        parts.last()
    } else if item_words::is_status_label(label) {
        parts.next()
    } else {
        None
    };
    // Numbers are not passed over here, because "Status: Phase 1 complete" speaks of a part.
    let state = claim.and_then(|claim| state_apart_from(claim, |word| WHOLE_TASK.is(word)));
    state == Some(State::Done) && !is_qualified(line)
}

/// The key of a heading without what it says about its state, so that the key stays the same as the work goes on.
pub fn name_key(title: &str) -> String {
    let name: Vec<&str> = clauses(title).filter(|clause| !tells_progress(clause)).collect();
    if name.is_empty() {
        text::key(title)
    } else {
        text::key(&name.join(" "))
    }
}

/// Whether the clause is a state, the `x` of a box, or a count such as "3/5".
fn tells_progress(clause: &str) -> bool {
    let is_count = clause.contains('/') && text::key(clause).split(' ').all(is_number);
    is_count || clause == "x" || state_apart_from(clause, is_number).is_some()
}

/// A quick test that nearly every heading fails: it has a mark, or some word that means done.
fn may_say_done(text: &str) -> bool {
    const SHORTEST_DONE_WORD: usize = "done".len();
    let means_done = |word: &str| word.len() >= SHORTEST_DONE_WORD && State::of_words(word) == Some(State::Done);
    !text.is_ascii() || text.starts_with(TICKED_BOX) || text.split(|c: char| !c.is_ascii_alphabetic()).any(means_done)
}

fn says_complete(clause: &str) -> bool {
    let state = state_apart_from(clause, |word| BESIDE_COMPLETE.is(word) || is_number(word));
    state == Some(State::Done) || SHOUTED_COMPLETE.iter().any(|word| clause.ends_with(word))
}

/// The state that the clause names, once the words that `is_ignored` accepts are left out.
fn state_apart_from(clause: &str, is_ignored: impl Fn(&str) -> bool) -> Option<State> {
    let key = text::key(clause);
    let words: Vec<&str> = key.split(' ').filter(|word| !is_ignored(word)).collect();
    State::of_words(&words.join(" "))
}

fn is_number(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_digit()) && !word.ends_with('%')
}

fn emoji_states(text: &str) -> impl Iterator<Item = State> {
    text.char_indices()
        .filter_map(|(at, _)| State::of_emoji(&text[at..]))
        .map(|(state, _)| state)
}

/// Whether anything in the text takes back a claim to be complete.
fn is_qualified(text: &str) -> bool {
    let key = text::key(text);
    QUALIFIERS.occurs_in(&key)
        || text.split(' ').any(is_less_than_all)
        || emoji_states(text).any(|state| state != State::Done)
        || clauses(text)
            .filter_map(State::of_words)
            .any(|state| state != State::Done)
}

/// As "3/5" and "80%" are.
fn is_less_than_all(word: &str) -> bool {
    let figure = word.trim_matches(|c: char| !c.is_ascii_digit() && c != '%');
    if let Some((done, total)) = figure.split_once('/')
        && let Ok(done) = done.parse::<u32>()
        && let Ok(total) = total.parse::<u32>()
    {
        return done < total;
    }
    figure.ends_with('%') && figure != "100%"
}
