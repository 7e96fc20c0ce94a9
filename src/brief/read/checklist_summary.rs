//! The lines of the Checklist part that stand for many items: finished phases, leftovers and phases with no items.

use crate::brief::candidates::{Candidates, NewLine};
use crate::brief::condense::{one_line, short_title};
use crate::brief::part::Part;
use crate::brief::rank::{CHECKLIST, Rank};
use crate::markdown::Document;
use crate::task::context_boxes::items_under;
use crate::task::{Counts, Leftover, Standing, Task};
use crate::text::{list_with_more, plural, shorten};

const MAX_NAMED_PHASES: usize = 8;
const MAX_PHASE_CHARS: usize = 40;
const MAX_NAMED_LEFTOVERS: usize = 4;
const MAX_LEFTOVER_CHARS: usize = 48;

/// One line for all the outermost phases that are finished.
pub fn add_finished_phases(candidates: &mut Candidates, task: &Task) {
    let Some(file) = task.list_file() else { return };
    let names = finished_phases(task, &file.doc);
    if !names.is_empty() {
        let text = format!("Finished: {}", list_with_more(&names, MAX_NAMED_PHASES, "; "));
        add_line(candidates, &text, CHECKLIST.finished_phases);
    }
}

/// Lines for the work that no item's line shows.
pub fn add_unlisted_work(candidates: &mut Candidates, task: &Task) {
    let standings = task.standings();
    if let Some(note) = task.empty_phases_note() {
        let rank = if standings.next.is_some() {
            CHECKLIST.empty_phases
        } else {
            CHECKLIST.next_item
        };
        add_line(candidates, &note, rank);
    }
    if standings.folds_leftovers() {
        add_leftovers(candidates, task);
    }
}

/// Names the items that the work has passed over. Those that the checklist itself files under finished work are counted.
fn add_leftovers(candidates: &mut Candidates, task: &Task) {
    let standings = task.standings();
    let mut names = Vec::new();
    for (index, item) in task.checklist.items.iter().enumerate() {
        if standings.of(index) == Standing::Leftover(Leftover::PhasePassed) {
            names.push(format!("{} {}", item.id, shorten(&item.text, MAX_LEFTOVER_CHARS)));
        }
    }
    let unticked = standings.leftover_count() - names.len();
    if unticked > 0 {
        let text = format!("Left unticked in finished work: {}.", plural(unticked, "item"));
        add_line(candidates, &text, CHECKLIST.finished_phases);
    }
    if !names.is_empty() {
        let names = list_with_more(&names, MAX_NAMED_LEFTOVERS, "; ");
        add_line(
            candidates,
            &format!("Passed over and still open: {names}"),
            CHECKLIST.leftovers,
        );
    }
}

fn add_line(candidates: &mut Candidates, text: &str, rank: Rank) {
    candidates.add(NewLine {
        is_entry: Some(false),
        ..NewLine::whole(Part::Checklist, &one_line(text), rank)
    });
}

fn finished_phases(task: &Task, doc: &Document) -> Vec<String> {
    let all_items = &task.checklist.items;
    let mut names = Vec::new();
    let mut index = 1;
    while let Some(section) = doc.sections().get(index) {
        let items = &all_items[items_under(all_items, doc, index)];
        if items.len() == all_items.len() || doc.is_title(index) {
            // A heading around the whole checklist is no phase, and those nested in it are.
            index += 1;
            continue;
        }
        let counts = Counts::of(items);
        if counts.done > 0 && counts.done == counts.total {
            names.push(short_title(&section.title, MAX_PHASE_CHARS).to_string());
        }
        index = section.nested.end;
    }
    names
}
