//! An open "Create X" whose X has been committed since makes the next session write the file again. Only an open item
//! counts: one that is doing, or has a ticked part, admits that some of the work is there. All such items of a task
//! have one cause, work that nobody ticked, and are one finding.

use super::RuleSpec;
use crate::advice::{Argument, advice};
use crate::check::problem::Problem;
use crate::check::{Answer, Severity, Subject};
use crate::markdown::Document;
use crate::task::new_files::{self, BegunWork};
use crate::task::{Item, State};
use crate::text::{list_with_more, plural};

pub const SPEC: RuleSpec = RuleSpec {
    name: "already-made",
    severity: Severity::Warning,
    summary: || "an open item's new file has been committed".into(),
    detect,
};

const MAX_NAMED_PATHS: usize = 3;

/// An open item whose file is there.
struct MadeFile<'a> {
    /// An index into the checklist's items.
    item: usize,
    path: &'a str,
}

fn detect(subject: &Subject) -> Vec<Problem> {
    let Some(doc) = subject.items_doc() else {
        return Vec::new();
    };
    let checklist = &subject.task.checklist;
    let mut found = Vec::new();
    for (index, item) in checklist.items.iter().enumerate() {
        if item.state == State::Open
            && item.is_unfinished()
            && let Some(path) = committed_file(subject, doc, item)
            && !checklist.is_set_aside(doc, item)
            && !subject.is_allowed(SPEC.name, checklist.role, item.offset(doc))
        {
            found.push(MadeFile { item: index, path });
        }
    }
    if found.is_empty() {
        return Vec::new();
    }

    let begun = BegunWork::of(checklist, doc);
    found.retain(|made| !begun.explains(made.item, made.path));
    Vec::from_iter(describe(subject, &found))
}

/// The file that the item is to make, if that and all else that the item names is there.
fn committed_file<'a>(subject: &Subject, doc: &'a Document, item: &Item) -> Option<&'a str> {
    let history = subject.history;
    let role = subject.task.checklist.role;
    let path = new_files::to_make(doc, &doc.blocks()[item.source.block])
        .into_iter()
        .find(|path| {
            history.was_added_since(role, path) && subject.answers_for(path) && subject.surely_means_one_file(path)
        })?;
    let is_empty = history.line_count(path) == Some(0);
    let named = new_files::named(doc, item);
    let lacks_another = named.iter().any(|other| history.exists(other) == Answer::No);
    if is_empty || lacks_another { None } else { Some(path) }
}

fn describe(subject: &Subject, found: &[MadeFile]) -> Option<Problem> {
    let items: Vec<&Item> = found
        .iter()
        .map(|made| &subject.task.checklist.items[made.item])
        .collect();
    let first = items.first()?;
    let paths: Vec<String> = found.iter().map(|made| made.path.to_owned()).collect();
    let files = list_with_more(&paths, MAX_NAMED_PATHS, ", ");
    let message = match items.len() {
        1 => format!("{} is open, but {files} has been committed", first.id),
        count => format!(
            "{} are open, but their files have been committed: {files}",
            plural(count, "item")
        ),
    };
    let problem = subject
        .at_item(first, message)
        .suggest("if the work is done", subject.set_state("done", &items))
        .advise(advice![
            "if it is under way, use ",
            Argument::Flag("start"),
            " in place of ",
            Argument::Flag("done")
        ]);
    Some(problem)
}
