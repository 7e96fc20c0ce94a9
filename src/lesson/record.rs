//! The lesson of a decision record: its title, for the files that it names.

use super::files::{self, ByName};
use super::{Lesson, LessonKind, Source, identity, quotable};
use crate::adr;
use crate::task::TaskFile;
use crate::text;
use crate::vocabulary::note_words::NOT_IN_FORCE;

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
    if title.is_empty() || NOT_IN_FORCE.occurs_in(&status) {
        return source;
    }
    let prose = doc.blocks().iter().filter(|block| block.is_prose());
    let named: Vec<String> = prose
        .flat_map(|block| files::named_in(doc.slice(&block.text)))
        .collect();
    source.decided.push(identity(&title));
    source.lessons.push(Lesson {
        text: title,
        kind: LessonKind::DecisionRecord,
        source: source.name.clone(),
        date: source.date.clone(),
        file: file.path.clone(),
        line: 1,
        names: files::spelled_out(named.clone(), &ByName::new(&named)),
    });
    source
}
