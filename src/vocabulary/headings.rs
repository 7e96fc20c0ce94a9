//! What a section is about, told from its heading through emoji, numbering and dates.

use std::cell::LazyCell;
use std::collections::BTreeMap;

use serde::Deserialize;

use super::dates;
use super::open_items::is_set_aside;
use super::phrase_index::{self, FoundPhrase};
use super::phrase_table::{AND, CJK_NUMERALS, EARLIER};
use super::sentences::clauses;
use super::topic::Topic;
use crate::markdown::Document;
use crate::text;

/// How much of a heading is read.
const MAX_TITLE_BYTES: usize = 300;

/// The table of heading words, with the project's additions.
#[derive(Clone, Debug, Default, Hash, Deserialize)]
#[serde(from = "BTreeMap<Topic, Vec<String>>")]
pub struct Vocabulary {
    /// The keys of the phrases.
    added: BTreeMap<Topic, Vec<String>>,
}

impl From<BTreeMap<Topic, Vec<String>>> for Vocabulary {
    fn from(mut added: BTreeMap<Topic, Vec<String>>) -> Self {
        for phrase in added.values_mut().flatten() {
            *phrase = text::key(phrase);
        }
        Self { added }
    }
}

impl Vocabulary {
    /// This vocabulary, with further headings and labels for one topic.
    pub fn with_titles(&self, topic: Topic, titles: &[&str]) -> Self {
        let mut extended = self.clone();
        for title in titles {
            extended.added.entry(topic).or_default().push(text::key(title));
        }
        extended
    }

    /// The topic that a plain heading touches on.
    pub fn topic(&self, title: &str) -> Option<Topic> {
        self.plain_topic(title)
            .or_else(|| self.hint(title).map(|hint| hint.topic))
    }

    /// Whether a heading or a label has any phrase of these topics. That is quicker to tell than which topic it has.
    pub fn mentions(&self, title: &str, topics: &[Topic]) -> bool {
        let title = &title[..title.floor_char_boundary(MAX_TITLE_BYTES)];
        let mut is_found = false;
        phrase_index::scan(title, |phrase| {
            is_found |= phrase.meaning.topic.is_some_and(|topic| topics.contains(&topic));
        });
        let mut added = topics.iter().filter_map(|topic| self.added.get(topic)).flatten();
        is_found || added.any(|phrase| text::has_phrase(&text::key(title), phrase))
    }

    /// What the known words in a heading suggest. The project's own words come first.
    pub fn hint(&self, title: &str) -> Option<Hint> {
        let title = &title[..title.floor_char_boundary(MAX_TITLE_BYTES)];
        let key = LazyCell::new(|| text::key(title));
        match self.added_topic(|phrase| text::has_phrase(&key, phrase)) {
            Some(topic) => Some(Hint { topic, is_all: false }),
            None => hint_in_heading(title),
        }
    }

    /// The topic of a text that is nothing but known words, such as the label in `Status: done`.
    pub fn label_topic(&self, label: &str) -> Option<Topic> {
        let key = LazyCell::new(|| text::key(label));
        self.added_topic(|phrase| phrase == *key)
            .or_else(|| phrase_index::whole(label).topic)
    }

    /// The topic that a heading plainly has: it is one of the table's titles, apart from decoration.
    pub fn plain_topic(&self, title: &str) -> Option<Topic> {
        let key = bare_title(title);
        if key.starts_with(EARLIER) && dates::find(title).is_some() {
            return Some(Topic::Earlier);
        }
        if let Some(topic) = self.added_topic(|phrase| phrase == key) {
            return Some(topic);
        }
        let meaning = phrase_index::whole(&key);
        if meaning.is_title { meaning.topic } else { None }
    }

    /// The first topic for which the project added a phrase whose key `matches` accepts.
    fn added_topic(&self, matches: impl Fn(&str) -> bool) -> Option<Topic> {
        for (topic, phrases) in &self.added {
            if phrases.iter().any(|phrase| matches(phrase)) {
                return Some(*topic);
            }
        }
        None
    }

    /// Whether the section is, or is under, an "Earlier …" heading.
    pub fn is_earlier(&self, doc: &Document, section: usize) -> bool {
        doc.ancestry(section)
            .any(|section| self.plain_topic(&doc.sections()[section].title) == Some(Topic::Earlier))
    }

    /// The section to write `topic` to: one that plainly has it, and is not part of a past session or a backlog.
    pub fn section_to_write(&self, doc: &Document, topic: Topic) -> Option<usize> {
        let sections = doc.sections();
        let candidates = (1..sections.len()).filter(|&section| {
            self.plain_topic(&sections[section].title) == Some(topic) && self.is_current(doc, section)
        });
        // An outer heading comes before a nested one, and the heading that devdocs writes before its synonyms.
        candidates.min_by_key(|&section| {
            let is_synonym = bare_title(&sections[section].title) != text::key(topic.heading());
            (sections[section].level, is_synonym)
        })
    }

    fn is_current(&self, doc: &Document, section: usize) -> bool {
        let titles = || doc.ancestry(section).map(|outer| doc.sections()[outer].title.as_str());
        !titles().any(is_set_aside)
            && !self.is_earlier(doc, section)
            && !titles().skip(1).any(|title| self.is_log_heading(title))
    }

    /// Whether the heading is that of a log, or of one day or session in a log.
    fn is_log_heading(&self, title: &str) -> bool {
        let is_dated_entry = dates::find(title).is_some() && self.plain_topic(title).is_none();
        is_dated_entry || self.topic(title) == Some(Topic::Session) || session_number(title).is_some()
    }
}

/// The number of a session, from a heading such as "Session 7: clean-up".
pub fn session_number(title: &str) -> Option<u32> {
    const MAX_BYTES: usize = 60;
    /// A longer number is a year.
    const MAX_DIGITS: usize = 3;
    let title = &title[..title.floor_char_boundary(MAX_BYTES)];
    let (before, from_number) = title.split_at(title.find(|c: char| c.is_ascii_digit())?);
    let last_word = before
        .rsplit(|c: char| !c.is_alphabetic())
        .find(|word| !word.is_empty())?;
    let digits = from_number.split(|c: char| !c.is_ascii_digit()).next()?;
    if digits.len() > MAX_DIGITS || phrase_index::whole(last_word).topic != Some(Topic::Session) {
        return None;
    }
    digits.parse().ok()
}

/// A heading's key without its numbering, its date and remarks in brackets.
fn bare_title(title: &str) -> String {
    let mut title = title[..title.floor_char_boundary(MAX_TITLE_BYTES)].to_owned();
    if let Some(written) = dates::find(&title) {
        title.replace_range(written.range, "");
    }
    let key = match title.split_once(['(', '（']) {
        Some((before_remark, _)) if before_remark.contains(char::is_alphabetic) => text::key(before_remark),
        _ => text::key(&title),
    };
    let unnumbered = key.trim_start_matches(|c: char| c.is_ascii_digit() || c == ' ');
    match unnumbered.split_once(' ') {
        Some((first_word, rest)) if first_word.chars().all(|c| CJK_NUMERALS.contains(c)) => rest.to_owned(),
        _ => unnumbered.to_owned(),
    }
}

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

/// Guesses the topic of a heading that is not one of the table's titles.
///
/// This is the hint of the highest precedence among a heading's subjects; of equals, the earliest.
fn hint_in_heading(title: &str) -> Option<Hint> {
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
        let word_count = phrase_index::scan(subject, |phrase| {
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
