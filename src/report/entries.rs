//! A section's entries as a report quotes them, whether they are written as bullets, paragraphs, a table or subheadings.

use std::collections::HashMap;

use crate::markdown::{Block, Document, Kind, inline};
use crate::task::notes::FileNotes;
use crate::task::{Role, Task, superseded};
use crate::vocabulary::{Topic, Vocabulary, says_nothing};

/// How much of a note a report quotes.
const MAX_NOTE_CHARS: usize = 300;

/// An outermost entry with all that is nested in it, as plain text.
pub struct Quote<'a> {
    /// The subheading that it stands under.
    pub heading: Option<&'a str>,
    /// Its own text and that of what is nested in it, or a row's cells. Never empty.
    pub parts: Vec<String>,
    /// Of its own text.
    pub key: String,
}

/// The entries of a section and of those nested in it.
pub fn under<'a>(notes: &FileNotes<'a>, section: usize) -> Vec<Quote<'a>> {
    let doc = notes.doc;
    let mut quotes: Vec<Quote> = Vec::new();
    // Where the last quote ends, with all that is nested in it.
    let mut open_until = 0;
    for entry in (section..doc.sections()[section].nested.end).flat_map(|inner| notes.entries(inner)) {
        let block = entry.block;
        if !entry.is_note() || !entry.opens_block() || doc.is_in_conflict(block.start) {
            continue;
        }
        let parts = parts_of(doc, block);
        if block.start < open_until
            && let Some(quote) = quotes.last_mut()
        {
            quote.parts.extend(parts);
        } else if parts.first().is_some_and(|first| !says_nothing(first)) {
            open_until = block.end;
            quotes.push(Quote {
                heading: (block.section != section).then(|| doc.sections()[block.section].title.as_str()),
                parts,
                key: superseded::key(&superseded::words(block, doc.slice(&block.text))),
            });
        }
    }
    quotes
}

fn parts_of(doc: &Document, block: &Block) -> Vec<String> {
    let source = doc.slice(&block.text);
    let mut parts: Vec<String> = match block.kind {
        Kind::Row { .. } => inline::cells(source)
            .into_iter()
            .map(|cell| inline::plain_with_strikes(&source[cell]))
            .collect(),
        _ => vec![inline::plain_with_strikes(source)],
    };
    // What is struck out no longer holds.
    if parts.first().is_some_and(|first| first.starts_with("~~")) {
        parts.clear();
    }
    parts.retain(|part| part.contains(char::is_alphanumeric));
    parts
}

/// Every document of the task: its own files, then those that its workflow keeps beside them.
pub fn documents(task: &Task) -> impl Iterator<Item = &Document> {
    let own = task.files().map(|(_, file)| file);
    own.chain(task.references.iter().map(|(_, file)| file))
        .map(|file| &file.doc)
}

/// The decisions, dead ends and hypotheses of all the task's documents.
pub fn lessons<'a>(task: &'a Task, vocabulary: &Vocabulary) -> HashMap<Topic, Vec<Quote<'a>>> {
    let mut found: HashMap<Topic, Vec<Quote>> = HashMap::new();
    for doc in documents(task) {
        // Headings in a checklist name phases, such as "Decisions to make".
        if task.file(Role::Tasks).is_some_and(|file| std::ptr::eq(&file.doc, doc)) {
            continue;
        }
        let notes = FileNotes::new(doc, vocabulary);
        let mut section = 0;
        while let Some(heading) = doc.sections().get(section) {
            match notes.subject(section).heading_topic {
                Some(topic) if topic.purpose().lesson.is_some() && !notes.is_history(section) => {
                    found.entry(topic).or_default().extend(under(&notes, section));
                    section = heading.nested.end;
                }
                _ => section += 1,
            }
        }
    }
    found
}

/// The parts of each note. The entries under one subheading make one note, which the subheading starts.
pub fn notes<'a>(entries: impl IntoIterator<Item = &'a Quote<'a>>) -> Vec<Vec<&'a str>> {
    let mut notes: Vec<Vec<&str>> = Vec::new();
    let mut last_heading = None;
    for entry in entries {
        if entry.heading.is_none() || entry.heading != last_heading {
            notes.push(Vec::from_iter(entry.heading));
        }
        last_heading = entry.heading;
        if let Some(note) = notes.last_mut() {
            note.extend(entry.parts.iter().map(String::as_str));
        }
    }
    notes
}

/// Each note on a line.
pub fn lines<'a>(entries: impl IntoIterator<Item = &'a Quote<'a>>) -> Vec<String> {
    notes(entries).iter().map(|note| line(note)).collect()
}

pub fn line(parts: &[impl AsRef<str>]) -> String {
    let mut line = String::new();
    for part in parts {
        if !line.is_empty() {
            line.push_str(if line.ends_with([':', '.', '：', '。']) {
                " "
            } else {
                "; "
            });
        }
        line.push_str(part.as_ref());
    }
    inline::shorten(&line, MAX_NOTE_CHARS)
}
