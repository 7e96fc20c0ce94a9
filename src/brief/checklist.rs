//! Which of the checklist's items and phases matter most to whoever resumes.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::ops::Range;

use super::rank::{self, NEVER, Part, Rank};
use crate::markdown::inline;
use crate::task::standing::Standing;
use crate::task::{Counts, Item, State, Task, ids};

/// How many of the last ticks are worth showing, where they say more than what was to be done.
const LATEST_TICKS: usize = 6;
/// A ticked item no longer than this is a bare name, which its phase's count stands for.
const BARE: usize = 56;

pub struct Progress<'a> {
    pub task: &'a Task,
    next: Option<&'a Item>,
    /// For each item.
    pub ranks: Vec<Rank>,
    /// For each item's key, whether all the items that have it are closed.
    closed: OnceCell<HashMap<String, bool>>,
}

impl<'a> Progress<'a> {
    pub fn new(task: &'a Task) -> Self {
        let next = task.next_item();
        Self { task, next, ranks: ranks(task, next), closed: OnceCell::new() }
    }

    pub fn next(&self) -> Option<&'a Item> {
        self.next
    }

    /// Whether the item that a plain text repeats is closed, if it repeats one.
    pub fn is_closed(&self, text: &str) -> Option<bool> {
        let closed = self.closed.get_or_init(|| {
            let mut closed = HashMap::with_capacity(self.task.checklist.items.len());
            for item in &self.task.checklist.items {
                *closed.entry(item.key()).or_insert(true) &= item.state.is_closed();
            }
            closed
        });
        let bare = ids::leading(text).map(|leading| leading.rest).filter(|rest| !rest.is_empty()).unwrap_or(text);
        closed.get(&inline::key(bare)).copied()
    }

    /// The items in the blocks `blocks` of the checklist's file.
    pub fn items_in(&self, blocks: Range<usize>) -> Range<usize> {
        let items = &self.task.checklist.items;
        let before = |block| items.partition_point(|item| item.written.block < block);
        before(blocks.start)..before(blocks.end)
    }

    pub fn counts(&self, items: Range<usize>) -> Counts {
        Counts::of(&self.task.checklist.items[items])
    }
}

/// The next item comes first. Then, turn about, the earliest unfinished ones and those after the latest tick, since
/// work may have moved on and left some behind. What is set aside comes last.
fn ranks(task: &Task, next: Option<&Item>) -> Vec<Rank> {
    let (list, pace) = (&task.checklist, Part::Checklist.pace());
    let Some(doc) = task.list_file().map(|file| &file.doc) else { return Vec::new() };
    let frontier = list.items.iter().rposition(|item| item.state == State::Done).unwrap_or(0);
    let mut ranks = vec![NEVER; list.items.len()];
    let (mut earliest, mut following, mut under_way, mut aside) = (0, 0, 0, 0);
    let turn = |count: &mut usize| rank::spread(pace.step, std::mem::replace(count, *count + 1));
    for (index, item) in list.items.iter().enumerate().filter(|(_, item)| !item.state.is_closed()) {
        // Asking an item whether it is set aside is slow, and matters only near the front.
        let is_near = earliest < 24 || index > frontier && following < 12;
        let is_aside = if is_near {
            list.is_set_aside(doc, item)
        } else {
            list.phases[item.phase].standing(doc) == Standing::SetAside
        };
        ranks[index] = pace.first
            + if is_aside {
                rank::BYGONE + turn(&mut aside)
            } else if item.state != State::Open {
                turn(&mut under_way) / 2.
            } else if index > frontier {
                turn(&mut earliest).min(pace.step + turn(&mut following))
            } else {
                turn(&mut earliest)
            };
        if next.is_some_and(|next| std::ptr::eq(next, item)) {
            ranks[index] = 0.;
        }
    }
    let telling =
        list.items.iter().enumerate().rev().filter(|(_, item)| item.state.is_closed() && item.text.len() > BARE);
    for (position, (index, _)) in telling.enumerate() {
        let delay = if position < LATEST_TICKS { 0. } else { rank::BYGONE };
        ranks[index] = rank::LATEST_TICK + delay + rank::spread(pace.step, position.min(LATEST_TICKS));
    }
    ranks
}
