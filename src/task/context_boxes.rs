//! Boxes in the context file that repeat the checklist: an item's twin, or a phase's mirror.

use std::collections::HashMap;

use super::items::{self, Checkbox};
use super::{Item, State, heading_status, ids};
use crate::markdown::Document;
use crate::text;

#[derive(Clone, Debug)]
pub struct ContextBox {
    /// The box in the context file.
    pub source: Checkbox,
    /// The item that it is the twin of. A mirror of a phase has none, and never feeds back.
    pub twin_of: Option<usize>,
    /// Whether the box should be ticked.
    pub done: bool,
}

impl ContextBox {
    pub fn lags(&self) -> bool {
        self.done != (self.source.state == State::Done)
    }
}

/// Indexes `keys`. One that repeats names nothing.
pub fn unique<T>(keys: impl Iterator<Item = (String, T)>) -> HashMap<String, Option<T>> {
    let mut index = HashMap::new();
    for (key, value) in keys {
        index
            .entry(key)
            .and_modify(|repeated| *repeated = None)
            .or_insert(Some(value));
    }
    index
}

/// Finds the context_boxes, and marks as done each item whose twin is.
pub fn merge(items: &mut [Item], tasks: &Document, context: &Document) -> Vec<ContextBox> {
    let boxes = if items.is_empty() {
        Vec::new()
    } else {
        items::boxes(context)
    };
    if boxes.is_empty() {
        return Vec::new();
    }
    let sections = tasks.sections();
    let named = (1..sections.len()).filter(|&section| !tasks.is_title(section));
    let phases = unique(named.map(|section| (heading_status::name_key(&sections[section].title), section)));
    let section_of = |item: &Item| tasks.blocks()[item.source.block].section;
    let items_under = |items: &[Item], section: usize| {
        items.partition_point(|item| section_of(item) < section)
            ..items.partition_point(|item| section_of(item) < sections[section].nested.end)
    };
    let (mut mirrors, mut others) = (Vec::new(), Vec::new());
    for source in boxes {
        let phase = phases.get(&heading_status::name_key(&source.text)).copied().flatten();
        match phase
            .map(|section| items_under(items, section))
            .filter(|range| !range.is_empty())
        {
            Some(range) => mirrors.push((source, range)),
            None => others.push(source),
        }
    }
    let mut context_boxes = twins(items, &others);
    for (source, range) in mirrors {
        let closed = items[range].iter().all(|item| item.state.is_closed());
        let done = closed && source.state != State::Dropped;
        context_boxes.push(ContextBox {
            source,
            twin_of: None,
            done,
        });
    }
    context_boxes.sort_by_key(|echo| echo.source.block);
    context_boxes
}

fn twins(items: &mut [Item], boxes: &[Checkbox]) -> Vec<ContextBox> {
    let mut context_boxes = Vec::new();
    for (index, source) in pairs(items, boxes) {
        if source.state == State::Done {
            items[index].state = State::Done;
        }
        context_boxes.push(ContextBox {
            source: source.clone(),
            twin_of: Some(index),
            done: items[index].state == State::Done,
        });
    }
    context_boxes
}

/// Each item that one of `boxes` repeats, where neither text occurs twice.
pub fn pairs<'a>(items: &[Item], boxes: &'a [Checkbox]) -> Vec<(usize, &'a Checkbox)> {
    if boxes.is_empty() {
        return Vec::new();
    }
    let leading = ids::leading_all(boxes.iter().map(|source| source.text.as_str()));
    let bare = |index: usize| {
        leading[index]
            .map(|leading| leading.rest)
            .filter(|rest| !rest.is_empty())
            .unwrap_or(&boxes[index].text)
    };
    let by_text = unique(items.iter().enumerate().map(|(index, item)| (item.key(), index)));
    let candidates = unique(
        boxes
            .iter()
            .enumerate()
            .map(|(index, source)| (text::key(bare(index)), source)),
    );
    let pair = |(key, source): (String, Option<&'a Checkbox>)| {
        Some((by_text.get(&key).copied()??, source.filter(|_| !key.is_empty())?))
    };
    let mut pairs: Vec<_> = candidates.into_iter().filter_map(pair).collect();
    pairs.sort_by_key(|(index, _)| *index);
    pairs
}
