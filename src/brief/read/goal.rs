//! Each file may sum the task up. One account is the goal, and the others are ordinary notes.

use crate::brief::part::Part;
use crate::brief::sections::{PlacedFile, has_words};
use crate::markdown::Kind;
use crate::task::{Role, Task};
use crate::vocabulary::Topic;

/// Where Spec Kit and Kiro keep what was read before planning.
const RESEARCH_FILE: &str = "research.md";

/// The least of these is the goal. Fields are compared in order, and `false` comes before `true`.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct GoalPreference {
    lacks_own_heading: bool,
    /// The plan comes first, whatever its file is called.
    role: Role,
    is_reference: bool,
    lacks_plain_heading: bool,
    is_list: bool,
    is_only_summary: bool,
    section: usize,
    file: usize,
}

pub fn keep_one(files: &mut [PlacedFile], task: &Task) {
    // The task's references follow its own files.
    let own_count = task.files().count();
    let is_in_field = has_goal_field(task);
    let mut goals = Vec::new();
    for (index, file) in files.iter().enumerate() {
        // Only a goal that was saved in the notes comes before the field in which the task's workflow keeps it.
        if !is_in_field || file.role == Role::Context {
            goals.extend(goals_in(file, index, index >= own_count));
        }
    }
    let chosen = goals.into_iter().min();
    for (index, file) in files.iter_mut().enumerate() {
        for (section, place) in file.places.iter_mut().enumerate() {
            place.may_give_goal = chosen.is_none() && index < own_count;
            let is_chosen = chosen
                .as_ref()
                .is_some_and(|goal| goal.file == index && goal.section == section);
            if place.part == Some(Part::Goal) && !is_chosen {
                place.move_to_catch_all(file.catch_all);
            }
        }
    }
}

fn has_goal_field(task: &Task) -> bool {
    let (Some(field), Some(plan)) = (task.conventions.goal_field, task.file(Role::Plan)) else {
        return false;
    };
    plan.doc.text().lines().any(|line| line.starts_with(field))
}

fn goals_in(file: &PlacedFile, index: usize, is_reference: bool) -> Vec<GoalPreference> {
    let doc = &file.file.doc;
    let mut goals = Vec::new();
    for (section, place) in file.places.iter().enumerate() {
        if place.part != Some(Part::Goal) || is_research(file, section) {
            continue;
        }
        let Some(first) = doc.body(section).iter().find(|block| has_words(block)) else {
            continue;
        };
        let is_table = matches!(first.kind, Kind::Row { .. });
        let is_list = first.is_bullet();
        let is_only_summary = place.topic != Some(Topic::Goal);
        // A list under "What to test (summary)", or under the checklist's "Summary", sums up that and not the task.
        let has_own_subject = is_only_summary && is_list && (!place.has_plain_heading || file.role == Role::Tasks);
        if !is_table && !has_own_subject {
            goals.push(GoalPreference {
                lacks_own_heading: !place.has_own_heading || is_reference,
                is_reference,
                file: index,
                role: file.role,
                lacks_plain_heading: !place.has_plain_heading,
                is_list,
                is_only_summary,
                section,
            });
        }
    }
    goals
}

/// The overview of some research says what was read, not what the task is for.
fn is_research(file: &PlacedFile, section: usize) -> bool {
    let mut around = file.file.doc.ancestry(section);
    file.file.name() == RESEARCH_FILE || around.any(|outer| file.places[outer].topic == Some(Topic::Findings))
}
