//! Chooses the next item: what is in progress, then what follows the work last done, then whatever is left.

use std::collections::HashSet;

use super::headings::HeadingFacts;
use super::kinds::Standing;
use crate::task::checklist::Checklist;
use crate::task::{Phase, State};

/// One tick out of turn does not show that the items before it were skipped.
const MIN_TICKS_PAST_GAP: usize = 2;

pub struct Chooser<'a> {
    pub list: &'a Checklist,
    pub headings: &'a [HeadingFacts],
    pub standings: &'a [Standing],
    /// The items that are recorded as still to do.
    pub confirmed: &'a HashSet<usize>,
}

impl Chooser<'_> {
    pub fn next(&self) -> Option<usize> {
        let all = || 0..self.list.items.len();
        let doing = all().find(|&index| self.is_live(index, State::Doing));
        if doing.is_some() {
            return doing;
        }
        let open = || all().filter(|&index| self.is_live(index, State::Open));
        let in_hand = open().find(|&index| self.confirmed.contains(&index) || self.is_in_phase_under_way(index));
        match in_hand.or_else(|| open().next()) {
            Some(first) => Some(self.within_phase(first)),
            None => self.last_resort(),
        }
    }

    pub fn ticks_beyond(&self, index: usize) -> usize {
        let is_numbered = |phase: &&Phase| self.headings[phase.section].is_numbered;
        let phases = &self.list.phases[self.list.items[index].phase..];
        if self.confirmed.contains(&index) || self.is_in_phase_under_way(index) || !is_numbered(&&phases[0]) {
            return 0;
        }
        let later = phases[1..].iter().filter(is_numbered);
        // Phases that are all a little way in are worked on side by side.
        let ticks_if_mostly_done = |phase: &Phase| {
            let items = self.list.items_of(phase);
            let ticks = items.iter().filter(|item| item.state == State::Done).count();
            (2 * ticks > items.len()).then_some(ticks)
        };
        later.filter_map(ticks_if_mostly_done).sum()
    }

    fn is_live(&self, index: usize, state: State) -> bool {
        self.list.items[index].state == state && self.standings[index] == Standing::Live
    }

    fn is_in_phase_under_way(&self, index: usize) -> bool {
        let phase = &self.list.phases[self.list.items[index].phase];
        self.headings[phase.section].is_under_way
    }

    /// The phase's `first` open item, unless the ticks after it show that the work has gone on past it or into it.
    fn within_phase(&self, first: usize) -> usize {
        let items = &self.list.items;
        let rest = first..self.list.phases[items[first].phase].items.end;
        let is_done = |index: &usize| items[*index].state == State::Done;
        let is_open = |index: &usize| self.is_live(*index, State::Open);
        let Some(last_tick) = rest.clone().rfind(is_done) else {
            return first;
        };
        let skipped: Vec<usize> = (first..last_tick).filter(is_open).collect();
        if let Some(&confirmed) = skipped.iter().find(|index| self.confirmed.contains(index)) {
            return confirmed;
        }
        let ticks = rest.clone().filter(is_done).count();
        if ticks >= MIN_TICKS_PAST_GAP
            && ticks > skipped.len()
            && let Some(following) = (last_tick..rest.end).find(is_open)
        {
            return following;
        }
        let mut parts = rest.filter(|&index| items[index].parent == Some(first));
        if parts.clone().any(|index| is_done(&index)) {
            return parts.find(is_open).unwrap_or(first);
        }
        first
    }

    fn last_resort(&self) -> Option<usize> {
        let items = &self.list.items;
        let is_any_blocked = (0..items.len()).any(|index| self.is_live(index, State::Blocked));
        let turn = |index: usize| match self.standings[index] {
            _ if items[index].state == State::Blocked => None,
            Standing::Leftover(_) => Some(Turn::Leftover),
            Standing::Criterion => Some(Turn::Criterion),
            // With nothing blocked, items wait for each other or for what is set aside.
            Standing::Waiting { .. } if !is_any_blocked => Some(Turn::Waiting),
            Standing::Overview if !is_any_blocked => Some(Turn::Overview),
            Standing::SetAside => Some(Turn::SetAside),
            _ => None,
        };
        let candidates = (0..items.len()).filter_map(|index| Some((turn(index)?, index)));
        candidates.min().map(|(_, index)| index)
    }
}

/// The order in which items are taken once no live work is open.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Turn {
    Criterion,
    Leftover,
    Waiting,
    Overview,
    SetAside,
}
