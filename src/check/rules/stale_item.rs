//! An agent that resumes an abandoned task is misled by it. A task is stale when work is left and none of its files
//! has changed for `max_age_days`. In a task that does change, an item is stale when it has stood doing or blocked
//! for `max_doing_days` with no review. Paused tasks and what is set aside never are.

use std::collections::HashSet;

use jiff::SignedDuration;
use jiff::civil::Date;

use super::RuleSpec;
use crate::advice::Operation;
use crate::check::age::{LastChanged, MIN_LIMIT_DAYS, has_come, is_over_limit};
use crate::check::problem::{ArchiveReason, Problem, Remedy};
use crate::check::subject::HOURS_PER_DAY;
use crate::check::{Answer, Severity, Subject, TaskAge};
use crate::markdown::Document;
use crate::task::{Checklist, Item, State, heading_status};
use crate::text::plural;

pub const SPEC: RuleSpec = RuleSpec {
    name: "stale-item",
    severity: Severity::Error,
    summary: || "no change for 30 days; or doing or blocked for 14".into(),
    detect,
};

/// How much of a phase's heading is compared between versions.
const MAX_HEADING_BYTES: usize = 300;

fn detect(subject: &Subject) -> Vec<Problem> {
    let task = subject.task;
    let items = &task.checklist.items;
    // A task with no items is not finished either, and is offered as work like any other.
    let has_work = items.is_empty() || items.iter().any(Item::is_unfinished) || !task.empty_phases().is_empty();
    if task.is_paused() || !has_work {
        return Vec::new();
    }
    let Some(changed) = LastChanged::of(subject) else {
        return Vec::from_iter(undated_task(subject));
    };
    if is_over_limit(subject, changed.date, subject.settings.max_age_days) {
        return Vec::from_iter(stale_task(subject, changed));
    }
    let untracked_since = if matches!(subject.history.age(), TaskAge::Modified(_)) {
        Some(changed.date)
    } else {
        None
    };
    stuck_items(subject, untracked_since)
        .into_iter()
        .map(|item| describe_stuck(subject, item))
        .collect()
}

fn stale_task(subject: &Subject, changed: LastChanged) -> Option<Problem> {
    let occasion = format!("on {}", subject.settings.today);
    let problem = whole_task_problem(subject, &changed.describe(subject))?
        .suggest("if the notes still hold", subject.confirm_notes(&occasion))
        .suggest("to shelve it", subject.call(Operation::Update).flag("pause"));
    if subject.task.conventions.is_foreign() {
        // Archiving belongs to the task's own tool.
        return Some(problem.with_remedy(Remedy::Review));
    }
    let problem = problem
        .suggest("to give it up", subject.call(Operation::Archive).flag("force"))
        .with_remedy(Remedy::Archive(ArchiveReason::Stale));
    Some(problem)
}

fn undated_task(subject: &Subject) -> Option<Problem> {
    let predicate = "has no known age: git cannot date it, nor does a Last Updated line";
    let problem = whole_task_problem(subject, predicate)?
        .suggest("date it", subject.call(Operation::Update).flag("reviewed"))
        .advise("or, in a shallow clone, fetch the whole history");
    Some(problem)
}

/// A problem at the first unfinished item. `None` where all that is left is set aside, which is for `finished-task`.
fn whole_task_problem(subject: &Subject, predicate: &str) -> Option<Problem> {
    let name = &subject.task.name;
    let Some(doc) = subject.items_doc() else {
        return Some(subject.at_top(format!("{name} was never finished, and {predicate}")));
    };
    let checklist = &subject.task.checklist;
    let unfinished: Vec<&Item> = checklist
        .items
        .iter()
        .filter(|item| item.is_unfinished() && !checklist.is_set_aside(doc, item))
        .collect();
    if unfinished.is_empty() && !subject.task.empty_phases().is_empty() {
        return Some(subject.at_top(format!("{name} has a phase with no items yet, and {predicate}")));
    }
    let count = plural(unfinished.len(), "unfinished item");
    Some(subject.at_item(unfinished.first()?, format!("{name} has {count}, and {predicate}")))
}

fn max_doing_days(subject: &Subject) -> u32 {
    subject.settings.max_doing_days.max(MIN_LIMIT_DAYS)
}

/// The items that have stood doing or blocked for too long. `untracked_since` is when the task last changed, and stands
/// in for history where git has none.
fn stuck_items<'a>(subject: &Subject<'a>, untracked_since: Option<Date>) -> Vec<&'a Item> {
    let Some(doc) = subject.items_doc() else {
        return Vec::new();
    };
    let limit = max_doing_days(subject);
    let period = SignedDuration::from_hours(HOURS_PER_DAY * i64::from(limit));
    let Ok(period_start) = subject.settings.today.checked_sub(period) else {
        return Vec::new();
    };
    let checklist = &subject.task.checklist;
    let mut stuck: Vec<&Item> = checklist
        .items
        .iter()
        .filter(|item| is_under_way(item) && !checklist.is_set_aside(doc, item))
        .collect();
    let is_recent = |date| has_come(subject, date) && !is_over_limit(subject, date, limit);
    if stuck.is_empty() || subject.task.reviewed().is_some_and(is_recent) {
        return Vec::new();
    }
    let has_stood = if let Some(date) = untracked_since {
        date <= period_start
    } else {
        let mut keep_those_in = |version: &Document| {
            let earlier = Checklist::read(version, checklist.role, subject.task.conventions);
            let under_way: HashSet<ItemIdentity> = earlier
                .items
                .iter()
                .filter(|item| is_under_way(item))
                .map(|item| ItemIdentity::of(version, &earlier, item))
                .collect();
            stuck.retain(|item| under_way.contains(&ItemIdentity::of(doc, checklist, item)));
            !stuck.is_empty()
        };
        subject
            .history
            .has_held(checklist.role, period_start, &mut keep_those_in)
            == Answer::Yes
    };
    if has_stood { stuck } else { Vec::new() }
}

fn describe_stuck(subject: &Subject, item: &Item) -> Problem {
    let days = plural(max_doing_days(subject) as usize, "day");
    let message = format!("{} has been {} for {days} or more", item.label(), item.state.word());
    subject
        .at_item(item, message)
        .suggest("if that is still so", subject.call(Operation::Update).flag("reviewed"))
        .suggest("if it is finished", subject.set_state("done", &[item]))
}

fn is_under_way(item: &Item) -> bool {
    item.is_unfinished() && matches!(item.state, State::Doing | State::Blocked)
}

/// What tells that an item in another version is this one, in the same state. Renumbering does not change it.
#[derive(PartialEq, Eq, Hash)]
struct ItemIdentity {
    state: State,
    text_key: String,
    phase_key: String,
}

impl ItemIdentity {
    fn of(doc: &Document, checklist: &Checklist, item: &Item) -> Self {
        let heading = &doc.sections()[checklist.phases[item.phase].section].title;
        Self {
            state: item.state,
            text_key: item.key(),
            phase_key: heading_status::name_key(&heading[..heading.floor_char_boundary(MAX_HEADING_BYTES)]),
        }
    }
}
