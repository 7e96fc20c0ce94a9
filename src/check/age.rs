//! When a task last changed, from its history and from the dates that are written in it.

use jiff::civil::Date;

use super::history::TaskAge;
use super::subject::Subject;
use crate::text::plural;

/// Today is never too long ago, or nothing could satisfy a limit of 0.
pub const MIN_LIMIT_DAYS: u32 = 1;
/// How far ahead a written date may be, because of time zones.
const GRACE_DAYS: i64 = 1;

#[derive(Clone, Copy)]
pub struct LastChanged {
    pub date: Date,
    /// Where the date comes from, in words.
    evidence: &'static str,
}

impl LastChanged {
    /// `None` if neither git nor the notes can tell.
    pub fn of(subject: &Subject) -> Option<Self> {
        let written = || subject.task.updated().filter(|&date| has_come(subject, date));
        let (date, evidence) = match subject.history.age() {
            TaskAge::Uncommitted => (subject.settings.today, "last modified"),
            TaskAge::Committed { authored, committed } => match written_long_before(subject, authored) {
                Some(date) => (date, "committed late, written date"),
                None => (amended(subject, authored, committed), "last commit"),
            },
            TaskAge::Modified(date) => (written().map_or(date, |written| written.max(date)), "last modified"),
            TaskAge::Unknown => (written()?, "written date"),
        };
        Some(Self { date, evidence })
    }

    /// The last change, if it is `max_age_days` ago or more.
    pub fn if_long_ago(subject: &Subject) -> Option<Self> {
        Self::of(subject).filter(|changed| is_over_limit(subject, changed.date, subject.settings.max_age_days))
    }

    /// The rest of a sentence that begins with the task's name.
    pub fn describe(self, subject: &Subject) -> String {
        let days = plural(subject.days_since(self.date) as usize, "day");
        format!("has not changed for {days} ({} {})", self.evidence, self.date)
    }
}

/// The notes' own date, if they lay uncommitted since. Agents often write a wrong year or month, so history must bear
/// the date out. That is asked only where the answer makes the task stale.
fn written_long_before(subject: &Subject, authored: Date) -> Option<Date> {
    let is_old = |date| is_over_limit(subject, date, subject.settings.max_age_days);
    if is_old(authored) {
        return None;
    }
    let written = subject.task.updated()?;
    let written = subject
        .task
        .reviewed()
        .map_or(written, |reviewed| reviewed.max(written));
    (is_old(written) && subject.history.may_date_from(written)).then_some(written)
}

/// An amended commit keeps its author date, as a rebased one does. Only a date in the notes that lies between the
/// commit's two shows that it took in later work.
fn amended(subject: &Subject, authored: Date, committed: Date) -> Date {
    if committed <= authored {
        return authored;
    }
    let was_committed = |date: Date| subject.days_since(committed) - subject.days_since(date) <= GRACE_DAYS;
    let written = [subject.task.updated(), subject.task.reviewed()].into_iter().flatten();
    written.filter(|&date| was_committed(date)).fold(authored, Date::max)
}

/// A mistyped year must not keep a task fresh.
pub fn has_come(subject: &Subject, date: Date) -> bool {
    subject.days_since(date) >= -GRACE_DAYS
}

pub fn is_over_limit(subject: &Subject, date: Date, limit: u32) -> bool {
    subject.days_since(date) >= i64::from(limit.max(MIN_LIMIT_DAYS))
}
