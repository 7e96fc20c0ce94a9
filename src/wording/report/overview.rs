//! A report on all tasks: what needs a person, then what moved most, then the rest in ever fewer words.

use std::cmp::Reverse;

use super::lines::{headline, one_line, short};
use super::page::{Page, Style};
use super::period;
use crate::ops::report::{Movement, PeriodKind, PeriodReport, TaskReport};
use crate::task::Status;
use crate::text::plural;

/// How many things that one task waits for are named, among those of other tasks.
const MAX_WAITING_LINES: usize = 3;

/// The tasks of each section, the most important first.
#[derive(Default)]
pub struct Overview<'a> {
    urgent: Vec<&'a TaskReport>,
    moved: Vec<&'a TaskReport>,
    only_archived: Vec<&'a TaskReport>,
    deleted: Vec<&'a TaskReport>,
    unknown: Vec<&'a TaskReport>,
    still: Vec<&'a TaskReport>,
}

impl<'a> Overview<'a> {
    pub fn of(report: &'a PeriodReport) -> Self {
        let mut overview = Self::default();
        for task in &report.tasks {
            if is_urgent(task, report.period.kind) {
                overview.urgent.push(task);
            }
            match task.change {
                Movement::Changed if task.was_only_archived => overview.only_archived.push(task),
                Movement::Changed | Movement::Created => overview.moved.push(task),
                Movement::Deleted => overview.deleted.push(task),
                Movement::Unknown if task.error.is_some() => {}
                Movement::Unknown => overview.unknown.push(task),
                Movement::Unchanged => overview.still.push(task),
            }
        }
        overview.urgent.sort_by_key(|task| {
            let needs_person = task.error.is_some()
                || !task.conflicts.is_empty()
                || !task.attention.needs_person.is_empty() && has_fresh_notes(task);
            (!needs_person, !is_asked_by_handoff(task), !has_fresh_notes(task))
        });
        overview.moved.sort_by_cached_key(|task| {
            let news = &task.news;
            let whole_items = news.done.iter().filter(|done| done.item.part_of.is_none()).count();
            let notes = news.decisions.len() + news.dead_ends.len();
            Reverse((whole_items, news.done.len(), notes))
        });
        overview
    }
}

/// The notes of a task that did not move are old news, which its own line counts.
fn has_fresh_notes(task: &TaskReport) -> bool {
    task.change != Movement::Unchanged
}

fn is_asked_by_handoff(task: &TaskReport) -> bool {
    task.attention.needs_person.iter().any(|note| note.handoff.is_some())
}

fn is_urgent(task: &TaskReport, period: PeriodKind) -> bool {
    // A pull request is not about the tasks that it leaves alone, and a paused task is known to wait.
    let is_paused = task.now.as_ref().is_some_and(|now| now.status == Status::Paused);
    if task.change == Movement::Unchanged && (period == PeriodKind::Revision || is_paused) {
        return false;
    }
    let waits = &task.attention;
    let mut notes = waits.needs_person.iter().chain(&waits.blockers);
    task.error.is_some()
        || !task.conflicts.is_empty()
        || !waits.blocked_items.is_empty()
        || notes.any(|note| has_fresh_notes(task) || note.handoff.is_some())
}

impl Page {
    pub(super) fn all_tasks(&mut self, report: &PeriodReport, overview: &Overview) {
        self.push("# Task report".to_owned());
        self.push(summary(report, overview));
        self.gaps(report);
        self.section(
            "Needs attention",
            &overview.urgent,
            self.limits.tasks,
            Self::waiting_task,
        );

        let (most, others) = overview.moved.split_at(overview.moved.len().min(self.limits.entries));
        for task in most {
            self.push(format!("## {}", headline(task, false)));
            self.introduction(task);
            self.news(task);
        }
        self.is_cut |= !others.is_empty();
        let heading = if most.is_empty() { "Moved" } else { "Also moved" };
        self.section(heading, others, self.limits.tasks, |_, task| headline(task, false));
        self.only_archived(&overview.only_archived);

        let max_quiet = match self.limits.style {
            Style::Brief => self.limits.lines,
            Style::Folded | Style::Everything => self.limits.tasks,
        };
        let line = |_: &mut Self, task: &TaskReport| one_line(task);
        self.section("Deleted", &overview.deleted, max_quiet, line);
        self.section("Without a history", &overview.unknown, self.limits.tasks, line);
        self.section("Did not move", &overview.still, max_quiet, line);
    }

    fn waiting_task(&mut self, task: &TaskReport) -> String {
        let mut lines = self.attention(task, has_fresh_notes(task));
        if self.limits.style != Style::Everything {
            self.cut(&mut lines, self.limits.lines.min(MAX_WAITING_LINES));
        }
        format!("{}\n  - {}", short(&task.name), lines.join("\n  - "))
    }

    fn only_archived(&mut self, tasks: &[&TaskReport]) {
        if !tasks.is_empty() {
            let names = self.first_of(tasks, self.limits.tasks, |_, task| short(&task.name));
            self.bullets("## Only archived", &[names.join(", ")]);
        }
    }

    fn section(
        &mut self,
        heading: &str,
        tasks: &[&TaskReport],
        max: usize,
        line: impl Fn(&mut Self, &TaskReport) -> String,
    ) {
        let lines = self.first_of(tasks, max, line);
        self.bullets(&format!("## {heading}"), &lines);
    }

    /// The words for each of the first `max` tasks, and a count of the others.
    fn first_of(
        &mut self,
        tasks: &[&TaskReport],
        max: usize,
        words: impl Fn(&mut Self, &TaskReport) -> String,
    ) -> Vec<String> {
        let mut shown: Vec<String> = tasks.iter().take(max).map(|task| words(self, task)).collect();
        if tasks.len() > max {
            shown.push(self.leave_out(tasks.len() - max));
        }
        shown
    }
}

fn summary(report: &PeriodReport, overview: &Overview) -> String {
    let period = period(report);
    let moved = overview.moved.len() + overview.only_archived.len() + overview.deleted.len();
    let done: usize = overview.moved.iter().map(|task| task.news.done.len()).sum();
    if moved > 0 {
        format!(
            "{period} {} moved, with {} done.",
            plural(moved, "task"),
            plural(done, "item")
        )
    } else if report.gaps.is_empty() {
        format!("{period} No task moved.")
    } else {
        period
    }
}
