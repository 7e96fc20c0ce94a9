//! Guesses a heading's topic from the known words in it, where the heading is not one of the table's titles.

use super::clauses::clauses;
use super::index::{self, FoundPhrase};
use super::topic::Topic;
use super::words::AND;

/// How much of one subject is read.
const MAX_SUBJECT_BYTES: usize = 100;

/// A topic that a heading touches on.
#[derive(Clone, Copy, Debug)]
pub struct Hint {
    pub topic: Topic,
    /// The heading says nothing else.
    pub is_all: bool,
}

/// Which topic wins where a heading has words of two: "Implementation Decisions" holds decisions.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    Lowest,
    Low,
    High,
    Highest,
}

impl Precedence {
    fn of(topic: Topic) -> Self {
        match topic {
            Topic::Decisions | Topic::Avoid | Topic::Constraints | Topic::Questions => Self::Highest,
            Topic::Blockers | Topic::KeyFiles | Topic::Next | Topic::Background | Topic::Reference => Self::High,
            Topic::State | Topic::Progress | Topic::Goal => Self::Low,
            _ => Self::Lowest,
        }
    }
}

/// The hint of the highest precedence among a heading's subjects; of equals, the earliest.
pub fn hint_in_heading(title: &str) -> Option<Hint> {
    let mut best: Option<Topic> = None;
    let mut is_all = true;
    for subject in clauses(title).flat_map(subjects) {
        let Some(hint) = hint_in_subject(subject) else {
            is_all = false;
            continue;
        };
        is_all &= hint.is_all && best.is_none_or(|topic| topic == hint.topic);
        if best.is_none_or(|topic| Precedence::of(hint.topic) > Precedence::of(topic)) {
            best = Some(hint.topic);
        }
    }
    best.map(|topic| Hint { topic, is_all })
}

/// The parts of a clause such as "Goals and scope".
fn subjects(clause: &str) -> Vec<&str> {
    let mut subjects = Vec::new();
    let mut start = 0;
    // Each word of `AND` starts with one of these characters.
    for (at, _) in clause.match_indices([' ', '&', '/', '与']) {
        if at >= start
            && let Some(and) = AND.iter().find(|and| clause[at..].starts_with(**and))
        {
            subjects.push(&clause[start..at]);
            start = at + and.len();
        }
    }
    subjects.push(&clause[start..]);
    subjects
}

/// The hint of the highest precedence in one subject; of equals, that of the longest phrase, then the last.
fn hint_in_subject(subject: &str) -> Option<Hint> {
    let scanned = ScannedSubject::new(&subject[..subject.floor_char_boundary(MAX_SUBJECT_BYTES)]);
    let (_, hint) = scanned
        .phrases
        .iter()
        .filter_map(|phrase| Some((phrase, scanned.hint_from(phrase)?)))
        .max_by_key(|(phrase, hint)| (Precedence::of(hint.topic), phrase.bytes))?;
    Some(hint)
}

struct ScannedSubject {
    /// The phrases that have a topic or are filler.
    phrases: Vec<FoundPhrase>,
    word_count: usize,
}

impl ScannedSubject {
    fn new(subject: &str) -> Self {
        let mut phrases = Vec::new();
        let word_count = index::scan(subject, |phrase| {
            if phrase.meaning.topic.is_some() || phrase.meaning.is_filler {
                phrases.push(phrase);
            }
        });
        Self { phrases, word_count }
    }

    /// What one of the phrases suggests, unless the words around it make it mean something else.
    fn hint_from(&self, phrase: &FoundPhrase) -> Option<Hint> {
        let topic = phrase.meaning.topic?;
        let unrelated_words = self.words_unrelated_to(topic);
        if unrelated_words > unrelated_words_allowed(phrase, topic) || self.is_inside_longer_phrase(phrase) {
            return None;
        }
        let can_be_all = phrase.meaning.is_title || matches!(topic, Topic::Decisions | Topic::Avoid);
        Some(Hint {
            topic,
            is_all: can_be_all && unrelated_words == 0,
        })
    }

    /// How many words are neither filler nor part of a phrase with this topic.
    fn words_unrelated_to(&self, topic: Topic) -> usize {
        let is_related = |word: &usize| {
            self.phrases.iter().any(|phrase| {
                phrase.words.contains(word) && (phrase.meaning.is_filler || phrase.meaning.topic == Some(topic))
            })
        };
        (0..self.word_count).filter(|word| !is_related(word)).count()
    }

    /// As "state" is in "state management".
    fn is_inside_longer_phrase(&self, phrase: &FoundPhrase) -> bool {
        self.phrases.iter().any(|other| {
            other.meaning.topic.is_some() && other.bytes > phrase.bytes && other.words.contains(&phrase.words.start)
        })
    }
}

/// A phrase of several words counts anywhere. A single word often means something else ("State Machine", "Add
/// Metrics"), so most count only where little else stands beside them.
fn unrelated_words_allowed(phrase: &FoundPhrase, topic: Topic) -> usize {
    const ANY_NUMBER: usize = usize::MAX;
    /// The usual length of a word in Chinese, Japanese or Korean.
    const UNSPACED_WORD_CHARS: usize = 2;
    let one_word = if phrase.is_unspaced { UNSPACED_WORD_CHARS } else { 1 };
    if phrase.words.len() > one_word {
        return ANY_NUMBER;
    }
    let is_title = phrase.meaning.is_title;
    match topic {
        Topic::State | Topic::Session | Topic::Progress | Topic::Pinned | Topic::Goal => 0,
        _ if phrase.is_unspaced => ANY_NUMBER,
        Topic::Blockers | Topic::KeyFiles | Topic::Steps | Topic::Risks if is_title => ANY_NUMBER,
        Topic::Decisions | Topic::Avoid | Topic::Constraints if is_title => ANY_NUMBER,
        Topic::Decisions | Topic::Avoid | Topic::Constraints => 1,
        _ => 0,
    }
}
