//! Tells which item of an earlier checklist each item of a later one is. Only what is written decides, never likeness.

use std::collections::{HashMap, VecDeque};
use std::hash::Hash;

use crate::task::heading_status::name_key;
use crate::task::{Checklist, State};

/// What an item is known by.
#[derive(Clone)]
pub struct ItemMarks {
    pub key: String,
    written_id: Option<String>,
    phase: String,
    pub is_done: bool,
}

/// One for each item, in order.
pub fn marks_of(list: &Checklist) -> Vec<ItemMarks> {
    let phases: Vec<String> = list.phases.iter().map(|phase| name_key(&phase.name)).collect();
    let marks = list.items.iter().map(|item| ItemMarks {
        key: item.key(),
        written_id: item.leading_id().map(str::to_owned),
        phase: phases[item.phase].clone(),
        is_done: item.state == State::Done,
    });
    marks.collect()
}

/// For each later item, the index of the earlier one that it is.
pub fn pair(earlier: &[ItemMarks], later: &[ItemMarks]) -> Vec<Option<usize>> {
    let mut pairs = Pairs {
        earlier,
        later,
        earlier_of: vec![None; later.len()],
        is_taken: vec![false; earlier.len()],
    };
    // The words come before the id, since a list may have been renumbered.
    pairs.by(|item| Some((&item.key, &item.phase, &item.written_id)));
    if pairs.earlier_of.iter().all(Option::is_some) || pairs.is_taken.iter().all(|&is_taken| is_taken) {
        return pairs.earlier_of;
    }
    pairs.by(|item| Some((&item.key, &item.phase)));
    pairs.by(|item| Some(&item.key));
    pairs.by_added_words();
    pairs.by(|item| Some((item.written_id.as_ref()?, &item.phase)));
    pairs.by(|item| item.written_id.as_ref());
    pairs.by_place();
    pairs.by_ticks_between_neighbours();
    pairs.earlier_of
}

/// The items of `after` that are done, and were done in none of the versions that it was made from.
pub fn ticked(before: &[&[ItemMarks]], after: &[ItemMarks]) -> Vec<bool> {
    let mut is_ticked: Vec<bool> = after.iter().map(|item| item.is_done).collect();
    for version in before {
        for (index, earlier) in pair(version, after).into_iter().enumerate() {
            if earlier.is_some_and(|earlier| version[earlier].is_done) {
                is_ticked[index] = false;
            }
        }
    }
    is_ticked
}

struct Pairs<'a> {
    earlier: &'a [ItemMarks],
    later: &'a [ItemMarks],
    earlier_of: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl<'a> Pairs<'a> {
    fn join(&mut self, earlier: usize, later: usize) {
        self.earlier_of[later] = Some(earlier);
        self.is_taken[earlier] = true;
    }

    /// The earlier items that have no partner yet, in order, by what `mark` gives.
    fn free_by<K: Hash + Eq>(&self, mark: impl Fn(&'a ItemMarks) -> Option<K>) -> HashMap<K, VecDeque<usize>> {
        let mut free: HashMap<K, VecDeque<usize>> = HashMap::new();
        for (index, item) in self.earlier.iter().enumerate() {
            if !self.is_taken[index]
                && let Some(mark) = mark(item)
            {
                free.entry(mark).or_default().push_back(index);
            }
        }
        free
    }

    fn by<K: Hash + Eq>(&mut self, mark: impl Fn(&'a ItemMarks) -> Option<K>) {
        let mut free = self.free_by(&mark);
        for (index, item) in self.later.iter().enumerate() {
            if self.earlier_of[index].is_none()
                && let Some(earlier) = mark(item).and_then(|mark| free.get_mut(&mark)?.pop_front())
            {
                self.join(earlier, index);
            }
        }
    }

    /// An item often gains a remark as it is ticked: "Add the index (took 2 ms off)".
    fn by_added_words(&mut self) {
        /// Keeps the cost of a very long item linear.
        const MAX_WORDS: usize = 60;
        let mut free = self.free_by(|item| Some((item.key.as_str(), item.phase.as_str())));
        for (index, item) in self.later.iter().enumerate() {
            if self.earlier_of[index].is_some() {
                continue;
            }
            let word_ends: Vec<usize> = item.key.match_indices(' ').map(|(at, _)| at).take(MAX_WORDS).collect();
            let mut starts = word_ends.into_iter().rev().map(|end| &item.key[..end]);
            if let Some(earlier) = starts.find_map(|start| free.get_mut(&(start, item.phase.as_str()))?.pop_front()) {
                self.join(earlier, index);
            }
        }
    }

    /// One item without an id stands where one other stood, in the same phase and between the same neighbours.
    fn by_place(&mut self) {
        for (index, item) in self.later.iter().enumerate() {
            let place = match index.checked_sub(1) {
                Some(above) => self.earlier_of[above].map(|above| above + 1),
                None => Some(0),
            };
            let Some(place) = place.filter(|&place| place < self.earlier.len()) else {
                continue;
            };
            let has_same_below = match self.earlier_of.get(index + 1) {
                Some(below) => *below == Some(place + 1),
                None => place + 1 == self.earlier.len(),
            };
            let old = &self.earlier[place];
            let are_free = self.earlier_of[index].is_none() && !self.is_taken[place];
            let have_no_ids = old.written_id.is_none() && item.written_id.is_none();
            if are_free && have_no_ids && has_same_below && old.phase == item.phase {
                self.join(place, index);
            }
        }
    }

    /// As many ticked items without ids stand between the same neighbours as before. They were reworded, not done anew.
    fn by_ticks_between_neighbours(&mut self) {
        let is_bare_tick = |item: &ItemMarks| item.is_done && item.written_id.is_none();
        let mut start = 0;
        while start < self.later.len() {
            let length = self.earlier_of[start..]
                .iter()
                .take_while(|pair| pair.is_none())
                .count();
            let new: Vec<usize> = (start..start + length)
                .filter(|&index| is_bare_tick(&self.later[index]))
                .collect();
            if !new.is_empty() {
                let above = start.checked_sub(1).and_then(|above| self.earlier_of[above]);
                let gap =
                    (above.map_or(0, |above| above + 1)..self.earlier.len()).take_while(|&index| !self.is_taken[index]);
                let old: Vec<usize> = gap.filter(|&index| is_bare_tick(&self.earlier[index])).collect();
                if old.len() == new.len() {
                    for (earlier, later) in old.into_iter().zip(new) {
                        if self.earlier[earlier].phase == self.later[later].phase {
                            self.join(earlier, later);
                        }
                    }
                }
            }
            start += length + 1;
        }
    }
}
