//! A task resumes well when it says why (the plan), what is known (the context) and what is left (the items). A
//! finished one will not be resumed, so it may lack what it likes.

use super::RuleSpec;
use crate::advice::{Operation, Value};
use crate::check::problem::Problem;
use crate::check::{Severity, Subject};
use crate::task::Role;

pub const SPEC: RuleSpec = RuleSpec {
    name: "incomplete",
    severity: Severity::Warning,
    summary: || "the plan, context or tasks file is missing, or there are no items".into(),
    detect,
};

fn detect(subject: &Subject) -> Vec<Problem> {
    let task = subject.task;
    let mut problems = Vec::new();
    let missing: Vec<&str> = Role::ALL
        .into_iter()
        .filter(|&role| task.file(role).is_none())
        .map(Role::word)
        .collect();
    if !missing.is_empty() && !task.is_finished() && !task.conventions.is_foreign() {
        let problem = subject.at_top(format!("{} has no {} file", task.name, missing.join(" or ")));
        // `create` takes a name, and would start a new task if it were given a path.
        if task.argument == task.name {
            problems.push(problem.suggest("add what is missing", subject.call(Operation::Create)));
        } else {
            problems.push(problem.advise("write it beside this one"));
        }
    }
    // Another workflow writes its steps some time after its spec.
    let awaits_steps = task.conventions.is_foreign() && task.file(Role::Tasks).is_none();
    if task.checklist.items.is_empty() && task.hidden_items().is_empty() && !awaits_steps {
        let first_item = Value::Text("Decide the first step".to_owned());
        let problem = subject
            .at_top(format!("{} has no items", task.name))
            .suggest("add one", subject.call(Operation::Update).named("add", first_item));
        problems.push(problem);
    }
    problems
}
