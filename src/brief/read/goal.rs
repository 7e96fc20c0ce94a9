//! Each file may sum the task up. One account is the goal, and the others are ordinary notes.

use crate::brief::part::Part;
use crate::brief::place::{PlacedFile, has_text};
use crate::brief::rank::DELAYS;
use crate::task::Role;
use crate::vocabulary::Topic;

/// The least of these is the goal. Fields are compared in order, and `false` comes before `true`.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct GoalPreference {
    lacks_own_heading: bool,
    /// The plan comes first.
    role: Role,
    lacks_plain_heading: bool,
    is_list: bool,
    is_only_summary: bool,
    section: usize,
}

pub fn keep_one(files: &mut [PlacedFile]) {
    let chosen = files.iter().flat_map(goals_in).min();
    for file in files {
        for (section, place) in file.places.iter_mut().enumerate() {
            place.may_give_goal = chosen.is_none();
            let is_chosen = chosen
                .as_ref()
                .is_some_and(|goal| goal.role == file.role && goal.section == section);
            if place.part == Some(Part::Goal) && !is_chosen {
                place.move_to_catch_all(file.catch_all);
                place.delay = DELAYS.second_goal;
            }
        }
    }
}

fn goals_in(file: &PlacedFile) -> Vec<GoalPreference> {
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
                lacks_own_heading: !place.has_own_heading,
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
