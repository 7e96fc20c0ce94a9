//! The order of merged siblings, the blank lines between them, and the markers of an ordered list.

use std::cmp::Reverse;

use super::combine::Part;
use super::fields::Fields;
use super::tree::{Node, Purpose, Shape};
use super::{lines, pick};

/// One node's place among its siblings in each version that has it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Slot {
    pub base: Option<usize>,
    pub ours: Option<usize>,
    pub theirs: Option<usize>,
    /// One side put something else in its place, and the other did not leave it alone.
    pub is_replaced: bool,
}

impl Slot {
    fn places(self) -> [Option<usize>; 3] {
        [self.base, self.ours, self.theirs]
    }

    fn is_on_both_sides(self) -> bool {
        self.ours.is_some() && self.theirs.is_some()
    }
}

/// The slots in their merged order, unless each side reordered them in its own way.
/// Where both sides added at one place, ours come first.
pub fn order(slots: &[Slot], versions: [&[Node]; 3]) -> Option<Vec<Slot>> {
    let sides = [versions[1], versions[2]];
    let mut sequences = sides.map(|nodes| vec![Slot::default(); nodes.len()]);
    for slot in slots {
        slot.ours.into_iter().for_each(|place| sequences[0][place] = *slot);
        slot.theirs.into_iter().for_each(|place| sequences[1][place] = *slot);
    }
    let [mine, other] = sequences.each_ref().map(|sequence| {
        sequence
            .iter()
            .filter(|slot| slot.is_on_both_sides())
            .filter_map(|slot| slot.base)
            .collect::<Vec<_>>()
    });
    let lead = match (mine.is_sorted(), other.is_sorted()) {
        (true, false) => 1,
        (false, false) if mine != other => return None,
        _ => 0,
    };
    // What only the other side has follows the nearest node above it that both have.
    let (mut following, mut anchor) = (vec![Vec::new(); sides[lead].len() + 1], 0);
    for slot in &sequences[1 - lead] {
        match slot.places()[1 + lead] {
            Some(place) => anchor = place + 1,
            None => following[anchor].push(*slot),
        }
    }
    // A heading takes the level of the side that changed it.
    let shape = |slot: &Slot| {
        let [base, ours, theirs] = [0, 1, 2].map(|version| Some(versions[version][slot.places()[version]?].shape));
        pick(base, ours, theirs)
            .flatten()
            .or(ours)
            .or(theirs)
            .unwrap_or(Shape::Verbatim)
    };
    let (mut merged, mut waiting): (Vec<Slot>, _) =
        (Vec::with_capacity(slots.len()), std::mem::take(&mut following[0]));
    for (place, slot) in sequences[lead].iter().enumerate() {
        let list_ends = merged.last().zip(waiting.first()).is_some_and(|(last, next)| {
            shape(last) == Shape::Bullet && shape(next) == Shape::Bullet && shape(slot) != Shape::Bullet
        });
        if slot.is_on_both_sides() || lead == 1 || list_ends {
            merged.append(&mut waiting);
        }
        merged.push(*slot);
        waiting.append(&mut following[place + 1]);
    }
    merged.append(&mut waiting);
    // Anything after a heading of a higher rank would fall under it.
    merged.sort_by_key(|slot| match shape(slot) {
        Shape::FrontMatter => 0,
        Shape::Section { level, .. } => 8 - level,
        _ => 1,
    });
    let written = |slot: &Slot| match shape(slot).purpose() {
        Purpose::Handoff(date, time) if slot.base.is_none() => Some((date, time)),
        _ => None,
    };
    for new_handoffs in merged.chunk_by_mut(|a, b| written(a).is_some() && written(b).is_some()) {
        if new_handoffs.iter().any(|slot| slot.ours.is_none()) && new_handoffs.iter().any(|slot| slot.theirs.is_none())
        {
            new_handoffs.sort_by_key(|slot| Reverse(written(slot)));
        }
    }
    Some(merged)
}

/// The parts, spaced and counted for the neighbours that they now have.
pub fn arrange<'a>(kept: Vec<(Slot, Part<'a>)>, versions: [&[Node<'a>]; 3], ending: &'a str) -> Vec<Part<'a>> {
    let (mut parts, mut above) = (Vec::with_capacity(kept.len()), None);
    for (slot, part) in kept {
        parts.push(Part {
            gap: gap(above, slot, versions, ending),
            ..part
        });
        above = Some(slot);
    }
    count_on(&mut parts, [versions[1], versions[2]]);
    parts
}

fn gap<'a>(above: Option<Slot>, slot: Slot, versions: [&[Node<'a>]; 3], ending: &'a str) -> &'a str {
    // Each version's gap, if the two are neighbours there.
    let [base, ours, theirs] = [0, 1, 2].map(|version| {
        let next = above.map_or(Some(0), |above| above.places()[version].map(|place| place + 1));
        slot.places()[version]
            .filter(|place| Some(*place) == next)
            .map(|place| versions[version][place].gap)
    });
    if let Some(gap) = pick(base, ours, theirs).flatten().or(ours).or(theirs) {
        return gap;
    }
    let found = |slot: Slot| {
        [1, 2]
            .into_iter()
            .find_map(|side| Some((versions[side], slot.places()[side]?)))
    };
    let Some((siblings, place)) = found(slot) else {
        return "";
    };
    let Some((neighbours, before)) = above.and_then(found) else {
        return siblings[0].gap;
    };
    let node = &siblings[place];
    let follows_its_like = |nodes: &[Node<'a>], place: usize| {
        let pair = nodes.get(place.checked_sub(1)?..=place)?;
        pair.iter()
            .all(|one| one.shape.is_like(node.shape))
            .then_some(pair[1].gap)
    };
    let is_entry = matches!(node.shape, Shape::Bullet | Shape::Row { .. } | Shape::Setting);
    if is_entry && neighbours[before].shape.is_like(node.shape) {
        follows_its_like(siblings, place)
            .or_else(|| follows_its_like(neighbours, before))
            .unwrap_or("")
    } else if node.gap.is_empty() && neighbours[before].shape != Shape::FrontMatter {
        ending
    } else {
        node.gap
    }
}

/// Numbers each ordered list through, if both sides do. A list of nothing but `1.` stays so.
fn count_on(parts: &mut [Part], sides: [&[Node]; 2]) {
    let number = |shape: Shape, text: &str| Fields::of(shape, text).list_number();
    let mut numbers: Vec<Option<u64>> = parts.iter().map(|part| number(part.shape, &part.text)).collect();
    if numbers.iter().all(Option::is_none) {
        return;
    }
    let steps = sides.iter().flat_map(|nodes| nodes.windows(2));
    let steps: Vec<(u64, u64)> = steps
        .filter_map(|pair| number(pair[0].shape, pair[0].own).zip(number(pair[1].shape, pair[1].own)))
        .collect();
    if steps.iter().any(|(above, below)| below <= above) {
        return;
    }
    let has_no_holes = steps.iter().all(|(above, below)| *below == above + 1);
    let [our_start, their_start] = sides.map(|nodes| nodes.iter().find_map(|node| number(node.shape, node.own)));
    let mut start = our_start.filter(|_| our_start == their_start);
    for index in 0..parts.len() {
        let Some(own) = numbers[index] else { continue };
        let due = start.take().or_else(|| Some(numbers[index.checked_sub(1)?]? + 1));
        if let Some(due) = due.filter(|&due| own < due || own > due && has_no_holes) {
            numbers[index] = Some(due);
            set_number(&mut parts[index], due);
        }
    }
}

fn set_number(part: &mut Part, number: u64) {
    let (digits, number) = (Fields::of(part.shape, &part.text).number, number.to_string());
    part.text.to_mut().replace_range(digits.clone(), &number);
    if number.len() > digits.len() {
        indent(part, 1, &" ".repeat(number.len() - digits.len()));
    }
}

/// From `9.` to `10.` the marker grows, and what is nested must move along to stay nested.
fn indent(part: &mut Part, from_line: usize, spaces: &str) {
    let moved = |(index, line): (usize, &str)| {
        let is_nested = index >= from_line && line.starts_with(' ') && !line.trim().is_empty();
        format!("{}{line}", if is_nested { spaces } else { "" })
    };
    part.text = lines::split(&part.text)
        .into_iter()
        .enumerate()
        .map(moved)
        .collect::<String>()
        .into();
    part.children.iter_mut().for_each(|child| indent(child, 0, spaces));
}
