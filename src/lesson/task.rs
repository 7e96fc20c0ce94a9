//! Reads a task's lessons, its files, and what it has retired or decided.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::ops::Range;

use jiff::civil::Date;

use super::files::{self, ByName};
use super::{Lesson, LessonKind, Source, headline, identity, quotable, record};
use crate::markdown::{Kind, inline};
use crate::task::notes::{Entry, FileNotes, is_praise, is_withdrawn, struck_spans};
use crate::task::{Role, Task, TaskFile, superseded};
use crate::text;
use crate::vocabulary::note_words::is_empty_entry;
use crate::vocabulary::{Topic, Vocabulary, dates};

/// An entry that names more files than this is a list of them.
const MAX_NAMED_FILES: usize = 8;

pub fn of_task(task: &Task, vocabulary: &Vocabulary) -> Source {
    let mut source = Source {
        name: task.name.clone(),
        date: task.updated().map(|date| date.to_string()),
        ..Source::default()
    };
    let mut choices = Vec::new();
    let dated = task.files().filter_map(|(_, file)| dates::last_updated(&file.doc));
    let first_date = dated.min();
    for (role, file) in task.files() {
        let items = if role == task.checklist.role {
            &task.checklist.items[..]
        } else {
            &[]
        };
        let reader = FileReader {
            role,
            file,
            first_date,
            notes: FileNotes::beside_items(&file.doc, items, vocabulary),
        };
        for section in 0..file.doc.sections().len() {
            reader.read_section(section, &mut source, &mut choices);
        }
    }
    // Within one task, a decision and a dead end that start alike are two sides of one choice.
    let own_headlines: HashSet<u64> = source
        .lessons
        .iter()
        .map(|lesson| identity(headline(&lesson.text)))
        .collect();
    choices.retain(|choice| !own_headlines.contains(choice));
    source.decided.extend(choices);
    let items = task.checklist.items.iter();
    let in_items: Vec<String> = items.flat_map(|item| files::named_in(&item.text)).collect();
    source.files.extend(in_items.iter().chain(&source.key_files).cloned());
    // Work of every kind ends by bringing some documents up to date.
    let changed = in_items.into_iter().filter(|path| !is_document(path));

    let written = std::mem::take(&mut source.files);
    let known = ByName::new(&written);
    source.files = files::spelled_out(written.clone(), &known);
    source.work_files = files::spelled_out(changed.chain(source.key_files.clone()), &known);
    source.key_files = files::spelled_out(source.key_files, &known);
    for lesson in &mut source.lessons {
        lesson.names = files::spelled_out(std::mem::take(&mut lesson.names), &known);
    }
    source
}

fn is_document(path: &str) -> bool {
    path.ends_with(".md")
}

struct FileReader<'a> {
    role: Role,
    file: &'a TaskFile,
    /// The oldest date among the task's files. That is mostly the plan's, which no save changes.
    first_date: Option<Date>,
    notes: FileNotes<'a>,
}

impl FileReader<'_> {
    /// `choices` gets the `identity` of each decision without its reason.
    fn read_section(&self, section: usize, source: &mut Source, choices: &mut Vec<u64>) {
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
            // A plan that chooses a dead end may only be unaware of it.
            if subject.topic == Some(Topic::Decisions) && entry.parent.is_none() && self.role != Role::Plan {
                let decision = quotable(entry.source);
                source.decided.push(identity(&decision));
                // One word before a colon is a subject, as in "Cache: Redis", and not a choice.
                let choice = Some(headline(&decision)).filter(|choice| choice.contains(' ') && *choice != decision);
                choices.extend(choice.map(identity));
                if let Some(text) = record::linked_by(entry.source) {
                    source
                        .lessons
                        .push(self.lesson(LessonKind::DecisionRecord, text, entry.range.start, source));
                }
            }
        }
        if subject.topic == Some(Topic::KeyFiles) {
            source.key_files.extend(files::named_in(&doc.sections()[section].title));
        }
        if let Some(kind) = self.kind_of(section) {
            let first = source.lessons.len();
            self.read_lessons(section, kind, source);
            // A plan speaks of its own work, so only a file that it names can tie its lesson.
            if self.role == Role::Plan {
                let read = source.lessons.split_off(first);
                source
                    .lessons
                    .extend(read.into_iter().filter(|lesson| !lesson.names.is_empty()));
            }
        }
    }

    /// The kind of lesson that a section holds, if any.
    fn kind_of(&self, section: usize) -> Option<LessonKind> {
        let topic = self.notes.subject(section).topic?;
        // A heading that only hints at the topic, as "Gotchas" or "Out of scope" does, heads all sorts of remarks.
        if self.notes.saved_topic(section) != Some(topic) {
            return None;
        }
        let kind = match topic {
            Topic::Avoid => LessonKind::DeadEnd,
            Topic::Pinned => LessonKind::Pin,
            // A plan's constraints bind that plan alone.
            Topic::Constraints if self.role != Role::Plan => LessonKind::Constraint,
            _ => return None,
        };
        let doc = &self.file.doc;
        let mut headings = doc.ancestry(section).filter(|&outer| !doc.is_title(outer));
        (!headings.any(|outer| is_praise(&doc.sections()[outer].title))).then_some(kind)
    }

    fn read_lessons(&self, section: usize, kind: LessonKind, source: &mut Source) {
        let doc = &self.file.doc;
        let subject = self.notes.subject(section);
        let entries = self.notes.entries(section);
        let logged = subject.log_entry.and_then(|log_entry| log_entry.date);
        let own = &doc.sections()[section];
        // A heading that names a subject, or that a paragraph follows, heads one lesson.
        if !subject.opens_passage
            && let Some(heading) = own.heading
            && let Some(first) = entries.first()
            && (first.block.kind == Kind::Paragraph || subject.heading_topic != subject.topic)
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
            if entry.is_title() && (nested == 0 || is_praise(entry.label)) {
                continue;
            }
            let markdown = words_in(entries, index..index + nested + 1);
            self.add(kind, &markdown, entry.range.start, entry.date().or(logged), source);
        }
    }

    fn add(&self, kind: LessonKind, markdown: &str, offset: usize, date: Option<Date>, source: &mut Source) {
        let text = quotable(markdown);
        // A document that a long entry names late is where to read more.
        let is_subject = |path: &String| !is_document(path) || text.contains(path.as_str());
        let names: Vec<String> = files::named_in(markdown).filter(is_subject).collect();
        let distinct: HashSet<&str> = names.iter().map(|path| files::file_name(path)).collect();
        if !text.contains(char::is_alphabetic) || is_empty_entry(&text) || distinct.len() > MAX_NAMED_FILES {
            return;
        }
        let mut lesson = self.lesson(kind, text, offset, source);
        lesson.names = names;
        if let Some(date) = date {
            lesson.date = Some(date.to_string());
            lesson.earliest = Some(date.to_string());
        }
        source.lessons.push(lesson);
    }

    /// A lesson with its task's date, which names no file.
    fn lesson(&self, kind: LessonKind, text: String, offset: usize, source: &Source) -> Lesson {
        Lesson {
            text,
            kind,
            source: source.name.clone(),
            date: source.date.clone(),
            earliest: self.first_date.map(|date| date.to_string()),
            file: self.file.path.clone(),
            line: self.file.doc.line_number(offset),
            names: Vec::new(),
        }
    }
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

/// Tells whether a task's context file already says a lesson, under whatever heading.
pub fn is_held_by(task: &Task) -> impl Fn(&Lesson) -> bool {
    /// Fewer words may well occur in a note that says something else.
    const MIN_WORDS: usize = 3;
    let notes = LazyCell::new(|| task.file(Role::Context).map(|file| text::key(file.doc.text())));
    move |lesson| {
        let key = text::key(&lesson.text);
        key.split(' ').count() >= MIN_WORDS && notes.as_ref().is_some_and(|notes| notes.contains(&key))
    }
}
