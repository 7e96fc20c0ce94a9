//! The tasks file is the list of record. devdocs counts an item as done when its copy in the context file is, but a
//! person or an agent who reads the list itself would do the work again.

use super::RuleSpec;
use crate::advice::Operation;
use crate::check::problem::{Problem, Remedy};
use crate::check::{Severity, Subject};

pub const SPEC: RuleSpec = RuleSpec {
    name: "unmerged-tick",
    severity: Severity::Error,
    summary: || "an open item is ticked in the context file".into(),
    detect,
};

fn detect(subject: &Subject) -> Vec<Problem> {
    let mut problems = Vec::new();
    for item in &subject.task.checklist.items {
        let written = item.source.state;
        if item.state == written {
            continue;
        }
        let message = format!(
            "{} is done in the context file, and {} here",
            item.label(),
            written.word()
        );
        let problem = subject
            .at_item(item, message)
            .suggest("merge the tick", subject.call(Operation::Update))
            .with_remedy(Remedy::MergeTicks);
        problems.push(problem);
    }
    problems
}
