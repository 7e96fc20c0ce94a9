//! Two additions with one id: the incoming one takes the next free number, and what is nested in it follows.

use std::collections::{HashMap, HashSet};

use serde::Serialize;

use super::merged_node::MergedNode;
use super::shape::Shape;
use super::tree::{Node, is_hypothesis};
use super::versions::{Side, Versions};
use crate::task::ids;

/// Ids count as unique in a file if this share of them is. A stray double is a slip, not a scheme.
const MIN_UNIQUE_PERCENT: usize = 90;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Renumbered {
    pub from: String,
    pub to: String,
}

/// Gives each addition whose id is taken a free one.
pub fn settle(merged: &mut [MergedNode], roots: Versions<&[Node]>) -> Vec<Renumbered> {
    let mut renumberer = Renumberer {
        ids_are_global: has_unique_ids(roots.ours) && has_unique_ids(roots.theirs),
        ..Renumberer::default()
    };
    renumberer.reserve_shared_ids(merged);
    // Ours go first. They give way only to an older item that the other side renumbered.
    for side in [Side::Ours, Side::Theirs] {
        renumberer.repeated = repeated_ids(roots.on(side), renumberer.ids_are_global);
        renumberer.settle_siblings(merged, side);
    }
    renumberer.renumbered
}

/// Whether items' ids are unique in the file, as opposed to starting again in each phase.
fn has_unique_ids(nodes: &[Node]) -> bool {
    let mut all = Vec::new();
    collect_bullet_ids(nodes, &mut all);
    let distinct: HashSet<&&str> = all.iter().collect();
    100 * distinct.len() >= MIN_UNIQUE_PERCENT * all.len()
}

fn collect_bullet_ids<'a>(nodes: &[Node<'a>], ids: &mut Vec<&'a str>) {
    for node in nodes {
        if node.shape == Shape::Bullet
            && let Some(id) = node.id
        {
            ids.push(id);
        }
        collect_bullet_ids(&node.children, ids);
    }
}

/// The ids that one side uses twice among siblings or, where items' ids are global, for two items anywhere.
fn repeated_ids(nodes: &[Node], ids_are_global: bool) -> HashSet<String> {
    let mut repeated = HashSet::new();
    let mut of_items = HashSet::new();
    let mut lists = vec![nodes];
    while let Some(siblings) = lists.pop() {
        let mut of_siblings = HashSet::new();
        for node in siblings {
            let fields = node.fields();
            let is_global = ids_are_global && node.shape == Shape::Bullet && fields.has_mark();
            let repeats_a_sibling = !of_siblings.insert(fields.id());
            let repeats_an_item = is_global && !of_items.insert(fields.id());
            if repeats_a_sibling || repeats_an_item {
                repeated.insert(fields.id().to_owned());
            }
            lists.push(&node.children);
        }
    }
    repeated
}

#[derive(Default)]
struct TakenIds {
    ids: HashSet<String>,
    /// For an id that is taken, a later one with no free id before it. These shortcuts keep many clashes linear.
    shortcuts: HashMap<String, String>,
}

impl TakenIds {
    fn insert(&mut self, id: &str) {
        self.ids.insert(id.to_owned());
    }

    /// Takes `wanted`, or else the first free id after it.
    fn claim(&mut self, wanted: &str) -> String {
        let mut passed = Vec::new();
        let mut id = wanted.to_owned();
        while self.ids.contains(&id)
            && let Some(next) = self.shortcuts.get(&id).cloned().or_else(|| ids::successor(&id))
        {
            passed.push(id);
            id = next;
        }
        for taken in passed {
            self.shortcuts.insert(taken, id.clone());
        }
        self.insert(&id);
        id
    }
}

/// The ids in one list of siblings.
#[derive(Default)]
struct SiblingIds {
    taken: TakenIds,
    /// The id after each sibling's. Such an id is a count, however much it looks like a word.
    successors: HashSet<String>,
}

impl SiblingIds {
    /// The ids as they stand when the additions of `side` are about to be settled.
    fn before_settling(side: Side, siblings: &[MergedNode]) -> Self {
        let mut found = Self::default();
        for node in siblings {
            let is_settled = match node.added_by {
                None => true,
                Some(Side::Ours) => side == Side::Theirs,
                Some(Side::Theirs) => false,
            };
            let id = node.id();
            if is_settled {
                found.taken.insert(id);
                for id in &node.ids_in_conflict {
                    found.taken.insert(id);
                }
            }
            if let Some(next) = ids::successor(id) {
                found.successors.insert(next);
            }
        }
        found
    }

    /// Whether the node has an id that counts it, as opposed to none or a first word that only looks like one.
    fn is_counted(&self, node: &MergedNode) -> bool {
        let fields = node.fields();
        let id = fields.id();
        if id.is_empty() {
            return false;
        }
        let follows_a_sibling = self.successors.contains(id);
        if node.shape == Shape::Bullet && !fields.has_mark() {
            let (series, _) = ids::split(id);
            is_hypothesis(id) || !series.is_empty() && follows_a_sibling
        } else {
            !fields.id_is_ambiguous || follows_a_sibling
        }
    }
}

#[derive(Default)]
struct Renumberer {
    /// Items' ids are unique in the whole file, and not only among siblings.
    ids_are_global: bool,
    /// The ids that the side being settled repeats by itself. The merge did not cause that clash, and leaves it.
    repeated: HashSet<String>,
    item_ids: TakenIds,
    /// The numbers before the first dot of items' ids, each with the side that brought it in, if only one did.
    phases: HashMap<u64, Option<Side>>,
    last_phase: u64,
    renumbered: Vec<Renumbered>,
}

impl Renumberer {
    /// Takes the ids that are not up for change.
    fn reserve_shared_ids(&mut self, nodes: &[MergedNode]) {
        for node in nodes.iter().filter(|node| node.added_by.is_none()) {
            if node.is_item() {
                self.reserve(node.id());
            }
            for id in &node.ids_in_conflict {
                self.reserve(id);
            }
            self.reserve_shared_ids(&node.children);
        }
    }

    fn reserve(&mut self, id: &str) {
        self.note_phase(id, None);
        self.item_ids.insert(id);
    }

    fn note_phase(&mut self, id: &str, added_by: Option<Side>) {
        if let Some(phase) = ids::phase_number(id) {
            self.phases.entry(phase).or_insert(added_by);
            self.last_phase = self.last_phase.max(phase);
        }
    }

    /// Settles what `side` added among these nodes and beneath them.
    fn settle_siblings(&mut self, nodes: &mut [MergedNode], side: Side) {
        let mut sibling_ids = SiblingIds::before_settling(side, nodes);
        for node in nodes {
            if node.added_by.is_none() {
                self.settle_siblings(&mut node.children, side);
            } else if node.added_by == Some(side) {
                self.settle_addition(node, &mut sibling_ids);
            }
        }
    }

    fn settle_addition(&mut self, node: &mut MergedNode, sibling_ids: &mut SiblingIds) {
        if sibling_ids.is_counted(node) {
            self.claim_id(node, &mut sibling_ids.taken);
        } else if node.shape.is_section() {
            self.settle_unnumbered_phase(node);
        }
        // All that is inside came from one side, so only an item's id can clash with anything.
        for child in &mut node.children {
            self.settle_addition(child, &mut SiblingIds::default());
        }
    }

    fn claim_id(&mut self, node: &mut MergedNode, among_siblings: &mut TakenIds) {
        let id = node.id().to_owned();
        let is_item = node.is_item();
        if self.repeated.contains(&id) {
            among_siblings.insert(&id);
            if is_item {
                self.item_ids.insert(&id);
            }
            return;
        }
        let free = if is_item && self.ids_are_global {
            self.item_ids.claim(&id)
        } else {
            among_siblings.claim(&id)
        };
        if is_item {
            self.note_phase(&free, node.added_by);
        }
        if free != id {
            let id_range = node.fields().id;
            node.text.to_mut().replace_range(id_range, &free);
            let (_, old_number) = ids::split(&id);
            let (_, new_number) = ids::split(&free);
            replace_id_prefix(&mut node.children, old_number, new_number);
            self.renumbered.push(Renumbered { from: id, to: free });
        }
    }

    /// Two new phases without a number in their headings still both count their items from `3.1`.
    fn settle_unnumbered_phase(&mut self, section: &mut MergedNode) {
        if let Some(first_item) = section.children.iter().find(|child| child.is_item())
            && let Some(phase) = ids::phase_number(first_item.id())
            && section.added_by == Some(Side::Theirs)
            && self.ids_are_global
            && self.phases.get(&phase).is_some_and(Option::is_some)
            && self.item_ids.ids.contains(first_item.id())
        {
            let free = self.last_phase + 1;
            replace_id_prefix(&mut section.children, &phase.to_string(), &free.to_string());
            self.renumbered.push(Renumbered {
                from: format!("{phase}.*"),
                to: format!("{free}.*"),
            });
        }
    }
}

/// Moves the ids of items and headings that count from `old`, as `1.4.1` does from `1.4`, to `new`.
fn replace_id_prefix(nodes: &mut [MergedNode], old: &str, new: &str) {
    for node in nodes {
        let fields = node.fields();
        let (series, number) = ids::split(fields.id());
        let counts_from_old = number
            .strip_prefix(old)
            .is_some_and(|rest| rest.starts_with(|c: char| !c.is_ascii_digit()));
        if counts_from_old && (fields.has_mark() || node.shape != Shape::Bullet) {
            let start = fields.id.start + series.len();
            node.text.to_mut().replace_range(start..start + old.len(), new);
        }
        replace_id_prefix(&mut node.children, old, new);
    }
}
