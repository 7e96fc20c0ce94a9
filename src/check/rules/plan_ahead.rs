//! Ticks in the plan are not merged, since the plan stays as it was approved. One that is ahead of the
//! checklist usually means that progress was recorded in the wrong file.

use super::RuleSpec;
use crate::check::problem::Problem;
use crate::check::{Severity, Subject};
use crate::task::{Role, State, context_boxes, items};

pub const SPEC: RuleSpec = RuleSpec {
    name: "plan-ahead",
    severity: Severity::Warning,
    summary: || "an open item is ticked in the plan".into(),
    detect,
};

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
    let mut problems = Vec::new();
    for (index, plan_box) in context_boxes::pairs(&checklist.items, &plan_boxes) {
        let item = &checklist.items[index];
        if plan_box.state != State::Done || !item.is_unfinished() {
            continue;
        }
        let place = format!("{}:{}", plan.name(), plan.doc.line_number(plan_box.mark.start));
        let message = format!("{} is {} here, and ticked at {place}", item.label(), item.state.word());
        let problem = subject
            .at_item(item, message)
            .suggest("if it is done", subject.set_state("done", &[item]))
            .advise("otherwise clear the box in the plan");
        problems.push(problem);
    }
    problems
}
