//! Whose turn it is in a task, so that a loop which runs an agent neither spins nor stops early.

use anyhow::Result;

use super::Context;
use crate::brief::Attention;
use crate::project::{discover, knowledge};
use crate::task::{Standing, State, Status, Task};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    /// The task is finished, and no request is open.
    Nobody,
    Agent,
    /// Only a person can move the task on.
    Person,
}

/// `typed` is the task's name or path.
pub fn of_task(context: &Context, typed: &str) -> Result<Turn> {
    let project = &context.project;
    let location = discover::named(&context.env, project, typed)?;
    let task = location.load(project)?;
    let handoff = knowledge::handoff(project, &location);
    let handoff = handoff.as_ref().map(|(file, block)| (file, block));
    let attention = Attention::of(&task, handoff, &project.config.sections);
    // An open question is no request: nobody was asked to answer it.
    let has_request = attention.needs_person.iter().any(|note| note.is_request);
    Ok(match task.status() {
        Status::Archived => Turn::Nobody,
        Status::Paused => Turn::Person,
        Status::Finished if has_request => Turn::Person,
        Status::Finished => Turn::Nobody,
        Status::Active => in_unfinished(&task, has_request || !attention.blockers.is_empty()),
    })
}

/// The checklist says what can be done. A request or a noted blocker decides only where it has no item to offer.
fn in_unfinished(task: &Task, is_waiting: bool) -> Turn {
    let mut items = task.checklist.items.iter();
    let is_blocked = items.any(|item| {
        item.state == State::Blocked && item.is_unfinished() && task.standing_of(item) != Standing::SetAside
    });
    let has_phase_to_plan = !task.empty_phases().is_empty();
    let can_go_on = match task.next_item().map(|next| task.standing_of(next)) {
        // A definition of done cannot be met while some of the work is blocked.
        Some(Standing::Criterion) => !is_blocked,
        // Whether work that was put off is taken up or dropped is for a person to say.
        Some(Standing::SetAside) => has_phase_to_plan && !is_blocked && !is_waiting,
        Some(_) => true,
        None => {
            let is_unplanned = has_phase_to_plan || task.checklist.items.is_empty();
            is_unplanned && !is_blocked && !is_waiting
        }
    };
    if can_go_on { Turn::Agent } else { Turn::Person }
}
