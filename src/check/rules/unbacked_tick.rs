//! A tick that claims a file which was never there records work that did not happen, or happened somewhere else. The
//! item must say that it made that very path: "add a test to a.rs" claims nothing about where a.rs came from. A
//! file of much the same name elsewhere backs the tick, since plans seldom get the folder or the extension right.

use super::RuleSpec;
use crate::check::problem::Problem;
use crate::check::{Answer, Severity, Subject, TaskAge, whole_paths};
use crate::markdown::{Block, Document};
use crate::task::State;
use crate::task::path_context::PathContext;
use crate::task::paths::{self, Mention};
use crate::text;
use crate::vocabulary::path_words;
use crate::vocabulary::path_words::{EXAMPLE_NAMES, PATH_PLACEHOLDERS};

pub const SPEC: RuleSpec = RuleSpec {
    name: "unbacked-tick",
    severity: Severity::Warning,
    summary: || "a done item's new file has never existed".into(),
    detect,
};

/// When so many ticks are unbacked and none is backed, the work is in another repository or on another branch.
const MIN_TICKS_OF_WORK_ELSEWHERE: usize = 3;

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
            .find(|mention| is_unbacked(doc, block, mention, subject))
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
    // Notes that git does not track stay as they are when another branch is checked out.
    let is_untracked = || matches!(subject.history.age(), TaskAge::Modified(_));
    let is_work_elsewhere = || problems.len() >= MIN_TICKS_OF_WORK_ELSEWHERE && !has_backed_tick(subject, doc);
    if !problems.is_empty() && (is_untracked() || is_work_elsewhere()) {
        problems.clear();
    }
    problems
}

fn has_backed_tick(subject: &Subject, doc: &Document) -> bool {
    let items = subject.task.checklist.items.iter();
    items.filter(|item| item.state == State::Done).any(|item| {
        let block = &doc.blocks()[item.source.block];
        paths::mentions_in(doc, &block.text).iter().any(|mention| {
            subject.history.exists(mention.path) == Answer::Yes
                && PathContext::new(doc, block, mention).says_it_is_made()
        })
    })
}

/// The cheap questions come first, since a search of the past may read the whole log.
fn is_unbacked(doc: &Document, block: &Block, mention: &Mention, subject: &Subject) -> bool {
    let history = subject.history;
    if !is_surely_a_file(mention.path) || history.exists(mention.path) != Answer::No || has_placeholder(mention.path) {
        return false;
    }
    let context = PathContext::new(doc, block, mention);
    context.sets_out_to_make_it()
        && !context.puts_it_elsewhere()
        && !context.speaks_of_removal()
        && has_folder_here(mention.path, subject)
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

/// A path whose folder is unknown here may be in another repository or on a server, though it starts with `src/`.
/// So may one whose folder is only the end of some other package's.
fn has_folder_here(path: &str, subject: &Subject) -> bool {
    let folder = path.rfind('/').map(|slash| &path[..=slash]);
    folder.is_some_and(|folder| subject.history.exists(folder) == Answer::Yes && subject.surely_means_one_file(folder))
}

/// Whether part of the path stands for something that was not known yet, as a migration's number does, or is
/// an example.
fn has_placeholder(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or_default();
    // A name that starts with a bracket, such as `[id].ts`, is a real one in several web frameworks.
    let has_bracketed_part = name.contains('[') && !name.starts_with('[');
    let is_example = EXAMPLE_NAMES.is(&text::key(first_word(name)));
    is_example || has_bracketed_part || PATH_PLACEHOLDERS.iter().any(|placeholder| path.contains(placeholder))
}

/// `YourPage.tsx` and `my_page.py` give `Your` and `my`.
fn first_word(name: &str) -> &str {
    let end = name.char_indices().skip(1).find(|(_, c)| !c.is_lowercase());
    end.map_or(name, |(at, _)| &name[..at])
}
