//! When a task was last worked on, by which agent and on which branch. Git is not asked.

use std::collections::HashMap;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use serde::{Serialize, Serializer};

use crate::journal::{Entry, Head};
use crate::project::state::journals::Journals;
use crate::project::state::sessions;
use crate::project::{Location, Project};
use crate::sys::Env;
use crate::text::visible::printable;

const HOUR: i64 = 60 * 60;
/// From a date's start in UTC, the seconds in which it is that day in some time zone.
const DAY_ANYWHERE: std::ops::Range<i64> = -14 * HOUR..36 * HOUR;
/// Notes that are older than this are placed well enough by their date, which spares asking the disk.
const TIMED_FOR_SECONDS: i64 = 72 * HOUR;

#[derive(Clone, Default, Serialize)]
pub struct Activity {
    pub last_active: Option<Moment>,
    pub agent: Option<String>,
    pub branch: Option<String>,
}

#[derive(Clone, Copy)]
pub enum Moment {
    /// In seconds since 1970.
    Time(i64),
    Day(Date),
}

impl Moment {
    fn seconds(self) -> i64 {
        match self {
            Self::Time(seconds) => seconds,
            Self::Day(date) => {
                let start = TimeZone::UTC.to_timestamp(date.at(0, 0, 0, 0));
                start.map_or(0, Timestamp::as_second)
            }
        }
    }
}

impl Serialize for Moment {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Time(seconds) => serializer.collect_str(&Timestamp::from_second(*seconds).unwrap_or_default()),
            Self::Day(date) => serializer.collect_str(date),
        }
    }
}

impl Activity {
    pub(super) fn of_entry(entry: &Entry) -> Self {
        let shown = |name: &String| printable(name).into_owned();
        Self {
            last_active: Some(Moment::Time(entry.at)),
            agent: (!entry.agent.is_empty()).then(|| shown(&entry.agent)),
            branch: entry.place.branch.as_ref().map(shown),
        }
    }

    /// Greater is later.
    pub fn recency(&self) -> Option<i64> {
        self.last_active.map(Moment::seconds)
    }

    /// Counts a change of the notes too, and returns whether that is the latest activity.
    pub(super) fn add(&mut self, changed: Option<Moment>) -> bool {
        let is_latest = changed.map(Moment::seconds) > self.recency();
        if is_latest {
            self.last_active = changed;
        }
        is_latest
    }
}

/// When the task's files were written, to the minute.
pub fn last_written(env: &Env, location: &Location) -> Option<Moment> {
    let idle_minutes = location.modified()?.elapsed().unwrap_or_default().as_secs() / 60;
    Some(Moment::Time(env.unix_time().saturating_sub_unsigned(idle_minutes * 60)))
}

/// A checkout gives every file a new time, so that counts only on the day that the notes name, or where they name none.
pub fn last_change(env: &Env, location: &Location, updated: Option<Date>) -> Option<Moment> {
    let Some(day) = updated.map(Moment::Day) else {
        return last_written(env, location);
    };
    let start = day.seconds();
    if env.unix_time() - start < TIMED_FOR_SECONDS
        && let Some(time) = last_written(env, location)
        && DAY_ANYWHERE.contains(&(time.seconds() - start))
    {
        return Some(time);
    }
    Some(day)
}

/// What the journals say of a repository's latest sessions.
pub struct LastSessions {
    by_task: HashMap<String, Activity>,
    /// The ids, the latest first.
    pub without_task: Vec<String>,
}

impl LastSessions {
    pub fn read(env: &Env, project: &Project) -> Self {
        let journals = Journals::new(env, project);
        let mut by_task = HashMap::new();
        let mut without_task = Vec::new();
        for Head { session, tasks, .. } in journals.heads() {
            match tasks.last() {
                None => without_task.push(session),
                Some(task) if by_task.contains_key(&task.identity) => {}
                Some(task) => {
                    if let Some(entry) = journals.last_entry(&session) {
                        by_task.insert(task.identity.clone(), Activity::of_entry(&entry));
                    }
                }
            }
        }
        Self { by_task, without_task }
    }

    pub fn of_task(&self, project: &Project, location: &Location) -> Activity {
        if self.by_task.is_empty() {
            return Activity::default();
        }
        let found = self.by_task.get(&sessions::identity(project, location));
        found.cloned().unwrap_or_default()
    }
}
