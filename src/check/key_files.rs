//! The paths that a context file lists as its key files.

use super::history::History;
use super::whole_paths;
use crate::markdown::Document;
use crate::task::paths::Mention;
use crate::vocabulary::{self, Topic, Vocabulary};

pub struct KeyFile<'a> {
    /// The mention's range is in the document.
    pub mention: Mention<'a>,
    /// The index of the block that holds the mention.
    pub block: usize,
}

/// What a section's own heading and those above it say about the paths in it.
#[derive(Clone, Copy, Default)]
struct SectionScope {
    lists_key_files: bool,
    /// The section is a record or a wish, and not the present.
    is_set_aside: bool,
}

pub fn find<'a>(doc: &'a Document, vocabulary: &Vocabulary, history: &dyn History) -> Vec<KeyFile<'a>> {
    let mut found = Vec::new();
    let mut scopes: Vec<SectionScope> = Vec::with_capacity(doc.sections().len());
    for (index, section) in doc.sections().iter().enumerate() {
        let inherited = section.parent.map(|parent| scopes[parent]).unwrap_or_default();
        let scope = scope_of(doc, index, inherited, vocabulary);
        scopes.push(scope);
        if !scope.lists_key_files || scope.is_set_aside {
            continue;
        }
        // A heading may be a path itself.
        for block in section.heading.unwrap_or(section.body.start)..section.body.end {
            if doc.blocks()[block].is_prose() {
                let mentions = whole_paths::find(doc, &doc.blocks()[block].text, history);
                found.extend(mentions.into_iter().map(|mention| KeyFile { mention, block }));
            }
        }
    }
    found
}

fn scope_of(doc: &Document, index: usize, inherited: SectionScope, vocabulary: &Vocabulary) -> SectionScope {
    if doc.is_title(index) {
        return inherited;
    }
    let section = &doc.sections()[index];
    let topic = vocabulary.topic(&section.title);
    let lists_key_files = inherited.lists_key_files || topic == Some(Topic::KeyFiles);
    let is_record = topic == Some(Topic::Earlier) || (topic == Some(Topic::Session) && !inherited.lists_key_files);
    // The heading's words are read only where there may be key files under it.
    let may_hold_key_files = lists_key_files || !section.nested.is_empty();
    SectionScope {
        lists_key_files,
        is_set_aside: inherited.is_set_aside
            || is_record
            || (may_hold_key_files && vocabulary::is_set_aside(&section.title)),
    }
}
