//! The blank lines between merged siblings.

use super::shape::Shape;
use super::slots::Slot;
use super::tree::Node;
use super::versions::Versions;

/// The blank lines to put above `slot`, which follows `above` or is the first. `ending` is one blank line.
pub fn gap<'a>(above: Option<Slot>, slot: Slot, siblings: Versions<&[Node<'a>]>, ending: &'a str) -> &'a str {
    if let Some(gap) = gaps_between(above, slot, siblings).pick_present() {
        return gap;
    }
    // The two are neighbours on neither side, so the gap follows the habit of the lists that they come from.
    let Some(lower) = ListPosition::of(slot, siblings) else {
        return "";
    };
    let Some(upper) = above.and_then(|above| ListPosition::of(above, siblings)) else {
        return lower.list[0].gap;
    };
    let node = lower.node();
    let is_entry = matches!(node.shape, Shape::Bullet | Shape::Row { .. } | Shape::Setting);
    if is_entry && upper.node().shape.is_same_kind(node.shape) {
        lower
            .gap_after_same_kind()
            .or(upper.gap_after_same_kind())
            .unwrap_or("")
    } else if node.gap.is_empty() && upper.node().shape != Shape::FrontMatter {
        ending
    } else {
        node.gap
    }
}

/// The gap in each version in which `slot` comes right after `above`.
fn gaps_between<'a>(above: Option<Slot>, slot: Slot, siblings: Versions<&[Node<'a>]>) -> Versions<Option<&'a str>> {
    let next_index = match above {
        Some(above) => above.index.map(|index| Some(index? + 1)),
        None => Versions::new(Some(0), Some(0), Some(0)),
    };
    let index_if_next = slot
        .index
        .zip_with(next_index, |index, next| if index == next { index } else { None });
    siblings.zip_with(index_if_next, |nodes, index| Some(nodes[index?].gap))
}

/// A node among its siblings on one side.
struct ListPosition<'n, 'a> {
    list: &'n [Node<'a>],
    index: usize,
}

impl<'n, 'a> ListPosition<'n, 'a> {
    /// Where the slot's node is on our side, or else on theirs.
    fn of(slot: Slot, siblings: Versions<&'n [Node<'a>]>) -> Option<Self> {
        let positions = siblings.zip_with(slot.index, |list, index| Some(Self { list, index: index? }));
        positions.ours.or(positions.theirs)
    }

    fn node(&self) -> &'n Node<'a> {
        &self.list[self.index]
    }

    /// The node's gap, if the node before it is of the same kind.
    fn gap_after_same_kind(&self) -> Option<&'a str> {
        let previous = self.list[..self.index].last()?;
        if previous.shape.is_same_kind(self.node().shape) {
            Some(self.node().gap)
        } else {
            None
        }
    }
}
