//! The order of merged siblings.

use std::cmp::Reverse;

use super::shape::{HandoffTime, Shape};
use super::slots::Slot;
use super::tree::Node;
use super::versions::{Side, Versions};

/// The slots in their merged order, unless each side reordered them in its own way.
/// Where both sides added at one place, ours come first.
pub fn merge(slots: &[Slot], siblings: Versions<&[Node]>) -> Option<Vec<Slot>> {
    let ours = in_order_of(Side::Ours, slots);
    let theirs = in_order_of(Side::Theirs, slots);
    let our_order = base_indexes(&ours);
    let their_order = base_indexes(&theirs);
    // The side that moved something leads.
    let mut merged = if their_order.is_sorted() || our_order == their_order {
        interleave(Side::Ours, &ours, &theirs, siblings)
    } else if our_order.is_sorted() {
        interleave(Side::Theirs, &theirs, &ours, siblings)
    } else {
        return None;
    };
    merged.sort_by_key(|slot| Tier::of(shape_of(slot, siblings)));
    put_newest_handoffs_first(&mut merged, siblings);
    Some(merged)
}

/// The slots that a side has, as it orders them.
fn in_order_of(side: Side, slots: &[Slot]) -> Vec<Slot> {
    let mut own: Vec<Slot> = slots.iter().copied().filter(|slot| slot.is_on(side)).collect();
    own.sort_by_key(|slot| slot.index.on(side));
    own
}

/// Where the nodes that all three versions have stand in the base.
fn base_indexes(slots: &[Slot]) -> Vec<usize> {
    let shared = slots.iter().filter(|slot| slot.is_on_both_sides());
    shared.filter_map(|slot| slot.index.base).collect()
}

/// The leading side's slots. Each slot that only the other side has follows the nearest one above it that both have.
fn interleave(leader: Side, leading: &[Slot], other: &[Slot], siblings: Versions<&[Node]>) -> Vec<Slot> {
    // `waiting` holds the other side's slots that are due, and `due_after` those that follow each leading slot.
    let mut waiting = Vec::new();
    let mut due_after = vec![Vec::new(); leading.len()];
    let mut group = &mut waiting;
    for slot in other {
        match slot.index.on(leader) {
            Some(index) => group = &mut due_after[index],
            None => group.push(*slot),
        }
    }
    let is_bullet = |slot: &Slot| shape_of(slot, siblings) == Shape::Bullet;
    let mut merged = Vec::with_capacity(leading.len());
    for (slot, due) in leading.iter().zip(due_after) {
        // Waiting bullets join their list before anything else ends it.
        let ends_list =
            waiting.first().is_some_and(is_bullet) && merged.last().is_some_and(is_bullet) && !is_bullet(slot);
        if slot.is_on_both_sides() || leader == Side::Theirs || ends_list {
            merged.append(&mut waiting);
        }
        merged.push(*slot);
        waiting.extend(due);
    }
    merged.append(&mut waiting);
    merged
}

/// A heading takes the level of the side that changed it.
fn shape_of(slot: &Slot, siblings: Versions<&[Node]>) -> Shape {
    let shapes = slot.nodes(siblings).map(|node| node.map(|node| node.shape));
    shapes.pick_present().unwrap_or(Shape::Verbatim)
}

/// Siblings must stand in this order, since anything after a heading of a higher rank would fall under that heading.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Tier {
    FrontMatter,
    Body,
    Section { level: Reverse<usize> },
}

impl Tier {
    fn of(shape: Shape) -> Self {
        match shape {
            Shape::FrontMatter => Self::FrontMatter,
            Shape::Section { level, .. } => Self::Section { level: Reverse(level) },
            _ => Self::Body,
        }
    }
}

/// Sorts each run of new handoffs to which both sides contributed.
fn put_newest_handoffs_first(slots: &mut [Slot], siblings: Versions<&[Node]>) {
    let written = |slot: &Slot| new_handoff_time(slot, siblings);
    for run in slots.chunk_by_mut(|a, b| written(a).is_some() && written(b).is_some()) {
        let has_only_ours = run.iter().any(|slot| !slot.is_on(Side::Theirs));
        let has_only_theirs = run.iter().any(|slot| !slot.is_on(Side::Ours));
        if has_only_ours && has_only_theirs {
            run.sort_by_key(|slot| Reverse(written(slot)));
        }
    }
}

fn new_handoff_time(slot: &Slot, siblings: Versions<&[Node]>) -> Option<HandoffTime> {
    match slot.index.base {
        Some(_) => None,
        None => shape_of(slot, siblings).handoff_time(),
    }
}
