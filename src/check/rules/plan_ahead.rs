//! Ticks in the plan are not merged, since the plan is the blueprint as it was approved. One that is ahead of the
//! checklist usually means that progress was recorded in the wrong file.

use super::{Problem, Severity, Spec, Subject};
use crate::task::{Role, State, context_boxes, items};

pub const SPEC: Spec = Spec {
    name: "plan-ahead",
    severity: Severity::Warning,
    summary: "an open item is ticked in the plan",
    detect,
};

fn detect(subject: &Subject) -> Vec<Problem> {
    let checklist = &subject.task.checklist;
    let Some(plan) = subject.task.file(Role::Plan).filter(|_| checklist.role != Role::Plan) else {
        return Vec::new();
    };
    let boxes = items::boxes(&plan.doc);
    if boxes.iter().all(|written| written.state != State::Done) {
        return Vec::new();
    }
    let mut problems = Vec::new();
    for (index, written) in context_boxes::pairs(&checklist.items, &boxes) {
        let item = &checklist.items[index];
        if written.state == State::Done && !item.state.is_closed() {
            let place = format!("{}:{}", plan.name(), plan.doc.line_number(written.mark.start));
            let problem = subject
                .at_item(
                    item,
                    format!("{} is {} here, and ticked at {place}", item.label(), item.state.word()),
                )
                .run("if it is done", subject.set_state("--done", &[item]))
                .advise("otherwise clear the box in the plan");
            problems.push(problem);
        }
    }
    problems
}
