//! Questions about what the sides did to a node, which decide whether their changes can stand together.

use std::collections::HashSet;

use super::shape::Shape;
use super::tree::Node;
use super::versions::Versions;

/// Whether more than numbering or spacing changed in the node or beneath it.
pub fn is_changed(base: &Node, node: &Node) -> bool {
    if base.whole == node.whole {
        return false;
    }
    let mut children = base.children.iter().zip(&node.children);
    !says_the_same(base, node)
        || base.children.len() != node.children.len()
        || children.any(|(base, node)| is_changed(base, node))
}

/// Whether one side gave an entry other words while the other side changed the entry or what is nested in it.
///
/// Neither a shared id nor likeness tells a rewording from other work in the same place, and a tick, a result or a
/// sub-item belongs to the words that it was written for.
pub fn is_other_work(base: &Node, ours: &Node, theirs: &Node) -> bool {
    (is_reworded(base, ours) || is_reworded(base, theirs))
        && is_changed(base, ours)
        && is_changed(base, theirs)
        && !says_the_same(ours, theirs)
}

fn is_reworded(base: &Node, node: &Node) -> bool {
    match base.shape {
        Shape::Bullet if !base.is_date_stamp => node.key != base.key || !base.fields().has_words_of(&node.fields()),
        Shape::Bullet | Shape::Row { .. } => node.key != base.key,
        _ => false,
    }
}

/// Whether one side renamed a heading while the other changed it too, as by marking it done.
pub fn is_disputed_heading(base: &Node, ours: &Node, theirs: &Node) -> bool {
    base.shape.is_section()
        && (ours.key != base.key || theirs.key != base.key)
        && !says_the_same(base, ours)
        && !says_the_same(base, theirs)
        && !says_the_same(ours, theirs)
}

/// Whether the nodes' own texts differ in nothing but numbering and spacing.
fn says_the_same(one: &Node, other: &Node) -> bool {
    one.key == other.key && one.fields().says_the_same(&other.fields())
}

/// Whether each side has words of its own in a section's body, other than more entries for a list that it kept.
pub fn both_restate(bodies: Versions<&[Node]>) -> bool {
    let keys = bodies.map(|body| prose(body).map(|node| node.key).collect::<HashSet<u64>>());
    let is_agreed = keys.each_ref().pick().is_some();
    let one_only_removes = keys.ours.is_subset(&keys.base) || keys.theirs.is_subset(&keys.base);
    if is_agreed || one_only_removes {
        return false;
    }
    let had_list = bodies.base.iter().any(|node| node.shape == Shape::Bullet);
    let only_adds_bullets = |body: &[Node], own_keys: &HashSet<u64>| {
        own_keys.is_superset(&keys.base)
            && prose(body).all(|node| node.shape == Shape::Bullet || keys.base.contains(&node.key))
    };
    !(had_list && only_adds_bullets(bodies.ours, &keys.ours) && only_adds_bullets(bodies.theirs, &keys.theirs))
}

/// The nodes that are neither tables nor checklist items.
fn prose<'n, 'a>(body: &'n [Node<'a>]) -> impl Iterator<Item = &'n Node<'a>> {
    body.iter()
        .filter(|node| node.shape != Shape::Table && !node.fields().has_mark())
}
