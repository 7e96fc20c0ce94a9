//! What the checklist says about how far the work has come.

use std::ops::Range;

use super::item_ranks;
use crate::brief::rank::Rank;
use crate::task::{Counts, Item, State, Task};

pub struct Progress<'a> {
    pub task: &'a Task,
    pub next: Option<&'a Item>,
    /// Whether any item is done.
    pub is_started: bool,
    /// Whether some item is done, and the task is finished.
    pub is_finished: bool,
    pub item_ranks: Vec<Rank>,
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
            is_finished: is_started && task.is_finished(),
            item_ranks: item_ranks::of_task(task),
        }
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
