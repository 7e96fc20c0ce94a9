//! The plan was written before the work. What the checklist has taken over, or the work has passed, is stale.

use super::file::WeighedFile;
use crate::brief::part::Part;
use crate::brief::stale_reason::Reason;
use crate::markdown::{Document, Kind, inline};
use crate::task::items::is_status_label;
use crate::task::notes::{Entry, plain};
use crate::task::ticks::Ticks;
use crate::task::{State, mentions};
use crate::vocabulary::{Topic, dates};

const MISSING_MARK: char = '❌';

/// Drops the plan's account of the present and its first steps, once the work has begun.
pub fn drop_present(plan: &mut WeighedFile) {
    for section in plan.sections() {
        if matches!(plan.places[section].part, Some(Part::State | Part::Next)) {
            plan.drop_section_except(section, Reason::PlanCarriedOut, Entry::is_labelled_lasting);
        }
        doubt_how_things_stood(plan, section);
        let is_about_task = plan.is_top(section) || plan.places[section].part == Some(Part::Goal);
        plan.drop_entries(section, |_, entry| {
            let is_status = Part::of_label(entry) == Some(Part::State) || dates::is_stamp_label(entry.label);
            (Part::of_label(entry) == Some(Part::Next) || is_status && is_about_task).then_some(Reason::PlanCarriedOut)
        });
    }
}

/// The plan's background, and a row that marks something as missing, tell of the time before the work.
fn doubt_how_things_stood(plan: &mut WeighedFile, section: usize) {
    if plan.places[section].topic == Some(Topic::Background) {
        plan.doubt_tree(section, Reason::PlanCarriedOut);
    }
    for entry in plan.entries[section] {
        if matches!(entry.block.kind, Kind::Row { .. }) && entry.source.contains(MISSING_MARK) {
            plan.stale.doubted.add(entry.extent.clone(), Reason::PlanCarriedOut);
        }
    }
}

/// Drops the plans of finished phases, and the plan's own lists and tables of the work.
pub fn drop_what_checklist_holds(plan: &mut WeighedFile, ticks: &Ticks) {
    for section in plan.sections() {
        if plan.places[section].part != Some(Part::Plan) {
            continue;
        }
        let named = mentions::leading(plan.title(section)).filter(|mention| mention.word.is_some());
        let phase = named.and_then(|name| ticks.look_up(&name));
        if phase.as_ref().is_some_and(|work| work.is_closed) {
            for inner in section..plan.doc.sections()[section].nested.end {
                if plan.places[inner].part == Some(Part::Plan) {
                    plan.drop_section_except(inner, Reason::PlanCarriedOut, Entry::is_labelled_lasting);
                }
            }
        }
        drop_work_tables(plan, section, ticks);
        let has_given_items = phase.is_some_and(|work| work.is_heading) && steps_became_items(plan, section, ticks);
        plan.drop_entries(section, |plan, entry| {
            let is_reworded = has_given_items && is_bare_step(plan.doc, entry);
            (is_reworded || is_copied_step(plan, section, entry, ticks)).then_some(Reason::ReplacedByChecklist)
        });
    }
}

/// Whether a phase's numbered steps are where its items came from. A step that no item repeats has then been reworded
/// or removed. A lone step has no neighbour to show that, so it is taken to be the phase's item.
fn steps_became_items(plan: &WeighedFile, section: usize, ticks: &Ticks) -> bool {
    let entries = plan.entries[section].iter();
    let steps: Vec<&Entry> = entries.filter(|entry| is_numbered_step(plan.doc, entry)).collect();
    steps.len() == 1
        || steps
            .iter()
            .any(|step| ticks.repeated_by(&plain(step.source)).is_some())
}

pub fn is_numbered_step(doc: &Document, entry: &Entry) -> bool {
    let is_outermost = entry.block.is_bullet() && entry.block.parent.is_none();
    is_outermost && doc.text()[entry.block.start..].starts_with(|c: char| c.is_ascii_digit())
}

fn is_bare_step(doc: &Document, entry: &Entry) -> bool {
    is_numbered_step(doc, entry) && entry.extent.end <= entry.range.end
}

fn is_copied_step(plan: &WeighedFile, section: usize, entry: &Entry, ticks: &Ticks) -> bool {
    if !entry.block.is_bullet() {
        return false;
    }
    let place = plan.places[section];
    let is_box = inline::box_mark(entry.source).is_some();
    if is_box && place.topic == Some(Topic::Steps) && place.has_plain_heading {
        return true;
    }
    let is_numbered = plan.doc.text()[entry.block.start..].starts_with(|c: char| c.is_ascii_digit());
    if !is_box && !is_numbered {
        return false;
    }
    // The details of a step that is still open are worth having.
    let has_details = entry.extent.end > entry.range.end;
    ticks
        .repeated_by(&plain(entry.source))
        .is_some_and(|work| work.is_closed || !has_details)
}

fn drop_work_tables(plan: &mut WeighedFile, section: usize, ticks: &Ticks) {
    let entries = plan.entries[section];
    for table in entries.chunk_by(|row, next| row.block.kind == next.block.kind) {
        if let [header, first_row, ..] = table
            && matches!(header.block.kind, Kind::Row { .. })
            && lists_work(plan.doc, header, first_row, ticks)
        {
            let end = table[table.len() - 1].extent.end;
            plan.stale
                .removed
                .add(header.extent.start..end, Reason::ReplacedByChecklist);
        }
    }
}

/// Whether a table has a column of states, or its first row repeats an item.
fn lists_work(doc: &Document, header: &Entry, first_row: &Entry, ticks: &Ticks) -> bool {
    let cells = |row: &Entry| {
        let source = doc.slice(&row.range);
        let cells = inline::cells(source).into_iter();
        cells.map(|cell| plain(&source[cell])).collect::<Vec<_>>()
    };
    cells(header).iter().zip(cells(first_row)).any(|(name, value)| {
        let is_state = State::of_emoji(&value).is_some() || State::of_words(&value).is_some();
        is_status_label(name) && is_state || value.contains(' ') && ticks.repeated_by(&value).is_some()
    })
}
