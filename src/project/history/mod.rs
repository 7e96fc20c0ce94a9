//! What git's history says about the project's tasks. Each command asks in its own way: the brief reads a few commits
//! in a hurry, `report` follows the tasks' folders through a period, and `check` may need all of the log.

pub mod for_brief;
pub mod for_check;
pub mod for_recap;
pub mod for_report;

/// How to get the history that a shallow clone lacks.
pub const UNSHALLOW: &str = "run `git fetch --unshallow`, or set `fetch-depth: 0` (GitHub) or `GIT_DEPTH: 0` (GitLab)";
