//! A tick that claims a file which was never there records work that did not happen, or happened somewhere else. The
//! item must say that it made that very path: "add a test to a.rs" claims nothing about where a.rs came from. A
//! file of much the same name elsewhere backs the tick, since plans seldom get the folder or the extension right.

use super::RuleSpec;
use crate::check::path_context::PathContext;
use crate::check::problem::Problem;
use crate::check::{Answer, History, Severity, Subject, whole_paths};
use crate::markdown::{Block, Document};
use crate::task::State;
use crate::task::paths::{self, Mention};
use crate::vocabulary::file_talk::PATH_PLACEHOLDERS;
use crate::vocabulary::path_words;

pub const SPEC: RuleSpec = RuleSpec {
    name: "unbacked-tick",
    severity: Severity::Warning,
    summary: || "a done item's new file has never existed".into(),
    detect,
};

fn detect(subject: &Subject) -> Vec<Problem> {
    let Some(doc) = subject.items_doc() else {
        return Vec::new();
    };
    let checklist = &subject.task.checklist;
    let mut problems = Vec::new();
    for item in checklist.items.iter().filter(|item| item.state == State::Done) {
        let block = &doc.blocks()[item.source.block];
        let mentions = paths::mentions_in(doc, &block.text);
        let Some(mention) = mentions
            .iter()
            .find(|mention| is_unbacked(doc, block, mention, subject.history))
        else {
            continue;
        };
        if checklist.is_set_aside(doc, item) {
            continue;
        }
        let message = format!("{} is ticked, but {} has never existed", item.id, mention.path);
        let problem = subject
            .at_item(item, message)
            .suggest("if it is still to do", subject.set_state("reopen", &[item]))
            .advise("otherwise commit the file, or correct the path");
        problems.push(problem);
    }
    problems
}

/// The cheap questions come first, since a search of the past may read the whole log.
fn is_unbacked(doc: &Document, block: &Block, mention: &Mention, history: &dyn History) -> bool {
    if !is_surely_a_file(mention.path) || history.exists(mention.path) != Answer::No || has_placeholder(mention.path) {
        return false;
    }
    let context = PathContext::new(doc, block, mention);
    context.says_it_is_made()
        && !context.speaks_of_removal()
        && starts_in_this_project(mention.path, history)
        && history.once_existed(mention.path) == Answer::No
        && !history.has_namesake(mention.path)
        && whole_paths::with_leading_words(doc, &block.text, mention, history).is_none()
        && history.is_ignored(mention.path) == Answer::No
}

/// A bare name may be an event's or a library's, and git does not keep an empty folder.
fn is_surely_a_file(path: &str) -> bool {
    let extension = path.rsplit('.').next().unwrap_or_default();
    path.contains('/') && path_words::is_known_extension(extension)
}

/// A path whose first folder is unknown here is in another repository, or on a server.
fn starts_in_this_project(path: &str, history: &dyn History) -> bool {
    let first_folder = path.trim_start_matches("./").split_inclusive('/').next();
    first_folder.is_some_and(|folder| history.exists(folder) == Answer::Yes)
}

/// Whether part of the path stands for something that was not known yet, as a migration's number does.
fn has_placeholder(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or_default();
    // A name that starts with a bracket, such as `[id].ts`, is a real one in several web frameworks.
    let has_bracketed_part = name.contains('[') && !name.starts_with('[');
    has_bracketed_part || PATH_PLACEHOLDERS.iter().any(|placeholder| path.contains(placeholder))
}
