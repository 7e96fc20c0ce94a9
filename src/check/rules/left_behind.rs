//! An open item under something that calls itself complete was either done and never ticked, or forgotten. A reader
//! cannot tell which. The claim must be plain: "complete, except the docs" is honest, and so is an item that is set
//! aside or says why it is open. Each claim is one finding, and the widest claim takes the
//! items under it.

use std::cell::LazyCell;
use std::collections::{BTreeMap, HashSet};

use super::RuleSpec;
use crate::advice::{Argument, advice};
use crate::check::problem::Problem;
use crate::check::{Severity, Subject};
use crate::markdown::Document;
use crate::task::heading_status::{self, HeadingStatus};
use crate::task::{Checklist, Item, Phase, Role, State, Task};
use crate::text::{list_with_more, plural, shorten};
use crate::vocabulary::{self, open_items};

pub const SPEC: RuleSpec = RuleSpec {
    name: "left-behind",
    severity: Severity::Warning,
    summary: || "an open item stands under something marked complete".into(),
    detect,
};

/// How much of an item is searched for a remark that it is still open.
const MAX_SEARCHED_BYTES: usize = 600;
const STILL_OPEN_SIGNS: [char; 5] = ['⚠', '⏸', '⏳', '🚧', '🔜'];
const MAX_QUOTED_CHARS: usize = 72;
/// So many claims with open items have one cause, a habit of not ticking, and are one finding.
const CLAIMS_OF_A_HABIT: usize = 3;
const MAX_NAMED_LINES: usize = 12;

/// What calls itself complete, from the widest to the narrowest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum CompletionClaim {
    Task { role: Role, offset: usize },
    Section { index: usize },
    ParentItem { index: usize },
}

fn detect(subject: &Subject) -> Vec<Problem> {
    let Some(doc) = subject.items_doc() else {
        return Vec::new();
    };
    if subject.task.is_paused() {
        return Vec::new();
    }
    let checklist = &subject.task.checklist;
    let task_claim = task_claim(subject.task);
    let phase_claims = LazyCell::new(|| phase_claims(checklist, doc));
    let excused_sections = LazyCell::new(|| excused_sections(doc));
    let mut items_by_claim: BTreeMap<CompletionClaim, Vec<&Item>> = BTreeMap::new();
    for (item, parent_claim) in checklist.items.iter().zip(parent_claims(checklist)) {
        if item.state == State::Open
            && item.not_work.is_none()
            && let Some(claim) = task_claim.or(phase_claims[item.phase]).or(parent_claim)
            && !checklist.is_set_aside(doc, item)
            && !says_it_is_open(item)
            && !item
                .parent
                .is_some_and(|index| excuses_its_parts(&checklist.items[index]))
            && (matches!(claim, CompletionClaim::ParentItem { .. })
                || !excused_sections[checklist.phases[item.phase].section])
            && !is_beyond_claim(doc, claim, item)
        {
            items_by_claim.entry(claim).or_default().push(item);
        }
    }
    let mut problems = Vec::new();
    let mut all_items = Vec::new();
    for (claim, items) in items_by_claim {
        let problem = describe(subject, doc, claim, &items);
        let is_allowed_at = |offset| subject.is_allowed(SPEC.name, problem.role, offset);
        if !is_allowed_at(problem.offset) && !problem.cause.is_some_and(is_allowed_at) {
            problems.push(with_advice(subject, problem, &items));
            all_items.extend(items);
        }
    }
    if problems.len() < CLAIMS_OF_A_HABIT {
        return problems;
    }
    vec![describe_habit(subject, doc, &problems, &all_items)]
}

fn task_claim(task: &Task) -> Option<CompletionClaim> {
    [Role::Tasks, Role::Context].into_iter().find_map(|role| {
        let offset = heading_status::task_claim(&task.file(role)?.doc)?;
        Some(CompletionClaim::Task { role, offset })
    })
}

/// For each phase, the heading that calls it complete: its own, or one above it.
fn phase_claims(checklist: &Checklist, doc: &Document) -> Vec<Option<CompletionClaim>> {
    let mut statuses = Vec::new();
    let mut with_marked_child = HashSet::new();
    for section in doc.sections() {
        let status = HeadingStatus::of(&section.title);
        if matches!(status, HeadingStatus::Complete | HeadingStatus::Ticked)
            && let Some(parent) = section.parent
        {
            with_marked_child.insert(parent);
        }
        statuses.push(status);
    }
    let claim_of = |phase: &Phase| {
        let index = doc
            .ancestry(phase.section)
            .find(|&section| statuses[section] != HeadingStatus::None)?;
        // Where subsections are marked one by one, the one without a mark was left so on purpose.
        let is_passed_over = index != phase.section && with_marked_child.contains(&index);
        if is_passed_over || !checklist.is_marked_complete(doc, phase) {
            return None;
        }
        let has_tick = checklist.items_of(phase).iter().any(|item| item.state == State::Done);
        if !has_tick && is_only_named_complete(&doc.sections()[index].title) {
            return None;
        }
        Some(CompletionClaim::Section { index })
    };
    checklist.phases.iter().map(claim_of).collect()
}

/// A heading's first clause is its name, and a step or a page may be called "Complete". A claim is made besides.
fn is_only_named_complete(title: &str) -> bool {
    let name = vocabulary::clauses(title).next().unwrap_or_default();
    HeadingStatus::of(&title.replacen(name, "", 1)) == HeadingStatus::None
}

/// For each section, whether the nearest heading that tells a state owns up to open items, as "Remaining" and
/// "Rollback (not needed)" do. A wider claim does not cover those.
fn excused_sections(doc: &Document) -> Vec<bool> {
    let mut excused: Vec<bool> = Vec::with_capacity(doc.sections().len());
    for (index, section) in doc.sections().iter().enumerate() {
        let title = &section.title[..section.title.floor_char_boundary(MAX_SEARCHED_BYTES)];
        let owns_up = !doc.is_title(index) && (title.contains(STILL_OPEN_SIGNS) || open_items::heads_open_work(title));
        let inherits = section.parent.is_some_and(|parent| excused[parent]);
        excused.push(owns_up || (inherits && HeadingStatus::of(title) == HeadingStatus::None));
    }
    excused
}

/// For each item, the outermost done item that it is nested in.
fn parent_claims(checklist: &Checklist) -> Vec<Option<CompletionClaim>> {
    let mut claims: Vec<Option<CompletionClaim>> = Vec::with_capacity(checklist.items.len());
    for item in &checklist.items {
        // A parent precedes its children, so its own claim is known by now.
        let claim = match item.parent {
            Some(index) if claims[index].is_some() => claims[index],
            Some(index) if checklist.items[index].state == State::Done => Some(CompletionClaim::ParentItem { index }),
            _ => None,
        };
        claims.push(claim);
    }
    claims
}

/// Whether the item says itself that it is still open, as with "(pending)", "(manual)" or a warning sign.
fn says_it_is_open(item: &Item) -> bool {
    let text = &item.text[..item.text.floor_char_boundary(MAX_SEARCHED_BYTES)];
    let mut remarked_states = vocabulary::clauses(text).skip(1).filter_map(State::of_words);
    text.contains(STILL_OPEN_SIGNS) || remarked_states.any(|state| !state.is_closed()) || open_items::gives_reason(text)
}

fn excuses_its_parts(parent: &Item) -> bool {
    parent.is_unfinished() && says_it_is_open(parent)
}

/// "Implementation complete" does not claim that anyone has tried it, and no phase answers for a later one.
fn is_beyond_claim(doc: &Document, claim: CompletionClaim, item: &Item) -> bool {
    let CompletionClaim::Section { index } = claim else {
        return false;
    };
    let title = &doc.sections()[index].title;
    let title = &title[..title.floor_char_boundary(MAX_SEARCHED_BYTES)];
    (open_items::claims_only_code(title) && open_items::is_a_check(&item.text))
        || open_items::names_later_phase(&item.text, title)
}

fn describe(subject: &Subject, doc: &Document, claim: CompletionClaim, items: &[&Item]) -> Problem {
    let task = subject.task;
    let count = plural(items.len(), "open item");
    match claim {
        CompletionClaim::Task { role, offset } => {
            let place = task
                .file(role)
                .map(|file| format!("{}:{}", file.name(), file.doc.line_number(offset)))
                .unwrap_or_default();
            let message = format!("{} calls itself complete at {place}, and has {count}", task.name);
            let cause = if role == task.checklist.role {
                Some(offset)
            } else {
                None
            };
            subject.at_item(items[0], message).with_cause(cause)
        }
        CompletionClaim::Section { index } => {
            let section = &doc.sections()[index];
            let title = shorten(&section.title, MAX_QUOTED_CHARS);
            let message = format!("\"{title}\" is marked complete, and has {count}");
            let cause = section.heading.map(|heading| doc.blocks()[heading].start);
            subject.at_item(items[0], message).with_cause(cause)
        }
        CompletionClaim::ParentItem { index } => {
            let parent = &task.checklist.items[index];
            let message = format!("{} is done, and has {count} under it", parent.label());
            subject.at_item(items[0], message).with_cause(Some(parent.offset(doc)))
        }
    }
}

fn describe_habit(subject: &Subject, doc: &Document, problems: &[Problem], items: &[&Item]) -> Problem {
    let mut offsets: Vec<usize> = problems.iter().map(|problem| problem.offset).collect();
    offsets.sort_unstable();
    let lines: Vec<String> = offsets
        .iter()
        .map(|&offset| doc.line_number(offset).to_string())
        .collect();
    let message = format!(
        "{} parts of {} are marked complete, and have {} open items, from lines {}",
        problems.len(),
        subject.task.name,
        items.len(),
        list_with_more(&lines, MAX_NAMED_LINES, ", ")
    );
    with_advice(
        subject,
        Problem::new(subject.task.checklist.role, offsets[0], message),
        items,
    )
}

fn with_advice(subject: &Subject, problem: Problem, items: &[&Item]) -> Problem {
    problem
        .suggest("if the work is done", subject.set_state("done", items))
        .advise(advice![
            "if it is not needed, use ",
            Argument::Flag("drop"),
            " in place of ",
            Argument::Flag("done"),
            "; if it is still to do, correct the claim"
        ])
}
