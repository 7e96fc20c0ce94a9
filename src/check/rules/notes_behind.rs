//! When the work moves on and the notes do not, the next session resumes from a state that no longer exists. Commits
//! to the task's key files are the evidence. In a run that is limited to the changes since a revision, one change is
//! enough, since a pull request should bring its notes along.
//!
//! The rule is off by default. Key files are often shared with other work, or only there to be read, and nothing in a
//! commit tells for sure which task it served.

use super::RuleSpec;
use crate::advice::{Argument, advice};
use crate::check::problem::Problem;
use crate::check::{Severity, Subject};
use crate::task::{Role, Status};
use crate::text::plural;

pub const SPEC: RuleSpec = RuleSpec {
    name: "notes-behind",
    severity: Severity::Off,
    summary: || format!("key files changed in {MIN_COMMITS} commits since the task did").into(),
    detect,
};

const MIN_COMMITS: usize = 5;

fn detect(subject: &Subject) -> Vec<Problem> {
    let paths = subject.key_paths();
    let changes = subject.history.key_file_changes(&paths);
    let Some(&first) = changes.changed.first() else {
        return Vec::new();
    };
    let is_behind = changes.in_range || (changes.commits >= MIN_COMMITS && !subject.is_bystander);
    if !is_behind || subject.task.status() != Status::Active {
        return Vec::new();
    }

    let files = match changes.changed.len() - 1 {
        0 => paths[first].to_owned(),
        others => format!("{} and {}", paths[first], plural(others, "other key file")),
    };
    let in_commits = match changes.commits {
        0 => String::new(),
        count => format!(" in {}", plural(count, "commit")),
    };
    let message = format!(
        "{files} changed{in_commits} since the notes of {} did",
        subject.task.name
    );
    let occasion = match &changes.latest_commit {
        Some(commit) => format!("after commit {commit}"),
        None => format!("after the change to {}", paths[first]),
    };
    let problem = Problem::new(Role::Context, subject.key_files()[first].mention.range.start, message)
        .suggest("if the notes still hold", subject.confirm_notes(&occasion))
        .advise(advice![
            "otherwise bring them up to date, with ",
            Argument::Flag("done"),
            ", ",
            Argument::Flag("state"),
            " or ",
            Argument::Flag("next")
        ]);
    vec![problem]
}
