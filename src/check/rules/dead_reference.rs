//! Notes that point to a file that is gone, or past its end, send an agent to search for it or to write it again.
//! Only key files and unfinished items count, and only paths that git once tracked: any other may be a file that is
//! still to be made, or no file at all. A note that says itself that the file is gone is right, and so
//! is a list of the files that the task set out to remove.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};

use super::RuleSpec;
use crate::advice::{Operation, Value};
use crate::check::problem::{Problem, Remedy};
use crate::check::{Answer, Severity, Subject, whole_paths};
use crate::markdown::{Document, Kind, inline};
use crate::task::path_context::PathContext;
use crate::task::paths::{self, Mention};
use crate::task::{Rename, Role};
use crate::text::{self, plural};

pub const SPEC: RuleSpec = RuleSpec {
    name: "dead-reference",
    severity: Severity::Warning,
    summary: || "a key file or an open item names a missing file".into(),
    detect,
};

/// A longer entry is not quoted in a call to remove it.
const MAX_QUOTED_ENTRY_BYTES: usize = 400;
const CORRECT_THE_LINE: &str = "correct the line number, or leave it out";
/// The names of the file that makes a folder a module, without the extension.
const PACKAGE_ENTRY_NAMES: [&str; 3] = ["__init__", "index", "mod"];

enum ReferenceFault {
    Gone,
    Renamed {
        to: String,
    },
    /// Git pairs the file with one that may be only a piece of it, or one of several that are alike.
    MaybeRenamed {
        to: String,
    },
    TooShort {
        lines: usize,
    },
}

fn detect(subject: &Subject) -> Vec<Problem> {
    let mut gone = HashSet::new();
    let mut problems = in_items(subject, &mut gone);
    problems.extend(in_key_files(subject, &mut gone));
    // An item under Key Files is found both ways.
    problems.sort_by_key(|problem| (problem.role, problem.offset));
    problems.dedup_by_key(|problem| (problem.role, problem.offset));
    problems
}

/// `gone` gathers the paths that have been reported as gone.
fn in_items<'a>(subject: &Subject<'a>, gone: &mut HashSet<&'a str>) -> Vec<Problem> {
    let Some(doc) = subject.items_doc() else {
        return Vec::new();
    };
    let checklist = &subject.task.checklist;
    let mut problems = Vec::new();
    for item in checklist.items.iter().filter(|item| item.is_unfinished()) {
        let block = &doc.blocks()[item.source.block];
        for mention in whole_paths::find(doc, &block.text, subject.history) {
            let Some(fault) = fault_of(subject, checklist.role, &mention) else {
                continue;
            };
            let context = PathContext::new(doc, block, &mention);
            let is_to_be_made = mention.line.is_none() && (context.says_it_is_made() || context.is_a_destination());
            if is_to_be_made || checklist.is_set_aside(doc, item) {
                continue;
            }
            if matches!(fault, ReferenceFault::Gone) {
                gone.insert(mention.path);
            }
            // The plan is never edited, and "move a.rs to b.rs" must not become "move b.rs to b.rs".
            let may_rewrite = checklist.role != Role::Plan && !context.speaks_of_removal();
            let problem = describe(checklist.role, &mention, &fault);
            problems.push(match fault {
                ReferenceFault::Renamed { to } if may_rewrite => offer_rename(subject, doc, problem, &mention, to),
                ReferenceFault::TooShort { .. } => problem.advise(CORRECT_THE_LINE),
                _ => problem
                    .suggest("if the item is obsolete", subject.set_state("drop", &[item]))
                    .advise("otherwise tick it, or correct the path"),
            });
        }
    }
    problems
}

/// A path that is in `gone` is not reported again.
fn in_key_files<'a>(subject: &Subject<'a>, gone: &mut HashSet<&'a str>) -> Vec<Problem> {
    let Some(doc) = subject.context_doc() else {
        return Vec::new();
    };
    let note_counts = LazyCell::new(|| count_notes(doc));
    let removed_on_purpose = LazyCell::new(|| names_to_remove(subject));
    let mut problems = Vec::new();
    for entry in subject.key_files().chunk_by(|one, next| one.block == next.block) {
        for key_file in entry {
            let mention = &key_file.mention;
            let Some(fault) = fault_of(subject, Role::Context, mention) else {
                continue;
            };
            let context = PathContext::new(doc, &doc.blocks()[key_file.block], mention);
            let is_missing = !matches!(fault, ReferenceFault::TooShort { .. });
            if is_missing && context.explains_absence() {
                continue;
            }
            if matches!(fault, ReferenceFault::Gone)
                && (removed_on_purpose.contains(file_name(mention.path)) || !gone.insert(mention.path))
            {
                continue;
            }
            let problem = describe(Role::Context, mention, &fault);
            problems.push(match fault {
                ReferenceFault::Renamed { to } => offer_rename(subject, doc, problem, mention, to),
                ReferenceFault::MaybeRenamed { .. } => problem.advise("write the path of the file that is meant"),
                ReferenceFault::TooShort { .. } => problem.advise(CORRECT_THE_LINE),
                ReferenceFault::Gone => {
                    // An entry that names other files too must stay.
                    if entry.len() == 1
                        && let Some(words) = words_that_select(doc, key_file.block, &note_counts)
                    {
                        let remove = subject.call(Operation::Update).named("remove-note", Value::Text(words));
                        problem.suggest("remove the entry", remove)
                    } else {
                        problem.advise("correct the path, or take it out")
                    }
                }
            });
        }
    }
    problems
}

/// The names of the files that the task's items remove.
fn names_to_remove<'a>(subject: &Subject<'a>) -> HashSet<&'a str> {
    let mut names = HashSet::new();
    let Some(doc) = subject.items_doc() else {
        return names;
    };
    for item in &subject.task.checklist.items {
        let block = &doc.blocks()[item.source.block];
        for mention in paths::mentions_in(doc, &block.text) {
            if PathContext::new(doc, block, &mention).says_it_is_removed() {
                names.insert(file_name(mention.path));
            }
        }
    }
    names
}

fn file_name(path: &str) -> &str {
    path.trim_end_matches('/').rsplit('/').next().unwrap_or(path)
}

/// `None` too where the fault is not to be reported in the role's file.
fn fault_of(subject: &Subject, role: Role, mention: &Mention) -> Option<ReferenceFault> {
    let history = subject.history;
    let path = mention.path;
    if !subject.answers_for(path) {
        return None;
    }
    match history.exists(path) {
        Answer::Yes => {
            let line = mention.line?;
            let lines = history.line_count(path)?;
            // An ignored file is built, and its length says nothing of the notes.
            if lines < line && subject.surely_means_one_file(path) && history.is_ignored(path) == Answer::No {
                Some(ReferenceFault::TooShort { lines })
            } else {
                None
            }
        }
        Answer::No if history.once_existed(path) == Answer::Yes && history.is_ignored(path) == Answer::No => {
            // A file that went before the notes were begun, and only has this name or ending, is some other file.
            let is_partial = !path.contains('/') || history.omitted_folders(path).is_some();
            let is_another_file = is_partial && history.was_gone_before(role, path);
            if is_another_file || subject.is_allowed(SPEC.name, role, mention.range.start) {
                return None;
            }
            Some(match history.new_name(path) {
                Some(new) if new.is_sure => ReferenceFault::Renamed { to: new.path },
                _ if became_a_package(subject, path) => return None,
                Some(new) => ReferenceFault::MaybeRenamed { to: new.path },
                None => ReferenceFault::Gone,
            })
        }
        Answer::No | Answer::Unknown => None,
    }
}

/// A module that was split into a package of its name is still where the notes send the reader.
fn became_a_package(subject: &Subject, path: &str) -> bool {
    let Some((stem, extension)) = path.rsplit_once('.') else {
        return false;
    };
    let folders = subject.history.omitted_folders(path).unwrap_or_default();
    let exists = |name| subject.history.exists(&format!("{folders}{stem}/{name}.{extension}")) == Answer::Yes;
    PACKAGE_ENTRY_NAMES.into_iter().any(exists)
}

fn describe(role: Role, mention: &Mention, fault: &ReferenceFault) -> Problem {
    let path = mention.path;
    let message = match fault {
        ReferenceFault::Gone => format!("{path} no longer exists"),
        ReferenceFault::Renamed { to } => format!("{path} was renamed to {to}"),
        ReferenceFault::MaybeRenamed { to } => {
            format!("{path} no longer exists, and {to} may be only one of its successors")
        }
        ReferenceFault::TooShort { lines } => {
            let line = mention.line.unwrap_or_default();
            format!("{path} has {}, so there is no line {line}", plural(*lines, "line"))
        }
    };
    Problem::new(role, mention.range.start, message)
}

fn offer_rename(subject: &Subject, doc: &Document, problem: Problem, mention: &Mention, to: String) -> Problem {
    if !paths::can_replace(doc.text(), &mention.range, &to) {
        return problem.advise("write the new path, quoted or escaped as this place needs");
    }
    let rename = Rename {
        role: problem.role,
        range: mention.range.clone(),
        to,
    };
    problem
        .suggest("write the new path", subject.call(Operation::Check).flag("fix"))
        .with_remedy(Remedy::Rename(rename))
}

/// How many of the document's blocks have each key.
fn count_notes(doc: &Document) -> HashMap<String, usize> {
    let mut counts = HashMap::new();
    for block in doc.blocks().iter().filter(|block| block.is_prose()) {
        *counts.entry(text::key(&doc.plain(block))).or_default() += 1;
    }
    counts
}

/// The words with which an update removes the entry at the block `index`, and nothing else with it.
fn words_that_select(doc: &Document, index: usize, note_counts: &HashMap<String, usize>) -> Option<String> {
    let block = &doc.blocks()[index];
    let is_removable = match block.kind {
        Kind::Bullet { .. } => {
            let has_children = block.end != block.text.end;
            !has_children && inline::box_mark(doc.slice(&block.text)).is_none()
        }
        Kind::Row { header } => header != index,
        _ => false,
    };
    if !is_removable || block.text.len() > MAX_QUOTED_ENTRY_BYTES {
        return None;
    }
    let plain = doc.plain(block);
    let key = text::key(&plain);
    let words = plain.replace('`', "");
    // The update reads its argument as Markdown, so the words must still have the entry's key after that.
    if note_counts.get(&key) != Some(&1) || text::key(&inline::plain(&words)) != key {
        return None;
    }
    let heading = doc.sections()[block.section].title.replace('`', "");
    Some(format!("{heading}: {words}"))
}
