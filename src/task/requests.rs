//! What a task's handoffs ask of a person, and which of it is still open.
//!
//! A request is written once, as an open box, and stands in its own handoff until it is ticked, struck or deleted. One
//! without a box counts only in the latest handoff: the older ones of a stored file were settled by leaving them out.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::ops::Range;

use super::handoffs::{self, Handoff, HandoffLog};
pub use super::handoffs::{Mention, Request};
use super::notes::{Entry, FileNotes, is_withdrawn, plain, remove_note_lines, struck_spans};
use super::{State, TaskFile};
use crate::advice::{Call, Operation, Value};
use crate::markdown::{Document, Edit, Kind, inline};
use crate::text;
use crate::vocabulary::{Vocabulary, note_words};

impl Mention {
    pub fn key(&self) -> String {
        text::key(&self.text)
    }

    /// Ticks the box, or removes a request that has none.
    pub fn closing(&self, doc: &Document) -> Edit {
        match &self.mark {
            Some(mark) => Edit::new(mark.clone(), "x"),
            None => remove_note_lines(doc, &self.extent),
        }
    }
}

/// The latest block with its file, and with the requests that are open.
pub fn latest_with_requests<'l>(logs: &'l [HandoffLog], vocabulary: &Vocabulary) -> Option<(&'l TaskFile, Handoff)> {
    let (file, block) = handoffs::latest(logs)?;
    let block = Handoff {
        open_requests: open(logs, vocabulary),
        ..block.clone()
    };
    Some((file, block))
}

/// The open requests, the newest first. Where one is written several times, its latest mention decides.
pub fn open(logs: &[HandoffLog], vocabulary: &Vocabulary) -> Vec<Request> {
    let latest = handoffs::latest(logs).map(|(_, block)| block);
    let mut written = Vec::new();
    for log in logs {
        let notes = FileNotes::new(&log.file.doc, vocabulary);
        for block in &log.blocks {
            let is_latest = latest.is_some_and(|latest| std::ptr::eq(latest, block));
            for mention in mentions(&notes, block.sections(notes.doc)) {
                if is_latest || mention.is_closed || mention.mark.is_some() {
                    written.push((Reverse((is_latest, block.date, block.time)), log, block, mention));
                }
            }
        }
    }
    written.sort_by_key(|(recency, ..)| *recency);

    let mut seen = HashSet::new();
    let mut requests = Vec::new();
    for (_, log, block, mention) in written {
        if seen.insert(mention.key()) && !mention.is_closed {
            requests.push(Request {
                file: log.file.path.clone(),
                line: log.file.doc.line_number(mention.extent.start),
                date: block.date,
                mention,
            });
        }
    }
    requests
}

/// The call that closes a request of the task.
pub fn closing_call(task: &str) -> Call {
    Call::on_task(Operation::Update, task).named("remove-note", Value::Example("its words"))
}

/// Whether a heading or a label says that what follows is for a person.
pub fn names_person(title: &str) -> bool {
    let key = text::key(title);
    let mut phrases = note_words::ASKS_FOR_A_PERSON.iter();
    note_words::NEEDS_A_PERSON.is(&key) || phrases.any(|phrase| text::has_phrase(&key, phrase))
}

/// The heading that makes a section of a handoff one of requests: its own, or one above it within the block.
pub fn heading_over(doc: &Document, section: usize, block_section: usize) -> Option<usize> {
    let mut within_block = doc.ancestry(section).take_while(|&outer| outer != block_section);
    within_block.find(|&outer| names_person(&doc.sections()[outer].title))
}

/// The requests, open or closed, in the sections of one handoff.
pub fn mentions(notes: &FileNotes, sections: Range<usize>) -> Vec<Mention> {
    let doc = notes.doc;
    let heading_block = |section: usize| doc.sections()[section].heading.map(|block| &doc.blocks()[block]);
    let mut found = Vec::new();
    for section in sections.clone() {
        let entries = notes.entries(section);
        let Some(heading) = heading_over(doc, section, sections.start) else {
            found.extend(labelled(doc, entries));
            continue;
        };
        let first = found.len();
        // Under "Needs a person", a heading with nothing beneath it is itself the request.
        if heading != section && entries.is_empty() && doc.sections()[section].nested.is_empty() {
            found.extend(heading_block(section).and_then(|block| read(doc, &block.text, block.start..block.end)));
        }
        found.extend(listed(doc, entries));
        if heading_block(heading).is_some_and(|block| is_withdrawn(doc.slice(&block.text))) {
            for mention in &mut found[first..] {
                mention.is_closed = true;
            }
        }
    }
    found
}

/// In a section of requests, each outermost bullet, row and paragraph is one, unless it only introduces a list.
fn listed(doc: &Document, entries: &[Entry]) -> Vec<Mention> {
    let parents: HashSet<usize> = entries.iter().filter_map(|entry| entry.parent).collect();
    let mut found: Vec<Mention> = Vec::new();
    for (index, entry) in entries.iter().enumerate() {
        let introduces_list = entry.block.kind == Kind::Paragraph
            && parents.contains(&index)
            && entries.get(index + 1).is_some_and(|next| next.block.is_bullet());
        if !entry.opens_block() || introduces_list {
            continue;
        }
        if entry.is_note() && entry.is_outermost() {
            found.extend(read(doc, &entry.block.text, entry.block.start..entry.block.end));
        } else if let Some(last) = found.last_mut() {
            last.details.push(plain(entry.source));
        }
    }
    found
}

/// Elsewhere, a request follows a label such as "Needs you:", on its line or in a list beneath it.
fn labelled(doc: &Document, entries: &[Entry]) -> Vec<Mention> {
    let mut found = Vec::new();
    for entry in entries.iter().filter(|entry| entry.is_note()) {
        let outer = entry.parent.map(|outer| &entries[outer]);
        if outer.is_some_and(|outer| outer.is_title() && names_person(outer.label)) {
            found.extend(read(doc, &entry.range, entry.extent.clone()));
        } else if !entry.is_title() && names_person(entry.label) {
            found.extend(read(doc, &entry.value, entry.extent.clone()).map(|mention| Mention {
                is_closed: mention.is_closed || is_marked_closed(entry.source),
                ..mention
            }));
        }
    }
    found
}

/// `None` for words that ask for nothing, such as "None".
fn read(doc: &Document, range: &Range<usize>, extent: Range<usize>) -> Option<Mention> {
    let source = doc.slice(range);
    let mark = inline::box_mark(source);
    let words = if source.starts_with('|') {
        let cells = inline::cells(source).into_iter();
        let cells: Vec<String> = cells.map(|cell| inline::plain(&source[cell])).collect();
        cells.join("; ")
    } else {
        inline::plain(without_box(source))
    };
    if words.is_empty() || note_words::is_empty_entry(&words) {
        return None;
    }
    Some(Mention {
        text: words,
        details: Vec::new(),
        is_closed: is_marked_closed(source),
        mark: mark.map(|mark| range.start + mark.start..range.start + mark.end),
        start: range.start,
        extent,
    })
}

fn without_box(source: &str) -> &str {
    let rest = inline::box_mark(source).map_or(source, |mark| &source[mark.end + "]".len()..]);
    rest.trim_start()
}

/// A tick closes a request, and so does a strike, which its answer may follow. Words alone do not.
fn is_marked_closed(source: &str) -> bool {
    let state = match inline::box_mark(source) {
        Some(mark) => Some(State::of_mark(&source[mark])),
        None => State::of_emoji(source.trim_start_matches('*')).map(|(state, _)| state),
    };
    let words = without_box(source);
    state.is_some_and(State::is_closed)
        || is_withdrawn(words)
        || struck_spans(words).iter().any(|struck| struck.start == 0)
}
