//! Which of the checklist's items matter most to whoever resumes.

use crate::brief::part::Part;
use crate::brief::rank::{self, CHECKLIST, NEVER, PartWeights, Rank, STALE_PENALTY};
use crate::markdown::Document;
use crate::task::heading_status::HeadingStatus;
use crate::task::{Checklist, Item, State, Task};
use crate::text::utf16_len;

const WEIGHTS: PartWeights = rank::weights(Part::Checklist);
/// A ticked item no longer than this, or with no remark, is a bare name, which its phase's count stands for.
const MAX_BARE_LENGTH: usize = 56;
// Asking an item whether it is set aside is slow, so only this many at the front of either queue are asked.
const FRONT_OF_LIST: usize = 16;
const FRONT_AFTER_LATEST_TICK: usize = 8;

/// A rank for each item of the checklist.
pub fn of_task(task: &Task, next: Option<&Item>) -> Vec<Rank> {
    let list = &task.checklist;
    let Some(file) = task.list_file() else {
        return Vec::new();
    };
    let mut ranks = vec![NEVER; list.items.len()];
    rank_unfinished(list, &file.doc, next, &mut ranks);
    if list.items.iter().filter(|item| !item.state.is_closed()).count() <= CHECKLIST.few_items {
        for rank in &mut ranks {
            *rank = rank::pressed_below(rank::SAVED_WHOLE, *rank);
        }
    }
    rank_closed(list, &mut ranks);
    ranks
}

/// A run of items, each of which is needed later than the one before.
#[derive(Default)]
struct ItemQueue {
    length: usize,
}

impl ItemQueue {
    /// Adds an item at the end, and returns its delay.
    fn join(&mut self) -> Rank {
        let delay = rank::for_position(WEIGHTS.per_entry, self.length);
        self.length += 1;
        delay
    }
}

/// The next item comes first. Then, in turns, those that follow it and those after the latest tick, since work may
/// have moved on. What was left behind in a finished phase comes later, and what is set aside last.
fn rank_unfinished(list: &Checklist, doc: &Document, next: Option<&Item>, ranks: &mut [Rank]) {
    let latest_tick = list
        .items
        .iter()
        .rposition(|item| item.state == State::Done)
        .unwrap_or(0);
    let phase_status = |item: &Item| list.phases[item.phase].heading_status(doc);
    let has_current_work = next.is_some_and(|next| phase_status(next) != HeadingStatus::Complete);
    let mut in_order = ItemQueue::default();
    let mut after_latest_tick = ItemQueue::default();
    let mut under_way = ItemQueue::default();
    let mut left_behind = ItemQueue::default();
    let mut set_aside = Vec::new();
    for (index, item) in list.items.iter().enumerate() {
        if item.state.is_closed() {
            continue;
        }
        if next.is_some_and(|next| std::ptr::eq(next, item)) {
            in_order.join();
            ranks[index] = CHECKLIST.next_item;
            continue;
        }
        let is_near_front = in_order.length < FRONT_OF_LIST
            || index > latest_tick && after_latest_tick.length < FRONT_AFTER_LATEST_TICK;
        if phase_status(item) == HeadingStatus::SetAside || is_near_front && list.is_set_aside(doc, item) {
            set_aside.push(index);
            continue;
        }
        let delay = if item.state != State::Open {
            CHECKLIST.under_way_factor * under_way.join()
        } else if has_current_work && phase_status(item) == HeadingStatus::Complete {
            CHECKLIST.left_behind_factor * (WEIGHTS.per_entry + left_behind.join())
        } else if index > latest_tick {
            in_order.join().min(WEIGHTS.per_entry + after_latest_tick.join())
        } else {
            in_order.join()
        };
        ranks[index] = WEIGHTS.first + delay;
    }
    for index in set_aside {
        ranks[index] = WEIGHTS.first + STALE_PENALTY + in_order.join();
    }
}

/// Closed items are shown only where they say more than what was to be done, the latest first.
fn rank_closed(list: &Checklist, ranks: &mut [Rank]) {
    let phases = list.phases.iter();
    let is_phase_finished: Vec<bool> = phases
        .map(|phase| list.items_of(phase).iter().all(|item| item.state.is_closed()))
        .collect();
    let mut later_ticks = 0;
    for (index, item) in list.items.iter().enumerate().rev() {
        if !item.state.is_closed() || !says_more_than_a_name(&item.text) {
            continue;
        }
        let delay = if later_ticks >= CHECKLIST.recent_ticks {
            STALE_PENALTY
        } else if is_phase_finished[item.phase] {
            WEIGHTS.per_entry
        } else {
            0.0
        };
        let position = later_ticks.min(CHECKLIST.recent_ticks);
        ranks[index] = CHECKLIST.latest_tick + delay + rank::for_position(WEIGHTS.per_entry, position);
        later_ticks += 1;
    }
}

fn says_more_than_a_name(text: &str) -> bool {
    // The mean of bytes and units counts a character of Chinese as two letters, which is about what it says.
    let length = text.len().midpoint(utf16_len(text));
    let remark_marks = [':', ';', ',', '(', '—', '→', '：', '；', '，', '（'];
    length > MAX_BARE_LENGTH && (text.contains(remark_marks) || text.contains(". ") || text.contains(" - "))
}
