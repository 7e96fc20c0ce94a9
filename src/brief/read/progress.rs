//! What the checklist says about how far the work has come. Notes are judged against this.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::ops::Range;

use super::item_ranks;
use crate::brief::rank::Rank;
use crate::task::{Counts, Item, State, Task, ids};
use crate::text;

/// How much of a text is searched for the names of phases.
const MAX_SEARCHED_BYTES: usize = 400;

pub struct Progress<'a> {
    pub task: &'a Task,
    pub next: Option<&'a Item>,
    /// Whether any item is done.
    pub is_started: bool,
    /// Whether some item is done, and all are closed.
    pub is_finished: bool,
    pub item_ranks: Vec<Rank>,
    /// For each item's key, whether all the items that have it are closed.
    closed_by_key: OnceCell<HashMap<String, bool>>,
    /// For each name such as `phase 2`, whether that phase is finished.
    finished_by_name: OnceCell<HashMap<String, bool>>,
}

impl<'a> Progress<'a> {
    pub fn new(task: &'a Task) -> Self {
        let items = &task.checklist.items;
        let next = task.next_item();
        let is_started = items.iter().any(|item| item.state == State::Done);
        Self {
            task,
            next,
            is_started,
            is_finished: is_started && items.iter().all(|item| item.state.is_closed()),
            item_ranks: item_ranks::of_task(task, next),
            closed_by_key: OnceCell::new(),
            finished_by_name: OnceCell::new(),
        }
    }

    /// Whether the item that a plain text repeats is closed. None if the text repeats no item.
    pub fn is_closed(&self, text: &str) -> Option<bool> {
        let words = match ids::leading(text) {
            Some(prefix) if !prefix.rest.is_empty() => prefix.rest,
            _ => text,
        };
        let closed = self.closed_by_key.get_or_init(|| closed_by_key(self.task));
        closed.get(&text::key(words)).copied()
    }

    /// Whether some texts name at least one phase, as "Phase 2" does, and no phase that is unfinished or unknown.
    pub fn name_only_finished_phases<'t>(&self, texts: impl Iterator<Item = &'t str>) -> bool {
        let finished = self.finished_by_name.get_or_init(|| finished_by_name(self.task));
        let mut names = texts.flat_map(phase_names_in).peekable();
        names.peek().is_some() && names.all(|name| finished.get(&name.to_lowercase()) == Some(&true))
    }

    /// The items among some blocks of the checklist's file.
    pub fn items_in(&self, blocks: Range<usize>) -> Range<usize> {
        let items = &self.task.checklist.items;
        let count_before = |block| items.partition_point(|item| item.source.block < block);
        count_before(blocks.start)..count_before(blocks.end)
    }

    pub fn counts(&self, items: Range<usize>) -> Counts {
        Counts::of(&self.task.checklist.items[items])
    }
}

fn closed_by_key(task: &Task) -> HashMap<String, bool> {
    let mut closed = HashMap::with_capacity(task.checklist.items.len());
    for item in &task.checklist.items {
        *closed.entry(item.key()).or_insert(true) &= item.state.is_closed();
    }
    closed
}

fn finished_by_name(task: &Task) -> HashMap<String, bool> {
    let mut finished = HashMap::new();
    let Some(file) = task.list_file() else {
        return finished;
    };
    for phase in &task.checklist.phases {
        let is_finished = task.checklist.items_of(phase).iter().all(|item| item.state.is_closed());
        for section in file.doc.ancestry(phase.section) {
            if let Some(name) = leading_phase_name(&file.doc.sections()[section].title) {
                *finished.entry(name.to_lowercase()).or_insert(true) &= is_finished;
            }
        }
    }
    finished
}

fn phase_names_in(text: &str) -> impl Iterator<Item = &str> {
    let text = &text[..text.floor_char_boundary(MAX_SEARCHED_BYTES)];
    text.match_indices(char::is_uppercase)
        .filter_map(move |(at, _)| leading_phase_name(&text[at..]))
}

/// The word and the number that start a text such as "Phase 2: Routes".
fn leading_phase_name(text: &str) -> Option<&str> {
    ids::leading(text).map(|prefix| prefix.id).filter(|id| id.contains(' '))
}
