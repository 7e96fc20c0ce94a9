//! Which of a side's nodes is which of the base's, through ticks, moves, new numbers and rewording.
//!
//! A pair with different words is only a suspicion. `combine` turns it into a conflict if both sides changed the entry.

use std::collections::{HashMap, VecDeque};
use std::hash::Hash;
use std::ops::Range;

use super::align::align;
use super::shape::Shape;
use super::tree::Node;
use crate::text::{self, fingerprint};

/// How many nodes ahead a reworded one is looked for.
const LOOKAHEAD: usize = 8;
/// In percent. Two nodes that are this alike may be one that was reworded.
const MIN_LIKENESS: usize = 55;
/// In percent. A text with this share of its letter pairs in another was only lengthened or shortened.
const MIN_CONTAINED: usize = 90;
/// A single shared letter pair is chance, however short the text.
const MIN_SHARED_PAIRS: usize = 2;
/// Likeness is judged by this many bytes at the start of a node.
const MAX_COMPARED_BYTES: usize = 400;

/// What became of each of the base's nodes on one side.
pub struct Pairing<'n, 'a> {
    base: &'n [Node<'a>],
    pub side: &'n [Node<'a>],
    /// For each of the base's nodes, its index on the side.
    pub kept: Vec<Option<usize>>,
    /// For each of the base's nodes that is gone, an unrelated new node that stands in its place.
    pub replaced: Vec<Option<usize>>,
    /// For each of the base's nodes, whether likeness alone found it on the side.
    pub is_guessed: Vec<bool>,
    /// For each of the side's nodes, whether it has a counterpart.
    pub is_paired: Vec<bool>,
}

impl<'n, 'a> Pairing<'n, 'a> {
    /// Pairs by the strongest evidence first.
    pub fn new(base: &'n [Node<'a>], side: &'n [Node<'a>]) -> Self {
        let mut pairing = Self {
            base,
            side,
            kept: vec![None; base.len()],
            replaced: vec![None; base.len()],
            is_guessed: vec![false; base.len()],
            is_paired: vec![false; side.len()],
        };
        let in_place = unmoved(base, side);
        for (base_index, side_index) in in_place.iter().enumerate() {
            if let Some(side_index) = *side_index {
                pairing.pair(base_index, side_index);
            }
        }
        pairing.pair_by(|node| Some(key_with_id(node)));
        pairing.pair_by(|node| Some(node.key));
        // A phase that was renamed and renumbered at once is still known by what it holds.
        pairing.pair_by(section_content);
        pairing.pair_by(|node| Some((node.id?, node.shape.is_section())));

        // A reworded node is looked for only between the same two unmoved neighbours.
        let mut base_start = 0;
        let mut side_start = 0;
        for (base_index, side_index) in in_place.into_iter().enumerate() {
            if let Some(side_index) = side_index {
                pairing.pair_stretch(base_start..base_index, side_start..side_index);
                base_start = base_index + 1;
                side_start = side_index + 1;
            }
        }
        pairing.pair_stretch(base_start..base.len(), side_start..side.len());
        pairing
    }

    /// The indexes of the side's nodes that have no counterpart.
    pub fn unpaired(&self) -> impl Iterator<Item = usize> {
        (0..self.side.len()).filter(|&index| !self.is_paired[index])
    }

    fn pair(&mut self, base_index: usize, side_index: usize) {
        self.kept[base_index] = Some(side_index);
        self.is_paired[side_index] = true;
    }

    /// Pairs, in order, the nodes that are left and have the same key.
    fn pair_by<K: Hash + Eq>(&mut self, key_of: impl Fn(&Node<'a>) -> Option<K>) {
        let mut candidates: HashMap<K, VecDeque<usize>> = HashMap::new();
        for side_index in self.unpaired() {
            if let Some(key) = key_of(&self.side[side_index]) {
                candidates.entry(key).or_default().push_back(side_index);
            }
        }
        for (base_index, node) in self.base.iter().enumerate() {
            if self.kept[base_index].is_none()
                && let Some(key) = key_of(node)
                && let Some(side_index) = candidates.get_mut(&key).and_then(VecDeque::pop_front)
            {
                self.pair(base_index, side_index);
            }
        }
    }

    /// Pairs the nodes of one stretch that read alike, and notes which of the others took whose place.
    fn pair_stretch(&mut self, in_base: Range<usize>, in_side: Range<usize>) {
        let mut gone: Vec<usize> = in_base.filter(|&index| self.kept[index].is_none()).collect();
        let mut new: Vec<usize> = in_side.filter(|&index| !self.is_paired[index]).collect();
        if gone.is_empty() || new.is_empty() {
            return;
        }
        self.pair_by_likeness(
            &LikenessCandidate::all(self.base, &gone),
            &LikenessCandidate::all(self.side, &new),
        );
        gone.retain(|&index| self.kept[index].is_none());
        new.retain(|&index| !self.is_paired[index]);
        for (base_index, side_index) in gone.into_iter().zip(new) {
            if could_become(&self.base[base_index], &self.side[side_index]) {
                self.replaced[base_index] = Some(side_index);
            }
        }
    }

    fn pair_by_likeness(&mut self, gone: &[LikenessCandidate], mut new: &[LikenessCandidate]) {
        for (position, old) in gone.iter().enumerate() {
            // The search runs backwards so that the first of equally good candidates wins.
            let within_reach = 0..new.len().min(LOOKAHEAD);
            let Some(best) = within_reach.rev().max_by_key(|&at| old.likeness(&new[at])) else {
                return;
            };
            let likeness = old.likeness(&new[best]);
            let mut competitors = gone[position..].iter().take(LOOKAHEAD);
            if likeness >= MIN_LIKENESS && competitors.all(|other| other.likeness(&new[best]) <= likeness) {
                self.pair(old.index, new[best].index);
                self.is_guessed[old.index] = true;
                new = &new[best + 1..];
            }
        }
    }
}

/// For each of the base's nodes, its index on the side if it kept its words, its id and its place.
fn unmoved(base: &[Node], side: &[Node]) -> Vec<Option<usize>> {
    let mut count_change: HashMap<u64, isize> = HashMap::new();
    for node in base {
        *count_change.entry(key_with_id(node)).or_default() -= 1;
    }
    for node in side {
        *count_change.entry(key_with_id(node)).or_default() += 1;
    }
    // Where one of several look-alikes came or went, only their whole texts tell which.
    let key = |node: &Node| match count_change[&key_with_id(node)] {
        0 => key_with_id(node),
        _ => fingerprint(node.whole.as_bytes()),
    };
    let base_keys: Vec<u64> = base.iter().map(key).collect();
    let side_keys: Vec<u64> = side.iter().map(key).collect();
    align(&base_keys, &side_keys)
}

fn key_with_id(node: &Node) -> u64 {
    node.key ^ fingerprint(node.id.unwrap_or_default().as_bytes())
}

/// The text under a section's heading, if there is any.
fn section_content<'a>(node: &Node<'a>) -> Option<&'a str> {
    let content = &node.whole[node.own.len()..];
    if node.shape.is_section() && !content.is_empty() {
        Some(content)
    } else {
        None
    }
}

/// Whether `new` could be `old` in other words.
fn could_become(old: &Node, new: &Node) -> bool {
    // With another name, a setting, a row or a handoff is another thing.
    let is_known_by_name =
        matches!(old.shape, Shape::Setting | Shape::Row { .. }) || old.shape.handoff_time().is_some();
    let both_have_ids = old.id.is_some() && new.id.is_some();
    old.shape.is_same_kind(new.shape) && !both_have_ids && !is_known_by_name
}

/// A node that may have been reworded, made ready for many comparisons.
struct LikenessCandidate<'n, 'a> {
    index: usize,
    node: &'n Node<'a>,
    /// The pairs of neighbouring letters at the node's start, sorted. They compare texts in any script.
    letter_pairs: Vec<[char; 2]>,
}

impl<'n, 'a> LikenessCandidate<'n, 'a> {
    fn all(nodes: &'n [Node<'a>], indexes: &[usize]) -> Vec<Self> {
        indexes.iter().map(|&index| Self::new(index, &nodes[index])).collect()
    }

    fn new(index: usize, node: &'n Node<'a>) -> Self {
        let text = match node.shape {
            Shape::Bullet => &node.fields().words(),
            _ => node.whole,
        };
        let start = &text[..text.floor_char_boundary(MAX_COMPARED_BYTES)];
        let letters: Vec<char> = text::key(start).chars().collect();
        let mut letter_pairs: Vec<[char; 2]> = letters.array_windows().copied().collect();
        letter_pairs.sort_unstable();
        letter_pairs.dedup();
        Self {
            index,
            node,
            letter_pairs,
        }
    }

    /// In percent. A text that was only lengthened or shortened counts as alike.
    fn likeness(&self, new: &Self) -> usize {
        if !could_become(self.node, new.node) {
            return 0;
        }
        let old_pairs = &self.letter_pairs;
        let new_pairs = &new.letter_pairs;
        let shared = old_pairs
            .iter()
            .filter(|pair| new_pairs.binary_search(pair).is_ok())
            .count();
        let overall = percent(2 * shared, old_pairs.len() + new_pairs.len());
        let contained = percent(shared, old_pairs.len().min(new_pairs.len()));
        if shared >= MIN_SHARED_PAIRS && contained >= MIN_CONTAINED {
            overall.max(MIN_LIKENESS)
        } else {
            overall
        }
    }
}

fn percent(part: usize, whole: usize) -> usize {
    100 * part / whole.max(1)
}
