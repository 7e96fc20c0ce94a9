//! The context file may repeat an item, or mirror a phase in one box. When such a box lags, whoever reads only that
//! file gets the wrong picture of the progress.

use super::{Problem, Severity, Spec, Subject};
use crate::check::subject::Remedy;
use crate::task::{ContextBox, Role};
use crate::text;

pub const SPEC: Spec = Spec {
    name: "out-of-step",
    severity: Severity::Warning,
    summary: "a box in the context file lags behind the item or the phase that it repeats",
    detect,
};

fn detect(subject: &Subject) -> Vec<Problem> {
    let problem = |echo: &ContextBox| {
        let truth = match (echo.twin_of, echo.done) {
            (Some(_), _) => "is not ticked here, and is done in the checklist",
            (None, true) => "is not ticked here, and that phase is finished",
            (None, false) => "is ticked here, and that phase has unfinished items",
        };
        let message = format!("\"{}\" {truth}", text::shorten(&echo.source.text, 72));
        Problem::new(Role::Context, echo.source.mark.start, message)
            .run("bring it into step", subject.command("update", ""))
            .remedy(Remedy::Merge)
    };
    subject
        .task
        .checklist
        .context_boxes
        .iter()
        .filter(|echo| echo.lags())
        .map(problem)
        .collect()
}
