//! Reads a task's lessons, its files, and what it has retired or decided.

use std::ops::Range;

use jiff::civil::Date;

use super::files::{self, ByName};
use super::{Lesson, LessonKind, Source, identity, quotable};
use crate::markdown::{Kind, inline};
use crate::task::notes::{Entry, FileNotes, is_praise, is_withdrawn, struck_spans};
use crate::task::{Role, Task, TaskFile, superseded};
use crate::text;
use crate::vocabulary::note_words::{OWN_SCOPE, is_empty_entry};
use crate::vocabulary::{Topic, Vocabulary};

pub fn of_task(task: &Task, vocabulary: &Vocabulary) -> Source {
    let mut source = Source {
        name: task.name.clone(),
        date: task.updated().map(|date| date.to_string()),
        ..Source::default()
    };
    for (role, file) in task.files() {
        let items = if role == task.checklist.role {
            &task.checklist.items[..]
        } else {
            &[]
        };
        let reader = FileReader {
            role,
            file,
            notes: FileNotes::beside_items(&file.doc, items, vocabulary),
        };
        for section in 0..file.doc.sections().len() {
            reader.read_section(section, &mut source);
        }
    }
    let in_items = task.checklist.items.iter().flat_map(|item| files::named_in(&item.text));
    source.files.extend(in_items.chain(source.key_files.clone()));

    let written = std::mem::take(&mut source.files);
    let known = ByName::new(&written);
    source.files = files::spelled_out(written.clone(), &known);
    source.key_files = files::spelled_out(source.key_files, &known);
    for lesson in &mut source.lessons {
        lesson.names = files::spelled_out(std::mem::take(&mut lesson.names), &known);
    }
    source
}

struct FileReader<'a> {
    role: Role,
    file: &'a TaskFile,
    notes: FileNotes<'a>,
}

impl FileReader<'_> {
    fn read_section(&self, section: usize, source: &mut Source) {
        let doc = &self.file.doc;
        let is_struck = |outer: usize| {
            let heading = doc.sections()[outer].heading;
            heading.is_some_and(|heading| is_withdrawn(doc.slice(&doc.blocks()[heading].text)))
        };
        if self.notes.is_history(section) || doc.ancestry(section).any(is_struck) {
            return;
        }
        let subject = self.notes.subject(section);
        let entries = self.notes.entries(section);
        for entry in entries.iter().filter(|entry| entry.is_note()) {
            source.retired.extend(retired_by(entry));
            if is_withdrawn(entry.source) {
                continue;
            }
            if entry.topic.or(subject.topic) == Some(Topic::KeyFiles) {
                source.key_files.extend(files::named_in(entry.source));
            } else if self.role == Role::Plan {
                source.files.extend(files::named_in(entry.source));
            }
            if subject.topic == Some(Topic::Decisions) && entry.parent.is_none() {
                source.decided.push(identity(&quotable(entry.source)));
            }
        }
        if subject.topic == Some(Topic::KeyFiles) {
            source.key_files.extend(files::named_in(&doc.sections()[section].title));
        }
        if let Some(kind) = self.kind_of(section) {
            self.read_lessons(section, kind, source);
        }
    }

    /// The kind of lesson that a section holds, if any.
    fn kind_of(&self, section: usize) -> Option<LessonKind> {
        let kind = match self.notes.subject(section).topic? {
            Topic::Avoid => LessonKind::DeadEnd,
            Topic::Constraints | Topic::Pinned => LessonKind::Constraint,
            _ => return None,
        };
        let doc = &self.file.doc;
        let mut headings = doc.ancestry(section).filter(|&outer| !doc.is_title(outer));
        (!headings.any(|outer| heads_no_lessons(&doc.sections()[outer].title))).then_some(kind)
    }

    fn read_lessons(&self, section: usize, kind: LessonKind, source: &mut Source) {
        let doc = &self.file.doc;
        let subject = self.notes.subject(section);
        let entries = self.notes.entries(section);
        let logged = subject.log_entry.and_then(|log_entry| log_entry.date);
        let own = &doc.sections()[section];
        // Under a heading of its own, a paragraph and what follows it tell one story.
        if !subject.opens_passage
            && let Some(heading) = own.heading
            && let Some(first) = entries.first()
            && (first.block.kind == Kind::Paragraph || first.is_part_of_decision())
        {
            let markdown = format!("{}: {}", own.title, words_in(entries, 0..entries.len()));
            self.add(kind, &markdown, doc.blocks()[heading].start, logged, source);
            return;
        }
        for (index, entry) in entries.iter().enumerate() {
            let is_retired = is_withdrawn(entry.source) || superseded::read(entry.source).is_some();
            if entry.parent.is_some() || !entry.is_note() || entry.is_table_header() || is_retired {
                continue;
            }
            let nested = entries[index + 1..]
                .iter()
                .take_while(|inner| inner.parent.is_some())
                .count();
            if entry.is_title() && (nested == 0 || heads_no_lessons(entry.label)) {
                continue;
            }
            let markdown = words_in(entries, index..index + nested + 1);
            self.add(kind, &markdown, entry.range.start, entry.date().or(logged), source);
        }
    }

    fn add(&self, kind: LessonKind, markdown: &str, offset: usize, date: Option<Date>, source: &mut Source) {
        let text = quotable(markdown);
        if !text.contains(char::is_alphabetic) || is_empty_entry(&text) {
            return;
        }
        source.lessons.push(Lesson {
            text,
            kind,
            source: source.name.clone(),
            date: date.map(|date| date.to_string()).or(source.date.clone()),
            file: self.file.path.clone(),
            line: self.file.doc.line_number(offset),
            names: files::named_in(markdown).collect(),
        });
    }
}

fn heads_no_lessons(title: &str) -> bool {
    is_praise(title) || OWN_SCOPE.occurs_in(&text::key(title))
}

/// The `identity` of the note that an entry strikes, or calls superseded.
fn retired_by(entry: &Entry) -> Option<u64> {
    if let Some(old) = superseded::read(entry.source) {
        return Some(identity(&old.key));
    }
    let struck = struck_spans(entry.source).into_iter().next()?;
    let words = entry.source[struck].trim_end().trim_matches('~');
    is_withdrawn(entry.source).then(|| identity(&quotable(words)))
}

/// The prose of some entries on one line, without what is struck.
fn words_in(entries: &[Entry], range: Range<usize>) -> String {
    let mut all = String::new();
    for entry in &entries[range] {
        if !entry.is_note() || entry.is_table_header() || is_withdrawn(entry.source) {
            continue;
        }
        let mut words = entry.words();
        for struck in struck_spans(&words).into_iter().rev() {
            words.replace_range(struck, "");
        }
        if !all.is_empty() {
            let is_closed = all.trim_end_matches('*').ends_with(['.', ':', '。', '：']);
            all.push_str(if is_closed { " " } else { "; " });
        }
        all.push_str(inline::box_mark(&words).map_or(&words, |mark| words[mark.end + "]".len()..].trim_start()));
    }
    all
}
