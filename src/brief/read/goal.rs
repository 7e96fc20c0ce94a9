//! Each file may sum the task up. One account is the goal, and the others are ordinary notes.

use crate::brief::part::Part;
use crate::brief::rank::DELAYS;
use crate::brief::sections::{PlacedFile, has_text};
use crate::task::{Role, Task};
use crate::vocabulary::Topic;

/// The least of these is the goal. Fields are compared in order, and `false` comes before `true`.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct GoalPreference {
    lacks_own_heading: bool,
    is_reference: bool,
    /// The plan comes first.
    role: Role,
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
                place.delay = DELAYS.second_goal;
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
        if place.part != Some(Part::Goal) || !has_text(doc, section) {
            continue;
        }
        // "What to test (summary)" sums up its own subject, not the task.
        let is_list = doc.body(section)[0].is_bullet();
        let is_only_summary = place.topic != Some(Topic::Goal);
        if place.has_plain_heading || !is_only_summary || !is_list {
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
