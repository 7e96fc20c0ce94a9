//! A finished task that stays in `active/` buries the live ones, and its notes go on reading as the present.

use super::{Problem, Severity, Spec, Subject};
use crate::check::Backlog;
use crate::check::subject::Remedy;

pub const SPEC: Spec = Spec {
    name: "finished-task",
    severity: Severity::Warning,
    summary: "all is done, and the task is still in active/",
    detect,
};

fn detect(subject: &Subject) -> Vec<Problem> {
    let task = subject.task;
    // A path may name a task that lives anywhere.
    let is_in_active = task
        .list_file()
        .is_some_and(|file| file.path.split('/').any(|folder| folder == "active"));
    if !is_in_active || !task.is_finished() {
        return Vec::new();
    }
    let problem = subject.at_top(format!("{} is finished, and still in active/", task.name));
    vec![
        problem
            .run("put it away", subject.command("archive", ""))
            .remedy(Remedy::Archive(Backlog::Finished)),
    ]
}
