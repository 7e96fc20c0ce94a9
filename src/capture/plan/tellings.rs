//! Phases that a plan tells twice, such as in an overview and again in a breakdown of its tasks.

use std::collections::{HashMap, HashSet};

use super::entries::{Form, PlanStep};
use super::outline::PlanOutline;
use super::sections;

/// The headings that tell of the same phase or step, in the plan's order. The first one names it.
pub fn group(outline: &PlanOutline, headings: &[usize]) -> Vec<Vec<usize>> {
    // Among named phases, "Phase 2: Implementation" is a name as well.
    let named = headings
        .iter()
        .filter(|&&section| !outline.sections[section].is_nameless_phase);
    let parents_of_named: HashSet<usize> = named.map(|&section| outline.parent(section)).collect();
    let mut groups: Vec<Vec<usize>> = Vec::new();
    let mut by_title = HashMap::new();
    let mut by_id: HashMap<Option<String>, usize> = HashMap::new();
    for &section in headings {
        let heading = &outline.sections[section];
        let id = id_of(outline, section);
        let parent = outline.parent(section);
        if heading.is_nameless_phase
            && let Some(position) = by_id.remove(&id)
            && (!parents_of_named.contains(&parent) || outline.parent(groups[position][0]) == parent)
        {
            groups[position].push(section);
            continue;
        }
        let position = *by_title.entry((id.clone(), &heading.key)).or_insert(groups.len());
        if position == groups.len() {
            groups.push(Vec::new());
        }
        groups[position].push(section);
        by_id.insert(id, position);
    }
    groups
}

/// The steps of the telling that stands for all: one with checkboxes, else the list of tasks, else the longest.
pub fn steps<'a>(outline: &PlanOutline<'a>, tellings: &[usize]) -> Vec<PlanStep<'a>> {
    let told = tellings
        .iter()
        .map(|&section| (section, sections::of_numbered(outline, section)));
    // Of equals, `max_by_key` takes the last, so the first is put there.
    let best = told.rev().max_by_key(|(section, steps)| {
        let has_boxes = steps.iter().any(|step| step.form == Form::Checkbox);
        let heading = outline.plan.sections()[*section].heading;
        let is_only_heading =
            |step: &PlanStep| heading.is_some_and(|at| outline.plan.blocks()[at].start == step.block.start);
        let lists_tasks = outline.sections[*section].is_nameless_phase && !steps.iter().all(is_only_heading);
        (has_boxes, lists_tasks, steps.len())
    });
    let Some((section, mut steps)) = best else {
        return Vec::new();
    };
    let heading = &outline.sections[section];
    for step in &mut steps {
        if heading.is_nameless_phase && step.item.phase.as_deref() == Some(heading.title) {
            step.item.phase = Some(outline.sections[tellings[0]].title.to_owned());
        }
    }
    steps
}

/// Two of the phases that have the same number, and so may be one under two names.
pub fn same_number(outline: &PlanOutline, headings: &[usize]) -> Option<(usize, usize)> {
    let mut seen = HashMap::new();
    for &section in headings {
        if outline.sections[section].is_phase()
            && let Some(earlier) = seen.insert(id_of(outline, section), section)
        {
            return Some((earlier, section));
        }
    }
    None
}

fn id_of(outline: &PlanOutline, section: usize) -> Option<String> {
    let number = outline.sections[section].number.as_ref()?;
    Some(number.id.to_lowercase())
}
