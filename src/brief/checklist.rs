//! Which of the checklist's items and phases matter most to whoever resumes.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::ops::Range;

use super::rank::{self, NEVER, Part, Rank};
use crate::task::heading_status::HeadingStatus;
use crate::task::{Counts, Item, State, Task, ids};
use crate::text::{self, utf16_len};

/// How many of the last ticks are worth showing, where they say more than what was to be done.
const LATEST_TICKS: usize = 6;
const FEW: usize = 24;
/// A ticked item no longer than this, or with no remark, is a bare name, which its phase's count stands for.
const BARE: usize = 56;

pub struct Progress<'a> {
    pub task: &'a Task,
    next: Option<&'a Item>,
    /// Whether any item is done.
    pub is_started: bool,
    /// Whether there are items, and all are closed.
    pub is_finished: bool,
    /// For each item.
    pub ranks: Vec<Rank>,
    /// For each item's key, whether all the items that have it are closed.
    closed: OnceCell<HashMap<String, bool>>,
    /// For each name such as `phase 2`, whether that phase is finished.
    finished: OnceCell<HashMap<String, bool>>,
}

impl<'a> Progress<'a> {
    pub fn new(task: &'a Task) -> Self {
        let next = task.next_item();
        let is_started = task.checklist.items.iter().any(|item| item.state == State::Done);
        let is_finished = is_started && task.checklist.items.iter().all(|item| item.state.is_closed());
        Self {
            task,
            next,
            is_started,
            is_finished,
            ranks: ranks(task, next),
            closed: OnceCell::new(),
            finished: OnceCell::new(),
        }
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
        let bare = ids::leading(text)
            .map(|leading| leading.rest)
            .filter(|rest| !rest.is_empty())
            .unwrap_or(text);
        closed.get(&text::key(bare)).copied()
    }

    /// Whether a text names phases, as "Phase 2" does, and all of them are finished. None if it names none.
    pub fn names_finished_phases(&self, text: &str) -> Option<bool> {
        let finished = self.finished.get_or_init(|| {
            let mut finished = HashMap::new();
            let (list, doc) = (&self.task.checklist, self.task.list_file().map(|file| &file.doc));
            for (phase, doc) in list.phases.iter().filter_map(|phase| Some((phase, doc?))) {
                let is_finished = list.items_of(phase).iter().all(|item| item.state.is_closed());
                for name in doc
                    .ancestry(phase.section)
                    .filter_map(|section| phase_name(&doc.sections()[section].title))
                {
                    *finished.entry(name.to_lowercase()).or_insert(true) &= is_finished;
                }
            }
            finished
        });
        let text = &text[..text.floor_char_boundary(400)];
        let starts = text
            .match_indices(char::is_uppercase)
            .filter_map(|(at, _)| phase_name(&text[at..]));
        starts
            .map(|name| finished.get(&name.to_lowercase()) == Some(&true))
            .reduce(|all, one| all && one)
    }

    /// The items in the blocks `blocks` of the checklist's file.
    pub fn items_in(&self, blocks: Range<usize>) -> Range<usize> {
        let items = &self.task.checklist.items;
        let before = |block| items.partition_point(|item| item.source.block < block);
        before(blocks.start)..before(blocks.end)
    }

    pub fn counts(&self, items: Range<usize>) -> Counts {
        Counts::of(&self.task.checklist.items[items])
    }
}

/// The next item comes first. Then, turn about, those that follow it and those after the latest tick, since work may
/// have moved on. What was left behind in a finished phase comes later, and what is set aside last.
fn ranks(task: &Task, next: Option<&Item>) -> Vec<Rank> {
    let (list, pace) = (&task.checklist, Part::Checklist.pace());
    let Some(doc) = task.list_file().map(|file| &file.doc) else {
        return Vec::new();
    };
    let frontier = list
        .items
        .iter()
        .rposition(|item| item.state == State::Done)
        .unwrap_or(0);
    let is_behind = |item: &Item| list.phases[item.phase].heading_status(doc) == HeadingStatus::Complete;
    let has_current_work = next.is_some_and(|next| !is_behind(next));
    let mut ranks = vec![NEVER; list.items.len()];
    let (mut earliest, mut following, mut under_way, mut behind, mut aside) = (0, 0, 0, 0, Vec::new());
    let turn = |count: &mut usize| rank::later(pace.step, std::mem::replace(count, *count + 1));
    for (index, item) in list
        .items
        .iter()
        .enumerate()
        .filter(|(_, item)| !item.state.is_closed())
    {
        // Asking an item whether it is set aside is slow, and matters only near the front.
        let is_near = earliest < 16 || index > frontier && following < 8;
        let delay = if next.is_some_and(|next| std::ptr::eq(next, item)) {
            earliest += 1;
            -pace.first
        } else if list.phases[item.phase].heading_status(doc) == HeadingStatus::SetAside
            || is_near && list.is_set_aside(doc, item)
        {
            aside.push(index);
            continue;
        } else if item.state != State::Open {
            turn(&mut under_way) / 2.
        } else if has_current_work && is_behind(item) {
            2. * (pace.step + turn(&mut behind))
        } else if index > frontier {
            turn(&mut earliest).min(pace.step + turn(&mut following))
        } else {
            turn(&mut earliest)
        };
        ranks[index] = pace.first + delay;
    }
    for index in aside {
        ranks[index] = pace.first + rank::BYGONE + turn(&mut earliest);
    }
    // The last few items of a task are all shown before anything that has no part of its own.
    if list.items.iter().filter(|item| !item.state.is_closed()).count() <= FEW {
        ranks
            .iter_mut()
            .for_each(|rank| *rank = rank::below(rank::SAVED_WHOLE, *rank));
    }
    // A character of Chinese says about as much as two letters.
    let says_more = |item: &Item| {
        let has_remark = || {
            item.text
                .contains([':', ';', ',', '(', '—', '→', '：', '；', '，', '（'])
                || item.text.contains(". ")
                || item.text.contains(" - ")
        };
        item.state.is_closed() && (item.text.len() + utf16_len(&item.text)) / 2 > BARE && has_remark()
    };
    let is_finished: Vec<_> = list
        .phases
        .iter()
        .map(|phase| list.items_of(phase).iter().all(|item| item.state.is_closed()))
        .collect();
    for (position, (index, item)) in list
        .items
        .iter()
        .enumerate()
        .rev()
        .filter(|(_, item)| says_more(item))
        .enumerate()
    {
        let delay = if position >= LATEST_TICKS {
            rank::BYGONE
        } else if is_finished[item.phase] {
            pace.step
        } else {
            0.
        };
        ranks[index] = rank::LATEST_TICK + delay + rank::later(pace.step, position.min(LATEST_TICKS));
    }
    ranks
}

/// The word and the number that start a text such as "Phase 2: Routes".
fn phase_name(text: &str) -> Option<&str> {
    ids::leading(text)
        .map(|leading| leading.id)
        .filter(|id| id.contains(' '))
}
