//! One file's notes. Each thing is worked out once, when it is first asked for, since most readers want few sections.

use std::cell::OnceCell;

use super::entry::{self, Entry};
use super::subject::{self, Subject};
use crate::markdown::Document;
use crate::task::items::Item;
use crate::vocabulary::{Content, Topic, Vocabulary};

pub struct FileNotes<'a> {
    pub doc: &'a Document,
    pub vocabulary: Vocabulary,
    items: &'a [Item],
    // Each of these is by section.
    subjects: OnceCell<Vec<Subject>>,
    plain_topics: OnceCell<Vec<Option<Topic>>>,
    entries: Vec<OnceCell<Vec<Entry<'a>>>>,
}

impl<'a> FileNotes<'a> {
    pub fn new(doc: &'a Document, vocabulary: &Vocabulary) -> Self {
        Self::beside_items(doc, &[], vocabulary)
    }

    /// For the file that holds the checklist, whose `items` are no notes.
    pub fn beside_items(doc: &'a Document, items: &'a [Item], vocabulary: &Vocabulary) -> Self {
        Self {
            doc,
            vocabulary: vocabulary.clone(),
            items,
            subjects: OnceCell::new(),
            plain_topics: OnceCell::new(),
            entries: vec![OnceCell::new(); doc.sections().len()],
        }
    }

    /// The entries between a section's heading and the next heading of any level.
    pub fn entries(&self, section: usize) -> &[Entry<'a>] {
        self.entries[section].get_or_init(|| entry::of_section(self.doc, section, self.items, &self.vocabulary))
    }

    /// One for each field of a paragraph, and one at most for any other block.
    pub fn entries_of_block(&self, block: usize) -> &[Entry<'a>] {
        let entries = self.entries(self.doc.blocks()[block].section);
        let start = entries.partition_point(|entry| entry.block_index < block);
        let end = entries.partition_point(|entry| entry.block_index <= block);
        &entries[start..end]
    }

    pub fn subject(&self, section: usize) -> Subject {
        self.subjects
            .get_or_init(|| subject::of_sections(self.doc, &self.vocabulary))[section]
    }

    /// The topic that a section's own heading names outright.
    pub fn plain_topic(&self, section: usize) -> Option<Topic> {
        let read = || {
            let sections = self.doc.sections().iter();
            sections
                .map(|section| self.vocabulary.plain_topic(&section.title))
                .collect()
        };
        self.plain_topics.get_or_init(read)[section]
    }

    /// The section itself or the nearest around it whose heading names a topic outright.
    pub fn saved_under(&self, section: usize) -> Option<usize> {
        std::iter::successors(Some(section), |&inner| self.doc.sections()[inner].parent)
            .find(|&outer| self.plain_topic(outer).is_some())
    }

    /// The topic of a section's text for whoever writes. A write never guesses, so a heading's hints do not count.
    pub fn saved_topic(&self, section: usize) -> Option<Topic> {
        self.plain_topic(self.saved_under(section)?)
    }

    /// Whether a section is only kept for the record, as all under "Earlier Notes" is.
    pub fn is_history(&self, section: usize) -> bool {
        let mut topics = self.doc.ancestry(section).filter_map(|outer| self.plain_topic(outer));
        topics.any(|topic| topic.purpose().content == Content::History)
    }
}
