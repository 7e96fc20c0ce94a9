//! A tick that claims a file which was never there records work that did not happen, or happened somewhere else. The
//! item must say that it made that very path: "add a test to a.rs" claims nothing about where a.rs came from.

use super::wording;
use super::{Problem, Severity, Spec, Subject};
use crate::check::{Answer, whole_paths};
use crate::task::{State, paths};

pub const SPEC: Spec = Spec {
    name: "unbacked-tick",
    severity: Severity::Warning,
    summary: "a done item says that it created a file that has never existed",
    detect,
};

fn detect(subject: &Subject) -> Vec<Problem> {
    let (checklist, history, Some(doc)) = (&subject.task.checklist, subject.history, subject.list()) else {
        return Vec::new();
    };
    let mut problems = Vec::new();
    for item in checklist.items.iter().filter(|item| item.state == State::Done) {
        let block = &doc.blocks()[item.source.block];
        let unbacked = paths::mentions_in(doc, &block.text).into_iter().find(|mention| {
            history.exists(mention.path) == Answer::No
                && wording::is_made(doc, block, mention)
                && !is_pattern(mention.path)
                && !wording::tells_of_removal(doc, block, mention)
                && history.once_existed(mention.path) == Answer::No
                && whole_paths::longer(doc, &block.text, mention, history).is_none()
                && history.is_ignored(mention.path) == Answer::No
        });
        if let Some(mention) = unbacked.filter(|_| !checklist.is_set_aside(doc, item)) {
            let problem = subject
                .at_item(
                    item,
                    format!("{} is ticked, but {} has never existed", item.id, mention.path),
                )
                .run("if it is still to do", subject.set_state("--reopen", &[item]))
                .advise("otherwise commit the file, or correct the path");
            problems.push(problem);
        }
    }
    problems
}

/// Whether part of the path stands for something that was not known yet, as a migration's number does.
fn is_pattern(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or_default();
    ["XX", "xxx", "NNN", "YYYY", "TIMESTAMP", "timestamp_", "..."]
        .iter()
        .any(|blank| path.contains(blank))
        || name.contains('[') && !name.starts_with('[')
}
