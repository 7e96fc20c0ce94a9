//! Which items stand for a plan's steps, and adding the steps that have none.
//!
//! Words alone do not tell: each phase of a plan may end in "Commit", and a new phase's is still to do.

use std::collections::{BTreeSet, HashMap, HashSet};

use anyhow::Result;

use super::DEFAULT_PHASE;
use super::grouping::TextKeys;
use super::phases::{PhaseNames, title_number};
use super::plan_order::{PhaseSections, PlanOrder};
use crate::edit::Editor;
use crate::markdown::Document;
use crate::task::{Checklist, NewItem, Role, State, Task};
use crate::text;

/// So many phases that share a step with a new phase are tried as its earlier self, which keeps the cost linear.
const MAX_RENAME_CANDIDATES: usize = 8;

impl Editor<'_> {
    /// The indices of the items that stand for one of the steps.
    pub fn items_for_steps(&self, steps: &[NewItem]) -> BTreeSet<usize> {
        self.match_steps(steps).items.into_iter().flatten().collect()
    }

    /// Adds the steps that no item stands for. Only the first plan of a checklist brings its ticks along.
    pub(in crate::edit) fn add_steps(&mut self, steps: &[NewItem]) -> Result<()> {
        if self.match_steps(steps).items.iter().all(Option::is_some) {
            return Ok(());
        }
        let is_first_plan = self.task.checklist.items.is_empty();
        self.copy_list_to_tasks_file()?;
        self.renumber_phases(steps, &self.match_steps(steps).sections)?;

        let matched = self.match_steps(steps);
        let mut steps = steps.to_vec();
        for step in &mut steps {
            if let Some(name) = matched.names_in_checklist.get(&step.phase) {
                step.phase = Some(name.clone());
            }
        }
        let mut new_steps = Vec::new();
        // The depth of the new step that the following ones may be nested in. Those are new too, whatever they say.
        let mut outer_depth = None;
        for (step, item) in steps.iter().zip(&matched.items) {
            if outer_depth.is_none_or(|depth| step.depth <= depth) {
                outer_depth = if item.is_none() { Some(step.depth) } else { None };
            }
            let Some(outer_depth) = outer_depth else { continue };
            let mut new_step = step.clone();
            new_step.depth -= outer_depth;
            if !is_first_plan && step.state != State::Dropped {
                new_step.state = State::Open;
            }
            new_steps.push(new_step);
        }
        let order = PlanOrder::new(
            self.doc(Role::Tasks),
            &self.task.checklist,
            &steps,
            &matched.items,
            &matched.sections,
        );
        let states_before = self.states_by_id();
        self.add_in_order(&new_steps, &order)?;
        // A new step that lands among finished work must not pass for a leftover.
        self.record_still_to_do(&states_before)
    }

    fn match_steps(&self, steps: &[NewItem]) -> StepMatches {
        StepMatches::new(&self.task, self.doc(self.task.checklist.role), steps)
    }
}

struct StepMatches {
    /// For each step, the item that stands for it.
    items: Vec<Option<usize>>,
    /// What the checklist calls those of the plan's phases that it has under another name.
    names_in_checklist: HashMap<Option<String>, String>,
    /// By the plan's name for a phase, and by the checklist's.
    sections: PhaseSections,
}

impl StepMatches {
    fn new(task: &Task, doc: &Document, steps: &[NewItem]) -> Self {
        let names = PhaseNames::new(task, doc);
        let index = ItemIndex::new(&task.checklist, doc);
        let keys: Vec<TextKeys> = steps.iter().map(|step| TextKeys::new(&step.text)).collect();
        let mut keys_by_phase: HashMap<&str, Vec<&TextKeys>> = HashMap::new();
        for (step, keys) in steps.iter().zip(&keys) {
            if let Some(phase) = &step.phase {
                keys_by_phase.entry(phase).or_default().push(keys);
            }
        }

        // A name that fits several sections is refused once a step is added under it.
        let find = |name: &str| names.find(name).ok().flatten();
        let mut sections: HashMap<&str, usize> = HashMap::new();
        for &phase in keys_by_phase.keys() {
            sections.extend(find(phase).map(|section| (phase, section)));
        }
        let mut kept_sections: HashSet<usize> = sections.values().copied().collect();
        let mut names_in_checklist = HashMap::new();
        let mut tried = HashSet::new();
        for phase in steps.iter().filter_map(|step| step.phase.as_deref()) {
            if sections.contains_key(phase) || !tried.insert(phase) {
                continue;
            }
            let renumbered = title_number(phase).and_then(|number| find(number.rest));
            if let Some(section) = renumbered.or_else(|| index.section_with_same_steps(&keys_by_phase[phase]))
                && kept_sections.insert(section)
            {
                sections.insert(phase, section);
                names_in_checklist.insert(Some(phase.to_owned()), doc.sections()[section].title.clone());
            }
        }
        if let Some(section) = find(DEFAULT_PHASE) {
            kept_sections.insert(section);
            names_in_checklist.insert(None, DEFAULT_PHASE.to_owned());
        }

        let mut items = Vec::new();
        for (step, keys) in steps.iter().zip(&keys) {
            items.push(match step.phase.as_deref() {
                Some(phase) => sections.get(phase).and_then(|&section| index.in_section(section, keys)),
                None => index.anywhere(keys).first().copied(),
            });
        }
        // A step has moved if its one item is in a phase that the plan still has, and no other step wants that item.
        let mut taken: HashSet<usize> = items.iter().flatten().copied().collect();
        for (item, keys) in items.iter_mut().zip(&keys) {
            if item.is_none()
                && let &[only] = index.anywhere(keys)
                && (kept_sections.contains(&index.sections[only]) || doc.ancestry(index.sections[only]).count() == 0)
                && taken.insert(only)
            {
                *item = Some(only);
            }
        }
        let mut sections: PhaseSections = sections
            .into_iter()
            .map(|(name, section)| (name.to_owned(), section))
            .collect();
        for name in names_in_checklist.values() {
            sections.extend(find(name).map(|section| (name.clone(), section)));
        }
        Self {
            sections,
            items,
            names_in_checklist,
        }
    }
}

/// The checklist's items by their keys.
#[derive(Default)]
struct ItemIndex {
    /// Each item's section.
    sections: Vec<usize>,
    by_key: HashMap<String, Vec<usize>>,
    /// For each section, the first item of each key in it or in its subsections.
    by_section: HashMap<usize, HashMap<String, usize>>,
    item_counts: HashMap<usize, usize>,
}

impl ItemIndex {
    fn new(checklist: &Checklist, doc: &Document) -> Self {
        let mut index = Self::default();
        for (position, item) in checklist.items.iter().enumerate() {
            let section = checklist.phases[item.phase].section;
            index.sections.push(section);
            *index.item_counts.entry(section).or_default() += 1;
            for key in BTreeSet::from([item.key(), text::key(&item.source.text)]) {
                for outer in doc.ancestry(section) {
                    let in_section = index.by_section.entry(outer).or_default();
                    in_section.entry(key.clone()).or_insert(position);
                }
                index.by_key.entry(key).or_default().push(position);
            }
        }
        index
    }

    fn anywhere(&self, keys: &TextKeys) -> &[usize] {
        let items = self.by_key.get(&keys.whole).or(self.by_key.get(&keys.without_id));
        items.map_or(&[], Vec::as_slice)
    }

    fn in_section(&self, section: usize, keys: &TextKeys) -> Option<usize> {
        let items = self.by_section.get(&section)?;
        items.get(&keys.whole).or(items.get(&keys.without_id)).copied()
    }

    /// The section whose items are all among these steps, as they are when a plan only renames or extends a phase.
    fn section_with_same_steps(&self, steps: &[&TextKeys]) -> Option<usize> {
        let sharing_a_step = steps.iter().flat_map(|keys| self.anywhere(keys));
        let mut candidates = sharing_a_step
            .take(MAX_RENAME_CANDIDATES)
            .map(|&item| self.sections[item]);
        candidates.find(|&section| {
            let shared: HashSet<usize> = steps.iter().filter_map(|keys| self.in_section(section, keys)).collect();
            shared.len() == self.item_counts[&section]
        })
    }
}
