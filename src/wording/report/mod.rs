//! A report as Markdown for GitHub. Whatever a user wrote goes through `github::text`.

mod entry;
mod lines;
mod overview;
mod page;

use self::lines::{headline, short};
use self::overview::Overview;
use self::page::{Limits, Page, fits_a_pull_request, fits_two_screens};
use crate::markdown::github;
use crate::ops::report::{Movement, PeriodKind, PeriodReport, TaskReport};

const SHORT_COMMIT_DIGITS: usize = 7;

/// The fullest page that fits, unless all was asked for.
pub fn markdown(report: &PeriodReport) -> String {
    let only_task = report.tasks.first().filter(|_| report.task.is_some());
    let overview = Overview::of(report);
    let write = |limits| {
        let mut page = Page::new(limits);
        match only_task {
            Some(task) => page.one_task(report, task),
            None => page.all_tasks(report, &overview),
        }
        if page.is_cut {
            page.push("Shortened: `devdocs report --all` gives everything.".to_owned());
        }
        page.markdown()
    };
    if report.shows_all {
        return write(Limits::NONE);
    }
    let mut markdown = String::new();
    for limits in Limits::narrowing(only_task.is_some()) {
        markdown = write(limits);
        if fits_a_pull_request(&markdown) && (only_task.is_some() || fits_two_screens(&markdown)) {
            break;
        }
    }
    markdown
}

impl Page {
    fn one_task(&mut self, report: &PeriodReport, task: &TaskReport) {
        let is_whole_life = report.period.kind == PeriodKind::Life;
        self.push(format!("# {}", headline(task, is_whole_life)));
        self.introduction(task);
        self.push(match task.change {
            Movement::Unchanged => format!("{} It did not move.", period(report)),
            _ => period(report),
        });
        self.gaps(report);
        let lines = self.attention(task, true);
        self.list("Needs attention", lines);
        self.news(task);
    }

    fn gaps(&mut self, report: &PeriodReport) {
        for gap in &report.gaps {
            self.push(format!("> {}", github::text(gap)));
        }
    }
}

fn period(report: &PeriodReport) -> String {
    let period = &report.period;
    let since = short(period.since.as_deref().unwrap_or_default());
    match period.kind {
        PeriodKind::Life => format!("From its start to {}.", period.until),
        PeriodKind::Date => format!("From {since} to {}.", period.until),
        PeriodKind::Revision => {
            let base = period.base.as_deref().unwrap_or_default();
            format!("Since {since} ({}).", base.get(..SHORT_COMMIT_DIGITS).unwrap_or(base))
        }
    }
}
