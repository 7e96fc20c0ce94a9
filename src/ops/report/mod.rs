//! What happened to the tasks in a period, or to one task in its whole life. It compares the files at the start of the
//! period with those on disk, and stores nothing.

mod handoffs;
mod period;
mod task;

use anyhow::Result;
use serde::Serialize;

use self::handoffs::PeriodHandoffs;
pub use self::period::{Period, PeriodKind};
use self::period::{SINCE, unreadable};
use self::task::News;
pub use self::task::{Credit, DoneItem, ListedItem, Movement, Progress, TaskReport};
use super::Context;
use crate::advice::advice;
use crate::brief::Attention;
use crate::error::ErrorKind;
use crate::project::history::UNSHALLOW;
use crate::project::history::for_report::{self, Earlier, Past, Tick};
use crate::project::knowledge::SharedHandoffs;
use crate::project::{Location, discover, listing};
use crate::report::Changes;
use crate::sys::parallel;
use crate::task::Task;
use crate::task::requests::latest_with_requests;
use crate::vocabulary::Topic;

pub struct ReportRequest<'a> {
    /// A task's name or path.
    pub task: Option<&'a str>,
    /// A revision or a date.
    pub since: Option<&'a str>,
    pub all: bool,
}

#[derive(Serialize)]
pub struct PeriodReport {
    /// The task that was asked for.
    pub task: Option<String>,
    pub period: Period,
    /// What cannot be known, and why.
    pub gaps: Vec<String>,
    pub tasks: Vec<TaskReport>,
    /// Whether its text may be of any length.
    #[serde(skip)]
    pub shows_all: bool,
}

pub fn run(context: &Context, request: &ReportRequest) -> Result<PeriodReport> {
    let project = &context.project;
    let mut period = Period::new(context, request.since, request.task.is_some())?;
    let named = match request.task {
        Some(typed) => Some(discover::named(&context.env, project, typed)?),
        None => {
            project.require_root(&context.env)?;
            None
        }
    };
    let listing = match &named {
        Some(task) => listing::TaskListing {
            tasks: vec![task.clone()],
            ..Default::default()
        },
        None => listing::list(project, true)?,
    };
    let listed = listing.tasks.len();
    let mut locations = listing.tasks;
    // A folder that cannot be listed was not deleted.
    locations.extend(listing.unreadable.iter().map(|(location, _)| location.clone()));

    let mut gaps = Vec::new();
    let mut past = None;
    match for_report::repository(project, named.as_ref()).map(|git| (git.head(), git)) {
        Some((Ok(head), git)) => {
            let span = period.span(&git, head, &mut gaps)?;
            past = Some(Past::read(project, &git, &span, &locations, named.as_ref()).map_err(unreadable)?);
            period.base = span.base;
        }
        Some((Err(explained), _)) if request.since.is_some() => return Err(unreadable(explained)),
        Some((Err(explained), _)) => gaps.push(format!("Who did what, and when, is not known: {}.", explained.reason)),
        None if request.since.is_some() => {
            let message = format!(
                "{} needs a git repository, and the notes are in none",
                context.spelling.argument(&SINCE)
            );
            return Err(ErrorKind::NotFound.error(message, advice!["run it without ", SINCE]));
        }
        None => gaps.push("The notes are in no git repository, so who did what, and when, is not known.".to_owned()),
    }

    let reporter = Reporter {
        context,
        past: past.as_ref(),
        shared_handoffs: SharedHandoffs::read(project),
        period_handoffs: PeriodHandoffs::new(context, &period, named.as_ref()),
        is_one_task: named.is_some(),
        is_whole_life: period.kind == PeriodKind::Life,
    };
    let numbered: Vec<(usize, &Location)> = locations[..listed].iter().enumerate().collect();
    let reports = parallel::map(&numbered, |&(index, location)| reporter.report(index, location));
    let mut tasks = Vec::new();
    for report in reports {
        tasks.extend(report?);
    }
    for (location, why) in listing.unreadable {
        tasks.push(reporter.unread(&location, why));
    }
    if let Some(past) = &past {
        if named.is_none() {
            tasks.extend(reporter.deleted(past));
        }
        gaps.extend(gaps_in(&tasks));
    }
    Ok(PeriodReport {
        task: named.map(|task| task.name),
        period,
        gaps,
        tasks,
        shows_all: request.all,
    })
}

/// What a repository could not say of these tasks.
fn gaps_in(tasks: &[TaskReport]) -> Option<String> {
    if tasks
        .iter()
        .any(|task| task.change == Movement::Unknown && task.error.is_none())
    {
        let gap = "Git has no readable history of some notes: they are ignored, in another repository, or missing from a partial clone.";
        return Some(gap.to_owned());
    }
    let mut credits = tasks.iter().flat_map(|task| &task.news.done).map(|done| &done.credit);
    credits
        .any(|credit| credit.by.is_none() && !credit.uncommitted)
        .then(|| format!("This clone does not say who did some items. If it is shallow, {UNSHALLOW}."))
}

struct Reporter<'a> {
    context: &'a Context,
    past: Option<&'a Past<'a>>,
    shared_handoffs: SharedHandoffs,
    period_handoffs: PeriodHandoffs<'a>,
    is_one_task: bool,
    is_whole_life: bool,
}

impl Reporter<'_> {
    /// `None` for a task that lay in the archive all along.
    fn report(&self, index: usize, location: &Location) -> Result<Option<TaskReport>> {
        let project = &self.context.project;
        let earlier = self.past.map_or(Earlier::NotInGit, |past| past.earlier(index));
        let is_compared = self.is_one_task || matches!(earlier, Earlier::Absent | Earlier::Was(_));
        if location.archived && !is_compared {
            return Ok(None);
        }
        let loaded = if is_compared {
            location.load(project)
        } else {
            location.load_summary(project)
        };
        let now = match loaded {
            Ok(task) => task,
            Err(error) if self.is_one_task => return Err(error),
            Err(error) => return Ok(Some(self.unread(location, format!("{error:#}")))),
        };
        let change = match earlier {
            Earlier::Unchanged => Movement::Unchanged,
            Earlier::Absent => Movement::Created,
            Earlier::Was(_) => Movement::Changed,
            Earlier::NotInGit | Earlier::Unreadable => Movement::Unknown,
        };
        let mut report = TaskReport::standing(self.context, location, &now, change);
        let logs = self.shared_handoffs.logs_of(project, location);
        let handoff = latest_with_requests(&logs, &project.config.sections);
        let handoff = handoff.as_ref().map(|(file, block)| (*file, block));
        report.attention = Attention::of(&now, handoff, &project.config.sections);
        match &earlier {
            Earlier::Was(then) => self.compare(&mut report, index, Some(then), &now),
            Earlier::Unchanged => report.then = report.now.clone(),
            _ if self.is_whole_life || change == Movement::Created => self.compare(&mut report, index, None, &now),
            _ => {}
        }
        let then = if let Earlier::Was(then) = &earlier {
            Some(&**then)
        } else {
            None
        };
        report.handoffs = self.period_handoffs.summary(&logs, location, then);
        // A handoff in the project's file changes nothing in the task's folder.
        if report.handoffs.count > 0 && report.change == Movement::Unchanged {
            report.change = Movement::Changed;
        }
        if self.is_one_task || matches!(report.change, Movement::Created | Movement::Changed) {
            report.introduce(self.context, &now);
        }
        let is_old_news = location.archived && report.change == Movement::Unchanged && !self.is_one_task;
        Ok((!is_old_news).then_some(report))
    }

    fn compare(&self, report: &mut TaskReport, index: usize, then: Option<&Task>, now: &Task) {
        let changes = Changes::between(then, now, &self.context.project.config.sections);
        report.then = then.map(Progress::of);
        if let Some(then) = then
            && changes.is_empty()
            && !self.past.is_some_and(|past| past.has_new_handoff(index))
        {
            report.was_only_archived = now.archived && !then.archived;
            if then.name == now.name && then.status() == now.status() {
                report.change = Movement::Unchanged;
            }
        }
        let ticks = match self.past {
            Some(past) => past.ticks(index, now, &changes.done),
            None => vec![Tick::Unknown; changes.done.len()],
        };
        report.news = News::new(self.context, changes, &ticks, then, now);
        if let Some(past) = self.past {
            let news = &mut report.news;
            let predates_ticks = |topic| past.note_predates(&ticks, index, now, topic);
            news.state_predates_ticks = news.state.is_some() && predates_ticks(Topic::State);
            news.next_steps_predate_ticks = news.next_steps.is_some() && predates_ticks(Topic::Next);
        }
    }

    fn unread(&self, location: &Location, why: String) -> TaskReport {
        TaskReport {
            error: Some(why),
            ..TaskReport::bare(self.context, location, Movement::Unknown)
        }
    }

    fn deleted(&self, past: &Past) -> Vec<TaskReport> {
        let reports = past.deleted().map(|(location, task)| TaskReport {
            then: task.as_ref().map(Progress::of),
            ..TaskReport::bare(self.context, location, Movement::Deleted)
        });
        reports.collect()
    }
}
