//! Which section a note's heading means, and making those that are missing.

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use super::{Editor, require_text, sections};
use crate::error::fail;
use crate::markdown::{Document, inline, literal};
use crate::task::Role;
use crate::text;
use crate::vocabulary::{Topic, Vocabulary};

/// A heading that a note was given under.
struct Heading {
    /// As it is written into a file.
    title: String,
    key: String,
    topic: Option<Topic>,
}

impl Heading {
    fn new(typed: &str, vocabulary: &Vocabulary) -> Self {
        let title = literal::line(typed.trim_start_matches(['#', ' ']));
        let plain = inline::plain(&title);
        let topic = vocabulary
            .plain_topic(&plain)
            .filter(|topic| !matches!(topic, Topic::Session | Topic::Earlier));
        Self {
            title,
            key: text::key(&plain),
            topic,
        }
    }
}

impl Editor<'_> {
    /// The section with this heading or with its topic, made if there is none.
    pub(super) fn section(&mut self, role: Role, heading: &str) -> Result<usize> {
        Ok(self.sections(role, &[heading])?[0])
    }

    /// The same for each of many headings, with few edits.
    pub(super) fn sections(&mut self, role: Role, typed: &[&str]) -> Result<Vec<usize>> {
        for heading in typed {
            require_text(heading, "the section")?;
        }
        self.require(role);
        let headings: Vec<Heading> = typed
            .iter()
            .map(|heading| Heading::new(heading, self.vocabulary))
            .collect();
        let mut made: HashSet<&str> = HashSet::new();
        loop {
            let found = find_all(self.doc(role), self.vocabulary, &headings);
            let missing: Vec<&Heading> = (0..headings.len())
                .filter(|&index| found[index].is_none())
                .map(|index| &headings[index])
                .collect();
            if missing.is_empty() {
                return Ok(found.into_iter().flatten().collect());
            }
            if let Some(heading) = missing.iter().find(|heading| made.contains(heading.title.as_str())) {
                return Err(fail(
                    format!("cannot make a section named {:?}", heading.title),
                    "choose another name",
                ));
            }
            if !made.is_empty() {
                self.count_steps(1)?;
            }
            let titles = next_to_make(&missing);
            self.edit(role, vec![sections::create(self.doc(role), self.vocabulary, &titles)])?;
            made.extend(titles);
        }
    }
}

fn find_all(doc: &Document, vocabulary: &Vocabulary, headings: &[Heading]) -> Vec<Option<usize>> {
    let mut by_key: HashMap<String, Vec<usize>> = HashMap::new();
    for (index, section) in doc.sections().iter().enumerate().skip(1) {
        by_key.entry(text::key(&section.title)).or_default().push(index);
    }
    let mut homes = HashMap::new();
    let find = |heading: &Heading| {
        let mut named = by_key.get(&heading.key).into_iter().flatten().copied();
        let Some(topic) = heading.topic else {
            return named.next();
        };
        let home = *homes
            .entry(topic)
            .or_insert_with(|| vocabulary.section_to_write(doc, topic));
        if text::key(topic.heading()) == heading.key {
            return home;
        }
        // "Design Decisions" goes to a section of that name before it goes to "Decisions".
        named.find(|&section| !vocabulary.is_earlier(doc, section)).or(home)
    };
    headings.iter().map(find).collect()
}

/// The titles that one edit can add: one that has its own place near the top, else the first of each name and topic.
fn next_to_make<'a>(missing: &[&'a Heading]) -> Vec<&'a str> {
    let is_leading = |heading: &Heading| heading.topic.is_some_and(|topic| sections::LEADING.contains(&topic));
    if let Some(heading) = missing.iter().find(|heading| is_leading(heading)) {
        return vec![&heading.title];
    }
    let mut keys = HashSet::new();
    let mut topics = HashSet::new();
    let mut titles = Vec::new();
    for heading in missing {
        if keys.insert(&heading.key) && heading.topic.is_none_or(|topic| topics.insert(topic)) {
            titles.push(heading.title.as_str());
        }
    }
    titles
}
