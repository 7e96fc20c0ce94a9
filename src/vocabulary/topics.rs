//! What a section is about, told from its heading through emoji, numbering and dates.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::clauses::clauses;
use super::set_aside::is_set_aside;
use super::words::AND;
use super::{dates, index};
use crate::markdown::Document;
use crate::text;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Topic {
    Goal,
    /// An account of the whole, which stands in for a goal.
    Summary,
    Pinned,
    Progress,
    State,
    Next,
    Blockers,
    Questions,
    Decisions,
    Avoid,
    Constraints,
    /// Risks, edge cases and dependencies.
    Risks,
    KeyFiles,
    Approach,
    Findings,
    /// How things stood before the work.
    Background,
    Steps,
    /// Links, estimates and criteria, which are looked up when they are needed.
    Reference,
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
    /// Which topic wins where a heading has words of two: "Implementation Decisions" holds decisions.
    fn weight(self) -> u8 {
        match self {
            Self::Decisions | Self::Avoid | Self::Constraints | Self::Questions => 3,
            Self::Blockers | Self::KeyFiles | Self::Next | Self::Background | Self::Reference => 2,
            Self::State | Self::Progress | Self::Goal => 1,
            _ => 0,
        }
    }

    /// The heading that devdocs writes.
    pub fn heading(self) -> &'static str {
        match self {
            Self::Goal => "Goal",
            Self::Summary => "Summary",
            Self::Risks => "Risks",
            Self::Findings => "Findings",
            Self::Background => "Background",
            Self::Reference => "References",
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

/// A topic that a heading touches on.
#[derive(Clone, Copy, Debug)]
pub struct Hint {
    pub topic: Topic,
    /// The heading says nothing else.
    pub is_all: bool,
}

/// The parts of a clause such as "Goals and scope".
fn subjects(clause: &str) -> impl Iterator<Item = &str> {
    let mut rest = Some(clause);
    std::iter::from_fn(move || {
        let text = rest.take()?;
        let joint = |(at, _): (usize, &str)| Some((at, AND.iter().find(|and| text[at..].starts_with(**and))?.len()));
        let Some((at, length)) = text.match_indices([' ', '&', '/', '与']).find_map(joint) else {
            return Some(text);
        };
        rest = Some(&text[at + length..]);
        Some(&text[..at])
    })
}

/// A phrase counts anywhere in a clause. A single word often means something else ("State Machine", "Add Metrics"), so
/// most count only where little else stands beside them.
fn hint_in(clause: &str) -> Option<Hint> {
    let (clause, mut phrases) = (&clause[..clause.floor_char_boundary(100)], Vec::new());
    let count = index::scan(clause, |found| {
        if found.meaning.topic.is_some() || found.meaning.is_filler {
            phrases.push(found);
        }
    });
    let hints = phrases.iter().filter_map(|found| {
        let topic = found.meaning.topic?;
        let explains = |other: &&index::Found| other.meaning.is_filler || other.meaning.topic == Some(topic);
        let known = phrases.iter().filter(explains).flat_map(|other| other.words.clone());
        let others = count - known.fold(0_u64, |words, word| words | 1 << word).count_ones() as usize;
        let is_unspaced = found.bytes == 3 * found.words.len() && !clause.is_ascii();
        let is_phrase = found.words.len() > 1 + usize::from(is_unspaced);
        let allowed = match topic {
            Topic::State | Topic::Session | Topic::Progress | Topic::Pinned | Topic::Goal if !is_phrase => 0,
            _ if is_phrase || is_unspaced => count,
            Topic::Decisions
            | Topic::Avoid
            | Topic::Constraints
            | Topic::Blockers
            | Topic::KeyFiles
            | Topic::Steps
            | Topic::Risks
                if found.meaning.is_title =>
            {
                count
            }
            Topic::Decisions | Topic::Avoid | Topic::Constraints => 1,
            _ => 0,
        };
        let is_inside = |other: &index::Found| {
            other.meaning.topic.is_some() && other.bytes > found.bytes && other.words.contains(&found.words.start)
        };
        let is_all = others == 0 && (found.meaning.is_title || matches!(topic, Topic::Decisions | Topic::Avoid));
        (others <= allowed && !phrases.iter().any(is_inside))
            .then_some(((topic.weight(), found.bytes), Hint { topic, is_all }))
    });
    hints.max_by_key(|(order, _)| *order).map(|(_, hint)| hint)
}

/// What a sentence's own words say about it, wherever it stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    /// "must", "never": a constraint or a trap.
    Rule,
    /// "decided", "instead of".
    Choice,
    /// "blocked", "awaiting".
    Waiting,
    /// "resolved".
    Settled,
    /// "alternatives": what was weighed and not chosen.
    Rejected,
    /// "this file": it speaks of the notes, not of the work.
    Notes,
}

/// The cues in one text.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cues(u8);

impl Cues {
    pub fn of(text: &str) -> Self {
        let mut cues = u8::from(!text.is_ascii() && text.contains(['⚠', '🚨', '⛔'])) << Cue::Rule as u8;
        index::scan(text, |found| cues |= found.meaning.cue.map_or(0, |cue| 1 << cue as u8));
        Self(cues)
    }

    pub fn has(self, cue: Cue) -> bool {
        self.0 & 1 << cue as u8 != 0
    }
}

/// Whether an entry only says that its section is empty, as "None yet" or a blank to fill in does.
pub fn says_nothing(text: &str) -> bool {
    text.len() < 40
        && (index::whole(text).is_nothing || text.starts_with("___") && !text.contains(char::is_alphanumeric))
}

/// The number of a sitting, from a heading such as "Session 7: clean-up".
pub fn session_number(title: &str) -> Option<u32> {
    let title = &title[..title.floor_char_boundary(60)];
    let (before, digits) = title.split_at(title.find(|c: char| c.is_ascii_digit())?);
    let last_word = before
        .rsplit(|c: char| !c.is_alphabetic())
        .find(|word| !word.is_empty())?;
    let digits = digits
        .split(|c: char| !c.is_ascii_digit())
        .next()
        .filter(|digits| digits.len() < 4)?;
    digits
        .parse()
        .ok()
        .filter(|_| index::whole(last_word).topic == Some(Topic::Session))
}

/// The table of heading words, with the project's additions.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(transparent)]
pub struct Vocabulary {
    added: BTreeMap<Topic, Vec<String>>,
}

impl Vocabulary {
    /// The topic that a plain heading touches on.
    pub fn topic(&self, title: &str) -> Option<Topic> {
        self.plain_topic(title)
            .or_else(|| self.hint(title).map(|hint| hint.topic))
    }

    /// What the known words in a heading suggest. The project's own come first, then the earliest clause.
    pub fn hint(&self, title: &str) -> Option<Hint> {
        let title = &title[..title.floor_char_boundary(300)];
        let added = self.added.iter().find(|(_, words)| {
            let key = text::key(title);
            words.iter().any(|word| text::has_phrase(&key, &text::key(word)))
        });
        if let Some((&topic, _)) = added {
            return Some(Hint { topic, is_all: false });
        }
        let mut hints = clauses(title).flat_map(subjects).map(hint_in);
        let first = hints.next()?;
        let mut is_all = first.is_some_and(|first| first.is_all);
        let best = hints.fold(first, |best, other| {
            is_all &= other.is_some_and(|other| other.is_all && Some(other.topic) == first.map(|first| first.topic));
            if other.map(|hint| hint.topic.weight()) > best.map(|hint| hint.topic.weight()) {
                other
            } else {
                best
            }
        });
        best.map(|best| Hint { is_all, ..best })
    }

    /// The topic of a text that is nothing but known words, such as the label in `Status: done`.
    pub fn label_topic(&self, label: &str) -> Option<Topic> {
        let added = self
            .added
            .iter()
            .find(|(_, words)| words.iter().any(|word| text::key(word) == text::key(label)));
        added.map(|(topic, _)| *topic).or_else(|| index::whole(label).topic)
    }

    /// The topic that a heading plainly has: it is one of the table's titles, apart from decoration.
    pub fn plain_topic(&self, title: &str) -> Option<Topic> {
        let key = bare_title(title);
        let added = self
            .added
            .iter()
            .find(|(_, words)| words.iter().any(|word| text::key(word) == key));
        if key.starts_with("earlier ") && dates::find(title).is_some() {
            return Some(Topic::Earlier);
        }
        let meaning = index::whole(&key);
        added
            .map(|(topic, _)| *topic)
            .or(meaning.topic.filter(|_| meaning.is_title))
    }

    /// Whether the section is, or is under, an "Earlier …" heading.
    pub fn is_earlier(&self, doc: &Document, section: usize) -> bool {
        doc.ancestry(section)
            .any(|section| self.plain_topic(&doc.sections()[section].title) == Some(Topic::Earlier))
    }

    /// The section to write `topic` to: one that plainly has it, and is not part of a past session or a backlog.
    pub fn section_to_write(&self, doc: &Document, topic: Topic) -> Option<usize> {
        let sections = doc.sections();
        let is_current = |section: usize| {
            let logged = |outer: usize| {
                let title = &sections[outer].title;
                dates::find(title).is_some() && self.plain_topic(title).is_none()
                    || self.topic(title) == Some(Topic::Session)
                    || session_number(title).is_some()
            };
            let aside = doc.ancestry(section).any(|outer| is_set_aside(&sections[outer].title));
            !aside && !self.is_earlier(doc, section) && !doc.ancestry(section).skip(1).any(logged)
        };
        let homes = (1..sections.len())
            .filter(|&section| self.plain_topic(&sections[section].title) == Some(topic) && is_current(section));
        // An outer heading before a nested one, and the heading that devdocs writes before its synonyms.
        homes.min_by_key(|&section| {
            (
                sections[section].level,
                bare_title(&sections[section].title) != text::key(topic.heading()),
            )
        })
    }
}

/// A heading's key without its numbering, its date and remarks in brackets.
fn bare_title(title: &str) -> String {
    let title = &title[..title.floor_char_boundary(300)];
    let dated = dates::find(title).map(|date| [&title[..date.range.start], &title[date.range.end..]].concat());
    let title = dated.as_deref().unwrap_or(title);
    let before_remark = title
        .split(['(', '（'])
        .next()
        .filter(|before| before.contains(char::is_alphabetic))
        .unwrap_or(title);
    let key = text::key(before_remark);
    let unnumbered = key.trim_start_matches(|c: char| c.is_ascii_digit() || c == ' ');
    let numeral = unnumbered
        .split_once(' ')
        .filter(|(first, _)| first.chars().all(|c| "一二三四五六七八九十".contains(c)));
    numeral.map_or(unnumbered, |(_, rest)| rest).to_owned()
}
