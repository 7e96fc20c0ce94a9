//! Which section a note's heading means, and making those that are missing.

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use crate::edit::{Editor, require_text};
use crate::error::ErrorKind;
use crate::markdown::{Document, Edit, inline, literal};
use crate::task::Role;
use crate::text;
use crate::vocabulary::{Topic, Vocabulary};

/// What a reader needs first, in order. These sections go above the others.
const TOP_TOPICS: [Topic; 5] = [Topic::Goal, Topic::Pinned, Topic::Progress, Topic::State, Topic::Next];
/// The heading level of the first section in a file.
const FIRST_SECTION_LEVEL: usize = 2;

/// A heading that a note was given under.
struct NoteHeading {
    /// As it is written into a file.
    title: String,
    key: String,
    topic: Option<Topic>,
}

impl NoteHeading {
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
    pub(super) fn find_or_make_section(&mut self, role: Role, heading: &str) -> Result<usize> {
        Ok(self.find_or_make_sections(role, &[heading])?[0])
    }

    /// The section for each of many headings, made with few edits.
    pub(super) fn find_or_make_sections(&mut self, role: Role, typed: &[&str]) -> Result<Vec<usize>> {
        let mut headings = Vec::new();
        for heading in typed {
            require_text(heading, "the section")?;
            headings.push(NoteHeading::new(heading, self.vocabulary));
        }
        self.create_if_missing(role);

        let mut made: HashSet<&str> = HashSet::new();
        loop {
            let mut finder = SectionFinder::new(self.doc(role), self.vocabulary);
            let mut found = Vec::new();
            let mut missing = Vec::new();
            for heading in &headings {
                match finder.find(heading) {
                    Some(section) => found.push(section),
                    None => missing.push(heading),
                }
            }
            if missing.is_empty() {
                return Ok(found);
            }
            // A heading that was written and is still not found would be written for ever.
            if let Some(heading) = missing.iter().find(|heading| made.contains(heading.title.as_str())) {
                return Err(ErrorKind::BadInput.error(
                    format!("cannot make a section named {:?}", heading.title),
                    "choose another name",
                ));
            }
            if !made.is_empty() {
                self.count_steps(1)?;
            }
            let titles = titles_for_one_edit(&missing);
            let edit = add_empty_sections(self.doc(role), self.vocabulary, &titles);
            self.edit(role, vec![edit])?;
            made.extend(titles);
        }
    }
}

/// Finds the sections for many headings without reading the file again for each.
struct SectionFinder<'a> {
    doc: &'a Document,
    vocabulary: &'a Vocabulary,
    by_title_key: HashMap<String, Vec<usize>>,
    /// The section for each topic that has been looked up.
    by_topic: HashMap<Topic, Option<usize>>,
}

impl<'a> SectionFinder<'a> {
    fn new(doc: &'a Document, vocabulary: &'a Vocabulary) -> Self {
        let mut by_title_key: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, section) in doc.sections().iter().enumerate().skip(1) {
            by_title_key.entry(text::key(&section.title)).or_default().push(index);
        }
        Self {
            doc,
            vocabulary,
            by_title_key,
            by_topic: HashMap::new(),
        }
    }

    fn find(&mut self, heading: &NoteHeading) -> Option<usize> {
        let mut with_title = self.by_title_key.get(&heading.key).into_iter().flatten().copied();
        let Some(topic) = heading.topic else {
            return with_title.next();
        };
        // "Design Decisions" goes to a section of that name before it goes to "Decisions".
        if text::key(topic.heading()) != heading.key
            && let Some(section) = with_title.find(|&section| !self.vocabulary.is_earlier(self.doc, section))
        {
            return Some(section);
        }
        *self
            .by_topic
            .entry(topic)
            .or_insert_with(|| self.vocabulary.section_to_write(self.doc, topic))
    }
}

/// The titles that one edit can add: one that has its own place near the top, else the first of each name and topic.
fn titles_for_one_edit<'a>(missing: &[&'a NoteHeading]) -> Vec<&'a str> {
    if let Some(heading) = missing.iter().find(|heading| rank_at_top(heading.topic).is_some()) {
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

fn rank_at_top(topic: Option<Topic>) -> Option<usize> {
    TOP_TOPICS.iter().position(|&top| Some(top) == topic)
}

/// Adds the sections together in the place of the first: near the top if its topic belongs there, else at the end.
fn add_empty_sections(doc: &Document, vocabulary: &Vocabulary, titles: &[&str]) -> Edit {
    let existing: Vec<_> = (1..doc.sections().len())
        .filter(|&section| !doc.is_title(section))
        .map(|section| &doc.sections()[section])
        .collect();
    let levels = existing.iter().map(|section| section.level);
    let level = levels.min().unwrap_or(FIRST_SECTION_LEVEL);
    let marks = "#".repeat(level);
    let headings: Vec<String> = titles.iter().map(|title| format!("{marks} {title}")).collect();
    let markdown = headings.join("\n\n");

    let rank_of = |title: &str| rank_at_top(vocabulary.plain_topic(title));
    if let Some(own_rank) = titles.first().and_then(|title| rank_of(title)) {
        let first_later = existing
            .iter()
            .find(|section| section.level == level && rank_of(&section.title).is_none_or(|rank| rank > own_rank));
        if let Some(heading) = first_later.and_then(|section| section.heading) {
            return doc.insert_before(doc.blocks()[heading].start, &markdown);
        }
    }
    doc.insert_after(doc.content_end(), &markdown, true)
}
