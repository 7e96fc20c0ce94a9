//! Where the work is: one standing for each item, the next item, and the phases that have no items yet.
//!
//! `status`, receipts, `check` and the brief all read this, so they agree. `Standings::new` has the steps.

mod empty_phases;
mod headings;
mod kinds;
mod next;
mod overviews;
mod passed;
mod waiting;

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use self::headings::HeadingFacts;
pub use self::kinds::{Leftover, Standing};
use super::checklist::Checklist;
use super::heading_status::HeadingStatus;
use super::{Phase, State};
use crate::markdown::Document;
use crate::task::Conventions;
use crate::task::items::foreign;
use crate::vocabulary;

#[derive(Clone, Debug, Default)]
pub struct Standings {
    by_item: Vec<Standing>,
    /// For each section of the checklist's file.
    headings: Vec<HeadingFacts>,
    /// An index into the checklist's items.
    pub next: Option<usize>,
    /// The ticks of the numbered, mostly done phases after the next item's. 0 if that item is known to be still to do.
    pub ticks_beyond_next: usize,
    /// The sections of the checklist's file that are phases and have no items yet.
    pub empty_phases: Vec<usize>,
}

impl Standings {
    /// `still_to_do` has the ids of items that are no leftovers, wherever they stand.
    pub(super) fn new(list: &Checklist, doc: &Document, still_to_do: &HashSet<&str>, conventions: Conventions) -> Self {
        let headings = headings::read(doc);
        let empty_phases = empty_phases::find(list, doc, &headings);
        let has_unfinished = list.items.iter().any(|item| item.is_unfinished());
        let overviews = if has_unfinished {
            overviews::find(list, doc, &headings)
        } else {
            HashMap::new()
        };
        let mut by_item = by_own_place(list, doc, &headings, &overviews);
        // A tick adds no file to another workflow's task, so nothing could record that the items it passed are still to do.
        if !conventions.is_foreign() {
            passed::mark(list, &headings, |index| !overviews.contains_key(&index), &mut by_item);
        }

        let mut confirmed = HashSet::new();
        for (index, item) in list.items.iter().enumerate() {
            if item.is_unfinished() && still_to_do.contains(item.id.as_str()) {
                by_item[index] = Standing::Live;
                confirmed.insert(index);
            }
        }
        waiting::mark(list, doc, &mut by_item);
        let chooser = next::Chooser {
            list,
            headings: &headings,
            standings: &by_item,
            confirmed: &confirmed,
        };
        let next = chooser.next();
        Self {
            next,
            ticks_beyond_next: next.map_or(0, |next| chooser.ticks_beyond(next)),
            by_item,
            headings,
            empty_phases,
        }
    }

    /// The standing of the item with this index.
    pub fn of(&self, item: usize) -> Standing {
        self.by_item[item]
    }

    /// Whether any of some items, such as a phase's or a section's, is next or among the steps still to come.
    pub fn has_live_work(&self, items: Range<usize>) -> bool {
        self.next.is_some_and(|next| items.contains(&next)) || self.by_item[items].iter().any(|item| item.is_live())
    }

    /// Whether a phase is a place for steps, as a routine, a definition of done and a struck phase are not.
    pub fn holds_steps(&self, phase: &Phase) -> bool {
        let heading = self.headings[phase.section];
        let is_work = |standing: &Standing| !matches!(standing, Standing::NotWork(_));
        !heading.is_criteria && !heading.is_struck && self.by_item[phase.items.clone()].iter().any(is_work)
    }

    pub fn leftover_count(&self) -> usize {
        self.by_item.iter().filter(|standing| standing.is_leftover()).count()
    }

    /// Whether leftovers are given as a count. They are listed once their turn has come.
    pub fn folds_leftovers(&self) -> bool {
        self.next.is_none_or(|next| !self.of(next).is_leftover())
    }
}

/// What is nested directly in an item.
#[derive(Clone, Copy, Default)]
struct Parts {
    has_done: bool,
    has_unfinished: bool,
}

/// Each item's standing from its own text, its parent, its parts and its headings.
fn by_own_place(
    list: &Checklist,
    doc: &Document,
    headings: &[HeadingFacts],
    overviews: &HashMap<usize, Range<usize>>,
) -> Vec<Standing> {
    let parts = parts_of_items(list);
    let last_tick = list.items.iter().rposition(|item| item.state == State::Done);
    let unfinished_before = running_count_of_unfinished(list);
    let mut standings: Vec<Standing> = Vec::with_capacity(list.items.len());
    for phase in &list.phases {
        let heading = headings[phase.section];
        let has_tick = list.items_of(phase).iter().any(|item| item.state == State::Done);
        let is_finished =
            heading.status == HeadingStatus::Complete || heading.status == HeadingStatus::Ticked && has_tick;
        for index in phase.items.clone() {
            let item = &list.items[index];
            let parent = item.parent.map(|parent| standings[parent]);
            let standing = if let Some(reason) = item.not_work {
                Standing::NotWork(reason)
            } else if item.state.is_closed() {
                Standing::Closed
            } else if item.state == State::Doing {
                // Some people write `[~]` on what they skipped. Any other started item is live.
                let title = &doc.sections()[phase.section].title;
                let is_passed = last_tick.is_some_and(|tick| tick > index);
                if is_passed && (vocabulary::is_put_off(&item.text) || vocabulary::is_put_off(title)) {
                    Standing::SetAside
                } else if is_passed && is_finished {
                    Standing::Leftover(Leftover::HeadingFinished)
                } else {
                    Standing::Live
                }
            } else if heading.status == HeadingStatus::SetAside
                || parent == Some(Standing::SetAside)
                || vocabulary::is_set_aside(&item.text)
                || foreign::is_optional(doc, &item.source)
            {
                Standing::SetAside
            } else if item.state == State::Blocked {
                Standing::Live
            } else if heading.is_struck {
                Standing::Leftover(Leftover::HeadingStruck)
            } else if is_finished {
                Standing::Leftover(Leftover::HeadingFinished)
            } else if matches!(
                parent,
                Some(Standing::Closed | Standing::Leftover(Leftover::ParentClosed))
            ) {
                Standing::Leftover(Leftover::ParentClosed)
            } else if parts[index].has_done && !parts[index].has_unfinished {
                Standing::Leftover(Leftover::PartsDone)
            } else if let Some(summed_up) = overviews.get(&index) {
                if unfinished_before[summed_up.start] == unfinished_before[summed_up.end] {
                    Standing::Leftover(Leftover::PartsDone)
                } else {
                    Standing::Overview
                }
            } else if heading.is_criteria {
                Standing::Criterion
            } else {
                Standing::Live
            };
            standings.push(standing);
        }
    }
    standings
}

fn parts_of_items(list: &Checklist) -> Vec<Parts> {
    let mut parts = vec![Parts::default(); list.items.len()];
    // Parts come after their parent, so each is known before its parent is.
    for (index, item) in list.items.iter().enumerate().rev() {
        if let Some(parent) = item.parent {
            let own = parts[index];
            let is_done = item.state == State::Done || own.has_done && !own.has_unfinished;
            parts[parent].has_done |= is_done;
            parts[parent].has_unfinished |= item.is_unfinished() && !is_done;
        }
    }
    parts
}

/// For each index up to the list's length, how many items before it are unfinished.
fn running_count_of_unfinished(list: &Checklist) -> Vec<usize> {
    let mut counts = vec![0];
    for (index, item) in list.items.iter().enumerate() {
        counts.push(counts[index] + usize::from(item.is_unfinished()));
    }
    counts
}
