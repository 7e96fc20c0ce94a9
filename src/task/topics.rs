//! What a section is about, told from its heading through emoji, numbering and dates.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::words::WORDS;
use super::{dates, standing};
use crate::markdown::{Document, inline};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Topic {
    Goal,
    Pinned,
    Progress,
    State,
    Next,
    Blockers,
    Questions,
    Decisions,
    Avoid,
    Constraints,
    KeyFiles,
    Approach,
    Steps,
    Endpoints,
    Hypotheses,
    ErrorSignature,
    Contributors,
    /// One sitting in a log of many.
    Session,
    /// Text that a newer version replaced.
    Earlier,
}

impl Topic {
    /// The heading that devdocs writes.
    pub fn heading(self) -> &'static str {
        match self {
            Self::Goal => "Goal",
            Self::Pinned => "Pinned",
            Self::Progress => "Progress",
            Self::State => "Current State",
            Self::Next => "Next Steps",
            Self::Blockers => "Blockers",
            Self::Questions => "Open Questions",
            Self::Decisions => "Decisions",
            Self::Avoid => "Avoid",
            Self::Constraints => "Constraints",
            Self::KeyFiles => "Key Files",
            Self::Approach => "Approach",
            Self::Steps => "Steps",
            Self::Endpoints => "Endpoints",
            Self::Hypotheses => "Hypotheses",
            Self::ErrorSignature => "Error Signature",
            Self::Contributors => "Contributors",
            Self::Session => "Session",
            Self::Earlier => "Earlier",
        }
    }
}

/// The table of heading words, with the project's additions.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(transparent)]
pub struct Vocabulary {
    added: BTreeMap<Topic, Vec<String>>,
}

impl Vocabulary {
    /// The topic that a plain heading touches on. Of several words in it, the longest decides.
    pub fn topic(&self, title: &str) -> Option<Topic> {
        let key = inline::key(&title[..title.floor_char_boundary(300)]);
        self.plain_topic(title).or_else(|| {
            let words = WORDS
                .iter()
                .flat_map(|row| row.titles.split('|').chain(row.hints.split('|')).map(|word| (row.topic, word)));
            let found = words.filter(|(_, word)| !word.is_empty() && inline::has_phrase(&key, word));
            let added = self
                .added
                .iter()
                .find(|(_, words)| words.iter().any(|word| inline::has_phrase(&key, &inline::key(word))));
            added.map(|(topic, _)| *topic).or(found.max_by_key(|(_, word)| word.len()).map(|(topic, _)| topic))
        })
    }

    /// The topic that a heading plainly has: it is one of the table's titles, apart from decoration.
    pub fn plain_topic(&self, title: &str) -> Option<Topic> {
        let key = bare_title(title);
        let added = self.added.iter().find(|(_, words)| words.iter().any(|word| inline::key(word) == key));
        if key.starts_with("earlier ") && dates::find(title).is_some() {
            return Some(Topic::Earlier);
        }
        added
            .map(|(topic, _)| *topic)
            .or_else(|| WORDS.iter().find(|row| row.titles.split('|').any(|word| word == key)).map(|row| row.topic))
    }

    /// Whether the section is, or is under, an "Earlier …" heading.
    pub fn is_earlier(&self, doc: &Document, section: usize) -> bool {
        doc.ancestry(section).any(|section| self.plain_topic(&doc.sections()[section].title) == Some(Topic::Earlier))
    }

    /// The section to write `topic` to: one that plainly has it, and is not part of a past session or a backlog.
    pub fn home(&self, doc: &Document, topic: Topic) -> Option<usize> {
        let sections = doc.sections();
        let is_current = |section: usize| {
            let logged = |outer: usize| {
                let title = &sections[outer].title;
                dates::find(title).is_some() && self.plain_topic(title).is_none()
                    || self.topic(title) == Some(Topic::Session)
            };
            let aside = doc.ancestry(section).any(|outer| standing::is_set_aside(&sections[outer].title));
            !aside && !self.is_earlier(doc, section) && !doc.ancestry(section).skip(1).any(logged)
        };
        let homes = (1..sections.len())
            .filter(|&section| self.plain_topic(&sections[section].title) == Some(topic) && is_current(section));
        // An outer heading before a nested one, and the heading that devdocs writes before its synonyms.
        homes.min_by_key(|&section| {
            (sections[section].level, bare_title(&sections[section].title) != inline::key(topic.heading()))
        })
    }
}

/// A heading's key without its numbering, its date and remarks in brackets.
fn bare_title(title: &str) -> String {
    let title = &title[..title.floor_char_boundary(300)];
    let dated = dates::find(title).map(|date| [&title[..date.range.start], &title[date.range.end..]].concat());
    let title = dated.as_deref().unwrap_or(title);
    let before_remark =
        title.split(['(', '（']).next().filter(|before| before.contains(char::is_alphabetic)).unwrap_or(title);
    let key = inline::key(before_remark);
    let unnumbered = key.trim_start_matches(|c: char| c.is_ascii_digit() || c == ' ');
    let numeral =
        unnumbered.split_once(' ').filter(|(first, _)| first.chars().all(|c| "一二三四五六七八九十".contains(c)));
    numeral.map_or(unnumbered, |(_, rest)| rest).to_owned()
}
