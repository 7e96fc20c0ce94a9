//! Telling a heading over finished work from one over steps.

use crate::task::State;
use crate::vocabulary::item_words::NOT_YET;
use crate::vocabulary::{Cue, Cues};

/// Whether a heading or a label, such as "What was completed", stands over finished work.
pub fn heads_finished_work(title: &str) -> bool {
    words(title).any(means_done) && !is_condition(title) && !Cues::of(title).has(Cue::Waiting)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphabetic()).filter(|word| word.len() > 1)
}

fn means_done(word: &str) -> bool {
    State::of_words(word) == Some(State::Done) || Cues::of(word).has(Cue::Settled)
}

/// As "to be done" and "once it is DONE" are.
fn is_condition(text: &str) -> bool {
    words(text).any(|word| NOT_YET.is(&word.to_lowercase()))
}
