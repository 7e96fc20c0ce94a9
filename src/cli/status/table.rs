//! The rows of tasks and sessions, in columns that fit the screen.

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use super::BAR_COLUMNS;
use crate::cli::style::{BOLD, DIM, ERROR, GOOD, ID, PLAIN, WARNING, bar, cell, fit, paint};
use crate::ops::overview::everywhere::SessionRow;
use crate::ops::overview::{Activity, Moment, Row};
use crate::task::{Counts, Status};
use crate::text::visible::without_invisible;

const GAP: &str = "  ";
/// Each row starts with a mark or a space, and a space.
const MARGIN: usize = 2;
/// The bar, and then the ends of long names, give way to keep this much for the next item.
const MIN_NEXT_COLUMNS: usize = 24;
/// For this much the branch and the agent go, and then the time.
const LEAST_NEXT_COLUMNS: usize = 12;
const CRAMPED_NAME_COLUMNS: usize = 16;
/// How much of the screen a name or a branch may take.
const NAME_PERCENT: usize = 30;
const BRANCH_PERCENT: usize = 15;

/// One line, before it is fitted.
pub struct Cells {
    needs_person: bool,
    name: (Style, String),
    counts: Option<Counts>,
    branch: String,
    agent: String,
    time: String,
    next: Vec<(Style, String)>,
}

/// The widths of the columns. One that is left out has none.
pub struct Columns {
    name: usize,
    bar: usize,
    counts: usize,
    branch: usize,
    agent: usize,
    time: usize,
    screen: usize,
}

impl Cells {
    /// `branch` is the one that is checked out, and `now` is in seconds since 1970.
    pub fn of_task(row: &Row, branch: Option<&str>, now: i64) -> Self {
        let task = &row.task;
        let name_style = if task.status == Status::Active { BOLD } else { DIM };
        Self {
            needs_person: row.needs_person(),
            name: (name_style, without_invisible(&task.name)),
            counts: (task.counts.total > 0).then_some(task.counts),
            next: next_words(row),
            ..Self::of_activity(&row.activity, branch, now)
        }
    }

    pub fn of_session(session: &SessionRow, now: i64) -> Self {
        Self {
            next: vec![(PLAIN, session.about.clone())],
            ..Self::of_activity(&session.activity, None, now)
        }
    }

    fn of_activity(activity: &Activity, branch: Option<&str>, now: i64) -> Self {
        Self {
            needs_person: false,
            name: (DIM, "(no task)".to_owned()),
            counts: None,
            branch: activity.branch.as_deref().or(branch).unwrap_or("-").to_owned(),
            agent: activity.agent.as_deref().unwrap_or("-").to_owned(),
            time: match activity.last_active {
                Some(Moment::Time(seconds)) => age(now.saturating_sub(seconds)),
                Some(Moment::Day(date)) => date.to_string(),
                None => "-".to_owned(),
            },
            next: Vec::new(),
        }
    }

    fn fraction(&self) -> String {
        match self.counts {
            Some(counts) => format!("{}/{}", counts.done, counts.total),
            None => "-".to_owned(),
        }
    }
}

impl Columns {
    pub fn fitting(lines: &[&Cells], screen: usize, with_branch_and_agent: bool) -> Self {
        let widest = |title: &str, most: usize, width_of: fn(&Cells) -> usize| {
            let widest = lines.iter().map(|cells| width_of(cells)).max().unwrap_or(0);
            widest.min(most).max(title.len())
        };
        let mut columns = Self {
            name: widest("TASK", screen * NAME_PERCENT / 100, |cells| cells.name.1.width()),
            bar: BAR_COLUMNS,
            counts: widest("DONE", screen, |cells| cells.fraction().len()),
            branch: 0,
            agent: 0,
            time: widest("ACTIVE", screen, |cells| cells.time.len()),
            screen,
        };
        if with_branch_and_agent {
            columns.branch = widest("BRANCH", screen * BRANCH_PERCENT / 100, |cells| cells.branch.width());
            columns.agent = widest("AGENT", screen, |cells| cells.agent.width());
        }
        if columns.next() < MIN_NEXT_COLUMNS {
            columns.bar = 0;
        }
        while columns.next() < MIN_NEXT_COLUMNS && columns.name > CRAMPED_NAME_COLUMNS {
            columns.name -= 1;
        }
        if columns.next() < LEAST_NEXT_COLUMNS {
            columns.agent = 0;
            columns.branch = 0;
        }
        if columns.next() < LEAST_NEXT_COLUMNS {
            columns.time = 0;
        }
        columns
    }

    /// The room that is left for the last column.
    fn next(&self) -> usize {
        let widths = [self.name, self.bar, self.counts, self.branch, self.agent, self.time];
        let used: usize = widths
            .iter()
            .filter(|&&width| width > 0)
            .map(|width| width + GAP.len())
            .sum();
        self.screen.saturating_sub(MARGIN + used)
    }

    pub fn header(&self) -> String {
        let titles = [
            cell("TASK", self.name),
            cell("PROGRESS", self.bar),
            format!("{:>width$}", "DONE", width = self.counts),
            cell("BRANCH", self.branch),
            cell("AGENT", self.agent),
            cell("ACTIVE", self.time),
            fit("NEXT", self.next()),
        ];
        format!("  {}\n", paint(DIM, joined(titles)))
    }

    pub fn line(&self, cells: &Cells) -> String {
        let mark = if cells.needs_person {
            paint(ERROR, "!")
        } else {
            " ".to_owned()
        };
        let progress = match cells.counts {
            Some(counts) if self.bar > 0 => bar(counts.done, counts.total, self.bar),
            _ => " ".repeat(self.bar),
        };
        let last_work = [
            cell(&cells.branch, self.branch),
            cell(&cells.agent, self.agent),
            cell(&cells.time, self.time),
        ];
        let line = joined([
            paint(cells.name.0, cell(&cells.name.1, self.name)),
            progress,
            format!("{:>width$}", cells.fraction(), width = self.counts),
            painted(DIM, &joined(last_work)),
            fitted(&cells.next, self.next()),
        ]);
        format!("{mark} {line}\n")
    }
}

fn joined(cells: impl IntoIterator<Item = String>) -> String {
    let cells: Vec<String> = cells.into_iter().filter(|cell| !cell.is_empty()).collect();
    cells.join(GAP)
}

/// Nothing stays nothing, without colour codes.
fn painted(style: Style, text: &str) -> String {
    if text.is_empty() {
        String::new()
    } else {
        paint(style, text)
    }
}

fn fitted(words: &[(Style, String)], mut room: usize) -> String {
    let mut shown = Vec::new();
    for (style, text) in words {
        let text = fit(text, room);
        if !text.is_empty() {
            room = room.saturating_sub(text.width() + " ".len());
            shown.push(paint(*style, text));
        }
    }
    shown.join(" ")
}

fn age(seconds: i64) -> String {
    let minutes = seconds / 60;
    let hours = minutes / 60;
    match (minutes, hours) {
        (..=0, _) => "now".to_owned(),
        (_, 0) => format!("{minutes}m ago"),
        (_, 1..48) => format!("{hours}h ago"),
        _ => format!("{}d ago", hours / 24),
    }
}

/// The next item, or a word for why there is none.
fn next_words(row: &Row) -> Vec<(Style, String)> {
    let task = &row.task;
    let word = |style, text: &str| vec![(style, text.to_owned())];
    match (task.status, &task.next) {
        _ if task.error.is_some() => word(ERROR, "unreadable"),
        (Status::Archived, _) => word(DIM, "archived"),
        (Status::Finished, _) => word(GOOD, "finished"),
        (Status::Paused, _) => word(WARNING, "paused"),
        (Status::Active, Some(next)) => vec![(ID, next.id.clone()), (PLAIN, next.text.clone())],
        _ if task.counts.blocked > 0 => word(ERROR, &format!("{} blocked", task.counts.blocked)),
        _ if task.has_unfinished_parts => word(DIM, "in its parts"),
        _ if task.counts.total == 0 => word(DIM, "no checklist"),
        _ => match task.empty_phases.first() {
            Some(phase) => vec![(WARNING, "no items yet:".to_owned()), (PLAIN, phase.clone())],
            None => word(WARNING, "hidden items"),
        },
    }
}
