//! Free numbers for new items and phases.

use std::collections::{HashMap, HashSet};

use crate::task::{Item, ids};

/// A larger number in a phase's title, such as a year, is not used for its items.
const MAX_PHASE_NUMBER: u64 = 999;

pub struct TakenNumbers {
    ids: HashSet<String>,
    /// The numbers before the ids' first dots.
    phases: HashSet<u64>,
    highest_phase: u64,
    /// For an id that a search has passed, a later one up to which all are taken. It spares the next search the walk.
    taken_up_to: HashMap<String, String>,
}

impl TakenNumbers {
    pub fn new(items: &[Item]) -> Self {
        let taken: HashSet<String> = items.iter().filter_map(Item::leading_id).map(str::to_owned).collect();
        let phases: HashSet<u64> = taken.iter().filter_map(|id| ids::phase_number(id)).collect();
        Self {
            highest_phase: phases.iter().copied().max().unwrap_or(0),
            ids: taken,
            phases,
            taken_up_to: HashMap::new(),
        }
    }

    /// Takes `id`, and says whether it was free.
    pub fn take(&mut self, id: &str) -> bool {
        self.ids.insert(id.to_owned())
    }

    /// Takes the first free id after `id`.
    pub fn take_after(&mut self, id: &str) -> Option<String> {
        let mut passed = Vec::new();
        let mut candidate = ids::successor(id)?;
        while !self.take(&candidate) {
            let last_taken = self.taken_up_to.get(&candidate).unwrap_or(&candidate);
            let next = ids::successor(last_taken)?;
            passed.push(candidate);
            candidate = next;
        }
        for id in passed {
            self.taken_up_to.insert(id, candidate.clone());
        }
        Some(candidate)
    }

    /// Takes the number in a phase's title if it is free, else the one after the highest.
    pub fn take_phase_number(&mut self, title: &str) -> u64 {
        let in_title = ids::leading(title).and_then(|prefix| prefix.id[prefix.series().len()..].parse().ok());
        let number = match in_title {
            Some(number) if number <= MAX_PHASE_NUMBER && !self.phases.contains(&number) => number,
            _ => self.highest_phase + 1,
        };
        self.phases.insert(number);
        self.highest_phase = self.highest_phase.max(number);
        number
    }
}
