//! Notes that point to a file that is gone, or past its end, send an agent to search for it or to write it again.
//! Only key files and unfinished items count, and only paths that git once tracked: any other may be a file that is
//! still to be made, or no file at all. A note that says itself that the file is gone is right.

use std::cell::LazyCell;
use std::collections::HashMap;

use super::{Problem, Severity, Spec, Subject, wording};
use crate::check::subject::Remedy;
use crate::check::{Answer, whole_paths};
use crate::markdown::{Block, Document, Kind, inline};
use crate::task::paths::{self, Mention};
use crate::task::{Rename, Role};
use crate::text::{self, plural, shell_word};

pub const SPEC: Spec = Spec {
    name: "dead-reference",
    severity: Severity::Warning,
    summary: "a key file or an unfinished item names a file that is gone, or a line past its end",
    detect,
};

enum Fault {
    Gone,
    Renamed(String),
    /// Git pairs it with this file, which may be only a piece of it, or one of several that are alike.
    Resembles(String),
    /// It has only this many lines.
    Shorter(usize),
}

fn detect(subject: &Subject) -> Vec<Problem> {
    let mut problems = in_items(subject);
    problems.extend(in_key_files(subject));
    // An item under Key Files is found both ways.
    problems.sort_by_key(|problem| (problem.role, problem.offset));
    problems.dedup_by_key(|problem| (problem.role, problem.offset));
    problems
}

fn in_items(subject: &Subject) -> Vec<Problem> {
    let (checklist, Some(doc)) = (&subject.task.checklist, subject.list()) else {
        return Vec::new();
    };
    let mut problems = Vec::new();
    for item in checklist.items.iter().filter(|item| !item.state.is_closed()) {
        let block = &doc.blocks()[item.source.block];
        for mention in whole_paths::find(doc, &block.text, subject.history) {
            let Some(fault) = fault(subject, &mention) else {
                continue;
            };
            if checklist.is_set_aside(doc, item) || wording::is_made(doc, block, &mention) && mention.line.is_none() {
                continue;
            }
            let problem = describe(checklist.role, &mention, &fault);
            problems.push(match fault {
                // The plan is never edited, and "move a.rs to b.rs" must not become "move b.rs to b.rs".
                Fault::Renamed(to)
                    if checklist.role != Role::Plan && !wording::tells_of_removal(doc, block, &mention) =>
                {
                    rename(subject, doc, problem, &mention, to)
                }
                Fault::Shorter(_) => problem.advise("correct the line number, or leave it out"),
                Fault::Gone | Fault::Renamed(_) | Fault::Resembles(_) => problem
                    .run("if the item is obsolete", subject.set_state("--drop", &[item]))
                    .advise("otherwise tick it, or correct the path"),
            });
        }
    }
    problems
}

fn in_key_files(subject: &Subject) -> Vec<Problem> {
    let Some(doc) = subject.task.file(Role::Context).map(|file| &file.doc) else {
        return Vec::new();
    };
    let repeats = LazyCell::new(|| {
        let mut repeats: HashMap<String, usize> = HashMap::new();
        for block in doc.blocks().iter().filter(|block| block.is_prose()) {
            *repeats.entry(text::key(&doc.plain(block))).or_default() += 1;
        }
        repeats
    });
    let mut problems = Vec::new();
    for entry in subject.key_files().chunk_by(|a, b| a.block == b.block) {
        let block = &doc.blocks()[entry[0].block];
        for mention in entry.iter().map(|key| &key.mention) {
            let Some(fault) = fault(subject, mention) else { continue };
            let is_expected =
                || wording::tells_of_removal(doc, block, mention) || wording::is_to_come(doc, block, mention);
            if !matches!(fault, Fault::Shorter(_)) && is_expected() {
                continue;
            }
            let problem = describe(Role::Context, mention, &fault);
            problems.push(match fault {
                Fault::Renamed(to) => rename(subject, doc, problem, mention, to),
                Fault::Resembles(_) => problem.advise("write the path of the file that is meant"),
                Fault::Shorter(_) => problem.advise("correct the line number, or leave it out"),
                Fault::Gone => match (entry.len() == 1)
                    .then(|| words_of(doc, entry[0].block, &repeats))
                    .flatten()
                {
                    Some(words) => problem.run(
                        "remove the entry",
                        subject.command("update", &format!("--remove-note {}", shell_word(&words))),
                    ),
                    None => problem.advise("correct the path, or take it out"),
                },
            });
        }
    }
    problems
}

fn fault(subject: &Subject, mention: &Mention) -> Option<Fault> {
    let (history, path) = (subject.history, mention.path);
    match history.exists(path) {
        Answer::Yes => {
            let line = mention.line?;
            history
                .line_count(path)
                .filter(|&count| count < line)
                .map(Fault::Shorter)
        }
        Answer::No if history.once_existed(path) == Answer::Yes && history.is_ignored(path) == Answer::No => {
            Some(match history.new_name(path) {
                Some(new) if new.is_sure => Fault::Renamed(new.path),
                Some(new) => Fault::Resembles(new.path),
                None => Fault::Gone,
            })
        }
        Answer::No | Answer::Unknown => None,
    }
}

fn describe(role: Role, mention: &Mention, fault: &Fault) -> Problem {
    let (path, line) = (mention.path, mention.line.unwrap_or_default());
    let message = match fault {
        Fault::Gone => format!("{path} no longer exists"),
        Fault::Renamed(to) => format!("{path} was renamed to {to}"),
        Fault::Resembles(to) => format!("{path} no longer exists, and {to} may be only one of its successors"),
        Fault::Shorter(count) => format!("{path} has {}, so there is no line {line}", plural(*count, "line")),
    };
    Problem::new(role, mention.range.start, message)
}

fn rename(subject: &Subject, doc: &Document, problem: Problem, mention: &Mention, to: String) -> Problem {
    if !paths::can_replace(doc.text(), &mention.range, &to) {
        return problem.advise("write the new path, quoted or escaped as this place needs");
    }
    let rename = Rename {
        role: problem.role,
        range: mention.range.clone(),
        to,
    };
    problem
        .run("write the new path", subject.command("check", "--fix"))
        .remedy(Remedy::Rename(rename))
}

/// Words that make `--remove-note` take this entry, and nothing else with it.
fn words_of(doc: &Document, index: usize, repeats: &HashMap<String, usize>) -> Option<String> {
    let block: &Block = &doc.blocks()[index];
    let is_entry = match block.kind {
        Kind::Bullet { .. } => block.end == block.text.end && inline::box_mark(doc.slice(&block.text)).is_none(),
        Kind::Row { header } => header != index,
        _ => false,
    };
    let plain = (is_entry && block.text.len() <= 400).then(|| doc.plain(block))?;
    let (key, words) = (text::key(&plain), plain.replace('`', ""));
    let heading = doc.sections()[block.section].title.replace('`', "");
    (repeats.get(&key) == Some(&1) && text::key(&inline::plain(&words)) == key).then(|| format!("{heading}: {words}"))
}
