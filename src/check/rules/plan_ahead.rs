//! Ticks in the plan are not merged, since the plan stays as it was approved. One that is ahead of the
//! checklist usually means that progress was recorded in the wrong file.

use super::RuleSpec;
use crate::check::problem::Problem;
use crate::check::{Severity, Subject};
use crate::task::{Item, Role, State, context_boxes, items};

pub const SPEC: RuleSpec = RuleSpec {
    name: "plan-ahead",
    severity: Severity::Warning,
    summary: || "an open item is ticked in the plan".into(),
    detect,
};

/// So many ticks have one cause, such as a plan that ticks its aims, and are one finding.
const TICKS_OF_A_HABIT: usize = 4;

fn detect(subject: &Subject) -> Vec<Problem> {
    let checklist = &subject.task.checklist;
    if checklist.role == Role::Plan || subject.task.conventions.is_foreign() {
        return Vec::new();
    }
    let Some(plan) = subject.task.file(Role::Plan) else {
        return Vec::new();
    };
    let plan_boxes = items::boxes(&plan.doc);
    // Most plans have no tick, which spares pairing their boxes with the items.
    if plan_boxes.iter().all(|plan_box| plan_box.state != State::Done) {
        return Vec::new();
    }
    let mut ahead = Vec::new();
    for (index, plan_box) in context_boxes::pairs(&checklist.items, &plan_boxes) {
        let item = &checklist.items[index];
        if plan_box.state != State::Done || !item.is_unfinished() {
            continue;
        }
        let place = format!("{}:{}", plan.name(), plan.doc.line_number(plan_box.mark.start));
        let message = format!("{} is {} here, and ticked at {place}", item.label(), item.state.word());
        let problem = subject.at_item(item, message);
        if !subject.is_allowed(SPEC.name, problem.role, problem.offset) {
            ahead.push((item, problem));
        }
    }
    if ahead.len() < TICKS_OF_A_HABIT {
        let advised = |(item, problem): (&Item, Problem)| {
            problem
                .suggest("if it is done", subject.set_state("done", &[item]))
                .advise("otherwise clear the box in the plan")
        };
        return ahead.into_iter().map(advised).collect();
    }
    let items: Vec<&Item> = ahead.into_iter().map(|(item, _)| item).collect();
    let message = format!("{} unfinished items are ticked in {}", items.len(), plan.name());
    let problem = subject
        .at_item(items[0], message)
        .suggest("if they are done", subject.set_state("done", &items))
        .advise("otherwise clear their boxes in the plan");
    vec![problem]
}
