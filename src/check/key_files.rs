//! The paths that a context file lists as its key files.

use super::{History, whole_paths};
use crate::markdown::Document;
use crate::task::paths::Mention;
use crate::vocabulary;
use crate::vocabulary::{Topic, Vocabulary};

pub struct KeyFile<'a> {
    /// Its range is in the document.
    pub mention: Mention<'a>,
    pub block: usize,
}

pub fn find<'a>(doc: &'a Document, vocabulary: &Vocabulary, history: &dyn History) -> Vec<KeyFile<'a>> {
    let (sections, mut found) = (doc.sections(), Vec::new());
    // For each section: whether it is under Key Files, and whether it is a record or a wish and not the present.
    let mut standings: Vec<(bool, bool)> = Vec::with_capacity(sections.len());
    for (index, section) in sections.iter().enumerate() {
        let (was_listing, was_past) = section.parent.map_or((false, false), |parent| standings[parent]);
        let topic = if doc.is_title(index) {
            None
        } else {
            vocabulary.topic(&section.title)
        };
        let is_listing = was_listing || topic == Some(Topic::KeyFiles);
        let is_past = was_past
            || topic == Some(Topic::Earlier)
            || topic == Some(Topic::Session) && !was_listing
            || (is_listing || !section.nested.is_empty())
                && !doc.is_title(index)
                && vocabulary::is_set_aside(&section.title);
        standings.push((is_listing, is_past));
        let blocks = section.heading.unwrap_or(section.body.start)..section.body.end;
        for block in blocks.filter(|&block| is_listing && !is_past && doc.blocks()[block].is_prose()) {
            let mentions = whole_paths::find(doc, &doc.blocks()[block].text, history);
            found.extend(mentions.into_iter().map(|mention| KeyFile { mention, block }));
        }
    }
    found
}
