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
use crate::text::{plural, shorten};
use crate::vocabulary::{self, open_on_purpose};

pub const SPEC: RuleSpec = RuleSpec {
    name: "left-behind",
    severity: Severity::Warning,
    summary: || "an open item stands under something marked complete".into(),
    detect,
};

/// How much of an item is searched for a remark that it is still open.
const MAX_SEARCHED_BYTES: usize = 600;
const STILL_OPEN_SIGNS: [char; 4] = ['⚠', '⏸', '⏳', '🚧'];
const MAX_QUOTED_CHARS: usize = 72;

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
    let mut items_by_claim: BTreeMap<CompletionClaim, Vec<&Item>> = BTreeMap::new();
    for (item, parent_claim) in checklist.items.iter().zip(parent_claims(checklist)) {
        if item.state == State::Open
            && item.not_work.is_none()
            && let Some(claim) = task_claim.or(phase_claims[item.phase]).or(parent_claim)
            && !checklist.is_set_aside(doc, item)
            && !says_it_is_open(item)
            && !is_beyond_claim(doc, claim, item)
        {
            items_by_claim.entry(claim).or_default().push(item);
        }
    }
    items_by_claim
        .into_iter()
        .map(|(claim, items)| describe(subject, doc, claim, &items))
        .collect()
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
        Some(CompletionClaim::Section { index })
    };
    checklist.phases.iter().map(claim_of).collect()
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
    text.contains(STILL_OPEN_SIGNS)
        || remarked_states.any(|state| !state.is_closed())
        || open_on_purpose::gives_reason(text)
}

/// "Implementation complete" does not claim that anyone has tried it.
fn is_beyond_claim(doc: &Document, claim: CompletionClaim, item: &Item) -> bool {
    let CompletionClaim::Section { index } = claim else {
        return false;
    };
    let title = &doc.sections()[index].title;
    open_on_purpose::claims_only_code(&title[..title.floor_char_boundary(MAX_SEARCHED_BYTES)])
        && open_on_purpose::is_a_check(&item.text)
}

fn describe(subject: &Subject, doc: &Document, claim: CompletionClaim, items: &[&Item]) -> Problem {
    let task = subject.task;
    let count = plural(items.len(), "open item");
    let problem = match claim {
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
    };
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
