//! What a heading or an item says about itself: that it is set aside, or complete.
//!
//! Only a clause of its own counts. "Caching (optional)" is set aside and "Support optional fields" is not;
//! "Phase 1: complete" is complete and "Complete the form" is not.

use super::State;
use crate::markdown::{Document, Kind, inline};
use crate::text::{self, is_listed};
use crate::vocabulary::{clauses, is_set_aside};

const COMPLETE_COMPANY: &str = "all|fully|status|phase|task|tasks|implementation|100%|on|상태|状态";
/// What may stand beside "complete" when it is said of a whole task.
const WHOLE: &str = "all|fully|phases|tasks|100%|전체|全部";
const QUALIFIERS: &str = "partial|partially|partly|mostly|almost|nearly|but|except|pending|remaining|awaiting|needs|not|progress|blocked|부분|部分";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum HeadingStatus {
    #[default]
    None,
    /// A bare ✅, which some people use as decoration.
    Ticked,
    /// It calls itself complete, without qualification.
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
        let says_done = clauses(text).any(|clause| {
            let key = text::key(clause);
            let words: Vec<&str> = key
                .split(' ')
                .filter(|word| !is_listed(COMPLETE_COMPANY, word) && !is_number(word))
                .collect();
            State::of_words(&words.join(" ")) == Some(State::Done)
                || clause.ends_with(" COMPLETE")
                || clause.ends_with(" DONE")
        });
        let ticked = text.starts_with("[x]") || states_in(text).any(|state| state == State::Done);
        if !says_done && !ticked || is_qualified(text) {
            Self::None
        } else if says_done {
            Self::Complete
        } else {
            Self::Ticked
        }
    }
}

/// Where a file calls its whole task complete: in its title, or in a `Status:` field above the first section.
pub fn task_claim(doc: &Document) -> Option<usize> {
    let opening = if doc.sections().len() > 1 && doc.is_title(1) {
        1
    } else {
        0
    };
    let blocks = doc.blocks()[..doc.sections()[opening].body.end]
        .iter()
        .filter(|block| block.is_prose());
    let claims = |line: &str, is_title: bool| {
        let text = inline::plain(line);
        let mut said = clauses(&text);
        let is_labelled = said
            .next()
            .is_some_and(|label| is_title || super::items::is_status_label(label));
        // "Status: Phase 1 complete" speaks of a part.
        let of_the_whole = |clause: &str| {
            let key = text::key(clause);
            let words: Vec<&str> = key.split(' ').filter(|word| !is_listed(WHOLE, word)).collect();
            State::of_words(&words.join(" ")) == Some(State::Done)
        };
        is_labelled
            && if is_title { said.last() } else { said.next() }.is_some_and(of_the_whole)
            && !is_qualified(&text)
    };
    blocks
        .flat_map(|block| {
            doc.lines_in(block.text.clone())
                .map(|line| (line, block.kind == Kind::Heading))
        })
        .find(|(line, is_title)| {
            line.len() < 400 && may_say_done(doc.slice(line)) && claims(doc.slice(line), *is_title)
        })
        .map(|(line, _)| line.start)
}

/// A quick test that nearly every heading fails: it has a mark, or some word that means done.
fn may_say_done(text: &str) -> bool {
    !text.is_ascii()
        || text.starts_with("[x]")
        || text
            .split(|c: char| !c.is_ascii_alphabetic())
            .any(|word| word.len() > 3 && State::of_words(word) == Some(State::Done))
}

fn is_number(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_digit()) && !word.ends_with('%')
}

fn states_in(text: &str) -> impl Iterator<Item = State> {
    text.char_indices()
        .filter_map(|(at, _)| State::of_emoji(&text[at..]))
        .map(|(state, _)| state)
}

fn is_qualified(text: &str) -> bool {
    let key = text::key(text);
    let short_of_all = |word: &str| {
        let word = word.trim_matches(|c: char| !c.is_ascii_digit() && c != '%');
        let fraction = word
            .split_once('/')
            .and_then(|(a, b)| Some((a.parse::<u32>().ok()?, b.parse::<u32>().ok()?)));
        fraction.is_some_and(|(done, total)| done < total) || word.ends_with('%') && word != "100%"
    };
    QUALIFIERS.split('|').any(|word| text::has_phrase(&key, word))
        || text.split(' ').any(short_of_all)
        || states_in(text).any(|state| state != State::Done)
        || clauses(text).any(|clause| State::of_words(clause).is_some_and(|state| state != State::Done))
}

/// The key of a heading without what it says about its state, so that it stays the same as the work goes on.
pub fn name_key(title: &str) -> String {
    let is_progress = |clause: &str| {
        let key = text::key(clause);
        let words: Vec<&str> = key.split(' ').filter(|word| !is_number(word)).collect();
        State::of_words(&words.join(" ")).is_some() || clause == "x" || words.is_empty() && clause.contains('/')
    };
    let kept: Vec<&str> = clauses(title).filter(|clause| !is_progress(clause)).collect();
    text::key(&if kept.is_empty() {
        title.to_owned()
    } else {
        kept.join(" ")
    })
}
