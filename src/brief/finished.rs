//! Telling a report of finished work from a step, where the two share a paragraph or a section.

use crate::task::State;
use crate::vocabulary::item_words::NOT_YET;
use crate::vocabulary::{Cue, Cues};

/// Whether a clause marks its work as finished, with a tick or a word in capitals such as DONE, and waits for nothing.
fn is_reported_done(clause: &str) -> bool {
    let has_tick = clause.contains(State::Done.emoji());
    let mut shouted = words(clause).filter(|word| word.chars().all(char::is_uppercase));
    (has_tick || shouted.any(means_done)) && !Cues::of(clause).has(Cue::Waiting) && !is_condition(clause)
}

/// Whether a heading or a label, such as "What was completed", stands over finished work.
pub fn heads_finished_work(title: &str) -> bool {
    words(title).any(means_done) && !is_condition(title) && !Cues::of(title).has(Cue::Waiting)
}

/// A text from its first clause that is not reported as done. The whole text if there is no such clause.
pub fn from_first_live_clause(text: &str) -> &str {
    let mut rest = text;
    while let Some((clause, after)) = rest.split_once("; ").or_else(|| rest.split_once('；')) {
        // A clause of several sentences may hold a step as well.
        if !is_reported_done(clause) || clause.contains(". ") {
            break;
        }
        rest = after;
    }
    if rest.is_empty() || is_reported_done(rest) {
        text
    } else {
        rest
    }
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
