//! Which of a side's nodes is which of the base's, through ticks, moves, new numbers and rewording.
//!
//! A pair with different words is only a suspicion. `combine` turns it into a conflict if both sides changed the entry.

use std::collections::{HashMap, VecDeque};
use std::hash::Hash;

use similar::DiffOp;

use super::fields::Fields;
use super::tree::{Node, Purpose, Shape};
use crate::markdown::diff;
use crate::text::{self, fingerprint};

/// How many nodes ahead a reworded one is looked for.
const REACH: usize = 8;
/// The most comparisons that are spent on a stretch where no key is unique.
const MAX_COMPARISONS: usize = 1 << 16;

/// For each of `old`, where it is in `new`. The places only increase.
pub fn align(old: &[u64], new: &[u64]) -> Vec<Option<usize>> {
    let mut found = vec![None; old.len()];
    let (mut old_from, mut new_from) = (0, 0);
    for (old_to, new_to) in anchors(old, new).into_iter().chain([(old.len(), new.len())]) {
        let (before, after) = (&old[old_from..old_to], &new[new_from..new_to]);
        let head = before.iter().zip(after).take_while(|(a, b)| a == b).count();
        let tail = before[head..]
            .iter()
            .rev()
            .zip(after[head..].iter().rev())
            .take_while(|(a, b)| a == b)
            .count();
        let mut runs = vec![(0, 0, head), (before.len() - tail, after.len() - tail, tail)];
        let (before, after) = (&before[head..before.len() - tail], &after[head..after.len() - tail]);
        if (1..=MAX_COMPARISONS).contains(&before.len().saturating_mul(after.len())) {
            runs.extend(diff::steps(before, after, None).iter().filter_map(|op| match *op {
                DiffOp::Equal {
                    old_index,
                    new_index,
                    len,
                } => Some((head + old_index, head + new_index, len)),
                _ => None,
            }));
        }
        for (old_start, new_start, length) in runs {
            (0..length).for_each(|step| found[old_from + old_start + step] = Some(new_from + new_start + step));
        }
        if old_to < old.len() {
            found[old_to] = Some(new_to);
        }
        (old_from, new_from) = (old_to + 1, new_to + 1);
    }
    found
}

/// The longest run in order of the keys that occur once in each, as in a patience diff.
fn anchors(old: &[u64], new: &[u64]) -> Vec<(usize, usize)> {
    let mut seen: HashMap<u64, (usize, usize, usize)> = HashMap::with_capacity(old.len());
    old.iter().for_each(|key| seen.entry(*key).or_default().0 += 1);
    for (place, key) in new.iter().enumerate() {
        seen.entry(*key)
            .and_modify(|(_, count, at)| (*count, *at) = (*count + 1, place));
    }
    let unique = old.iter().enumerate().filter_map(|(index, key)| match seen[key] {
        (1, 1, place) => Some((index, place)),
        _ => None,
    });
    let unique: Vec<(usize, usize)> = unique.collect();
    let (mut piles, mut previous): (Vec<usize>, Vec<Option<usize>>) = Default::default();
    for (index, (_, place)) in unique.iter().enumerate() {
        let pile = piles.partition_point(|&top| unique[top].1 < *place);
        previous.push(pile.checked_sub(1).map(|below| piles[below]));
        if pile == piles.len() {
            piles.push(index)
        } else {
            piles[pile] = index
        }
    }
    let mut run: Vec<_> = std::iter::successors(piles.last().copied(), |&index| previous[index])
        .map(|index| unique[index])
        .collect();
    run.reverse();
    run
}

/// What became of each of the base's nodes on one side.
pub struct Pairing {
    pub kept: Vec<Option<usize>>,
    /// For one that is gone, an unrelated new node that stands in its place.
    pub replaced: Vec<Option<usize>>,
    /// For each of the side's nodes, whether it is one of the base's.
    pub is_old: Vec<bool>,
    /// For each of the base's nodes, whether likeness alone found it on the side.
    pub is_guessed: Vec<bool>,
}

impl Pairing {
    pub fn new(base: &[Node], side: &[Node]) -> Self {
        let exact = |node: &Node| node.key ^ fingerprint(node.id.unwrap_or_default().as_bytes());
        let mut surplus: HashMap<u64, isize> = HashMap::new();
        base.iter()
            .for_each(|node| *surplus.entry(exact(node)).or_default() += 1);
        side.iter()
            .for_each(|node| *surplus.entry(exact(node)).or_default() -= 1);
        // Where one of several look-alikes came or went, only their whole texts tell which.
        let key = |node: &Node| {
            if surplus[&exact(node)] == 0 {
                exact(node)
            } else {
                fingerprint(node.whole.as_bytes())
            }
        };
        let in_place = align(
            &base.iter().map(key).collect::<Vec<_>>(),
            &side.iter().map(key).collect::<Vec<_>>(),
        );
        let mut is_old = vec![false; side.len()];
        in_place.iter().flatten().for_each(|&place| is_old[place] = true);
        let mut pairing = Self {
            kept: in_place.clone(),
            replaced: vec![None; base.len()],
            is_old,
            is_guessed: vec![false; base.len()],
        };
        pairing.by(base, side, |node| Some(exact(node)));
        pairing.by(base, side, |node| Some(node.key));
        // A phase that was renamed and renumbered at once is still known by what it holds.
        pairing.by(base, side, |node| {
            Some(&node.whole[node.own.len()..]).filter(|rest| node.shape.is_section() && !rest.is_empty())
        });
        pairing.by(base, side, |node| Some((node.id?, node.shape.is_section())));
        let (mut base_from, mut side_from) = (0, 0);
        let fixed = in_place
            .iter()
            .enumerate()
            .filter_map(|(index, place)| Some((index, (*place)?)));
        for (base_to, side_to) in fixed.chain([(base.len(), side.len())]) {
            let gone: Vec<usize> = (base_from..base_to)
                .filter(|&index| pairing.kept[index].is_none())
                .collect();
            let new: Vec<usize> = (side_from..side_to).filter(|&place| !pairing.is_old[place]).collect();
            if !gone.is_empty() && !new.is_empty() {
                pairing.by_likeness(base, side, &gone, &new);
            }
            (base_from, side_from) = (base_to + 1, side_to + 1);
        }
        pairing
    }

    /// Pairs, in order, those that are left and have the same key.
    fn by<'a, K: Hash + Eq>(&mut self, base: &[Node<'a>], side: &[Node<'a>], key: impl Fn(&Node<'a>) -> Option<K>) {
        let mut free: HashMap<K, VecDeque<usize>> = HashMap::new();
        for (place, node) in side.iter().enumerate().filter(|(place, _)| !self.is_old[*place]) {
            key(node)
                .into_iter()
                .for_each(|key| free.entry(key).or_default().push_back(place));
        }
        for (kept, node) in self.kept.iter_mut().zip(base).filter(|(kept, _)| kept.is_none()) {
            *kept = key(node).and_then(|key| free.get_mut(&key)?.pop_front());
            kept.iter().for_each(|&place| self.is_old[place] = true);
        }
    }

    /// Pairs the nodes of one stretch that read alike, and notes which of the others took whose place.
    fn by_likeness(&mut self, base: &[Node], side: &[Node], gone: &[usize], new: &[usize]) {
        let could_be = |old: &Node, node: &Node| {
            old.shape.is_like(node.shape)
                && (old.id.is_none() || node.id.is_none())
                // Their keys are their names: another name is another thing.
                && !matches!(old.shape, Shape::Setting | Shape::Row { .. })
                && !matches!(old.shape.purpose(), Purpose::Handoff(..))
        };
        let old_prints: Vec<_> = gone.iter().map(|&index| letter_pairs(&base[index])).collect();
        let prints: Vec<_> = new.iter().map(|&place| letter_pairs(&side[place])).collect();
        let score = |old: usize, at: usize| {
            if could_be(&base[gone[old]], &side[new[at]]) {
                likeness(&old_prints[old], &prints[at])
            } else {
                0
            }
        };
        let mut from = 0;
        for old in 0..gone.len() {
            let best = (from..new.len().min(from + REACH))
                .rev()
                .max_by_key(|&at| score(old, at));
            let has_no_better =
                |&at: &usize| (old..gone.len().min(old + REACH)).all(|rival| score(rival, at) <= score(old, at));
            if let Some(at) = best.filter(|&at| score(old, at) >= 55).filter(has_no_better) {
                (self.kept[gone[old]], self.is_old[new[at]], from) = (Some(new[at]), true, at + 1);
                self.is_guessed[gone[old]] = true;
            }
        }
        let left = gone.iter().filter(|&&index| self.kept[index].is_none());
        for (&index, &place) in left.zip(new.iter().filter(|&&place| !self.is_old[place])) {
            self.replaced[index] = could_be(&base[index], &side[place]).then_some(place);
        }
    }
}

/// The pairs of neighbouring letters at the start of a node, sorted. They compare texts in any script.
fn letter_pairs(node: &Node) -> Vec<[char; 2]> {
    let text = if node.shape == Shape::Bullet {
        Fields::of(node.shape, node.own).words(false)
    } else {
        node.whole.to_owned()
    };
    let letters: Vec<char> = text::key(&text[..text.floor_char_boundary(400)]).chars().collect();
    let mut pairs: Vec<[char; 2]> = letters.windows(2).map(|pair| [pair[0], pair[1]]).collect();
    pairs.sort_unstable();
    pairs.dedup();
    pairs
}

/// From 0 to 100. A text that was only lengthened or shortened counts as alike.
fn likeness(a: &[[char; 2]], b: &[[char; 2]]) -> usize {
    let shared = a.iter().filter(|pair| b.binary_search(pair).is_ok()).count();
    let overall = 200 * shared / (a.len() + b.len()).max(1);
    let is_within = shared >= 2 && 10 * shared >= 9 * a.len().min(b.len());
    if is_within { overall.max(55) } else { overall }
}
