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
}

struct PhaseTally {
    done: usize,
    open: usize,
    doing: usize,
}

/// Turns the open items of each such phase into leftovers. `is_step` is false for a box that sums up other items.
pub fn mark(list: &Checklist, headings: &[HeadingFacts], is_step: impl Fn(usize) -> bool, standings: &mut [Standing]) {
    let mut later: Option<LaterWork> = None;
    for phase in list.phases.iter().rev() {
        let heading = headings[phase.section];
        if heading.is_criteria || heading.is_state_column {
            continue;
        }
        let tally = PhaseTally::of(list, phase, &is_step, standings);
        if tally.open + tally.doing > 0 {
            if let Some(later) = &mut later
                && tally.doing == 0
                && later.outweighs(&tally, heading)
            {
                if tally.done == 0 {
                    // The same few ticks must not carry the work past one untouched phase after another.
                    later.solid_ticks -= tally.open;
                }
                for index in phase.items.clone() {
                    if standings[index] == Standing::Live && list.items[index].state == State::Open {
                        standings[index] = Standing::Leftover(Leftover::PhasePassed);
                    }
                }
            } else {
                later = Some(LaterWork::default());
            }
        }
        if let Some(later) = &mut later {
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
        }
    }

    fn is_mostly_done(&self) -> bool {
        self.done > self.open
    }
}
