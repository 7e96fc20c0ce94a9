//! What an open item is to make. If that is there already, the work may have been done and never ticked.

use std::collections::HashSet;

use super::path_context::PathContext;
use super::paths::{self, Mention};
use super::{Checklist, Item, State};
use crate::markdown::{Block, Document};

/// A shorter name turns up in code by chance.
const MIN_NAME_BYTES: usize = 4;

/// The work that ticks and started items admit to. A file that it has begun proves nothing about another item.
pub struct BegunWork<'a> {
    paths: HashSet<&'a str>,
    /// Indexes into the checklist's items.
    parents: HashSet<usize>,
}

impl<'a> BegunWork<'a> {
    pub fn of(checklist: &Checklist, doc: &'a Document) -> Self {
        let items = checklist.items.iter();
        let begun = items.filter(|item| matches!(item.state, State::Done | State::Doing));
        Self {
            paths: begun
                .clone()
                .flat_map(|item| {
                    paths_where(doc, &doc.blocks()[item.source.block], |context| {
                        context.says_it_is_made()
                    })
                })
                .collect(),
            parents: begun.filter_map(|item| item.parent).collect(),
        }
    }

    /// Whether it is no surprise that `path` is there while the item with this index is open.
    pub fn explains(&self, item: usize, path: &str) -> bool {
        self.parents.contains(&item) || self.paths.contains(path)
    }
}

/// The files whose making is the own work of an item's or a step's block.
pub fn to_make<'a>(doc: &'a Document, block: &Block) -> Vec<&'a str> {
    paths_where(doc, block, |context| context.sets_out_to_make_it())
}

/// Every path in the item.
pub fn named<'a>(doc: &'a Document, item: &Item) -> Vec<&'a str> {
    let mentions = paths::mentions_in(doc, &doc.blocks()[item.source.block].text);
    mentions.iter().map(|mention| mention.path).collect()
}

/// The names in code spans, such as `OrderBook` or `cancel()`, that the item is to make, or to add to a file that it names.
pub fn names_to_make<'a>(doc: &'a Document, item: &Item) -> Vec<&'a str> {
    let block = &doc.blocks()[item.source.block];
    let names_a_file = !named(doc, item).is_empty();
    let mut names = Vec::new();
    let mut start = block.text.start;
    for (position, stretch) in doc.slice(&block.text).split('`').enumerate() {
        let range = start..start + stretch.len();
        start = range.end + "`".len();
        let is_code_span = position % 2 == 1;
        if is_code_span && let Some(name) = code_name(stretch) {
            let mention = Mention {
                path: name,
                range,
                line: None,
            };
            let context = PathContext::new(doc, block, &mention);
            if context.sets_out_to_make_it() || names_a_file && context.sets_out_to_add_it() {
                names.push(name);
            }
        }
    }
    names
}

/// The name in a code span that holds one name or one call. A plain word, such as `cache`, could mean anything.
fn code_name(span: &str) -> Option<&str> {
    let name = span.split('(').next()?;
    let is_one_name = name.len() >= MIN_NAME_BYTES && name.chars().all(is_name_character);
    let is_plain_word = name == span && name.chars().all(char::is_lowercase);
    (is_one_name && !is_plain_word).then_some(name)
}

pub fn is_name_character(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn paths_where<'a>(doc: &'a Document, block: &Block, test: impl Fn(&PathContext) -> bool) -> Vec<&'a str> {
    let mut mentions = paths::mentions_in(doc, &block.text);
    mentions.retain(|mention| test(&PathContext::new(doc, block, mention)));
    mentions.iter().map(|mention| mention.path).collect()
}
