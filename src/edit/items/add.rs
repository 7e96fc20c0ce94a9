//! Adding items to their phases.

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use super::DEFAULT_PHASE;
use super::grouping::{self, Destination, ItemGroup};
use super::numbering::TakenNumbers;
use super::phases::title_number;
use super::series::Series;
use super::style::ItemStyle;
use crate::advice::{Advice, Call, Operation, advice};
use crate::edit::{Editor, lists, require_text};
use crate::markdown::{Document, Edit, inline};
use crate::task::heading_status::name_key;
use crate::task::section_ends::{body_end, subtree_end};
use crate::task::{Checklist, Effect, Item, NewItem, Role, State};
use crate::text::likeness;
use crate::vocabulary::Topic;

/// The heading level of the first phase in a file.
const FIRST_PHASE_LEVEL: usize = 2;
/// A new item that is this like an old one gets a warning.
const MIN_LIKENESS_TO_WARN: f64 = 0.9;
/// Only so many new items are compared with all the old ones, which keeps the cost linear.
const MAX_COMPARED_ITEMS: usize = 50;

/// The written state of each item that was there before, by its offset in the edited file.
pub type OldItems = HashMap<usize, State>;

impl Editor<'_> {
    /// Adds the items that their phase does not have yet.
    pub(in crate::edit) fn add_items(&mut self, items: &[NewItem]) -> Result<()> {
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
        let edits = insertions(doc, &self.task.checklist, &groups);
        let old_items = old_items_after(doc, &self.task.checklist.items, &edits);
        self.edit(Role::Tasks, edits)?;

        let added_count = groups.iter().map(|group| group.items.len()).sum();
        self.verify_added(&old_items, added_count)?;
        // An item that cannot be found again would be added anew by every repeat of the call.
        if !self.missing_items(items)?.is_empty() {
            return Err(self.misread_error());
        }
        self.record_added(&old_items);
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
                .is_some_and(|&state| state != item.source.state)
        };
        if items.len() != old_items.len() + added_count || items.iter().any(has_other_state) {
            return Err(self.misread_error());
        }
        Ok(())
    }

    pub(super) fn record_added(&mut self, old_items: &OldItems) {
        let doc = self.doc(Role::Tasks);
        let items = self.task.checklist.items.iter();
        let (old, added): (Vec<&Item>, Vec<&Item>) = items.partition(|item| old_items.contains_key(&item.offset(doc)));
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
    }

    /// Gives each new phase a box under the context file's Progress, where that section holds nothing but such boxes.
    pub(super) fn add_phase_boxes(&mut self, groups: &[ItemGroup]) -> Result<()> {
        let doc = self.doc(Role::Context);
        let Some(section) = self.vocabulary.section_to_write(doc, Topic::Progress) else {
            return Ok(());
        };
        let mut box_offsets = HashSet::new();
        let mut phases_with_box = HashSet::new();
        for context_box in &self.task.checklist.context_boxes {
            if context_box.twin_of.is_none() {
                box_offsets.insert(doc.blocks()[context_box.source.block].start);
                phases_with_box.insert(name_key(&context_box.source.text));
            }
        }
        let mut new_boxes = Vec::new();
        for group in groups {
            if let Destination::NewPhase(title) = &group.destination
                && title != DEFAULT_PHASE
                && !phases_with_box.contains(&name_key(&inline::plain(title)))
            {
                new_boxes.push(format!("[ ] {title}"));
            }
        }
        let has_other_text = doc
            .subtree(section)
            .iter()
            .any(|block| block.is_prose() && !box_offsets.contains(&block.start));
        if new_boxes.is_empty() || has_other_text {
            return Ok(());
        }
        let edit = lists::append_entries(doc, section, &new_boxes);
        self.edit_keeping_date(Role::Context, vec![edit])
    }
}

/// The edits that write each group into the tasks file, in file order.
fn insertions(doc: &Document, checklist: &Checklist, groups: &[ItemGroup]) -> Vec<Edit> {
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
                let style = ItemStyle::of(doc, neighbour).following(series.id_to_follow(neighbour));
                edits.push(style.insert_after(doc, neighbour, items, &mut numbers));
            }
            Destination::Section(section) => {
                let heading = &doc.sections()[section];
                let style = ItemStyle::for_new_list(doc, model, &heading.title, heading.level, &mut numbers);
                edits.push(doc.insert_after(body_end(doc, section), &style.write(items, &mut numbers), true));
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
        old_items.insert(offset + inserted_bytes, item.source.state);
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
