//! What the other worktrees add to an overview: their blocks and requests, and the tasks that only they have.
//!
//! What a worktree merely inherited is left out, since it may have been settled or put away here since.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::activity::{LastSessions, last_written};
use super::{Reason, Row, waiting};
use crate::ops::status::TaskStatus;
use crate::project::knowledge::SharedHandoffs;
use crate::project::state::sessions::identity;
use crate::project::worktrees::{Checkout, OtherWorktrees};
use crate::project::{Location, listing};
use crate::sys::Env;
use crate::task::Task;

pub struct OtherCopies<'a> {
    worktrees: &'a OtherWorktrees<'a>,
    /// In the order of the worktrees' checkouts.
    listings: Vec<CheckoutTasks<'a>>,
}

struct CheckoutTasks<'a> {
    checkout: &'a Checkout,
    /// The project's folder there, as it is shown here.
    path: String,
    handoffs: SharedHandoffs,
    by_identity: BTreeMap<String, Location>,
}

impl<'a> OtherCopies<'a> {
    /// What cannot be read is passed over: that is for its own worktree to report.
    pub fn list(worktrees: &'a OtherWorktrees<'a>) -> Self {
        let list = |checkout: &'a Checkout| {
            let theirs = &checkout.project;
            let tasks = listing::list(theirs, false).unwrap_or_default().tasks.into_iter();
            CheckoutTasks {
                checkout,
                path: worktrees.project.display_path(&theirs.dir),
                handoffs: SharedHandoffs::read(theirs),
                by_identity: tasks.map(|task| (identity(theirs, &task), task)).collect(),
            }
        };
        Self {
            worktrees,
            listings: worktrees.checkouts.iter().map(list).collect(),
        }
    }

    /// Adds to the row of a task that is here too.
    pub fn add_to(&self, env: &Env, row: &mut Row, location: &Location, task: &Task) {
        if task.archived {
            return;
        }
        let comparison = self.worktrees.compare_all(location, task);
        row.task.worktrees = comparison.ahead;
        let identity = identity(self.worktrees.project, location);
        for (listing, is_unchanged) in self.listings.iter().zip(comparison.unchanged) {
            let Some(copy) = listing.by_identity.get(&identity) else {
                continue;
            };
            if is_unchanged && !waiting::may_have_handoff(copy, &listing.handoffs) {
                continue;
            }
            let Ok(there) = copy.load_summary(&listing.checkout.project) else {
                continue;
            };
            let known = row.waiting.len();
            self.add_reasons(row, listing, copy, &there);
            let is_ahead = row.task.worktrees.iter().any(|ahead| ahead.path == listing.path);
            if is_ahead || row.waiting.len() > known {
                // The files have been worked on there, so their time is not that of a checkout.
                let is_latest = row.activity.add(last_written(env, copy));
                if is_latest || row.activity.branch.is_none() {
                    row.activity.branch = listing.checkout.branch();
                }
            }
        }
    }

    fn add_reasons(&self, row: &mut Row, listing: &CheckoutTasks, copy: &Location, there: &Task) {
        let mut reasons = waiting::reasons(&listing.checkout.project, copy, there, &listing.handoffs);
        reasons.retain(|reason| row.waiting.iter().all(|known| known.text != reason.text));
        let mut new_lines = HashMap::new();
        for reason in reasons {
            let new_in_file = new_lines
                .entry(reason.file.clone())
                .or_insert_with(|| self.worktrees.new_lines(listing.checkout, &reason.file));
            if new_in_file.contains(&reason.line) {
                row.waiting.push(Reason {
                    worktree: Some(listing.path.clone()),
                    ..reason
                });
            }
        }
    }

    /// A row for each task that is not here. Of several copies it shows the latest, or one that needs a person.
    pub fn only_there(&self, env: &Env, sessions: &LastSessions, here: &[Location]) -> Vec<Row> {
        let ours = self.worktrees.project;
        let here: HashSet<String> = here.iter().map(|task| identity(ours, task)).collect();
        let urgency = |row: &Row| (row.needs_person(), row.activity.recency());
        let mut rows: BTreeMap<&str, Row> = BTreeMap::new();
        for listing in &self.listings {
            for (identity, copy) in &listing.by_identity {
                if !here.contains(identity)
                    && let Some(row) = self.row_of(env, sessions, listing, copy)
                    && rows
                        .get(identity.as_str())
                        .is_none_or(|best| urgency(&row) > urgency(best))
                {
                    rows.insert(identity, row);
                }
            }
        }
        rows.into_values().collect()
    }

    fn row_of(&self, env: &Env, sessions: &LastSessions, listing: &CheckoutTasks, copy: &Location) -> Option<Row> {
        let CheckoutTasks { checkout, .. } = listing;
        let task = copy.load_summary(&checkout.project).ok()?;
        let status = TaskStatus::new(&checkout.project, copy, &task);
        let mut row = Row::of(env, &checkout.project, copy, status, sessions);
        row.waiting = waiting::reasons(&checkout.project, copy, &task, &listing.handoffs);
        let mut files = task.files().map(|(_, file)| file.path.as_str());
        let is_their_work = files.any(|file| !self.worktrees.new_lines(checkout, file).is_empty());
        let is_new = |reason: &Reason| self.worktrees.new_lines(checkout, &reason.file).contains(&reason.line);
        if !is_their_work && !row.waiting.iter().any(is_new) {
            return None;
        }
        row.activity.add(last_written(env, copy));
        row.only_in = Some(listing.path.clone());
        row.activity.branch = checkout.branch();
        Some(row)
    }
}
