//! The answers to `check`'s questions, from git and the disk. Each file's facts come from its own repository, and the
//! number of git processes does not depend on the number of tasks.
//!
//! `ProjectHistory` lasts for one run, and holds what its tasks share. `TaskHistory` answers for one task.

mod bulk_edits;
mod disk;
mod gaps;
mod last_change;
mod mention;
mod namesakes;
mod repos;
mod since;
mod task;
mod versions;

use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;
use jiff::Timestamp;
use jiff::civil::Date;

pub use task::TaskHistory;

use self::bulk_edits::BulkEdits;
use self::disk::DiskCache;
use self::namesakes::Namesakes;
use self::repos::Repos;
use self::since::ChangedFiles;
use crate::advice::Spelling;
use crate::project::Project;
use crate::sys::Env;

/// All that one run of `check` has learnt from git and the disk.
pub struct ProjectHistory<'a> {
    env: &'a Env,
    project: &'a Project,
    repos: Repos<'a>,
    disk: DiskCache<'a>,
    bulk_edits: BulkEdits,
    namesakes: Namesakes,
    /// What has changed since a revision, if the run is limited to that.
    since: Option<ChangedFiles>,
    /// Whether a task was dated by its files' times.
    used_file_times: AtomicBool,
    /// Whether `since` left out a task of which git cannot say if it has changed.
    passed_over_untracked: AtomicBool,
}

impl<'a> ProjectHistory<'a> {
    /// Starts git, which works while the caller lists the tasks. `spelling` names the `since` option in an error.
    pub fn start(env: &'a Env, project: &'a Project, since: Option<&str>, spelling: &dyn Spelling) -> Result<Self> {
        let repos = Repos::start(project);
        let since = match since {
            Some(revision) => Some(ChangedFiles::read(repos.searched(), revision, spelling)?),
            None => None,
        };
        Ok(Self {
            env,
            project,
            repos,
            disk: DiskCache::new(project),
            bulk_edits: BulkEdits::default(),
            namesakes: Namesakes::default(),
            since,
            used_file_times: AtomicBool::new(false),
            passed_over_untracked: AtomicBool::new(false),
        })
    }

    /// What the answers so far had to do without, each with its cure. A git that hung is an error, since nobody can say
    /// what it would have found.
    pub fn gaps(&self) -> Result<Vec<String>> {
        let mut notes = gaps::describe(self.project, &self.repos, self.used_file_times.load(Ordering::Relaxed))?;
        if self.passed_over_untracked.load(Ordering::Relaxed) {
            notes.push(gaps::UNTRACKED_IN_NO_RANGE.to_owned());
        }
        Ok(notes)
    }

    /// The user's date at a time that is given in seconds since 1970.
    fn date_at(&self, seconds: i64) -> Option<Date> {
        let zone = self.env.now().time_zone().clone();
        Some(Timestamp::from_second(seconds).ok()?.to_zoned_datetime(zone).date())
    }
}
