//! A row for each task, fitted to the screen.

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use super::{BAR_COLUMNS, TaskReport};
use crate::cli::style::{self, BOLD, DIM, ERROR, GOOD, ID, PLAIN, WARNING, bar, cell, fit, paint};
use crate::ops::status::TaskStatus;
use crate::task::{Status, elsewhere};
use crate::text::visible::without_invisible;

/// A narrow screen loses the date first, then the bar.
const MIN_SCREEN_FOR_DATE: usize = 70;
const MIN_SCREEN_FOR_BAR: usize = 50;
const GAP: &str = "  ";
const DATE_COLUMNS: usize = "2026-01-31".len() + GAP.len();
/// How much of the room that the fixed columns leave may go to the names.
const NAME_SHARE_PERCENT: usize = 60;
const UNRECOGNISED_NAMED: usize = 3;

/// The widths of the columns.
struct Columns {
    name: usize,
    has_bar: bool,
    counts: usize,
    has_date: bool,
    next: usize,
}

/// One line's cells, coloured and padded except for the date.
struct Cells<'a> {
    name: String,
    bar: String,
    counts: String,
    date: &'a str,
    next: String,
}

pub fn text(tasks: &[TaskReport], unrecognised: &[String]) -> String {
    let mut out = String::new();
    if tasks.is_empty() {
        out.push_str("No active tasks. Start one with `devdocs create NAME`.\n");
    } else {
        let columns = Columns::fitting(tasks, style::screen_width());
        out.push_str(&columns.header());
        out.extend(tasks.iter().map(|report| columns.row(&report.task)));
    }
    for TaskReport { task, warnings } in tasks {
        if let Some(why) = &task.error {
            out.push_str(&format!("{} {why}\n", paint(ERROR, "error:")));
        }
        for line in elsewhere::lines(&task.worktrees, 1) {
            out.push_str(&format!("{}: {line}\n", paint(WARNING, without_invisible(&task.name))));
        }
        out.push_str(&style::warnings(
            warnings.iter().map(|warning| format!("{}: {warning}", task.name)),
        ));
    }
    if !unrecognised.is_empty() {
        let named = unrecognised
            .iter()
            .take(UNRECOGNISED_NAMED)
            .filter_map(|path| path.rsplit('/').next());
        let names = named.collect::<Vec<_>>().join(", ");
        let more = if unrecognised.len() > UNRECOGNISED_NAMED {
            ", …"
        } else {
            ""
        };
        out.push_str(&format!(
            "{} in active/ not recognised as a task: {names}{more}\n",
            unrecognised.len()
        ));
    }
    out
}

impl Columns {
    fn fitting(tasks: &[TaskReport], screen: usize) -> Self {
        let widest_counts = tasks
            .iter()
            .map(|report| fraction(&report.task).len())
            .max()
            .unwrap_or(0);
        let counts = widest_counts.max("DONE".len());
        let has_bar = screen >= MIN_SCREEN_FOR_BAR;
        let has_date = screen >= MIN_SCREEN_FOR_DATE;
        let mut fixed = counts + 2 * GAP.len();
        if has_bar {
            fixed += BAR_COLUMNS + " ".len();
        }
        if has_date {
            fixed += DATE_COLUMNS;
        }
        let room = screen.saturating_sub(fixed);
        let widest_name = tasks.iter().map(|report| report.task.name.width()).max().unwrap_or(0);
        let name = widest_name.min(room * NAME_SHARE_PERCENT / 100).max("TASK".len());
        Self {
            name,
            has_bar,
            counts,
            has_date,
            next: room.saturating_sub(name),
        }
    }

    fn header(&self) -> String {
        self.line(Cells {
            name: paint(DIM, cell("TASK", self.name)),
            bar: paint(DIM, cell("PROGRESS", BAR_COLUMNS)),
            counts: paint(DIM, self.aligned_counts("DONE")),
            date: "NOTES",
            next: paint(DIM, fit("NEXT", self.next)),
        })
    }

    fn row(&self, task: &TaskStatus) -> String {
        let name_style = if task.status == Status::Active { BOLD } else { DIM };
        let counts = if task.counts.total == 0 {
            "-".to_owned()
        } else {
            fraction(task)
        };
        self.line(Cells {
            name: paint(name_style, cell(&without_invisible(&task.name), self.name)),
            bar: bar(task.counts.done, task.counts.total, BAR_COLUMNS),
            counts: self.aligned_counts(&counts),
            date: task.updated.as_deref().unwrap_or("-"),
            next: next_cell(task, self.next),
        })
    }

    fn aligned_counts(&self, text: &str) -> String {
        format!("{text:>width$}", width = self.counts)
    }

    fn line(
        &self,
        Cells {
            name,
            bar,
            counts,
            date,
            next,
        }: Cells,
    ) -> String {
        let bar = if self.has_bar { bar + " " } else { String::new() };
        let date = if self.has_date {
            paint(DIM, format_args!("{date:DATE_COLUMNS$}"))
        } else {
            String::new()
        };
        format!("{name}{GAP}{bar}{counts}{GAP}{date}{next}\n")
    }
}

fn fraction(task: &TaskStatus) -> String {
    format!("{}/{}", task.counts.done, task.counts.total)
}

/// A word for what is out of the ordinary, then the next item.
fn next_cell(task: &TaskStatus, mut room: usize) -> String {
    let mut painted = Vec::new();
    let mut add = |style: Style, text: &str| {
        let text = fit(text, room);
        if !text.is_empty() {
            room = room.saturating_sub(text.width() + " ".len());
            painted.push(paint(style, text));
        }
    };
    match task.status {
        _ if task.error.is_some() => add(ERROR, "unreadable"),
        Status::Archived => add(DIM, "archived"),
        Status::Finished => add(GOOD, "finished"),
        Status::Paused => add(WARNING, "paused"),
        // Side by side, the count would read as a remark on the next item.
        Status::Active if task.counts.blocked > 0 && task.next.is_some() => {
            add(ERROR, &format!("[{} blocked]", task.counts.blocked));
            add(DIM, "next:");
        }
        Status::Active if task.counts.blocked > 0 => add(ERROR, &format!("{} blocked", task.counts.blocked)),
        Status::Active if task.counts.total == 0 => add(DIM, "no checklist"),
        Status::Active if task.next.is_none() && !task.empty_phases.is_empty() => {
            add(WARNING, "no items yet:");
            add(PLAIN, &task.empty_phases[0]);
        }
        Status::Active if task.next.is_none() => add(WARNING, "hidden items"),
        Status::Active => {}
    }
    if task.status == Status::Active
        && let Some(next) = &task.next
    {
        add(ID, &next.id);
        add(PLAIN, &next.text);
    }
    painted.join(" ")
}
