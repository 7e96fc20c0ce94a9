//! The context file may repeat an item, or sum up a phase in one box. When such a box lags, whoever reads only that
//! file gets the wrong picture of the progress.

use super::RuleSpec;
use crate::advice::Operation;
use crate::check::problem::{Problem, Remedy};
use crate::check::{Severity, Subject};
use crate::task::{ContextBox, Role};
use crate::text::shorten;

pub const SPEC: RuleSpec = RuleSpec {
    name: "out-of-step",
    severity: Severity::Warning,
    summary: || "a box in the context file lags behind the checklist".into(),
    detect,
};

const MAX_QUOTED_CHARS: usize = 72;

fn detect(subject: &Subject) -> Vec<Problem> {
    let boxes = subject.task.checklist.context_boxes.iter();
    boxes
        .filter(|context_box| context_box.lags())
        .map(|lagging| describe(subject, lagging))
        .collect()
}

fn describe(subject: &Subject, lagging: &ContextBox) -> Problem {
    let mismatch = if lagging.twin_of.is_some() {
        "is not ticked here, and is done in the checklist"
    } else if lagging.done {
        "is not ticked here, and that phase is finished"
    } else {
        "is ticked here, and that phase has unfinished items"
    };
    let message = format!("\"{}\" {mismatch}", shorten(&lagging.source.text, MAX_QUOTED_CHARS));
    Problem::new(Role::Context, lagging.source.mark.start, message)
        .suggest("bring it into step", subject.call(Operation::Update))
        .with_remedy(Remedy::MergeTicks)
}
