//! What a section is about, told from its heading through emoji, numbering and dates.

use std::cell::LazyCell;
use std::collections::BTreeMap;

use serde::Deserialize;

use super::hints::{self, Hint};
use super::set_aside::is_set_aside;
use super::topic::Topic;
use super::words::{CJK_NUMERALS, EARLIER};
use super::{dates, index};
use crate::markdown::Document;
use crate::text;

/// How much of a heading is read.
const MAX_TITLE_BYTES: usize = 300;

/// The table of heading words, with the project's additions.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(transparent)]
pub struct Vocabulary {
    added: BTreeMap<Topic, Vec<String>>,
}

impl Vocabulary {
    /// This vocabulary, with further headings and labels for one topic.
    pub fn with_titles(&self, topic: Topic, titles: &[&str]) -> Self {
        let mut extended = self.clone();
        for title in titles {
            extended.added.entry(topic).or_default().push((*title).to_owned());
        }
        extended
    }

    /// The topic that a plain heading touches on.
    pub fn topic(&self, title: &str) -> Option<Topic> {
        self.plain_topic(title)
            .or_else(|| self.hint(title).map(|hint| hint.topic))
    }

    /// What the known words in a heading suggest. The project's own words come first.
    pub fn hint(&self, title: &str) -> Option<Hint> {
        let title = &title[..title.floor_char_boundary(MAX_TITLE_BYTES)];
        let key = LazyCell::new(|| text::key(title));
        match self.added_topic(|phrase| text::has_phrase(&key, phrase)) {
            Some(topic) => Some(Hint { topic, is_all: false }),
            None => hints::hint_in_heading(title),
        }
    }

    /// The topic of a text that is nothing but known words, such as the label in `Status: done`.
    pub fn label_topic(&self, label: &str) -> Option<Topic> {
        let key = LazyCell::new(|| text::key(label));
        self.added_topic(|phrase| phrase == *key)
            .or_else(|| index::whole(label).topic)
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
        let meaning = index::whole(&key);
        if meaning.is_title { meaning.topic } else { None }
    }

    /// The first topic for which the project added a phrase whose key `matches` accepts.
    fn added_topic(&self, matches: impl Fn(&str) -> bool) -> Option<Topic> {
        for (topic, phrases) in &self.added {
            if phrases.iter().any(|phrase| matches(&text::key(phrase))) {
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
    if digits.len() > MAX_DIGITS || index::whole(last_word).topic != Some(Topic::Session) {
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
