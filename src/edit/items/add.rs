//! Adding items to their phases.

use std::collections::HashMap;

use anyhow::Result;

use super::grouping::{self, Destination, ItemGroup};
use super::numbering::TakenNumbers;
use super::phases::title_number;
use super::pins::EarlierIds;
use super::plan_order::PlanOrder;
use super::series::Series;
use super::style::ItemStyle;
use crate::advice::{Advice, Call, Operation, advice};
use crate::edit::{Editor, require_text};
use crate::markdown::{Document, Edit};
use crate::task::section_ends::{body_end, subtree_end};
use crate::task::{Checklist, Effect, Item, NewItem, Role, State};
use crate::text::likeness;

/// The heading level of the first phase in a file.
const FIRST_PHASE_LEVEL: usize = 2;
/// A new item that is this like an old one gets a warning.
const MIN_LIKENESS_TO_WARN: f64 = 0.9;
/// Only so many new items are compared with all the old ones, which keeps the cost linear.
const MAX_COMPARED_ITEMS: usize = 50;

/// Each item that was there before, by its offset in the edited file.
pub type OldItems = HashMap<usize, OldItem>;

pub struct OldItem {
    id: String,
    written_state: State,
}

impl Editor<'_> {
    /// Adds the items that their phase does not have yet.
    pub(in crate::edit) fn add_items(&mut self, items: &[NewItem]) -> Result<()> {
        self.add_in_order(items, &PlanOrder::default())
    }

    /// As `add_items`. An item or a phase that `order` gives no place goes last.
    pub(super) fn add_in_order(&mut self, items: &[NewItem], order: &PlanOrder) -> Result<()> {
        if items.is_empty() {
            return Ok(());
        }
        for item in items {
            require_text(&item.text, "the new item")?;
            self.require_mark_for(item)?;
        }
        for phase in items.iter().filter_map(|item| item.phase.as_deref()) {
            require_text(phase, "the phase")?;
        }
        let mut groups = self.missing_items(items)?;
        if groups.is_empty() {
            return Ok(());
        }
        if self.task.checklist.role != Role::Tasks || self.task.file(Role::Tasks).is_none() {
            self.copy_list_to_tasks_file()?;
            self.create_if_missing(Role::Tasks);
            // The destinations were sections of another file.
            groups = self.missing_items(items)?;
        }

        let doc = self.doc(Role::Tasks);
        let edits = insertions(doc, &self.task.checklist, &groups, order);
        let old_items = old_items_after(doc, &self.task.checklist.items, &edits);
        self.edit(Role::Tasks, edits)?;

        let added_count = groups.iter().map(|group| group.items.len()).sum();
        self.verify_added(&old_items, added_count)?;
        // An item that cannot be found again would be added anew by every repeat of the call.
        if !self.missing_items(items)?.is_empty() {
            return Err(self.misread_error());
        }
        self.record_added(&old_items)?;
        self.add_phase_boxes(&groups)
    }

    fn missing_items(&self, items: &[NewItem]) -> Result<Vec<ItemGroup>> {
        grouping::missing_items(&self.task, self.doc(self.task.checklist.role), items)
    }

    /// Refuses unless the checklist grew by `added_count` items, and the old ones kept their states.
    fn verify_added(&self, old_items: &OldItems, added_count: usize) -> Result<()> {
        let doc = self.doc(Role::Tasks);
        let items = &self.task.checklist.items;
        let has_other_state = |item: &Item| {
            old_items
                .get(&item.offset(doc))
                .is_some_and(|old| old.written_state != item.source.state)
        };
        if items.len() != old_items.len() + added_count || items.iter().any(has_other_state) {
            return Err(self.misread_error());
        }
        Ok(())
    }

    /// Has the old items keep their ids, and then puts the others on the receipt.
    pub(super) fn record_added(&mut self, old_items: &OldItems) -> Result<()> {
        let doc = self.doc(Role::Tasks);
        let earlier_id = |item: &Item| Some(old_items.get(&item.offset(doc))?.id.clone());
        let earlier_ids: EarlierIds = self.task.checklist.items.iter().map(earlier_id).collect();
        self.keep_ids(&earlier_ids)?;

        let mut old = Vec::new();
        let mut added = Vec::new();
        for (item, earlier_id) in self.task.checklist.items.iter().zip(&earlier_ids) {
            match earlier_id {
                Some(_) => old.push(item),
                None => added.push(item),
            }
        }
        for (position, item) in added.iter().enumerate() {
            self.receipt.effects.push(Effect::ItemAdded {
                item: item.label(),
                state: item.state,
            });
            if position < MAX_COMPARED_ITEMS
                && item.parent.is_none()
                && let Some(warning) = look_alike_warning(item, &old)
            {
                self.receipt.warnings.push(warning);
            }
        }
        Ok(())
    }
}

/// The edits that write each group into the tasks file, in file order.
fn insertions(doc: &Document, checklist: &Checklist, groups: &[ItemGroup], order: &PlanOrder) -> Vec<Edit> {
    let mut numbers = TakenNumbers::new(&checklist.items);
    let neighbours = last_outer_items(doc, checklist);
    let series = Series::new(doc, checklist);
    let slot = NewPhaseSlot::find(doc, checklist);
    // A section with no items of its own takes their style from this one.
    let model = checklist
        .items
        .iter()
        .rfind(|item| item.parent.is_none() && item.leading_id().is_some())
        .or(checklist.items.first());

    let mut edits = Vec::new();
    let mut new_phases = String::new();
    for ItemGroup { destination, items } in groups {
        match *destination {
            Destination::Section(section) if let Some(neighbour) = neighbours[section] => {
                for (following, run) in order.runs(items) {
                    let beside = following.map_or(neighbour, |index| &checklist.items[index]);
                    let style = ItemStyle::of(doc, beside).following(series.id_to_follow(beside));
                    edits.push(match following {
                        Some(_) => style.insert_before(doc, beside, run, &mut numbers),
                        None => style.insert_after(doc, beside, run, &mut numbers),
                    });
                }
            }
            Destination::Section(section) => {
                let heading = &doc.sections()[section];
                let style = ItemStyle::for_new_list(doc, model, &heading.title, heading.level, &mut numbers);
                edits.push(doc.insert_after(body_end(doc, section), &style.write(items, &mut numbers), true));
            }
            Destination::NewPhase(ref title)
                if let Some(section) = order.section_after(title)
                    && let Some(heading) = doc.sections()[section].heading =>
            {
                let level = doc.sections()[section].level;
                let list = ItemStyle::for_new_list(doc, model, title, level, &mut numbers).write(items, &mut numbers);
                let phase = format!("{} {title}\n\n{list}", "#".repeat(level));
                edits.push(doc.insert_before(doc.blocks()[heading].start, &phase));
            }
            Destination::NewPhase(ref title) => {
                let style = ItemStyle::for_new_list(doc, model, title, slot.level, &mut numbers);
                let list = style.write(items, &mut numbers);
                new_phases.push_str(&format!("{} {title}\n\n{list}\n\n", "#".repeat(slot.level)));
            }
        }
    }
    if !new_phases.is_empty() {
        edits.push(doc.insert_after(slot.offset, new_phases.trim_end(), true));
    }
    edits.sort_by_key(|edit| edit.range.start);
    edits
}

/// Where `items` will be once the insertions, which are in file order, are made. That tells the added ones from them.
pub fn old_items_after(doc: &Document, items: &[Item], insertions: &[Edit]) -> OldItems {
    let mut old_items = OldItems::new();
    let mut upcoming = insertions.iter().peekable();
    let mut inserted_bytes = 0;
    for item in items {
        let offset = item.offset(doc);
        while let Some(insertion) = upcoming.next_if(|insertion| insertion.range.start <= offset) {
            inserted_bytes += insertion.text.len();
        }
        let old = OldItem {
            id: item.id.clone(),
            written_state: item.source.state,
        };
        old_items.insert(offset + inserted_bytes, old);
    }
    old_items
}

/// For each section, the last item that is nested in no other: the section's own, else that of a subsection.
pub fn last_outer_items<'a>(doc: &Document, checklist: &'a Checklist) -> Vec<Option<&'a Item>> {
    let sections = doc.sections();
    let mut own = vec![None; sections.len()];
    let mut in_subsection = vec![None; sections.len()];
    for phase in &checklist.phases {
        let last = checklist.items_of(phase).iter().rfind(|item| item.parent.is_none());
        own[phase.section] = last;
        let mut section = phase.section;
        while let Some(parent) = sections[section].parent {
            in_subsection[parent] = last;
            section = parent;
        }
    }
    (0..sections.len())
        .map(|section| own[section].or(in_subsection[section]))
        .collect()
}

/// Where new phases go, and the level of their headings.
pub struct NewPhaseSlot {
    pub offset: usize,
    pub level: usize,
}

impl NewPhaseSlot {
    /// After the last numbered phase, else after the last phase.
    pub fn find(doc: &Document, checklist: &Checklist) -> Self {
        let is_numbered = |section: &usize| title_number(&doc.sections()[*section].title).is_some();
        let mut last_first = checklist.phases.iter().rev();
        let numbered = last_first.find_map(|phase| doc.ancestry(phase.section).filter(is_numbered).last());
        match numbered.or_else(|| doc.ancestry(checklist.phases.last()?.section).last()) {
            Some(section) => Self {
                offset: subtree_end(doc, section),
                level: doc.sections()[section].level,
            },
            None => Self {
                offset: doc.content_end(),
                level: FIRST_PHASE_LEVEL,
            },
        }
    }
}

fn look_alike_warning(added: &Item, old_items: &[&Item]) -> Option<Advice> {
    let mut closest = None;
    let mut best_score = MIN_LIKENESS_TO_WARN;
    for old in old_items {
        let score = likeness(added.bare_text(), old.bare_text());
        if score >= best_score {
            best_score = score;
            closest = Some(old);
        }
    }
    Some(advice![
        format!("{} resembles {}; if they are one item, `", added.id, closest?.label()),
        Call::new(Operation::Undo),
        "` takes this change back",
    ])
}
