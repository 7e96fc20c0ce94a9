//! An open item under something that calls itself complete was either done and never ticked, or forgotten. A reader
//! cannot tell which. The claim must be plain: "complete, except the docs" is honest, and so is an item that is set
//! aside. Each claim is one finding, and the widest claim takes the items under it.

use std::cell::LazyCell;
use std::collections::{BTreeMap, HashSet};

use super::{Problem, Severity, Spec, Subject};
use crate::markdown::Document;
use crate::task::heading_status::{self, HeadingStatus};
use crate::task::{Checklist, Item, Phase, Role, State};
use crate::text::{self, plural};
use crate::vocabulary;

pub const SPEC: Spec = Spec {
    name: "left-behind",
    severity: Severity::Warning,
    summary: "an open item stands under a done parent, or in a phase or a task marked complete",
    detect,
};

/// What calls itself complete.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    Task(Role, usize),
    Section(usize),
    Parent(usize),
}

fn detect(subject: &Subject) -> Vec<Problem> {
    let (task, checklist) = (subject.task, &subject.task.checklist);
    let Some(doc) = subject.list().filter(|_| !task.is_paused()) else {
        return Vec::new();
    };
    let of_task = [Role::Tasks, Role::Context]
        .into_iter()
        .find_map(|role| Some(Claim::Task(role, heading_status::task_claim(&task.file(role)?.doc)?)));
    let of_phase = LazyCell::new(|| complete_sections(checklist, doc));
    // For each item, the outermost done item that it is nested in. A parent precedes its children.
    let mut done_above: Vec<Option<usize>> = Vec::with_capacity(checklist.items.len());
    let mut groups: BTreeMap<Claim, Vec<&Item>> = BTreeMap::new();
    for item in &checklist.items {
        let is_done = |parent: usize| checklist.items[parent].state == State::Done;
        let parent = item
            .parent
            .and_then(|parent| done_above[parent].or(is_done(parent).then_some(parent)));
        done_above.push(parent);
        if item.state != State::Open {
            continue;
        }

        if let Some(claim) = of_task
            .or(of_phase[item.phase].map(Claim::Section))
            .or(parent.map(Claim::Parent))
            && !checklist.is_set_aside(doc, item)
            && !is_owned_up_to(item)
        {
            groups.entry(claim).or_default().push(item);
        }
    }
    groups
        .into_iter()
        .map(|(claim, items)| problem(subject, doc, claim, &items))
        .collect()
}

/// For each phase, the heading that calls it complete: its own, or one above it.
fn complete_sections(checklist: &Checklist, doc: &Document) -> Vec<Option<usize>> {
    let sections = doc.sections();
    let said: Vec<HeadingStatus> = sections
        .iter()
        .map(|section| HeadingStatus::of(&section.title))
        .collect();
    let marked = sections
        .iter()
        .zip(&said)
        .filter(|(_, said)| matches!(said, HeadingStatus::Complete | HeadingStatus::Ticked));
    let has_marked_child: HashSet<usize> = marked.filter_map(|(section, _)| section.parent).collect();
    let of_phase = |phase: &Phase| {
        let claim = doc
            .ancestry(phase.section)
            .find(|&section| said[section] != HeadingStatus::None)?;
        // Where subsections are marked one by one, the one without a mark was left so on purpose.
        let is_passed_over = claim != phase.section && has_marked_child.contains(&claim);
        (!is_passed_over && checklist.is_marked_complete(doc, phase)).then_some(claim)
    };
    checklist.phases.iter().map(of_phase).collect()
}

/// Whether the item says itself that it is still open, as with "(pending)" or a warning sign.
fn is_owned_up_to(item: &Item) -> bool {
    let text = &item.text[..item.text.floor_char_boundary(600)];
    let mut remarks = vocabulary::clauses(text).skip(1).filter_map(State::of_words);
    text.contains(['⚠', '⏸', '⏳', '🚧']) || remarks.any(|state| !state.is_closed())
}

fn problem(subject: &Subject, doc: &Document, claim: Claim, items: &[&Item]) -> Problem {
    let (task, count) = (subject.task, plural(items.len(), "open item"));
    let (message, cause) = match claim {
        Claim::Task(role, offset) => {
            let place = task
                .file(role)
                .map(|file| format!("{}:{}", file.name(), file.doc.line_number(offset)));
            let message = format!(
                "{} calls itself complete at {}, and has {count}",
                task.name,
                place.unwrap_or_default()
            );
            (message, (role == task.checklist.role).then_some(offset))
        }
        Claim::Section(section) => {
            let section = &doc.sections()[section];
            let message = format!(
                "\"{}\" is marked complete, and has {count}",
                text::shorten(&section.title, 72)
            );
            (message, section.heading.map(|heading| doc.blocks()[heading].start))
        }
        Claim::Parent(parent) => {
            let parent = &task.checklist.items[parent];
            (
                format!("{} is done, and has {count} under it", parent.label()),
                Some(parent.offset(doc)),
            )
        }
    };
    let problem = subject
        .at_item(items[0], message)
        .run("if the work is done", subject.set_state("--done", items))
        .advise("if it is not needed, use --drop in place of --done; if it is still to do, correct the claim");
    Problem { cause, ..problem }
}
