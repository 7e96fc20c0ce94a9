//! The lines under the title: where the notes are, other worktrees, warnings and merge conflicts.

use std::ops::Range;

use super::add_names;
use crate::advice::Spelling;
use crate::brief::candidates::{Candidates, LineKind, NewLine};
use crate::brief::condense::{self, one_line};
use crate::brief::facts::Facts;
use crate::brief::part::Part;
use crate::brief::rank::{FACTS, Rank};
use crate::markdown::Document;
use crate::task::conflicts::Settlement;
use crate::task::{Task, elsewhere};
use crate::text::{shorten, utf16_len};
use crate::vocabulary::Vocabulary;

/// The names of the task's files may take one in this many units of the budget.
const FILE_NAMES_SHARE: usize = 40;
const MAX_WORKTREES: usize = 2;
const MAX_CONFLICTS: usize = 10;
const MAX_CONFLICT_SIDES: usize = 10;
const MAX_SIDE_CHARS: usize = 400;

pub fn add(candidates: &mut Candidates, task: &Task, facts: &Facts, vocabulary: &Vocabulary, spelling: &dyn Spelling) {
    add_notes_folder(candidates, task, &facts.dir);
    let guess = "No task was named, so this is the one changed last. Also live";
    add_names(
        candidates,
        Part::About,
        guess,
        &facts.other_live_tasks,
        FACTS.guessed_task,
    );
    for line in elsewhere::lines(&facts.worktrees, MAX_WORKTREES) {
        add_warning(candidates, &line);
    }
    for warning in task.warnings(true) {
        add_warning(candidates, &warning.spell(spelling));
    }
    if let Some(settlement) = Settlement::of(task, vocabulary) {
        add_warning(candidates, &settlement.way_out(task).spell(spelling));
    }
    for warning in &facts.warnings {
        add_warning(candidates, warning);
    }
    add_conflicts(candidates, task);
    add_names(
        candidates,
        Part::About,
        "Also in the folder",
        &facts.extras,
        FACTS.extra_files,
    );
}

fn add_notes_folder(candidates: &mut Candidates, task: &Task, dir: &str) {
    let mut text = format!("Saved notes from {dir}");
    let references = task.references.iter().map(|(_, file)| file);
    let names: Vec<_> = task
        .files()
        .map(|(_, file)| file)
        .chain(references)
        .map(|file| file.name())
        .collect();
    let listed = format!(" ({})", names.join(", "));
    // With little room the names go, since "Left out" gives those that matter.
    if !names.is_empty() && utf16_len(&listed) <= candidates.budget / FILE_NAMES_SHARE {
        text += &listed;
    }
    if let Some(date) = task.updated() {
        text += &format!(", last saved {date}");
    }
    text.push('.');
    candidates.add(NewLine::whole(Part::About, &one_line(&text), FACTS.notes_folder));
}

fn add_warning(candidates: &mut Candidates, warning: &str) {
    candidates.add(NewLine {
        kind: LineKind::Warning,
        marker: "Warning: ",
        ..NewLine::new(Part::About, &one_line(warning), FACTS.warning)
    });
}

/// Each side of a merge conflict is quoted on a line of its own, and neither is read as a note.
fn add_conflicts(candidates: &mut Candidates, task: &Task) {
    let conflicts = task
        .files()
        .flat_map(|(_, file)| file.doc.conflicts().iter().map(move |conflict| (file, conflict)));
    for (position, (file, conflict)) in conflicts.take(MAX_CONFLICTS).enumerate() {
        let rank = FACTS.first_conflict + FACTS.per_conflict * position as Rank;
        let title = format!("Unresolved conflict at {}:", file.place(conflict.range.start));
        let parent = candidates.add(NewLine::new(Part::About, &one_line(&title), rank));
        for markers in conflict.markers.windows(2).take(MAX_CONFLICT_SIDES) {
            let marker = match file.doc.slice(&markers[0]).chars().next() {
                Some('<') => "- Ours: ",
                Some('|') => "- Before both: ",
                _ => "- Theirs: ",
            };
            let side = conflict_side(&file.doc, markers[0].end..markers[1].start, candidates.budget);
            candidates.add(NewLine {
                parent: Some(parent),
                marker,
                ..NewLine::new(Part::About, &side, rank)
            });
        }
    }
}

fn conflict_side(doc: &Document, range: Range<usize>, budget: usize) -> String {
    let side = condense::prose(&condense::within_budget(doc.slice(&range), budget));
    if side.is_empty() {
        "(nothing)".to_owned()
    } else {
        shorten(&side, MAX_SIDE_CHARS)
    }
}
