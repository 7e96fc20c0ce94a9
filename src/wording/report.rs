//! A report as Markdown for GitHub. Whatever a user wrote goes through `github::text`.

use std::collections::{BTreeMap, HashSet};

use crate::brief::WaitingNote;
use crate::markdown::{github, inline};
use crate::ops::report::{Credit, Movement, PeriodKind, PeriodReport, Progress, TaskReport};
use crate::ops::view::ItemView;
use crate::sys::parallel;
use crate::task::{State, Status, ids};
use crate::text::{and_more, plural, progress};

/// How many of the tasks that did not move are listed.
const MAX_STILL_TASKS: usize = 30;
/// How many blockers, and how many questions, are quoted from each task's notes in a report on all tasks.
const MAX_WAITING_NOTES: usize = 3;
const MAX_ITEM_CHARS: usize = 200;
const SHORT_COMMIT_DIGITS: usize = 7;

/// Blocks of Markdown, which blank lines will part.
#[derive(Default)]
struct Page(Vec<String>);

pub fn markdown(report: &PeriodReport) -> String {
    let mut page = Page::default();
    match &report.tasks[..] {
        [task] if report.task.is_some() => page.one_task(report, task),
        _ => page.all_tasks(report),
    }
    page.0.join("\n\n") + "\n"
}

impl Page {
    fn one_task(&mut self, report: &PeriodReport, task: &TaskReport) {
        let is_whole_life = report.period.kind == PeriodKind::Life;
        self.0.push(format!("# {}", headline(task, is_whole_life)));
        self.introduction(task);
        self.0.push(match task.change {
            Movement::Unchanged => format!("{} It did not move.", period(report)),
            _ => period(report),
        });
        self.gaps(report);
        self.list("Needs attention", attention(task, usize::MAX));
        self.news(task);
    }

    fn all_tasks(&mut self, report: &PeriodReport) {
        let with = |change| report.tasks.iter().filter(move |task| task.change == change);
        let mut moved: Vec<&TaskReport> = with(Movement::Changed).chain(with(Movement::Created)).collect();
        moved.sort_by_cached_key(|task| (attention(task, MAX_WAITING_NOTES).is_empty(), &task.name));
        self.0.push("# Task report".to_owned());
        let moved_count = moved.len() + with(Movement::Deleted).count();
        let done: usize = moved.iter().map(|task| task.news.done.len()).sum();
        self.0.push(if moved_count > 0 {
            format!(
                "{} {} moved, with {} done.",
                period(report),
                plural(moved_count, "task"),
                plural(done, "item")
            )
        } else if report.gaps.is_empty() {
            format!("{} No task moved.", period(report))
        } else {
            period(report)
        });
        self.gaps(report);

        let mut urgent = Vec::new();
        for task in &report.tasks {
            // A pull request is not about the tasks that it leaves alone, and a paused task is known to wait.
            let is_paused = task.now.as_ref().is_some_and(|now| now.status == Status::Paused);
            if task.change != Movement::Unchanged || report.period.kind != PeriodKind::Revision && !is_paused {
                let name = github::text(&task.name);
                // The notes of a task that did not move are old news, which its own line counts.
                let has_moved = task.change != Movement::Unchanged;
                let lines = attention(task, if has_moved { MAX_WAITING_NOTES } else { 0 });
                if !lines.is_empty() {
                    urgent.push(format!("{name}\n  - {}", lines.join("\n  - ")));
                }
            }
        }
        self.section("Needs attention", urgent);
        for part in parallel::map(&moved, |task| Self::of_moved_task(task)) {
            self.0.extend(part.0);
        }
        self.section("Deleted", with(Movement::Deleted).map(one_line).collect());
        let unknown = with(Movement::Unknown).filter(|task| task.error.is_none());
        self.section("Without a history", unknown.map(one_line).collect());
        let mut still: Vec<String> = with(Movement::Unchanged).map(one_line).collect();
        if still.len() > MAX_STILL_TASKS {
            let left_out = still.split_off(MAX_STILL_TASKS).len();
            still.push(and_more(left_out));
        }
        self.section("Did not move", still);
    }

    fn of_moved_task(task: &TaskReport) -> Self {
        let mut page = Self(vec![format!("## {}", headline(task, false))]);
        page.introduction(task);
        page.news(task);
        page
    }

    fn gaps(&mut self, report: &PeriodReport) {
        for gap in &report.gaps {
            self.0.push(format!("> {}", github::text(gap)));
        }
    }

    fn introduction(&mut self, task: &TaskReport) {
        self.field("Goal", task.goal.as_deref());
        let Some(diagnosis) = &task.diagnosis else { return };
        self.field("Cause", diagnosis.cause.as_deref().or(Some("not stated in the notes")));
        if diagnosis.cause.is_none() {
            self.field("Last hypothesis", diagnosis.last_hypothesis.as_deref());
        }
    }

    fn news(&mut self, task: &TaskReport) {
        let news = &task.news;
        let items = |items: &[ItemView]| items.iter().map(item).collect();
        let notes = |notes: &[String]| notes.iter().map(|note| github::text(note)).collect();
        let is_over = task
            .now
            .as_ref()
            .is_some_and(|now| matches!(now.status, Status::Finished | Status::Archived));
        self.field("State", news.state.as_deref());

        let mut by_credit: BTreeMap<_, Vec<String>> = BTreeMap::new();
        for done in &news.done {
            let order = (done.credit.uncommitted, &done.credit.date, done_label(&done.credit));
            by_credit.entry(order).or_default().push(item(&done.item));
        }
        for ((_, _, label), lines) in by_credit {
            self.list(&label, lines);
        }
        self.list("Started", items(&news.started));
        self.list("Reopened", items(&news.reopened));
        self.list("No longer blocked", items(&news.unblocked));
        // All of a new task's items are new, and its progress says how many they are.
        if task.then.is_some() {
            self.list("Added", items(&news.added));
        }
        self.list("Dropped", items(&news.dropped));
        self.list("Removed from the checklist", items(&news.removed));
        // A done item is shown in its new words already.
        let shown: HashSet<&str> = news.done.iter().map(|done| done.item.id.as_str()).collect();
        let reworded = news.reworded.iter().filter(|new| !shown.contains(new.item.id.as_str()));
        let reworded = reworded.map(|new| format!("{} (was: {})", item(&new.item), item_text(&new.was)));
        self.list("Reworded or replaced", reworded.collect());
        self.list("Decisions", notes(&news.decisions));
        self.list("Superseded decisions", notes(&news.superseded));
        self.list("Dead ends", notes(&news.dead_ends));
        if !is_over {
            self.field("Next steps", news.next_steps.as_deref());
        }
        if let Some(next) = next_item(task) {
            self.0.push(format!("**Next item:** {next}"));
        }
    }

    fn field(&mut self, label: &str, plain: Option<&str>) {
        if let Some(plain) = plain {
            self.0.push(format!("**{label}:** {}", github::text(plain)));
        }
    }

    fn list(&mut self, label: &str, lines: Vec<String>) {
        self.bullets(&format!("**{label}:**"), lines);
    }

    fn section(&mut self, heading: &str, lines: Vec<String>) {
        self.bullets(&format!("## {heading}"), lines);
    }

    fn bullets(&mut self, first_line: &str, lines: Vec<String>) {
        if !lines.is_empty() {
            self.0.push(
                lines
                    .into_iter()
                    .fold(first_line.to_owned(), |block, line| block + "\n- " + &line),
            );
        }
    }
}

fn period(report: &PeriodReport) -> String {
    let period = &report.period;
    let since = github::text(period.since.as_deref().unwrap_or_default());
    match period.kind {
        PeriodKind::Life => format!("From its start to {}.", period.until),
        PeriodKind::Date => format!("From {since} to {}.", period.until),
        PeriodKind::Revision => {
            let base = period.base.as_deref().unwrap_or_default();
            format!("Since {since} ({}).", base.get(..SHORT_COMMIT_DIGITS).unwrap_or(base))
        }
    }
}

fn counted(state: &Progress) -> String {
    match state.counts.total {
        0 => "no items".to_owned(),
        total => progress(state.counts.done, total),
    }
}

/// "auth: 3 of 5 done, was 1 of 4 (renamed from login, paused)"
fn headline(task: &TaskReport, is_whole_life: bool) -> String {
    let mut line = github::text(&task.name);
    let Some(now) = task.now.as_ref().or(task.then.as_ref()) else {
        return line;
    };
    line.push_str(&format!(": {}", counted(now)));
    let mut remarks = Vec::new();
    if task.change == Movement::Created && !is_whole_life {
        remarks.push("new".to_owned());
    }
    if let Some(then) = &task.then {
        if counted(then) != counted(now) {
            line.push_str(&format!(", was {} of {}", then.counts.done, then.counts.total));
        }
        if then.name != now.name {
            remarks.push(format!("renamed from {}", github::text(&then.name)));
        }
        if then.status != Status::Active && then.status != now.status && now.status != Status::Archived {
            remarks.push(format!("no longer {}", then.status.word()));
        }
    }
    if now.status != Status::Active {
        remarks.push(now.status.word().to_owned());
    }
    if !remarks.is_empty() {
        line.push_str(&format!(" ({})", remarks.join(", ")));
    }
    line
}

fn one_line(task: &TaskReport) -> String {
    let mut line = headline(task, false);
    if !task.attention.blocked_items.is_empty() {
        line.push_str(&format!("; {} blocked", task.attention.blocked_items.len()));
    }
    if !task.attention.blockers.is_empty() {
        line.push_str(&format!("; {}", plural(task.attention.blockers.len(), "blocker")));
    }
    if !task.attention.needs_person.is_empty() {
        line.push_str(&format!("; {} for a person", task.attention.needs_person.len()));
    }
    if let Some(next) = next_item(task) {
        line.push_str(&format!("; next: {next}"));
    }
    line
}

/// An item that is blocked is not what comes next.
fn next_item(task: &TaskReport) -> Option<String> {
    task.next.as_ref().filter(|next| next.state != State::Blocked).map(item)
}

/// What the task waits for. A handoff's requests and blocked items are always named, but of the notes' questions and
/// blockers only `max_notes` each, since notes that are kept by hand gather many.
fn attention(task: &TaskReport, max_notes: usize) -> Vec<String> {
    let labelled = |label: &str, plain: &str| format!("**{label}:** {}", github::text(plain));
    let listed = |label: &str, notes: &[WaitingNote]| {
        let (of_handoff, of_notes): (Vec<_>, Vec<_>) = notes.iter().partition(|note| note.handoff.is_some());
        let shown = of_handoff.iter().chain(of_notes.iter().take(max_notes));
        let mut lines: Vec<String> = shown.map(|note| labelled(label, &note.text)).collect();
        if max_notes > 0 && of_notes.len() > max_notes {
            lines.push(and_more(of_notes.len() - max_notes));
        }
        lines
    };
    let mut lines = Vec::from_iter(task.error.iter().map(|error| labelled("cannot be read", error)));
    lines.extend(task.conflicts.iter().map(|place| labelled("merge conflict", place)));
    lines.extend(listed("needs a person", &task.attention.needs_person));
    for blocked in &task.attention.blocked_items {
        let item = named_item(&blocked.id, &blocked.text);
        lines.push(match &blocked.reason {
            Some(reason) => format!("**blocked:** {item} ({})", item_text(reason)),
            None => format!("**blocked:** {item}"),
        });
    }
    lines.extend(listed("blocker", &task.attention.blockers));
    lines
}

fn done_label(credit: &Credit) -> String {
    match (&credit.by, &credit.date) {
        (Some(by), Some(date)) => format!("Done by {} on {date}", github::text(by)),
        _ if credit.uncommitted => "Done, not yet committed".to_owned(),
        _ => "Done".to_owned(),
    }
}

fn item(item: &ItemView) -> String {
    named_item(&item.id, &item.text)
}

/// An id that devdocs derived means nothing to someone who reads the files, so only a written one is shown.
fn named_item(id: &str, text: &str) -> String {
    if ids::looks_derived(id) {
        item_text(text)
    } else {
        item_text(&format!("{id} {text}"))
    }
}

fn item_text(plain: &str) -> String {
    github::text(&inline::shorten(plain, MAX_ITEM_CHARS))
}
