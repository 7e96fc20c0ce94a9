//! A slip in the Markdown can turn items into code or plain text, and unfinished work then looks finished. Boxes in a
//! closed code fence or a comment are there on purpose. One slip is one finding, however many items it hides.

use super::{Problem, Severity, Spec, Subject};
use crate::task::Role;
use crate::task::hidden::{Cause, Hidden};

pub const SPEC: Spec = Spec {
    name: "hidden-item",
    severity: Severity::Error,
    summary: "a line of the tasks file looks like an item and is not one",
    detect,
};

fn detect(subject: &Subject) -> Vec<Problem> {
    let Some(file) = subject.task.file(Role::Tasks) else {
        return Vec::new();
    };
    let one_slip = |a: &Hidden, b: &Hidden| (a.block, a.cause) == (b.block, b.cause) && a.cause != Cause::MalformedBox;
    let problem = |group: &[Hidden]| {
        let (first, line) = (&group[0], file.doc.line_number(group[0].block));
        let what = match group.len() {
            1 => "this item is".to_owned(),
            count => format!("this item and {} more are", count - 1),
        };
        let advice = match first.cause {
            Cause::UnclosedFence => format!("close the fence that opens at line {line}, or delete that line"),
            Cause::MisnestedFence => {
                format!("close the fence at line {line}; one that holds fences needs more backticks")
            }
            Cause::Html => {
                format!("end the HTML at line {line} before the list: close its comment, or add a blank line")
            }
            Cause::OverIndented => "line it up with the other items, or with the text of the one above".to_owned(),
            Cause::MalformedBox => format!("start the line with `- [{}] `", first.state.mark()),
        };
        let message = format!("{what} not counted: {}", first.why(&file.doc));
        Problem {
            cause: Some(first.block),
            ..Problem::new(Role::Tasks, first.offset, message).advise(&advice)
        }
    };
    subject.task.hidden_items().chunk_by(one_slip).map(problem).collect()
}
