//! Items that say they depend on another item, which is unfinished.

use std::cell::LazyCell;
use std::collections::HashMap;

use super::kinds::{Leftover, Standing};
use crate::markdown::Document;
use crate::task::State;
use crate::task::checklist::Checklist;
use crate::task::context_boxes::unique;
use crate::vocabulary::open_items;

/// An item and the notes directly after it are read up to this many blocks.
const MAX_BLOCKS_READ: usize = 8;
/// An item that is nested deeper is not asked whether it depends on its own parent.
const MAX_LEVELS: usize = 8;

pub fn mark(list: &Checklist, doc: &Document, standings: &mut [Standing]) {
    let by_id = LazyCell::new(|| items_by_id(list));
    for (index, item) in list.items.iter().enumerate() {
        if standings[index] != Standing::Live || item.state != State::Open {
            continue;
        }
        if let Some(parent) = item.parent
            && let Standing::Waiting { on } = standings[parent]
        {
            standings[index] = Standing::Waiting { on };
            continue;
        }
        for id in named_ids(list, doc, index) {
            let Some(&Some(on)) = by_id.get(&id) else { continue };
            if is_within(list, index, on) || is_within(list, on, index) {
                continue;
            }
            if standings[on] == Standing::Leftover(Leftover::PhasePassed) {
                // What live work needs has not been left behind.
                standings[on] = Standing::Live;
            }
            if standings[on].is_live() || standings[on] == Standing::SetAside {
                standings[index] = Standing::Waiting { on };
            }
        }
    }
}

/// Each item by the last word of its id, since "depends on 2.1" also means "Task 2.1".
fn items_by_id(list: &Checklist) -> HashMap<String, Option<usize>> {
    let ids = list.items.iter().map(|item| {
        let last_word = item.id.rsplit(' ').next().unwrap_or_default();
        last_word.to_lowercase()
    });
    unique(ids.zip(0..))
}

/// The ids in the item's text and in the notes that are nested in it.
fn named_ids(list: &Checklist, doc: &Document, index: usize) -> Vec<String> {
    let item = &list.items[index];
    let mut ids = open_items::dependencies_in(&item.text);
    let next_item = list.items.get(index + 1);
    let end = next_item.map_or(doc.blocks().len(), |next| next.source.block);
    for block in doc.blocks()[item.source.block + 1..end].iter().take(MAX_BLOCKS_READ) {
        if block.parent == Some(item.source.block) && block.is_prose() {
            ids.extend(open_items::dependencies_in(doc.slice(&block.text)));
        }
    }
    ids
}

fn is_within(list: &Checklist, inner: usize, outer: usize) -> bool {
    std::iter::successors(Some(inner), |&index| list.items[index].parent)
        .take(MAX_LEVELS)
        .any(|index| index == outer)
}
