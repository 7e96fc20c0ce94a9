//! A file with an unresolved merge conflict holds both sides at once, so its counts are wrong and writes refuse it.
//! A whole conflict inside a code fence is an example.

use super::{Problem, Severity, Spec, Subject};

pub const SPEC: Spec = Spec {
    name: "conflict-markers",
    severity: Severity::Error,
    summary: "a file holds a merge conflict",
    detect,
};

fn detect(subject: &Subject) -> Vec<Problem> {
    let conflicts = subject
        .task
        .files()
        .filter_map(|(role, file)| Some((role, file.doc.conflict()?)));
    let problem = |(role, offset)| {
        Problem::new(role, offset, "a merge conflict starts here".to_owned())
            .advise("edit the file: keep the right lines, and delete the <<<<<<<, ======= and >>>>>>> lines")
    };
    conflicts.map(problem).collect()
}
