//! Boxes in the context file that repeat an item or a phase of the checklist.

use std::collections::HashMap;
use std::ops::Range;

use super::items::{self, Checkbox, Counts, Item};
use super::{State, heading_status, ids};
use crate::markdown::Document;
use crate::text;

#[derive(Clone, Debug)]
pub struct ContextBox {
    /// The box in the context file.
    pub source: Checkbox,
    /// The item that the box repeats. A box that repeats a phase has none, and a tick in it changes no item.
    pub twin_of: Option<usize>,
    /// Whether the box should be ticked.
    pub done: bool,
}

impl ContextBox {
    /// Whether the box disagrees with the checklist.
    pub fn lags(&self) -> bool {
        self.done != (self.source.state == State::Done)
    }
}

/// A box that repeats a phase's heading.
struct PhaseBox {
    source: Checkbox,
    /// The items under that heading.
    items: Range<usize>,
}

/// Finds the boxes that repeat the checklist, and marks as done each item whose box is ticked.
pub fn merge(items: &mut [Item], tasks: &Document, context: &Document) -> Vec<ContextBox> {
    let boxes = items::boxes(context);
    if boxes.is_empty() {
        return Vec::new();
    }
    let sections = sections_by_name(tasks);
    let mut phase_boxes = Vec::new();
    let mut other_boxes = Vec::new();
    for source in boxes {
        let under_heading = match sections.get(&heading_status::name_key(&source.text)) {
            Some(&Some(section)) => items_under(items, tasks, section),
            _ => 0..0,
        };
        if under_heading.is_empty() {
            other_boxes.push(source);
        } else {
            phase_boxes.push(PhaseBox {
                source,
                items: under_heading,
            });
        }
    }

    // Items come first, because a tick there can complete a phase.
    let mut context_boxes = Vec::new();
    for (index, source) in pairs(items, &other_boxes) {
        if source.state == State::Done {
            items[index].state = State::Done;
        }
        context_boxes.push(ContextBox {
            source: source.clone(),
            twin_of: Some(index),
            done: items[index].state == State::Done,
        });
    }
    for phase_box in phase_boxes {
        let counts = Counts::of(&items[phase_box.items]);
        let is_done = if counts.total == 0 {
            // A phase whose items were all dropped was not done, so its box stays as its writer left it.
            phase_box.source.state == State::Done
        } else {
            counts.done == counts.total
        };
        context_boxes.push(ContextBox {
            done: is_done && phase_box.source.state != State::Dropped,
            source: phase_box.source,
            twin_of: None,
        });
    }
    context_boxes.sort_by_key(|context_box| context_box.source.block);
    context_boxes
}

fn sections_by_name(tasks: &Document) -> HashMap<String, Option<usize>> {
    let sections = tasks.sections();
    let below_title = (1..sections.len()).filter(|&section| !tasks.is_title(section));
    unique(below_title.map(|section| (heading_status::name_key(&sections[section].title), section)))
}

/// The items in a section and in those nested in it.
pub fn items_under(items: &[Item], tasks: &Document, section: usize) -> Range<usize> {
    let count_before = |limit: usize| items.partition_point(|item| tasks.blocks()[item.source.block].section < limit);
    count_before(section)..count_before(tasks.sections()[section].nested.end)
}

/// The index of each item that one of `boxes` repeats, with that box, where neither text occurs twice.
pub fn pairs<'a>(items: &[Item], boxes: &'a [Checkbox]) -> Vec<(usize, &'a Checkbox)> {
    if boxes.is_empty() {
        return Vec::new();
    }
    let prefixes = ids::leading_all(boxes.iter().map(|checkbox| checkbox.text.as_str()));
    let boxes_by_key = unique(boxes.iter().zip(prefixes).map(|(checkbox, prefix)| {
        let bare_text = match prefix {
            Some(prefix) if !prefix.rest.is_empty() => prefix.rest,
            _ => &checkbox.text,
        };
        (text::key(bare_text), checkbox)
    }));
    let items_by_key = unique(items.iter().enumerate().map(|(index, item)| (item.key(), index)));
    let mut pairs = Vec::new();
    for (key, checkbox) in boxes_by_key {
        if !key.is_empty()
            && let Some(checkbox) = checkbox
            && let Some(&Some(index)) = items_by_key.get(&key)
        {
            pairs.push((index, checkbox));
        }
    }
    pairs.sort_by_key(|(index, _)| *index);
    pairs
}

/// A map from each key to its value, or to `None` if the key occurs twice.
pub fn unique<T>(entries: impl Iterator<Item = (String, T)>) -> HashMap<String, Option<T>> {
    let mut map = HashMap::with_capacity(entries.size_hint().0);
    for (key, value) in entries {
        map.entry(key)
            .and_modify(|repeated| *repeated = None)
            .or_insert(Some(value));
    }
    map
}
