//! Notes that do not count as they stand: struck ones, and praise among the dead ends.

use std::ops::Range;

use crate::markdown::inline::{self, TokenKind};
use crate::task::State;
use crate::text;
use crate::vocabulary::note_words::{NEGATION, WENT_WELL};
use crate::vocabulary::{Cue, Cues};

const STRIKE: &str = "~~";

/// Whether a text opens with struck words, and what follows only remarks on them.
pub fn is_withdrawn(source: &str) -> bool {
    let Some(struck) = struck_spans(source).into_iter().next() else {
        return false;
    };
    let before = inline::box_mark(source).map_or(0, |mark| mark.end);
    if source
        .get(before..struck.start)
        .is_some_and(|text| text.contains(char::is_alphabetic))
    {
        return false;
    }
    let rest = source[struck.end..].trim_start_matches([' ', '*']);
    let first_word = rest.split(' ').next().unwrap_or_default();
    let starts_sentence = first_word.starts_with(char::is_uppercase) && first_word.contains(char::is_lowercase);
    let is_remark = State::of_words(first_word).is_some() || Cues::of(first_word).has(Cue::Settled);
    !starts_sentence || is_remark
}

/// Each struck stretch outside code, with its tildes and the space after it.
pub fn struck_spans(source: &str) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    if !source.contains(STRIKE) {
        return spans;
    }
    let mut opening = None;
    for token in inline::tokens(source).filter(|token| token.kind == TokenKind::Text) {
        for (at, _) in token.source.match_indices(STRIKE) {
            let at = token.range.start + at;
            let after = &source[at + STRIKE.len()..];
            match opening {
                Some(start) if !source[..at].ends_with(char::is_whitespace) => {
                    spans.push(start..source.len() - after.strip_prefix(' ').unwrap_or(after).len());
                    opening = None;
                }
                _ if !after.starts_with(char::is_whitespace) => opening = Some(at),
                _ => {}
            }
        }
    }
    spans
}

/// Whether a title heads what went well.
pub fn is_praise(title: &str) -> bool {
    let key = text::key(title);
    WENT_WELL.occurs_in(&key) && !NEGATION.occurs_in(&key) && !key.contains("n t")
}
