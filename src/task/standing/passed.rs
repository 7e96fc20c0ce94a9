//! Which phases the work has moved beyond.
//!
//! The files do not say when a box was ticked, so the ticks further down stand for the work done since. They must
//! outweigh what is open in the phase, and lead up to work that is still to do: a stray tick moves nothing.

use super::headings::HeadingFacts;
use super::kinds::{Leftover, Standing};
use crate::task::checklist::Checklist;
use crate::task::{Phase, State};

/// A phase that was never begun, or calls itself in progress, needs this many later ticks for each open item.
const TICKS_PER_DOUBTFUL_ITEM: usize = 2;

/// The ticks between a phase and the first live work after it, with those in that work's phase.
#[derive(Default)]
struct LaterWork {
    ticks: usize,
    /// Those of the ticks that are in phases that are mostly done.
    solid_ticks: usize,
    /// False while the ticks lead only to the end of the list.
    leads_to_work: bool,
}

struct PhaseTally {
    done: usize,
    open: usize,
    doing: usize,
    ends_with_tick: bool,
}

/// Turns the open items of each such phase into leftovers. `is_step` is false for a box that sums up other items.
pub fn mark(list: &Checklist, headings: &[HeadingFacts], is_step: impl Fn(usize) -> bool, standings: &mut [Standing]) {
    let has_numbered = list.phases.iter().any(|phase| headings[phase.section].is_numbered);
    let mut later = LaterWork::default();
    for phase in list.phases.iter().rev() {
        let heading = headings[phase.section];
        if heading.is_criteria || heading.is_state_column {
            continue;
        }
        let tally = PhaseTally::of(list, phase, &is_step, standings);
        if tally.open + tally.doing > 0 {
            if later.leads_to_work && tally.doing == 0 && later.outweighs(&tally, heading) {
                if tally.done == 0 {
                    // The same few ticks must not carry the work past one untouched phase after another.
                    later.solid_ticks -= tally.open;
                }
                for index in phase.items.clone() {
                    if standings[index] == Standing::Live && list.items[index].state == State::Open {
                        standings[index] = Standing::Leftover(Leftover::PhasePassed);
                    }
                }
            } else if later.leads_to_work || !tally.has_only_gaps(&later) {
                later = LaterWork {
                    leads_to_work: true,
                    ..LaterWork::default()
                };
            }
        }
        // Beside numbered phases, a list without a number holds checks that are ticked all along the way.
        if heading.is_numbered || !has_numbered {
            later.ticks += tally.done + tally.doing;
            if tally.is_mostly_done() {
                later.solid_ticks += tally.done;
            }
        }
    }
}

impl LaterWork {
    fn outweighs(&self, tally: &PhaseTally, heading: HeadingFacts) -> bool {
        if tally.done == 0 || heading.is_under_way {
            self.solid_ticks >= TICKS_PER_DOUBTFUL_ITEM * tally.open
        } else if tally.is_mostly_done() {
            self.ticks >= tally.open
        } else {
            self.solid_ticks >= tally.open
        }
    }
}

impl PhaseTally {
    fn of(list: &Checklist, phase: &Phase, is_step: impl Fn(usize) -> bool, standings: &[Standing]) -> Self {
        let count = |state, standing| {
            let steps = phase.items.clone().filter(|&index| is_step(index));
            steps
                .filter(|&index| list.items[index].state == state && standings[index] == standing)
                .count()
        };
        Self {
            done: count(State::Done, Standing::Closed),
            open: count(State::Open, Standing::Live),
            doing: count(State::Doing, Standing::Live),
            ends_with_tick: list
                .items_of(phase)
                .last()
                .is_some_and(|item| item.state == State::Done),
        }
    }

    /// Whether the open items are gaps among ticks. Where nothing else is open, no gap is more behind than another.
    fn has_only_gaps(&self, later: &LaterWork) -> bool {
        self.doing == 0 && self.is_mostly_done() && (self.ends_with_tick || later.ticks > 0)
    }

    fn is_mostly_done(&self) -> bool {
        self.done > self.open
    }
}
