//! Merging three trees into one: what is kept, what is added, and what the sides disagree on.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet, VecDeque};

use super::fields::{self, Fields};
use super::layout::{self, Slot};
use super::lines::{self, Markers};
use super::pair::Pairing;
use super::pick;
use super::tree::{Node, Purpose, Shape, text_of};
use crate::text::fingerprint;

/// Who added a part. One that the base has, or that both sides added, is shared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Shared,
    Ours,
    Theirs,
}

/// A node of the merged file.
pub struct Part<'a> {
    pub shape: Shape,
    pub origin: Origin,
    pub gap: &'a str,
    pub text: Cow<'a, str>,
    pub children: Vec<Part<'a>>,
    /// The ids of the nodes that its text holds, where that is a conflict.
    pub held_ids: Vec<&'a str>,
}

impl<'a> Part<'a> {
    fn copy(node: &Node<'a>, origin: Origin) -> Self {
        let children = node.children.iter().map(|child| Self::copy(child, origin)).collect();
        Self {
            shape: node.shape,
            origin,
            gap: node.gap,
            text: node.own.into(),
            children,
            held_ids: Vec::new(),
        }
    }

    fn verbatim(text: String) -> Self {
        let (shape, origin) = (Shape::Verbatim, Origin::Shared);
        Self {
            shape,
            origin,
            gap: "",
            text: text.into(),
            children: Vec::new(),
            held_ids: Vec::new(),
        }
    }

    pub fn write(&self, out: &mut String) {
        out.extend([self.gap, &self.text]);
        self.children.iter().for_each(|child| child.write(out));
    }
}

/// The merge in progress, which counts its conflicts.
pub struct Conflicts {
    pub count: usize,
    /// How many of them are a change to something that the other side seems to have deleted.
    pub over_deletions: usize,
    markers: Markers,
}

impl Conflicts {
    pub fn new(markers: Markers) -> Self {
        Self {
            count: 0,
            over_deletions: 0,
            markers,
        }
    }

    pub fn children<'a>(&mut self, base: &[Node<'a>], ours: &[Node<'a>], theirs: &[Node<'a>]) -> Vec<Part<'a>> {
        let Some(order) = layout::order(&slots(base, ours, theirs), [base, ours, theirs]) else {
            return vec![self.by_line([base, ours, theirs].map(text_of))];
        };
        let merge = |slot: Slot| {
            let nodes = [(base, slot.base), (ours, slot.ours), (theirs, slot.theirs)];
            let [base, ours, theirs] = nodes.map(|(nodes, index)| index.map(|index| &nodes[index]));
            Some((slot, self.slot(base, ours, theirs, slot.is_replaced)?))
        };
        let kept = order.into_iter().filter_map(merge).collect();
        layout::arrange(kept, [base, ours, theirs], self.markers.ending)
    }

    fn slot<'a>(
        &mut self,
        base: Option<&Node<'a>>,
        ours: Option<&Node<'a>>,
        theirs: Option<&Node<'a>>,
        is_replaced: bool,
    ) -> Option<Part<'a>> {
        match (base, ours, theirs) {
            (Some(base), Some(ours), Some(theirs)) if !is_replaced && is_other_work(base, ours, theirs) => {
                Some(self.whole_conflict(Some(ours), Some(theirs)))
            }
            (_, Some(ours), Some(theirs)) if !is_replaced => Some(self.node(base, ours, theirs)),
            (None, Some(added), None) => Some(Part::copy(added, Origin::Ours)),
            (None, None, Some(added)) => Some(Part::copy(added, Origin::Theirs)),
            (_, None, None) => None,
            (Some(base), Some(kept), None) | (Some(base), None, Some(kept)) if !is_changed(base, kept) => None,
            _ => {
                self.over_deletions += 1;
                Some(self.whole_conflict(ours, theirs))
            }
        }
    }

    /// A conflict between two nodes with all that is nested in them.
    fn whole_conflict<'a>(&mut self, ours: Option<&Node<'a>>, theirs: Option<&Node<'a>>) -> Part<'a> {
        let [mine, other] = [ours, theirs].map(|node| node.map_or("", |node| node.whole));
        let mut part = self.conflict(mine, other);
        for node in [ours, theirs].into_iter().flatten() {
            all_ids(node, &mut part.held_ids);
        }
        part
    }

    fn node<'a>(&mut self, base: Option<&Node<'a>>, ours: &Node<'a>, theirs: &Node<'a>) -> Part<'a> {
        if ours.whole == theirs.whole {
            return Part::copy(ours, Origin::Shared);
        }
        let old = base.map_or(&[][..], |base| &base.children);
        // Rows written for other columns cannot be mixed.
        if ours.shape == Shape::Table && columns(ours) != columns(theirs) {
            return self.by_line([base.map_or("", |base| base.whole), ours.whole, theirs.whole].map(str::to_owned));
        }
        let own = base.map(|base| base.own);
        let is_disputed = base.is_some_and(|base| is_disputed_heading(base, ours, theirs));
        let merged = if is_disputed {
            None
        } else {
            fields::merge(ours.shape, own, ours.own, theirs.own)
        };
        let mut part = match merged {
            Some(text) => Part {
                shape: ours.shape,
                ..Part::verbatim(text)
            },
            None if ours.shape == Shape::Verbatim => {
                self.by_line([own.unwrap_or_default(), ours.own, theirs.own].map(str::to_owned))
            }
            None => Part {
                held_ids: ours.id.into_iter().collect(),
                ..self.conflict(ours.own, theirs.own)
            },
        };
        let sides = [old, &ours.children, &theirs.children];
        let split = sides.map(|nodes| nodes.split_at(nodes.partition_point(|node| !node.shape.is_section())));
        let bodies = split.map(|(body, _)| body);
        part.children = if ours.shape.purpose() == Purpose::Statement && both_restate(bodies) {
            let mut parts = vec![self.restated(bodies.map(text_of))];
            parts.append(&mut self.children(split[0].1, split[1].1, split[2].1));
            parts
        } else {
            self.children(old, &ours.children, &theirs.children)
        };
        part
    }

    fn conflict<'a>(&mut self, ours: &str, theirs: &str) -> Part<'a> {
        self.count += 1;
        Part::verbatim(lines::conflict(ours, theirs, self.markers))
    }

    fn by_line<'a>(&mut self, [base, ours, theirs]: [String; 3]) -> Part<'a> {
        let (text, conflicts) = lines::merge([&base, &ours, &theirs], self.markers);
        self.count += conflicts;
        Part::verbatim(text)
    }

    /// Two accounts of one thing are easier to choose between whole than in pieces.
    fn restated<'a>(&mut self, [base, ours, theirs]: [String; 3]) -> Part<'a> {
        match lines::merge_cleanly([&base, &ours, &theirs]) {
            Some(text) => Part::verbatim(text),
            None => self.conflict(&ours, &theirs),
        }
    }
}

fn columns(table: &Node) -> usize {
    crate::markdown::inline::cells(lines::split(table.own).first().map_or("", |header| header.trim_end())).len()
}

fn all_ids<'a>(node: &Node<'a>, ids: &mut Vec<&'a str>) {
    ids.extend(node.id);
    node.children.iter().for_each(|child| all_ids(child, ids));
}

/// Whether one side gave an entry other words while the other side changed the entry or what is nested in it.
///
/// Neither a shared id nor likeness tells a rewording from other work in the same place, and a tick, a result or a
/// sub-item belongs to the words that it was written for.
fn is_other_work(base: &Node, ours: &Node, theirs: &Node) -> bool {
    let is_reworded = |side: &Node| match base.shape {
        Shape::Bullet if base.is_date_stamp => side.key != base.key,
        Shape::Bullet => {
            side.key != base.key || !Fields::of(base.shape, base.own).has_words_of(&Fields::of(side.shape, side.own))
        }
        Shape::Row { .. } => side.key != base.key,
        _ => false,
    };
    (is_reworded(ours) || is_reworded(theirs))
        && is_changed(base, ours)
        && is_changed(base, theirs)
        && !says_the_same(ours, theirs)
}

/// Whether one side renamed a heading while the other changed it too, as by marking it done.
fn is_disputed_heading(base: &Node, ours: &Node, theirs: &Node) -> bool {
    base.shape.is_section()
        && (ours.key != base.key || theirs.key != base.key)
        && !says_the_same(base, ours)
        && !says_the_same(base, theirs)
        && !says_the_same(ours, theirs)
}

/// Whether the nodes' own texts differ in nothing but numbering and spacing.
fn says_the_same(one: &Node, other: &Node) -> bool {
    one.key == other.key && Fields::of(one.shape, one.own).says_the_same(&Fields::of(other.shape, other.own))
}

/// Whether more than its numbering or its spacing changed.
fn is_changed(base: &Node, node: &Node) -> bool {
    base.whole != node.whole
        && (!says_the_same(base, node)
            || base.children.len() != node.children.len()
            || base
                .children
                .iter()
                .zip(&node.children)
                .any(|(base, node)| is_changed(base, node)))
}

/// Whether each side has words of its own in a section's body, other than more entries for a list that it kept.
fn both_restate(bodies: [&[Node]; 3]) -> bool {
    let is_words = |node: &&Node| node.shape != Shape::Table && !Fields::of(node.shape, node.own).is_item();
    let [old, mine, other] = bodies.map(|body| {
        body.iter()
            .filter(is_words)
            .map(|node| node.key)
            .collect::<HashSet<_>>()
    });
    let only_extends = |body: &[Node], keys: &HashSet<u64>| {
        bodies[0].iter().any(|node| node.shape == Shape::Bullet)
            && keys.is_superset(&old)
            && body
                .iter()
                .filter(is_words)
                .all(|node| node.shape == Shape::Bullet || old.contains(&node.key))
    };
    let one_only_removes = mine.is_subset(&old) || other.is_subset(&old);
    let both_only_extend = || only_extends(bodies[1], &mine) && only_extends(bodies[2], &other);
    pick(&old, &mine, &other).is_none() && !one_only_removes && !both_only_extend()
}

/// Every node of the three versions, each in one slot with the nodes that it corresponds to.
fn slots(base: &[Node], ours: &[Node], theirs: &[Node]) -> Vec<Slot> {
    let (mut mine, mut other) = (Pairing::new(base, ours), Pairing::new(base, theirs));
    let mut slots = Vec::with_capacity(ours.len());
    // Two handoffs are two, even with one heading.
    let key = |node: &Node| match node.shape.purpose() {
        Purpose::Handoff(..) => fingerprint(node.whole.as_bytes()),
        _ => node.key,
    };
    let mut added: HashMap<u64, VecDeque<usize>> = HashMap::new();
    for place in (0..ours.len()).filter(|&place| !mine.is_old[place]) {
        added.entry(key(&ours[place])).or_default().push_back(place);
    }
    for (place, node) in theirs.iter().enumerate() {
        if !other.is_old[place]
            && let Some(twin) = added.get_mut(&key(node)).and_then(VecDeque::pop_front)
        {
            (mine.is_old[twin], other.is_old[place]) = (true, true);
            slots.push(Slot {
                ours: Some(twin),
                theirs: Some(place),
                ..Slot::default()
            });
        }
    }
    for (index, node) in base.iter().enumerate() {
        let mut slot = Slot {
            base: Some(index),
            ours: mine.kept[index],
            theirs: other.kept[index],
            is_replaced: false,
        };
        // Likeness is too weak a reason to carry one side's changes into a section that the other side wrote.
        if node.shape.is_section()
            && (mine.is_guessed[index] || other.is_guessed[index])
            && let (Some(our_place), Some(their_place)) = (slot.ours, slot.theirs)
        {
            let sides = [&ours[our_place], &theirs[their_place]];
            slot.is_replaced = sides[0].key != sides[1].key && sides.iter().all(|side| is_changed(node, side));
        }
        // What each side has made of the node, if that is not the node as it was.
        let rival = |pairing: &Pairing, side: &[Node]| match pairing.kept[index] {
            Some(place) => is_changed(node, &side[place]).then_some(place),
            None => pairing.replaced[index].filter(|&place| !pairing.is_old[place]),
        };
        if (slot.ours.is_none() || slot.theirs.is_none())
            && let (Some(our_place), Some(their_place)) = (rival(&mine, ours), rival(&other, theirs))
        {
            (mine.is_old[our_place], other.is_old[their_place]) = (true, true);
            slot = Slot {
                ours: Some(our_place),
                theirs: Some(their_place),
                is_replaced: true,
                ..slot
            };
        }
        slots.push(slot);
    }
    let new = |pairing: Pairing| {
        pairing
            .is_old
            .into_iter()
            .enumerate()
            .filter(|(_, old)| !old)
            .map(|(at, _)| Some(at))
    };
    slots.extend(new(mine).map(|ours| Slot {
        ours,
        ..Slot::default()
    }));
    slots.extend(new(other).map(|theirs| Slot {
        theirs,
        ..Slot::default()
    }));
    slots
}
