//! Puts what a new plan inserts where the plan has it: before the item or the phase that comes next there.

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use super::phases::title_number;
use crate::edit::Editor;
use crate::markdown::{Block, Document, Edit, literal};
use crate::task::heading_status::name_key;
use crate::task::{Checklist, NewItem, Role};

/// The section of the checklist's file that stands for each of a plan's phases, where one does.
pub type PhaseSections = HashMap<String, usize>;

#[derive(Default)]
pub struct PlanOrder {
    /// By a new step's phase and text, the item that it goes before.
    items: HashMap<(Option<String>, String), usize>,
    /// By a new phase's title, the section that it goes before.
    sections: HashMap<String, usize>,
}

impl PlanOrder {
    /// `items` has the item that stands for each step. The steps name their phases as the checklist does.
    pub fn new(
        doc: &Document,
        list: &Checklist,
        steps: &[NewItem],
        items: &[Option<usize>],
        sections: &PhaseSections,
    ) -> Self {
        let mut order = Self::default();
        let mut later_section = None;
        let mut later_item_by_phase: HashMap<&Option<String>, usize> = HashMap::new();
        for (step, item) in steps.iter().zip(items).rev() {
            let section = step.phase.as_ref().and_then(|phase| sections.get(phase)).copied();
            if section.is_some() {
                later_section = section;
            } else if let (Some(phase), Some(later)) = (&step.phase, later_section) {
                order.sections.insert(literal::line(phase), later);
            }

            if let Some(index) = *item {
                // The item of a step that the plan has moved is still in its old phase, and marks no place in this one.
                let mut around = doc.ancestry(list.phases[list.items[index].phase].section);
                let is_in_phase = step.phase.is_none() || around.any(|outer| Some(outer) == section);
                if is_in_phase && list.items[index].parent.is_none() {
                    later_item_by_phase.insert(&step.phase, index);
                }
            } else if let Some(&later) = later_item_by_phase.get(&step.phase) {
                order.items.insert((step.phase.clone(), step.text.clone()), later);
            }
        }
        order
    }

    pub fn section_after(&self, new_phase: &str) -> Option<usize> {
        self.sections.get(new_phase).copied()
    }

    /// Splits one phase's new items into runs, each with the index of the item that it goes before.
    pub fn runs<'a>(&self, items: &'a [NewItem]) -> Vec<(Option<usize>, &'a [NewItem])> {
        let following = |item: &NewItem| self.items.get(&(item.phase.clone(), item.text.clone())).copied();
        let mut runs = Vec::new();
        let mut rest = items;
        while let [first, others @ ..] = rest {
            let place = following(first);
            let with_first = others
                .iter()
                .take_while(|item| item.depth > 0 || following(item) == place);
            let (run, later) = rest.split_at(1 + with_first.count());
            runs.push((place, run));
            rest = later;
        }
        runs
    }
}

impl Editor<'_> {
    /// Where a new phase takes the number of an old one, gives the old phases the numbers that the plan has for them.
    pub(super) fn renumber_phases(&mut self, steps: &[NewItem], sections: &PhaseSections) -> Result<()> {
        let doc = self.doc(Role::Tasks);
        let number_of = |section: usize| Some(title_number(&doc.sections()[section].title)?.id);
        let old_numbers: HashSet<&str> = sections.values().filter_map(|&section| number_of(section)).collect();
        let phases = steps.iter().filter_map(|step| step.phase.as_deref());
        let mut new_numbers = phases
            .filter(|&phase| !sections.contains_key(phase))
            .filter_map(title_number);
        if !new_numbers.any(|number| old_numbers.contains(number.id)) {
            return Ok(());
        }

        let context = self.doc(Role::Context);
        let mirrors = self.phase_boxes();
        let item_blocks: HashSet<usize> = self.task.checklist.items.iter().map(|item| item.source.block).collect();
        // Two phases of a plan may stand for one section, which then takes the first one's number.
        let mut seen = HashSet::new();
        let mut edits = Vec::new();
        let mut context_edits = Vec::new();
        for phase in steps.iter().filter_map(|step| step.phase.as_deref()) {
            if let Some(&section) = sections.get(phase)
                && seen.insert(section)
                && let (Some(old), Some(new)) = (number_of(section), title_number(phase))
                && let Some(heading) = doc.sections()[section].heading
                && old != new.id
                // A heading that is itself an item has its number for an id, and a written id never changes.
                && !item_blocks.contains(&heading)
            {
                edits.extend(new_number(doc, &doc.blocks()[heading], old, new.id));
                if let Some(mirror) = mirrors.get(&name_key(&doc.sections()[section].title)) {
                    context_edits.extend(new_number(context, mirror, old, new.id));
                }
            }
        }
        let earlier_ids = self.current_ids();
        let states = self.written_states();
        self.edit(Role::Tasks, edits)?;
        self.edit_keeping_date(Role::Context, context_edits)?;
        self.verify_states(&states)?;
        self.keep_ids(&earlier_ids)
    }
}

fn new_number(doc: &Document, block: &Block, old: &str, new: &str) -> Option<Edit> {
    let start = block.text.start + doc.slice(&block.text).find(old)?;
    Some(Edit::new(start..start + old.len(), new))
}
