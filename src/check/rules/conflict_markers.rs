//! A file with an unresolved merge conflict holds both sides at once, so its counts are wrong and writes refuse it.
//! A whole conflict inside a code fence is an example.

use super::RuleSpec;
use crate::check::problem::Problem;
use crate::check::{Severity, Subject};
use crate::task::conflicts::Settlement;

pub const SPEC: RuleSpec = RuleSpec {
    name: "conflict-markers",
    severity: Severity::Error,
    summary: || "a file holds a merge conflict".into(),
    detect,
};

fn detect(subject: &Subject) -> Vec<Problem> {
    let mut problems = Vec::new();
    for (role, file) in subject.task.files() {
        if let Some(offset) = file.doc.conflict() {
            let mut problem = Problem::new(role, offset, "a merge conflict starts here".to_owned());
            if let Some(settlement) = Settlement::of(subject.task, subject.settings.vocabulary) {
                problem = problem.advise(settlement.way_out(subject.task));
            } else {
                problem = problem
                    .advise("edit the file: keep the right lines, and delete the <<<<<<<, ======= and >>>>>>> lines");
            }
            problems.push(problem);
        }
    }
    problems
}
