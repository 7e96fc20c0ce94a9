//! A task resumes well when it says why (the plan), what is known (the context) and what is left (the items). A
//! finished one will not be resumed, so it may lack what it likes.

use super::{Problem, Severity, Spec, Subject};
use crate::task::Role;

pub const SPEC: Spec = Spec {
    name: "incomplete",
    severity: Severity::Warning,
    summary: "the plan, context or tasks file is missing, or there are no items",
    detect,
};

fn detect(subject: &Subject) -> Vec<Problem> {
    let (task, mut problems) = (subject.task, Vec::new());
    let missing: Vec<&str> = Role::ALL
        .into_iter()
        .filter(|&role| task.file(role).is_none())
        .map(Role::word)
        .collect();
    if !missing.is_empty() && !task.is_finished() {
        let problem = subject.at_top(format!("{} has no {} file", task.name, missing.join(" or ")));
        // `create` takes a name, and would start a new task if it were given a path.
        problems.push(if task.argument == task.name {
            problem.run("add what is missing", subject.command("create", ""))
        } else {
            problem.advise("write it beside this one")
        });
    }
    if task.checklist.items.is_empty() && task.hidden_items().is_empty() {
        let problem = subject.at_top(format!("{} has no items", task.name));
        problems.push(problem.run("add one", subject.command("update", "--add 'Decide the first step'")));
    }
    problems
}
