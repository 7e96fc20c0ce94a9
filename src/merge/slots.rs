//! Lining up siblings: each node of the three versions goes in one slot with the nodes that it corresponds to.

use std::collections::{HashMap, VecDeque};

use super::changes::is_changed;
use super::pair::Pairing;
use super::tree::Node;
use super::versions::{Side, Versions};
use crate::text::fingerprint;

#[derive(Clone, Copy, Debug, Default)]
pub struct Slot {
    /// The node's index among its siblings, in each version that has it.
    pub index: Versions<Option<usize>>,
    /// One side put something else in the node's place, and the other did not leave the node alone.
    pub is_replaced: bool,
}

impl Slot {
    fn new(base: Option<usize>, ours: Option<usize>, theirs: Option<usize>) -> Self {
        Self {
            index: Versions { base, ours, theirs },
            is_replaced: false,
        }
    }

    pub fn is_on(self, side: Side) -> bool {
        self.index.on(side).is_some()
    }

    pub fn is_on_both_sides(self) -> bool {
        self.is_on(Side::Ours) && self.is_on(Side::Theirs)
    }

    pub fn nodes<'n, 'a>(self, siblings: Versions<&'n [Node<'a>]>) -> Versions<Option<&'n Node<'a>>> {
        siblings.zip_with(self.index, |nodes, index| Some(&nodes[index?]))
    }
}

/// The slots, in no particular order.
pub fn line_up(siblings: Versions<&[Node]>) -> Vec<Slot> {
    let mut ours = Pairing::new(siblings.base, siblings.ours);
    let mut theirs = Pairing::new(siblings.base, siblings.theirs);
    let mut slots = added_by_both(&mut ours, &mut theirs);
    for (index, node) in siblings.base.iter().enumerate() {
        slots.push(base_slot(index, node, &mut ours, &mut theirs));
    }
    slots.extend(ours.unpaired().map(|index| Slot::new(None, Some(index), None)));
    slots.extend(theirs.unpaired().map(|index| Slot::new(None, None, Some(index))));
    slots
}

fn added_by_both(ours: &mut Pairing, theirs: &mut Pairing) -> Vec<Slot> {
    let mut our_additions: HashMap<u64, VecDeque<usize>> = HashMap::new();
    for index in ours.unpaired() {
        let key = addition_key(&ours.side[index]);
        our_additions.entry(key).or_default().push_back(index);
    }
    let mut slots = Vec::new();
    for (their_index, node) in theirs.side.iter().enumerate() {
        if !theirs.is_paired[their_index]
            && let Some(our_index) = our_additions.get_mut(&addition_key(node)).and_then(VecDeque::pop_front)
        {
            ours.is_paired[our_index] = true;
            theirs.is_paired[their_index] = true;
            slots.push(Slot::new(None, Some(our_index), Some(their_index)));
        }
    }
    slots
}

/// What two additions are the same one by. Handoffs with one heading are still two, unless their whole texts agree.
fn addition_key(node: &Node) -> u64 {
    match node.shape.handoff_time() {
        Some(_) => fingerprint(node.whole.as_bytes()),
        None => node.key,
    }
}

/// The slot of the base's node at `index`.
fn base_slot(index: usize, node: &Node, ours: &mut Pairing, theirs: &mut Pairing) -> Slot {
    let mut slot = Slot::new(Some(index), ours.kept[index], theirs.kept[index]);
    if let Some(our_index) = slot.index.ours
        && let Some(their_index) = slot.index.theirs
    {
        // Likeness is too weak a reason to carry one side's changes into a section that the other side wrote.
        let our_node = &ours.side[our_index];
        let their_node = &theirs.side[their_index];
        slot.is_replaced = node.shape.is_section()
            && (ours.is_guessed[index] || theirs.is_guessed[index])
            && our_node.key != their_node.key
            && is_changed(node, our_node)
            && is_changed(node, their_node);
    } else if let Some(our_index) = changed_or_replaced(index, node, ours)
        && let Some(their_index) = changed_or_replaced(index, node, theirs)
    {
        ours.is_paired[our_index] = true;
        theirs.is_paired[their_index] = true;
        slot = Slot::new(Some(index), Some(our_index), Some(their_index));
        slot.is_replaced = true;
    }
    slot
}

/// The index of what a side has made of the base's node, unless the side left it as it was or only deleted it.
fn changed_or_replaced(index: usize, node: &Node, pairing: &Pairing) -> Option<usize> {
    match pairing.kept[index] {
        Some(kept) if is_changed(node, &pairing.side[kept]) => Some(kept),
        Some(_) => None,
        None => pairing.replaced[index].filter(|&replacement| !pairing.is_paired[replacement]),
    }
}
