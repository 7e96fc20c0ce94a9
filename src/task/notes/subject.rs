//! What each section is about, going by its heading and those above it.

use jiff::civil::Date;

use crate::markdown::Document;
use crate::task::ids;
use crate::text;
use crate::vocabulary::{ANSWERS, Content, Hint, Lifespan, Topic, Vocabulary, dates, session_number};

#[derive(Clone, Copy)]
pub struct Subject {
    /// That of the section's passage.
    pub topic: Option<Topic>,
    /// What the section's own heading touches on, even where the passage around it goes on.
    pub heading_topic: Option<Topic>,
    /// The section starts a passage. Other sections continue the passage that they are nested in.
    pub opens_passage: bool,
    /// The heading opens a passage, and says no more than its topic.
    pub has_plain_heading: bool,
    /// The entry of a log that the section is, or is nested in.
    pub log_entry: Option<LogEntry>,
}

/// A section such as "Session 3" or "2026-01-05".
#[derive(Clone, Copy)]
pub struct LogEntry {
    pub number: Option<u32>,
    pub date: Option<Date>,
}

const TOP_OF_FILE: Subject = Subject {
    topic: None,
    heading_topic: None,
    opens_passage: true,
    has_plain_heading: true,
    log_entry: None,
};

pub(super) fn of_sections(doc: &Document, vocabulary: &Vocabulary) -> Vec<Subject> {
    let mut subjects: Vec<Subject> = Vec::with_capacity(doc.sections().len());
    for (index, section) in doc.sections().iter().enumerate() {
        let Some(parent) = section.parent.filter(|_| !doc.is_title(index)) else {
            subjects.push(TOP_OF_FILE);
            continue;
        };
        let outer = subjects[parent];
        let heading = HeadingMeaning::read(&section.title, outer.topic, vocabulary);
        let is_outermost = doc.ancestry(index).nth(1).is_none();
        let opens_passage = is_outermost || heading.opens_passage_under(outer.topic);
        subjects.push(Subject {
            topic: if opens_passage { heading.topic } else { outer.topic },
            heading_topic: heading.topic,
            opens_passage,
            has_plain_heading: opens_passage && heading.is_plain && !heading.is_logged,
            log_entry: heading.log_entry.or(outer.log_entry),
        });
    }
    subjects
}

/// What a heading's words say about its section.
struct HeadingMeaning {
    topic: Option<Topic>,
    /// The heading names its topic and nothing else.
    is_plain: bool,
    /// The heading is that of an entry in a log.
    is_logged: bool,
    /// Also given for a dated state, next step or blocker, which a later one supersedes in the same way.
    log_entry: Option<LogEntry>,
}

impl HeadingMeaning {
    fn read(title: &str, outer_topic: Option<Topic>, vocabulary: &Vocabulary) -> Self {
        let mut topic = vocabulary.plain_topic(title);
        let mut is_plain = topic.is_some();
        if !is_plain
            && let Some(hint) = vocabulary.hint(title)
            && is_believable(&hint, title)
        {
            topic = Some(hint.topic);
            is_plain = hint.is_all;
        }

        if topic == Some(Topic::Questions) && gives_answers(title) {
            topic = Some(Topic::Decisions);
            is_plain = false;
        }

        let number = session_number(title);
        let date = dates::find(title);
        let is_dated_entry = date.as_ref().is_some_and(|date| {
            let starts_heading = !title[..date.range.start].contains(char::is_alphabetic);
            starts_heading || outer_topic == Some(Topic::Session)
        });
        let is_logged = number.is_some() || is_dated_entry;
        if is_logged
            && content(outer_topic) != Content::List
            && !matches!(content(topic), Content::Account | Content::List)
        {
            topic = Some(Topic::Session);
        }

        let is_passing = topic.is_some_and(|topic| topic.purpose().lifespan == Lifespan::Passing);
        let mut log_entry = None;
        if is_logged || date.is_some() && is_passing {
            log_entry = Some(LogEntry {
                number,
                date: date.map(|written| written.date),
            });
        }
        Self {
            topic,
            is_plain,
            is_logged,
            log_entry,
        }
    }

    /// Whether a nested section changes the subject, rather than going on with that of the section around it.
    fn opens_passage_under(&self, outer_topic: Option<Topic>) -> bool {
        let own = content(self.topic);
        let outer = content(outer_topic);
        if (own == Content::History || self.topic == Some(Topic::Reference)) && outer != Content::List {
            return true;
        }
        if outer_topic == Some(Topic::Reference) {
            return false;
        }
        let tells_how_things_are = own == Content::Account || self.topic == Some(Topic::KeyFiles);
        if tells_how_things_are && matches!(outer_topic, Some(Topic::Steps | Topic::Background)) {
            return false;
        }
        match own {
            // A phase's goal is not the task's.
            Content::Aim => outer == Content::Aim || outer_topic == Some(Topic::Next),
            // Under "Decisions", "File layout" is a decision.
            Content::Account | Content::List if outer == Content::List => self.is_plain,
            Content::Account | Content::List => self.is_plain || outer_topic != Some(Topic::Steps),
            Content::Aside | Content::History => {
                self.topic == Some(Topic::Earlier)
                    || outer == Content::Aim
                    || outer_topic.is_none() && self.topic.is_some()
            }
        }
    }
}

/// The answers to questions are decisions.
fn gives_answers(title: &str) -> bool {
    let key = text::key(title);
    ANSWERS.occurs_in(&key)
}

fn content(topic: Option<Topic>) -> Content {
    topic.map_or(Content::Aside, |topic| topic.purpose().content)
}

/// "Phase 2: status page" is a step, whatever words it has.
fn is_believable(hint: &Hint, title: &str) -> bool {
    match ids::leading(title).map(|prefix| prefix.id) {
        Some(id) if id.contains(' ') => false,
        Some(id) if id.contains('.') => matches!(hint.topic, Topic::Decisions | Topic::Avoid | Topic::Constraints),
        _ => true,
    }
}
