//! A task with no items has no next step, and can never be finished. A missing plan or context file is not reported
//! while there are items: many tasks are small enough to do without, and their authors know.

use super::RuleSpec;
use crate::advice::{Operation, Value};
use crate::check::age::{LastChanged, is_over_limit};
use crate::check::problem::Problem;
use crate::check::{Severity, Subject};
use crate::markdown::inline;
use crate::task::{Role, Task};
use crate::vocabulary::open_items;

pub const SPEC: RuleSpec = RuleSpec {
    name: "incomplete",
    severity: Severity::Warning,
    summary: || "the task has no items".into(),
    detect,
};

/// How many lines at the top of a file may hold its status.
const OPENING_LINES: usize = 12;
/// A plan often comes some days before its checklist, and a small one is carried out before it needs any.
const DAYS_TO_WRITE_ITEMS: u32 = 7;

fn detect(subject: &Subject) -> Vec<Problem> {
    let task = subject.task;
    let has_items = !task.checklist.items.is_empty() || !task.hidden_items().is_empty();
    // Another workflow writes its steps some time after its spec.
    let awaits_steps = task.conventions.is_foreign() && task.file(Role::Tasks).is_none();
    if has_items || awaits_steps || task.is_paused() || says_it_is_not_planned(task) {
        return Vec::new();
    }
    if is_just_begun(subject) {
        return Vec::new();
    }
    let first_item = Value::Text("Decide the first step".to_owned());
    let problem = subject
        .at_top(format!("{} has no items, so it has no next step", task.name))
        .suggest("add one", subject.call(Operation::Update).named("add", first_item));
    if task.conventions.is_foreign() {
        return vec![problem];
    }
    vec![problem.suggest(
        "if it is only an idea so far",
        subject.call(Operation::Update).flag("pause"),
    )]
}

fn is_just_begun(subject: &Subject) -> bool {
    if let Some(begun) = subject.history.begun() {
        return !is_over_limit(subject, begun, DAYS_TO_WRITE_ITEMS);
    }
    // With no history to go by, an empty checklist from today is still being written.
    let is_from_today = LastChanged::of(subject).is_some_and(|changed| changed.date >= subject.settings.today);
    is_from_today && subject.task.file(Role::Tasks).is_some()
}

fn says_it_is_not_planned(task: &Task) -> bool {
    task.files().any(|(_, file)| {
        let mut opening = file.doc.lines().take(OPENING_LINES);
        opening.any(|line| open_items::says_not_planned(&inline::plain(file.doc.slice(&line))))
    })
}
