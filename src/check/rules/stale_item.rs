//! An agent that resumes an abandoned task is misled by it. A task is stale when work is left and none of its files
//! has changed for `max_age_days`. In a task that does change, an item is stale when it has stood doing or blocked
//! for `max_doing_days` with no `update --reviewed`. Paused tasks and what is set aside never are.

use std::collections::HashSet;

use jiff::civil::Date;

use super::{Problem, Severity, Spec, Subject};
use crate::check::subject::Remedy;
use crate::check::{Age, Answer, Backlog};
use crate::markdown::Document;
use crate::task::{Checklist, Item, State, heading_status};
use crate::text::plural;

pub const SPEC: Spec = Spec {
    name: "stale-item",
    severity: Severity::Error,
    summary: "unfinished work has not changed for 30 days, or an item stays doing or blocked for 14",
    detect,
};

fn detect(subject: &Subject) -> Vec<Problem> {
    let task = subject.task;
    // A task with no items is not finished either, and is offered as work like any other.
    let has_work = task.checklist.items.is_empty() || task.checklist.items.iter().any(|item| !item.state.is_closed());
    if task.is_paused() || !has_work {
        return Vec::new();
    }
    let age = subject.history.age();
    let written = || task.updated().filter(|&date| has_come(subject, date));
    let (changed, evidence) = match age {
        Age::Uncommitted => (Some(subject.settings.today), ""),
        Age::Committed(date) => (Some(date), "last commit"),
        Age::Modified(date) => (written().max(Some(date)), "last modified"),
        Age::Unknown => (written(), "written date"),
    };
    match changed {
        Some(date) if is_over(subject, date, subject.settings.max_age_days) => {
            let days = plural(subject.days_since(date) as usize, "day");
            let problem = whole_task(subject, &format!("has not changed for {days} ({evidence} {date})"));
            Vec::from_iter(problem.map(|problem| offer_choices(subject, problem)))
        }
        Some(_) => stuck_items(subject, changed.filter(|_| matches!(age, Age::Modified(_)))),
        None => {
            let problem = whole_task(
                subject,
                "has no known age: git cannot date it, nor does a Last Updated line",
            );
            let advise = |problem: Problem| {
                problem
                    .run("date it", subject.command("update", "--reviewed"))
                    .advise("or, in a shallow clone, fetch the whole history")
            };
            Vec::from_iter(problem.map(advise))
        }
    }
}

/// A mistyped year must not keep a task fresh. A day's grace allows for time zones.
fn has_come(subject: &Subject, date: Date) -> bool {
    subject.days_since(date) >= -1
}

/// Today is never too long ago, or nothing could satisfy a limit of 0.
fn is_over(subject: &Subject, date: Date, limit: u32) -> bool {
    subject.days_since(date) >= i64::from(limit.max(1))
}

/// Nothing where all that is left is set aside.
fn whole_task(subject: &Subject, predicate: &str) -> Option<Problem> {
    let name = &subject.task.name;
    if subject.list().is_none() {
        return Some(subject.at_top(format!("{name} was never finished, and {predicate}")));
    }
    let count = plural(subject.unfinished().len(), "unfinished item");
    Some(subject.at_item(
        subject.unfinished().first()?,
        format!("{name} has {count}, and {predicate}"),
    ))
}

fn offer_choices(subject: &Subject, problem: Problem) -> Problem {
    problem
        .run(
            "if the notes still hold",
            subject.confirm(&format!("on {}", subject.settings.today)),
        )
        .run("to shelve it", subject.command("update", "--pause"))
        .run("to give it up", subject.command("archive", "--force"))
        .remedy(Remedy::Archive(Backlog::Stale))
}

/// `untouched_since` stands in for history where git has none.
fn stuck_items(subject: &Subject, untouched_since: Option<Date>) -> Vec<Problem> {
    let (checklist, limit) = (&subject.task.checklist, subject.settings.max_doing_days.max(1));
    let is_reviewed = |date| has_come(subject, date) && !is_over(subject, date, limit);
    let day = subject
        .settings
        .today
        .checked_sub(jiff::SignedDuration::from_hours(24 * i64::from(limit)));
    let (Some(doc), Ok(day)) = (subject.list(), day) else {
        return Vec::new();
    };
    let mut stuck: Vec<&Item> = checklist
        .items
        .iter()
        .filter(|item| is_under_way(item) && !checklist.is_set_aside(doc, item))
        .collect();
    if stuck.is_empty() || subject.task.reviewed().is_some_and(is_reviewed) {
        return Vec::new();
    }
    let mut keep_those_in = |version: &Document| {
        let then = Checklist::read(version, checklist.role);
        let stood: HashSet<_> = then
            .items
            .iter()
            .filter(|item| is_under_way(item))
            .map(|item| identity(version, &then, item))
            .collect();
        stuck.retain(|item| stood.contains(&identity(doc, checklist, item)));
        !stuck.is_empty()
    };
    let has_stood = match untouched_since {
        Some(date) => date <= day,
        None => subject.history.has_held(checklist.role, day, &mut keep_those_in) == Answer::Yes,
    };
    let problem = |item: &Item| {
        let message = format!(
            "{} has been {} for {} or more",
            item.label(),
            item.state.word(),
            plural(limit as usize, "day")
        );
        subject
            .at_item(item, message)
            .run("if that is still so", subject.command("update", "--reviewed"))
            .run("if it is finished", subject.set_state("--done", &[item]))
    };
    stuck.into_iter().filter(|_| has_stood).map(problem).collect()
}

fn is_under_way(item: &Item) -> bool {
    matches!(item.state, State::Doing | State::Blocked)
}

/// What tells that an item in another version is this one, in the same state. Renumbering does not change it.
fn identity(doc: &Document, checklist: &Checklist, item: &Item) -> (State, String, String) {
    let title = &doc.sections()[checklist.phases[item.phase].section].title;
    (
        item.state,
        item.key(),
        heading_status::name_key(&title[..title.floor_char_boundary(300)]),
    )
}
