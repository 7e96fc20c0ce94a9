//! The lesson of a decision record: its title, for the files that it names, or else for those of the task that links to it.

use super::files::{self, ByName};
use super::{Lesson, LessonKind, Source, identity, quotable};
use crate::adr;
use crate::task::TaskFile;
use crate::text;
use crate::vocabulary::note_words::{NOT_IN_FORCE, SUPERSEDED};

/// `number` is the one in the file's name.
pub fn of_record(file: &TaskFile, number: u64) -> Source {
    let doc = &file.doc;
    let title = quotable(&adr::title(doc, Some(number)).words);
    let mut source = Source {
        name: format!("ADR {number}"),
        date: adr::date(doc).map(|date| date.to_string()),
        ..Source::default()
    };
    let status = text::key(&adr::status(doc).unwrap_or_default());
    let is_in_force = !NOT_IN_FORCE.starts(&status) && !SUPERSEDED.occurs_in(&status);
    let prose = doc.blocks().iter().filter(|block| block.is_prose());
    let named: Vec<String> = prose
        .flat_map(|block| files::named_in(doc.slice(&block.text)))
        .filter(|path| !is_record(path))
        .collect();
    // A task's link speaks only for a record that is in force and names no file itself.
    if !is_in_force || !named.is_empty() {
        source.retired.push(identity(file.name()));
    }
    if !is_in_force || title.is_empty() {
        return source;
    }
    source.decided.push(identity(&title));
    source.lessons.push(Lesson {
        text: title,
        kind: LessonKind::DecisionRecord,
        source: source.name.clone(),
        date: source.date.clone(),
        earliest: source.date.clone(),
        file: file.path.clone(),
        line: 1,
        names: files::spelled_out(named.clone(), &ByName::new(&named)),
    });
    source
}

/// The lesson in a task's link to a record, as `adr` writes it. Its headline is the record's file name, by which
/// `of_record` retires it.
pub(super) fn linked_by(decision: &str) -> Option<String> {
    let (title, link) = decision.split_once(": [")?;
    let path = files::named_in(link).next().filter(|path| is_record(path))?;
    Some(quotable(&format!("{}: {title}", files::file_name(&path))))
}

/// Whether a file has a name such as `0007-use-queues.md` or `ADR-7.md`.
fn is_record(path: &str) -> bool {
    let name = files::file_name(path).to_lowercase();
    let number = name.trim_start_matches("adr").trim_start_matches(['-', '_']);
    name.ends_with(".md") && number.starts_with(|c: char| c.is_ascii_digit())
}
