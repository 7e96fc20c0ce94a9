//! A finished task that stays among the tasks being worked on buries them, and its notes read as the present. So does
//! an old one in which all that is left is set aside.

use super::RuleSpec;
use crate::advice::Operation;
use crate::check::age::LastChanged;
use crate::check::problem::{ArchiveReason, Problem, Remedy};
use crate::check::{Severity, Subject};
use crate::text::plural;

pub const SPEC: RuleSpec = RuleSpec {
    name: "finished-task",
    severity: Severity::Warning,
    summary: || "all is done, and the task is still in active/".into(),
    detect,
};

fn detect(subject: &Subject) -> Vec<Problem> {
    let task = subject.task;
    if task.conventions.is_foreign() {
        return Vec::new();
    }
    let Some(folder) = subject.history.live_tasks_folder(task.checklist.role) else {
        return Vec::new();
    };
    if !task.is_finished() {
        return Vec::from_iter(finished_but_for_extras(subject));
    }
    let problem = subject
        .at_top(format!("{} is finished, and still in {folder}/", task.name))
        .suggest("put it away", subject.call(Operation::Archive))
        .with_remedy(Remedy::Archive(ArchiveReason::Finished));
    vec![problem]
}

fn finished_but_for_extras(subject: &Subject) -> Option<Problem> {
    let task = subject.task;
    let doc = subject.items_doc()?;
    let unfinished = || task.checklist.items.iter().filter(|item| item.is_unfinished());
    let first = unfinished().next()?;
    let has_only_extras = unfinished().all(|item| task.checklist.is_set_aside(doc, item))
        && task.empty_phases().is_empty()
        && task.hidden_items().is_empty();
    if !has_only_extras || task.is_paused() {
        return None;
    }
    let age = LastChanged::if_long_ago(subject)?.describe(subject);
    let count = plural(unfinished().count(), "deferred or optional item");
    let problem = subject
        .at_item(first, format!("{} has only {count} left, and {age}", task.name))
        .suggest("put it away", subject.call(Operation::Archive).flag("force"))
        .suggest("to keep it for later", subject.call(Operation::Update).flag("pause"))
        .with_remedy(Remedy::Archive(ArchiveReason::Stale));
    Some(problem)
}
