//! When the work moves on and the notes do not, the next session resumes from a state that no longer exists. Commits
//! to the task's key files are the evidence. With `--since`, one change is enough, since a pull request should bring
//! its notes along.

use super::{Problem, Severity, Spec, Subject};
use crate::task::{Role, Status};
use crate::text::plural;

pub const SPEC: Spec = Spec {
    name: "notes-behind",
    severity: Severity::Warning,
    summary: "key files changed in 5 commits since the task did; with --since, at all",
    detect,
};

const COMMITS: usize = 5;

fn detect(subject: &Subject) -> Vec<Problem> {
    let paths = subject.key_paths();
    let behind = subject.history.behind(&paths);
    let Some(&first) = behind.paths.first() else {
        return Vec::new();
    };
    if behind.commits < COMMITS && !behind.in_range || subject.task.status() != Status::Active {
        return Vec::new();
    }
    let mut changed: Vec<&str> = behind.paths.iter().map(|&index| paths[index]).collect();
    changed.sort_unstable();
    changed.dedup();
    let others = match changed.len() - 1 {
        0 => String::new(),
        count => format!(" and {}", plural(count, "other key file")),
    };
    let commits = if behind.commits > 0 {
        format!(" in {}", plural(behind.commits, "commit"))
    } else {
        String::new()
    };
    let message = format!(
        "{}{others} changed{commits} since the notes of {} did",
        paths[first], subject.task.name
    );
    let occasion = match &behind.latest {
        Some(commit) => format!("after commit {commit}"),
        None => format!("after the change to {}", paths[first]),
    };
    let problem = Problem::new(Role::Context, subject.key_files()[first].mention.range.start, message)
        .run("if the notes still hold", subject.confirm(&occasion))
        .advise("otherwise bring them up to date, with --done, --state or --next");
    vec![problem]
}
