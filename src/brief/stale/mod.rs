//! Decides what is still current, before anything is ranked. Only structure removes a note: a tick, a strike, a date, a
//! session's number. Words can mislead, so they only doubt it, and `doubt.rs` then quotes it apart, whole.
//!
//! | Evidence | File |
//! |---|---|
//! | a note's own marks and words | `marks.rs` |
//! | newer entries of a log | `log.rs` |
//! | the dates of the files | `newer.rs` |
//! | that the plan came before the work | `plan.rs` |
//! | later decisions | `overruled.rs`, `superseded.rs` |
//! | the ticks | `ticked.rs` |
//! | the checklist's own count | `counters.rs` |
//! | that items were ticked after the note was written | `age.rs` |
//!
//! Both kinds become stretches of `StaleText`, each with a `Reason`. A removed section also loses its place.

pub mod age;
mod counters;
mod file;
mod log;
mod marks;
mod newer;
mod overruled;
mod plan;
mod superseded;
mod ticked;

use self::file::WeighedFile;
use self::newer::Newest;
use self::ticked::TickEvidence;
use super::part::Part;
use super::sections::PlacedFile;
use super::stale_reason::Reason;
use crate::task::ticks::Ticks;
use crate::task::{Role, State, Task};
use crate::vocabulary::Topic;

/// Marks what is stale in each of the task's files, which come with the most trusted first.
pub fn weigh(files: &mut [PlacedFile], task: &Task) {
    let evidence = tick_evidence(task);
    let has_checklist = !task.checklist.items.is_empty() && task.checklist.role != Role::Plan;
    let overridden = superseded::overridden(task);
    let mut newest = Newest::default();
    let mut chosen_options = Vec::new();
    for placed in files {
        let mut file = WeighedFile::new(placed);
        marks::weigh(&mut file);
        superseded::weigh(&mut file, &overridden);
        newest.session = newest.session.max(log::last_session(&file));
        let keeps_log = log::weigh(&mut file, newest.session);
        if file.is_frozen_plan() {
            if is_started(task) || newest.has_state {
                plan::drop_present(&mut file);
            }
            if has_checklist {
                plan::drop_what_checklist_holds(&mut file, &evidence.ticks);
            }
            overruled::weigh(&mut file, &chosen_options);
        } else {
            chosen_options.extend(overruled::chosen_options(&file));
        }
        evidence.weigh(&mut file);
        if has_checklist {
            counters::weigh(&mut file);
        }
        newest.weigh(&mut file, keeps_log);
    }
}

/// Marks what is stale in a handoff. `is_superseded` says that the task's notes were saved after it.
pub fn weigh_handoff(handoff: &mut PlacedFile, is_superseded: bool, task: &Task) {
    let mut file = WeighedFile::new(handoff);
    marks::weigh(&mut file);
    if is_superseded {
        for section in file.sections() {
            if file.places[section].topic == Some(Topic::Next) {
                file.drop_section(section, Reason::NewerNotes);
            }
            file.drop_entries(section, |_, entry| {
                (Part::of_label(entry) == Some(Part::Next)).then_some(Reason::NewerNotes)
            });
        }
    }
    tick_evidence(task).weigh(&mut file);
}

fn is_started(task: &Task) -> bool {
    task.checklist.items.iter().any(|item| item.state == State::Done)
}

fn tick_evidence(task: &Task) -> TickEvidence<'_> {
    let ticks = Ticks::new(task);
    TickEvidence {
        has_work_begun: ticks.has_work_begun(),
        is_finished: task.is_finished(),
        ticks,
    }
}
