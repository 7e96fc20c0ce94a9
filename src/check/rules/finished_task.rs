//! A finished task that stays among the tasks being worked on buries them, and its notes read as the present.

use super::RuleSpec;
use crate::advice::Operation;
use crate::check::problem::{ArchiveReason, Problem, Remedy};
use crate::check::{Severity, Subject};

pub const SPEC: RuleSpec = RuleSpec {
    name: "finished-task",
    severity: Severity::Warning,
    summary: || "all is done, and the task is still in active/".into(),
    detect,
};

fn detect(subject: &Subject) -> Vec<Problem> {
    let task = subject.task;
    if !task.is_finished() || task.conventions.is_foreign() {
        return Vec::new();
    }
    let Some(folder) = subject.history.live_tasks_folder(task.checklist.role) else {
        return Vec::new();
    };
    let problem = subject
        .at_top(format!("{} is finished, and still in {folder}/", task.name))
        .suggest("put it away", subject.call(Operation::Archive))
        .with_remedy(Remedy::Archive(ArchiveReason::Finished));
    vec![problem]
}
