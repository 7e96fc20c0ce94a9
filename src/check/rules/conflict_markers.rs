//! A file with an unresolved merge conflict holds both sides at once, so its counts are wrong and writes refuse it.
//! A whole conflict inside a code fence is an example.

use super::RuleSpec;
use crate::check::problem::Problem;
use crate::check::{Severity, Subject};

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
            let problem = Problem::new(role, offset, "a merge conflict starts here".to_owned())
                .advise("edit the file: keep the right lines, and delete the <<<<<<<, ======= and >>>>>>> lines");
            problems.push(problem);
        }
    }
    problems
}
