//! A slip in the Markdown can turn items into code or plain text, and unfinished work then looks finished. Boxes in a
//! closed code fence or a comment are there on purpose. One slip is one finding, however many items it hides.

use super::RuleSpec;
use crate::check::problem::Problem;
use crate::check::{Severity, Subject};
use crate::markdown::Document;
use crate::task::Role;
use crate::task::hidden::{Cause, Hidden};

pub const SPEC: RuleSpec = RuleSpec {
    name: "hidden-item",
    severity: Severity::Error,
    summary: || "a line looks like an item and is not counted".into(),
    detect,
};

fn detect(subject: &Subject) -> Vec<Problem> {
    let Some(file) = subject.task.file(Role::Tasks) else {
        return Vec::new();
    };
    let hidden = subject.task.hidden_items();
    hidden
        .chunk_by(is_same_slip)
        .map(|group| describe(&file.doc, group))
        .collect()
}

/// Each malformed box is a slip of its own.
fn is_same_slip(one: &Hidden, next: &Hidden) -> bool {
    one.block == next.block && one.cause == next.cause && one.cause != Cause::MalformedBox
}

fn describe(doc: &Document, group: &[Hidden]) -> Problem {
    let first = &group[0];
    let items = match group.len() {
        1 => "this item is".to_owned(),
        count => format!("this item and {} more are", count - 1),
    };
    let line = doc.line_number(first.block);
    let advice = match first.cause {
        Cause::UnclosedFence => format!("close the fence that opens at line {line}, or delete that line"),
        Cause::MisnestedFence => format!("close the fence at line {line}; one that holds fences needs more backticks"),
        Cause::Html => format!("end the HTML at line {line} before the list: close its comment, or add a blank line"),
        Cause::OverIndented => "line it up with the other items, or with the text of the one above".to_owned(),
        Cause::MalformedBox => format!("start the line with `- [{}] `", first.state.mark()),
    };
    let message = format!("{items} not counted: {}", first.why(doc));
    Problem::new(Role::Tasks, first.offset, message)
        .advise(advice)
        .with_cause(Some(first.block))
}
