//! The steps of a section that is known to hold work, its subsections included.

use super::entries::{Entries, Form, PlanStep, step_text};
use super::outline::{PlanOutline, names_checks};
use crate::task::heading_status::HeadingStatus;
use crate::task::{NewItem, State};

/// Fewer headings than this make no series.
pub const MIN_SERIES: usize = 2;

/// The steps under a heading such as "Phase 2" or "Task 3". With none, the heading is the step.
pub fn of_numbered<'a>(outline: &PlanOutline<'a>, section: usize) -> Vec<PlanStep<'a>> {
    let mut steps = marked_steps(outline, section);
    let is_phase = outline.sections[section].is_phase();
    if steps.is_empty() && is_phase {
        steps = entries_of_phase(outline, section);
    }
    if steps.is_empty() && is_phase {
        steps = subheadings_of_phase(outline, section);
    }
    if steps.is_empty() {
        steps.extend(of_heading(outline, section));
    }
    steps
}

/// The steps under a heading such as "Implementation".
pub fn of_list<'a>(outline: &PlanOutline<'a>, section: usize) -> Vec<PlanStep<'a>> {
    let entries = Entries::of(outline, section);
    let children = &outline.sections[section].children;
    let has_numbered_child = children.iter().any(|&child| outline.sections[child].number.is_some());
    if has_numbered_child || !entries.boxes().is_empty() {
        return marked_steps(outline, section);
    }
    let mut steps = entries.numbered_or_labelled();
    let has_own_list = !steps.is_empty();
    for &child in children {
        let subsection = &outline.sections[child];
        if subsection.is_left_out() {
            continue;
        }
        let marked = marked_steps(outline, child);
        if !marked.is_empty() {
            steps.extend(marked);
        } else if subsection.announces_steps() && subsection.is_plain {
            steps.extend(of_list(outline, child));
        } else if !has_own_list && names_work(outline, child) {
            steps.extend(of_heading(outline, child));
        }
    }
    if steps.is_empty() { entries.bullets() } else { steps }
}

/// The checkboxes and the numbered headings in a section, at any depth.
fn marked_steps<'a>(outline: &PlanOutline<'a>, section: usize) -> Vec<PlanStep<'a>> {
    let mut steps = Entries::of(outline, section).boxes();
    for &child in &outline.sections[section].children {
        let subsection = &outline.sections[child];
        if subsection.is_left_out() {
            continue;
        }
        if subsection.number.is_some() {
            steps.extend(of_numbered(outline, child));
        } else {
            steps.extend(marked_steps(outline, child));
        }
    }
    steps
}

/// The list under a phase's subheading such as "Tasks", else the phase's own.
fn entries_of_phase<'a>(outline: &PlanOutline<'a>, phase: usize) -> Vec<PlanStep<'a>> {
    let list_in = |section| {
        let entries = Entries::of(outline, section);
        let numbered = entries.numbered_or_labelled();
        if numbered.is_empty() {
            entries.bullets_of_work()
        } else {
            numbered
        }
    };
    let lists = outline.outermost(phase, &|inner| outline.sections[inner].announces_steps());
    let steps: Vec<PlanStep> = lists.into_iter().flat_map(list_in).collect();
    if steps.is_empty() { list_in(phase) } else { steps }
}

/// The subheadings of a phase that is divided by file. Other subheadings may only be aspects of the phase.
fn subheadings_of_phase<'a>(outline: &PlanOutline<'a>, phase: usize) -> Vec<PlanStep<'a>> {
    let mut parts = outline.sections[phase].children.clone();
    parts.retain(|&child| names_work(outline, child));
    if parts.len() < MIN_SERIES || !parts.iter().any(|&part| outline.names_file(part)) {
        return Vec::new();
    }
    parts.into_iter().filter_map(|part| of_heading(outline, part)).collect()
}

/// Whether a heading with no number, in a section that holds work, may be a piece of that work.
fn names_work(outline: &PlanOutline, section: usize) -> bool {
    let heading = &outline.sections[section];
    !heading.is_left_out() && !heading.is_plain && !outline.is_drawing(section)
}

/// A heading as a step. None if it has no words.
pub fn of_heading<'a>(outline: &PlanOutline<'a>, section: usize) -> Option<PlanStep<'a>> {
    let heading = &outline.sections[section];
    let block = &outline.plan.blocks()[outline.plan.sections()[section].heading?];
    let text = match &heading.number {
        Some(number) if !number.rest.is_empty() => step_text(number.rest),
        _ => step_text(heading.title),
    };
    if text.is_empty() {
        return None;
    }
    let phase = match &heading.number {
        Some(number) if number.is_phase() => Some(heading.title),
        _ => phase_around(outline, section),
    };
    let mut item = NewItem::new(&text, phase);
    if HeadingStatus::of(heading.title) == HeadingStatus::Complete {
        item.state = State::Done;
    }
    let form = if heading.number.is_some() {
        Form::NumberedHeading
    } else {
        Form::Heading
    };
    Some(PlanStep { block, form, item })
}

/// The phase that a heading stands in. A task that follows "Constraints" one level down is not part of those.
fn phase_around<'a>(outline: &PlanOutline<'a>, section: usize) -> Option<&'a str> {
    let parent = outline.parent(section);
    let is_about_work = outline.may_hold_steps(parent) && !names_checks(&outline.sections[parent].key);
    if is_about_work || outline.around(section).any(|outer| outer.is_worded()) {
        outline.phase_name(parent)
    } else {
        None
    }
}
