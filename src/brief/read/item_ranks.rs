//! Which of the checklist's items matter most to whoever resumes.

use crate::brief::part::Part;
use crate::brief::rank::{self, CHECKLIST, NEVER, PartWeights, Rank, STALE_PENALTY};
use crate::task::{Item, Standing, State, Task};

const WEIGHTS: PartWeights = rank::weights(Part::Checklist);
/// A longer ticked item is an account of finished work, not a sign of where the work stands.
const MAX_LAST_TICK_CHARS: usize = 200;
/// A ticked item no longer than this is a bare name, which its phase's count stands for.
const MAX_BARE_NAME_BYTES: usize = 56;

/// A rank for each item of the checklist. An item that is not worth a line has `NEVER`.
pub fn of_task(task: &Task) -> Vec<Rank> {
    let mut ranks = vec![NEVER; task.checklist.items.len()];
    rank_unfinished(task, &mut ranks);
    if ranks.iter().filter(|&&rank| rank != NEVER).count() <= CHECKLIST.few_items {
        for rank in &mut ranks {
            *rank = rank::pressed_below(rank::SAVED_WHOLE, *rank);
        }
    }
    if let Some(index) = last_tick(task) {
        ranks[index] = CHECKLIST.latest_tick;
    }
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

/// The next item comes first, then what is under way and what follows the next item, then live work above it.
/// What is not a step to come is last, and leftovers have no line until their turn comes.
fn rank_unfinished(task: &Task, ranks: &mut [Rank]) {
    let items = &task.checklist.items;
    let standings = task.standings();
    let start = standings.next.unwrap_or(0);
    let mut in_order = ItemQueue::default();
    let latest_tick = items.iter().rposition(|item| item.state == State::Done);
    let mut after_latest_tick = ItemQueue::default();
    let mut under_way = ItemQueue::default();
    let mut for_later = Vec::new();
    for index in (start..items.len()).chain(0..start) {
        if standings.next == Some(index) {
            in_order.join();
            ranks[index] = CHECKLIST.next_item;
            continue;
        }
        match standings.of(index) {
            Standing::Closed | Standing::NotWork(_) => {}
            Standing::Leftover(_) | Standing::Overview if standings.folds_leftovers() => {}
            Standing::Criterion | Standing::Overview | Standing::SetAside => for_later.push(index),
            _ if items[index].state != State::Open => {
                ranks[index] = WEIGHTS.first + CHECKLIST.under_way_factor * under_way.join();
            }
            // A tick far down may be where the work goes on, so what follows it takes turns with the rest.
            _ if latest_tick.is_some_and(|tick| index > tick) => {
                ranks[index] = WEIGHTS.first + in_order.join().min(WEIGHTS.per_entry + after_latest_tick.join());
            }
            _ => ranks[index] = WEIGHTS.first + in_order.join(),
        }
    }
    for index in for_later {
        ranks[index] = WEIGHTS.first + STALE_PENALTY + in_order.join();
    }
}

/// The last tick in the next item's phase, if it is short and more than a name. It tells where the work stands.
fn last_tick(task: &Task) -> Option<usize> {
    let list = &task.checklist;
    let next = task.standings().next?;
    let mut phase = list.phases[list.items[next].phase].items.clone();
    let is_ticked = |item: &Item| item.state == State::Done && item.not_work.is_none();
    let index = phase.rfind(|&index| is_ticked(&list.items[index]))?;
    let text = &list.items[index].text;
    let is_telling = text.len() > MAX_BARE_NAME_BYTES && text.chars().count() <= MAX_LAST_TICK_CHARS;
    is_telling.then_some(index)
}
