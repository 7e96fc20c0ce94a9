//! Two additions with one id: the incoming one takes the next free number, and what is nested in it follows.

use std::collections::{HashMap, HashSet};

use serde::Serialize;

use super::combine::{Origin, Part};
use super::fields::Fields;
use super::tree::{Node, Shape, is_hypothesis};
use crate::task::ids;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Renumbered {
    pub from: String,
    pub to: String,
}

pub fn settle(parts: &mut [Part], sides: [&[Node]; 2]) -> Vec<Renumbered> {
    let mut settler = Settler {
        ids_are_global: sides.into_iter().all(has_unique_ids),
        ..Settler::default()
    };
    settler.reserve(parts);
    // Ours go first. They give way only to an older item that the other side renumbered.
    for (origin, side) in [Origin::Ours, Origin::Theirs].into_iter().zip(sides) {
        settler.repeated = repeated_ids(side, settler.ids_are_global);
        settler.siblings(parts, origin);
    }
    settler.renumbered
}

/// Whether items' ids are unique in the file, as opposed to starting again in each phase.
fn has_unique_ids(nodes: &[Node]) -> bool {
    fn count<'a>(nodes: &[Node<'a>], all: &mut Vec<&'a str>) {
        for node in nodes {
            all.extend(node.id.filter(|_| node.shape == Shape::Bullet));
            count(&node.children, all);
        }
    }
    let mut all = Vec::new();
    count(nodes, &mut all);
    // A stray double is a slip, not a scheme.
    10 * all.iter().collect::<HashSet<_>>().len() >= 9 * all.len()
}

/// The ids that one side uses twice among siblings or, where items' ids are global, for two items anywhere.
fn repeated_ids(nodes: &[Node], ids_are_global: bool) -> HashSet<String> {
    let mut repeated = HashSet::new();
    let mut of_items = HashSet::new();
    let mut lists = vec![nodes];
    while let Some(siblings) = lists.pop() {
        let mut of_siblings = HashSet::new();
        for node in siblings {
            let fields = Fields::of(node.shape, node.own);
            let is_global = ids_are_global && node.shape == Shape::Bullet && fields.is_item();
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
struct Taken {
    ids: HashSet<String>,
    /// For an id that is taken, a later one with no free id before it. It keeps many clashes linear.
    skips: HashMap<String, String>,
}

impl Taken {
    /// Takes `id`, or else the first free one after it.
    fn claim(&mut self, id: &str) -> String {
        let (mut passed, mut id) = (Vec::new(), id.to_owned());
        while self.ids.contains(&id)
            && let Some(next) = self.skips.get(&id).cloned().or_else(|| ids::successor(&id))
        {
            passed.push(std::mem::replace(&mut id, next));
        }
        self.skips.extend(passed.into_iter().map(|passed| (passed, id.clone())));
        self.ids.insert(id.clone());
        id
    }
}

#[derive(Default)]
struct Settler {
    ids_are_global: bool,
    /// The ids that the side being settled repeats by itself. The merge did not cause that clash, and leaves it.
    repeated: HashSet<String>,
    items: Taken,
    /// The numbers before the first dot of items' ids, each with who brought it in.
    phases: HashMap<u64, Origin>,
    last_phase: u64,
    renumbered: Vec<Renumbered>,
}

fn id_of(part: &Part) -> String {
    Fields::of(part.shape, &part.text).id().to_owned()
}

fn is_item(part: &Part) -> bool {
    part.shape == Shape::Bullet && Fields::of(part.shape, &part.text).is_item()
}

impl Settler {
    /// Takes the ids that are not up for change.
    fn reserve(&mut self, parts: &[Part]) {
        for part in parts.iter().filter(|part| part.origin == Origin::Shared) {
            let own = is_item(part).then(|| id_of(part));
            for id in own.into_iter().chain(part.held_ids.iter().map(|id| (*id).to_owned())) {
                self.note_phase(&id, Origin::Shared);
                self.items.ids.insert(id);
            }
            self.reserve(&part.children);
        }
    }

    fn note_phase(&mut self, id: &str, origin: Origin) {
        if let Some(phase) = ids::phase_number(id) {
            self.phases.entry(phase).or_insert(origin);
            self.last_phase = self.last_phase.max(phase);
        }
    }

    fn siblings(&mut self, parts: &mut [Part], origin: Origin) {
        let is_settled = |part: &&Part| part.origin != origin && part.origin != Origin::Theirs;
        let settled = || parts.iter().filter(is_settled);
        let held = settled().flat_map(|part| &part.held_ids).map(|id| (*id).to_owned());
        let mut near = Taken {
            ids: settled().map(id_of).chain(held).collect(),
            ..Taken::default()
        };
        // An id that follows a neighbour's is a count, however much it looks like a word.
        let counted: HashSet<String> = parts.iter().filter_map(|part| ids::successor(&id_of(part))).collect();
        for part in parts {
            if part.origin == Origin::Shared {
                self.siblings(&mut part.children, origin);
            } else if part.origin == origin {
                self.added(part, &mut near, &counted);
            }
        }
    }

    fn added(&mut self, part: &mut Part, near: &mut Taken, counted: &HashSet<String>) {
        let fields = Fields::of(part.shape, &part.text);
        let (id, place) = (fields.id().to_owned(), fields.id.clone());
        let is_count = match part.shape {
            _ if id.is_empty() => false,
            Shape::Bullet if !fields.is_item() => {
                is_hypothesis(&id) || !ids::split(&id).0.is_empty() && counted.contains(&id)
            }
            _ => !fields.doubtful || counted.contains(&id),
        };
        if is_count && self.repeated.contains(&id) {
            near.ids.insert(id.clone());
            if is_item(part) {
                self.items.ids.insert(id);
            }
        } else if is_count {
            let free = if is_item(part) && self.ids_are_global {
                self.items.claim(&id)
            } else {
                near.claim(&id)
            };
            if is_item(part) {
                self.note_phase(&free, part.origin);
            }
            if free != id {
                part.text.to_mut().replace_range(place, &free);
                rename(&mut part.children, ids::split(&id).1, ids::split(&free).1);
                self.renumbered.push(Renumbered { from: id, to: free });
            }
        } else if part.shape.is_section() {
            self.unnumbered_phase(part);
        }
        // All that is inside came from one side, so only an item's id can clash with anything.
        for child in &mut part.children {
            self.added(child, &mut Taken::default(), &HashSet::new());
        }
    }

    /// Two new phases without a number in their headings still both count their items from `3.1`.
    fn unnumbered_phase(&mut self, section: &mut Part) {
        let first = section
            .children
            .iter()
            .find(|child| is_item(child))
            .map(id_of)
            .unwrap_or_default();
        if let Some(phase) = ids::phase_number(&first)
            && section.origin == Origin::Theirs
            && self.ids_are_global
            && self.phases.get(&phase).is_some_and(|&origin| origin != Origin::Shared)
            && self.items.ids.contains(&first)
        {
            let free = self.last_phase + 1;
            rename(&mut section.children, &phase.to_string(), &free.to_string());
            self.renumbered.push(Renumbered {
                from: format!("{phase}.*"),
                to: format!("{free}.*"),
            });
        }
    }
}

/// Moves the ids of items and headings that count from `old`, as `1.4.1` does from `1.4`, to `new`.
fn rename(parts: &mut [Part], old: &str, new: &str) {
    for part in parts {
        let fields = Fields::of(part.shape, &part.text);
        let (series, number) = ids::split(fields.id());
        let continues = number
            .strip_prefix(old)
            .is_some_and(|rest| rest.starts_with(|c: char| !c.is_ascii_digit()));
        if continues && (fields.is_item() || part.shape != Shape::Bullet) {
            let start = fields.id.start + series.len();
            part.text.to_mut().replace_range(start..start + old.len(), new);
        }
        rename(&mut part.children, old, new);
    }
}
