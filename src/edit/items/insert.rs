//! Adding items after another item or under it.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use anyhow::Result;

use super::add::old_items_after;
use super::grouping::{TextKeys, needs_visual_check, visual_check};
use super::numbering::TakenNumbers;
use super::reading::{Reading, readings};
use super::select;
use super::series::Series;
use super::spot::{Spot, family, last_flat_subtask_or_self};
use super::style::ItemStyle;
use crate::edit::{Editor, require_text};
use crate::task::{Anchor, Item, NewItem, Relation, Role, TaskKind};

/// New items, and the index of the item that they go beside.
pub struct Insertion {
    pub anchor: usize,
    pub items: Vec<NewItem>,
}

impl Editor<'_> {
    pub(in crate::edit) fn add_beside(&mut self, items: &[NewItem], anchor: &Anchor) -> Result<()> {
        require_text(&anchor.item, "the item")?;
        let insertion = Insertion {
            anchor: select::one(&self.task, &anchor.item)?,
            items: items.to_vec(),
        };
        self.insert(anchor.relation, vec![insertion])
    }

    /// Adds, in one edit, those of the items that their list does not have yet.
    pub(super) fn insert(&mut self, relation: Relation, mut insertions: Vec<Insertion>) -> Result<()> {
        for item in insertions.iter().flat_map(|insertion| &insertion.items) {
            require_text(&item.text, "the new item")?;
            self.require_mark_for(item)?;
        }
        if insertions.is_empty() {
            return Ok(());
        }
        self.copy_list_to_tasks_file()?;
        // Where an item and its last child both gain children, those of the child come first.
        insertions.sort_by_key(|insertion| Reverse(insertion.anchor));

        let doc = self.doc(Role::Tasks);
        let checklist = &self.task.checklist;
        let old_readings = readings(doc, checklist);
        let series = Series::new(doc, checklist);
        let is_ui_task = self.task.kind() == TaskKind::Ui;
        let mut numbers = TakenNumbers::new(&checklist.items);
        let mut edits = Vec::new();
        // The new items, by the index of the old item that follows them.
        let mut new_readings: HashMap<usize, Vec<Reading>> = HashMap::new();
        for insertion in &insertions {
            let anchor = &checklist.items[insertion.anchor];
            let beside = match relation {
                Relation::After => last_flat_subtask_or_self(doc, &checklist.items, insertion.anchor),
                Relation::Under => insertion.anchor,
            };
            let spot = Spot::beside(doc, &checklist.items, relation, beside)?;
            let around = match spot.parent {
                Some(parent) => &checklist.items[family(doc, &checklist.items, parent)],
                None => checklist.items_of(&checklist.phases[anchor.phase]),
            };
            let siblings = around.iter().filter(|item| item.parent == spot.parent);
            let items = missing_among(siblings, &insertion.items, is_ui_task && spot.parent.is_none());
            if items.is_empty() {
                continue;
            }
            edits.push(match spot.previous {
                Some(previous) => {
                    let neighbour = &checklist.items[previous];
                    let model = if relation == Relation::After { anchor } else { neighbour };
                    let style = ItemStyle::of(doc, model).following(series.id_to_follow(model));
                    style.insert_after(doc, neighbour, &items, &mut numbers)
                }
                None => ItemStyle::under(doc, anchor).insert_after(doc, anchor, &items, &mut numbers),
            });
            let depth = spot.parent.map_or(0, |parent| old_readings[parent].depth + 1);
            let phase = &old_readings[insertion.anchor].phase;
            let at_spot = new_readings.entry(spot.index).or_default();
            at_spot.extend(items.iter().map(|item| Reading::of_new(item, depth, phase)));
        }

        let mut expected = Vec::new();
        for (index, reading) in old_readings.into_iter().enumerate() {
            expected.push(reading);
            expected.extend(new_readings.remove(&(index + 1)).unwrap_or_default());
        }
        edits.sort_by_key(|edit| edit.range.start);
        let old_items = old_items_after(doc, &checklist.items, &edits);
        self.edit(Role::Tasks, edits)?;
        self.verify_readings(&expected)?;
        self.record_added(&old_items)
    }
}

/// The items that no sibling repeats, with depths that start at 0 and skip no level.
fn missing_among<'a>(
    siblings: impl Iterator<Item = &'a Item>,
    items: &[NewItem],
    gets_visual_checks: bool,
) -> Vec<NewItem> {
    let mut present: HashSet<String> = siblings.map(Item::key).collect();
    let mut missing = Vec::new();
    // The depths, as they were given, of the added items that the next one may be nested in.
    let mut outer_depths: Vec<usize> = Vec::new();
    for item in items {
        outer_depths.retain(|&depth| depth < item.depth);
        let depth = outer_depths.len();
        let keys = TextKeys::new(&item.text);
        if depth == 0 && (present.contains(&keys.without_id) || !present.insert(keys.whole)) {
            continue;
        }
        missing.push(NewItem { depth, ..item.clone() });
        if gets_visual_checks && depth == 0 && needs_visual_check(item) {
            missing.push(visual_check());
        }
        outer_depths.push(item.depth);
    }
    missing
}
