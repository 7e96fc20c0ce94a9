//! Finding what stayed in place between two sequences, with `similar`'s patience diff and a bound on its work.

use std::collections::HashSet;
use std::hash::Hash;

use similar::{Algorithm, DiffTag};

/// A diff's cost grows faster than the number of places where the order changed. Past this many, none is made.
const MAX_ORDER_BREAKS: usize = 20_000;

/// For each of `old`, its index in `new` if it stayed in place. The indexes only increase.
pub fn align(old: &[u64], new: &[u64]) -> Vec<Option<usize>> {
    let mut new_indexes = vec![None; old.len()];
    if is_too_scrambled(old, new) {
        return new_indexes;
    }
    for step in similar::capture_diff_slices(Algorithm::Patience, old, new) {
        if step.tag() == DiffTag::Equal {
            for (old_index, new_index) in step.old_range().zip(step.new_range()) {
                new_indexes[old_index] = Some(new_index);
            }
        }
    }
    new_indexes
}

/// Whether too many of the elements that both sequences have got a new neighbour.
pub fn is_too_scrambled<T: Hash + Eq>(old: &[T], new: &[T]) -> bool {
    if new.len() <= MAX_ORDER_BREAKS {
        return false;
    }
    let old_shared = shared_with(old, new);
    let new_shared = shared_with(new, old);
    let old_neighbours: HashSet<&[&T]> = old_shared.windows(2).collect();
    let breaks = new_shared.windows(2).filter(|pair| !old_neighbours.contains(pair));
    breaks.count() > MAX_ORDER_BREAKS
}

fn shared_with<'a, T: Hash + Eq>(sequence: &'a [T], other: &[T]) -> Vec<&'a T> {
    let in_other: HashSet<&T> = other.iter().collect();
    sequence.iter().filter(|element| in_other.contains(element)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_moved_or_went_has_no_place() {
        assert_eq!(align(&[1, 2, 3, 4], &[4, 1, 3]), [Some(1), None, Some(2), None]);
    }

    #[test]
    fn the_bound_counts_reordering_and_not_length() {
        let old: Vec<usize> = (0..MAX_ORDER_BREAKS + 2).collect();
        let reversed: Vec<usize> = old.iter().rev().copied().collect();
        assert!(is_too_scrambled(&old, &reversed));
        assert!(!is_too_scrambled(&old, &old[1..]));
    }
}
