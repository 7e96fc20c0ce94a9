//! The tasks file is the list of record. devdocs counts an item as done when its twin in the context file is, but a
//! person or an agent who reads the list itself would do the work again.

use super::{Problem, Severity, Spec, Subject};
use crate::check::subject::Remedy;
use crate::task::Item;

pub const SPEC: Spec = Spec {
    name: "unmerged-tick",
    severity: Severity::Error,
    summary: "an item is done in the context file and open in the tasks file",
    detect,
};

fn detect(subject: &Subject) -> Vec<Problem> {
    let problem = |item: &Item| {
        let message = format!(
            "{} is done in the context file, and {} here",
            item.label(),
            item.source.state.word()
        );
        subject
            .at_item(item, message)
            .run("merge the tick", subject.command("update", ""))
            .remedy(Remedy::Merge)
    };
    subject
        .task
        .checklist
        .items
        .iter()
        .filter(|item| item.state != item.source.state)
        .map(problem)
        .collect()
}
