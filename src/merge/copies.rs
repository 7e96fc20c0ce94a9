//! Whether a merge has each entry as often as the sides' changes add up to.
//!
//! The trees are merged list by list, where a move looks like a deletion and an addition. Counting over the whole file
//! finds what that gets wrong.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::entries::Entry;
use super::shape::Shape;
use super::versions::Versions;

/// How many entries with one name each version has.
#[derive(Clone, Copy, Default)]
struct Copies {
    base: usize,
    ours: usize,
    theirs: usize,
    merged: usize,
}

impl Copies {
    /// Where both sides added a copy, or both deleted one, they may or may not mean the same one.
    fn expected(self) -> RangeInclusive<usize> {
        let with_all_changes = (self.ours + self.theirs).saturating_sub(self.base);
        if self.ours > self.base && self.theirs > self.base {
            self.ours.max(self.theirs)..=with_all_changes
        } else if self.ours < self.base && self.theirs < self.base {
            with_all_changes..=self.ours.min(self.theirs)
        } else {
            with_all_changes..=with_all_changes
        }
    }
}

/// The name of a bullet, a row or a heading that a clean merge has too often or too seldom.
pub fn miscounted<'e>(versions: Versions<&'e [Entry]>, merged: &'e [Entry]) -> Option<&'e str> {
    let is_counted = |entry: &Entry| matches!(entry.shape, Shape::Bullet | Shape::Row { .. } | Shape::Section { .. });
    let mut counts = count(versions, merged, is_counted).into_iter();
    let (name, _) = counts.find(|(_, copies)| !copies.expected().contains(&copies.merged))?;
    Some(name)
}

/// The name of an item that the merge has doubled. This also holds for a part of a merge.
pub fn doubled<'e>(versions: Versions<&'e [Entry]>, merged: &'e [Entry]) -> Option<&'e str> {
    let mut counts = count(versions, merged, |entry| entry.is_item).into_iter();
    let (name, _) = counts.find(|(_, copies)| copies.merged > 1 && copies.merged > *copies.expected().end())?;
    Some(name)
}

/// The name of an item that neither side has any more, if a side's new item may be that one, moved and reworded.
pub fn untraceable<'e>(versions: Versions<&'e [Entry]>, merged: &'e [Entry]) -> Option<&'e str> {
    let mut gone_on_both = Vec::new();
    let mut new_on_both = 0;
    let mut has_own_addition = false;
    for (name, copies) in count(versions, merged, |entry| entry.is_item) {
        if copies.ours.max(copies.theirs) < copies.base {
            gone_on_both.push(name);
        } else if copies.ours.min(copies.theirs) > copies.base {
            new_on_both += 1;
        } else if copies.merged > copies.base {
            has_own_addition = true;
        }
    }
    // The same rewording on both sides accounts for one item that is gone.
    if has_own_addition && gone_on_both.len() > new_on_both {
        gone_on_both.first().copied()
    } else {
        None
    }
}

fn count<'e>(
    versions: Versions<&'e [Entry]>,
    merged: &'e [Entry],
    is_counted: fn(&Entry) -> bool,
) -> BTreeMap<&'e str, Copies> {
    let mut counts: BTreeMap<&str, Copies> = BTreeMap::new();
    let mut add = |entries: &'e [Entry], add_one: fn(&mut Copies)| {
        for entry in entries.iter().filter(|entry| is_counted(entry)) {
            add_one(counts.entry(&entry.name).or_default());
        }
    };
    add(versions.base, |copies| copies.base += 1);
    add(versions.ours, |copies| copies.ours += 1);
    add(versions.theirs, |copies| copies.theirs += 1);
    add(merged, |copies| copies.merged += 1);
    counts
}
