//! What a task waits for: its blocked items, the blockers in its notes, and what needs a person.
//!
//! This reads the notes as the brief does, so what `stale/` finds settled or outdated is left out here too. The
//! brief quotes a note under its own heading, while this calls it a blocker, so it takes only what surely is one.

use std::collections::HashSet;

use serde::Serialize;

use super::part::Part;
use super::sections::{self, PlacedFile, SectionPlace};
use super::stale;
use crate::markdown::{Kind, inline};
use crate::task::handoffs::Handoff;
use crate::task::items::block_reason;
use crate::task::notes::{Entry, plain};
use crate::task::requests::{Request, names_person};
use crate::task::{State, Task, TaskFile};
use crate::text;
use crate::vocabulary::{Topic, Vocabulary, note_words};

const MAX_NOTE_CHARS: usize = 400;

#[derive(Debug, Default, Serialize)]
pub struct Attention {
    pub blocked_items: Vec<BlockedItem>,
    pub blockers: Vec<WaitingNote>,
    /// What the notes or the handoffs ask of a person, and the open questions outside the plan.
    pub needs_person: Vec<WaitingNote>,
}

#[derive(Debug, Serialize)]
pub struct BlockedItem {
    pub id: String,
    pub text: String,
    pub reason: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct WaitingNote {
    /// Plain text on one line.
    pub text: String,
    pub file: String,
    pub line: usize,
    /// The date of the handoff that the note is from, if it is from one.
    pub handoff: Option<String>,
    /// A person was asked for this, as nobody is by an open question.
    #[serde(skip)]
    pub is_request: bool,
}

impl WaitingNote {
    fn of_request(request: &Request) -> Self {
        Self {
            text: text::shorten(&request.mention.text, MAX_NOTE_CHARS),
            file: request.file.clone(),
            line: request.line,
            handoff: Some(request.date.to_string()),
            is_request: true,
        }
    }
}

impl Attention {
    /// `handoff` is the task's latest, with the file that holds it. An archived task waits for nothing, and nothing
    /// blocks a finished one, though it may still need a person.
    pub fn of(task: &Task, handoff: Option<(&TaskFile, &Handoff)>, vocabulary: &Vocabulary) -> Self {
        let mut attention = Self::default();
        if task.archived {
            return attention;
        }
        let vocabulary = vocabulary.with_titles(Topic::Blockers, note_words::ASKS_FOR_A_PERSON);
        let mut files = sections::place_task(task, &vocabulary);
        // Weighing is costly and only takes notes away, so it is spared where there are none, as in most tasks.
        let unweighed = Self::in_files(&files, &vocabulary);
        if !unweighed.blockers.is_empty() || !unweighed.needs_person.is_empty() {
            stale::weigh(&mut files, task);
            attention = Self::in_files(&files, &vocabulary);
        }
        if let Some((file, block)) = handoff {
            let requests = block.open_requests.iter().map(WaitingNote::of_request);
            attention.needs_person.splice(..0, requests);
            let mut placed = place_handoff(file, block, &vocabulary);
            // Newer notes replace a handoff's next steps, but do not say that anyone has answered it.
            stale::weigh_handoff(&mut placed, false, task);
            let reader = NoteReader {
                placed: &placed,
                handoff: Some(block),
            };
            reader.add_to(&mut attention, &vocabulary);
        }
        if task.is_finished() {
            attention.blockers.clear();
        }
        let mut seen = HashSet::new();
        for notes in [&mut attention.needs_person, &mut attention.blockers] {
            notes.retain(|note| seen.insert(text::key(&note.text)));
        }
        attention.blocked_items = blocked_items(task);
        attention
    }

    fn in_files(files: &[PlacedFile], vocabulary: &Vocabulary) -> Self {
        let mut attention = Self::default();
        for placed in files {
            let reader = NoteReader { placed, handoff: None };
            reader.add_to(&mut attention, vocabulary);
        }
        attention
    }
}

fn blocked_items(task: &Task) -> Vec<BlockedItem> {
    let items = task.checklist.items.iter();
    items
        .filter(|item| item.state == State::Blocked && item.is_unfinished())
        .map(|item| BlockedItem {
            id: item.id.clone(),
            text: item.text.clone(),
            reason: task.list_file().and_then(|file| block_reason::of(&file.doc, item)),
        })
        .collect()
}

/// The brief quotes a handoff as one part, while here each of its sections gets the part of its own subject.
fn place_handoff<'a>(file: &'a TaskFile, block: &Handoff, vocabulary: &Vocabulary) -> PlacedFile<'a> {
    let sections = file.doc.sections();
    let mut placed = PlacedFile::handoff(file, block, vocabulary);
    let places = &mut placed.places;
    places[block.section].opens_passage = true;
    for index in sections[block.section].nested.clone() {
        if places[index].part.is_none() {
            continue;
        }
        let topic = vocabulary.topic(&sections[index].title);
        places[index] = match topic.and_then(Part::of) {
            Some(part) => SectionPlace {
                topic,
                opens_passage: true,
                ..SectionPlace::within(part)
            },
            None => SectionPlace {
                opens_passage: false,
                ..places[sections[index].parent.unwrap_or(block.section)]
            },
        };
    }
    placed
}

/// One file, once it has been weighed.
struct NoteReader<'r, 'a> {
    placed: &'r PlacedFile<'a>,
    handoff: Option<&'r Handoff>,
}

impl NoteReader<'_, '_> {
    fn add_to(&self, attention: &mut Attention, vocabulary: &Vocabulary) {
        for (section, place) in self.placed.places.iter().enumerate() {
            if let Some(part) = place.part
                && (self.waits(part) || part.takes_labels())
            {
                self.add_section(attention, section, part, vocabulary);
            }
        }
    }

    fn add_section(&self, attention: &mut Attention, section: usize, part: Part, vocabulary: &Vocabulary) {
        let doc = &self.placed.file.doc;
        let own = &doc.sections()[section];
        let entries = self.placed.notes.entries(section);
        let has_waiting_label = entries
            .iter()
            .any(|entry| Part::of_label(entry).is_some_and(|part| self.waits(part)));
        if !self.waits(part) && !has_waiting_label {
            return;
        }
        let headings = self.passage_headings(section);
        if headings.iter().any(|title| note_words::heads_nothing_urgent(title)) {
            return;
        }
        let is_for_person = doc
            .ancestry(section)
            .any(|outer| names_person(&doc.sections()[outer].title));
        let is_under_blockers = is_for_person || headings.iter().any(|title| heads_blockers(title, vocabulary));
        // Under "Blockers", a heading such as "No staging key" is itself the blocker.
        let is_subject = self.waits(part) && !self.placed.places[section].opens_passage;
        if is_subject && let Some(heading) = own.heading {
            // What stands under a question weighs its answers.
            let is_question = part == Part::Questions && note_words::has_question_mark(&own.title);
            if is_question || entries.is_empty() && own.nested.is_empty() {
                let is_answered = entries.iter().any(|entry| note_words::labels_an_answer(entry.label));
                if (is_question && !is_answered) || is_under_blockers {
                    let notes = list_for(attention, part, is_for_person);
                    notes.push(self.note(&own.title, doc.blocks()[heading].start, is_for_person));
                }
                return;
            }
        }
        let answered: HashSet<usize> = entries
            .iter()
            .filter(|entry| note_words::labels_an_answer(entry.label))
            .filter_map(|answer| answer.parent)
            .collect();
        for (index, entry) in entries.iter().enumerate() {
            let entry_part = part.for_entry(entry);
            let outer = entry.parent.map(|outer| &entries[outer]);
            let is_detail = outer.is_some_and(|outer| !outer.is_title() && outer.topic == entry.topic);
            if !self.waits(entry_part) || is_detail {
                continue;
            }
            let Some(mut words) = self.words(entry, vocabulary) else {
                continue;
            };
            let labels = [entry.label, outer.map_or("", |outer| outer.label)];
            let is_labelled_so = labels.into_iter().any(names_person);
            if is_labelled_so && self.handoff.is_some() {
                // It is among the handoff's open requests, or closed.
                continue;
            }
            let is_sure = if is_for_person || is_labelled_so {
                true
            } else if entry_part == Part::Questions {
                // Under a looser heading than "Open Questions", such as "Unknowns", assumptions stand among them.
                let is_asked = part != Part::Questions
                    || note_words::has_question_mark(&words)
                    || vocabulary.plain_topic(&own.title) == Some(Topic::Questions);
                let is_answer = note_words::labels_an_answer(entry.label);
                is_asked && !is_answer && !answered.contains(&index) && !note_words::has_answer(&words)
            } else {
                is_under_blockers || labels.into_iter().any(|label| heads_blockers(label, vocabulary))
            };
            if !is_sure || labels.into_iter().any(note_words::heads_nothing_urgent) {
                continue;
            }
            if let Some(title) = outer.filter(|outer| outer.is_title() && Part::of_label(outer).is_none()) {
                words = format!("{} {words}", plain(title.source));
            }
            if is_subject {
                words = format!("{}: {words}", own.title);
            }
            let notes = list_for(attention, entry_part, is_for_person || is_labelled_so);
            notes.push(self.note(&words, entry.range.start, is_for_person || is_labelled_so));
        }
    }

    /// The section's heading and those above it, up to the one that gave the section its part.
    fn passage_headings(&self, section: usize) -> Vec<&str> {
        let doc = &self.placed.file.doc;
        let mut headings = Vec::new();
        // The document's title names the task, and says nothing of one note.
        for outer in doc.ancestry(section).filter(|&outer| !doc.is_title(outer)) {
            headings.push(doc.sections()[outer].title.as_str());
            if self.placed.places[outer].opens_passage {
                break;
            }
        }
        headings
    }

    /// Whether the part holds what the work waits for. A plan's questions were asked before the work began.
    fn waits(&self, part: Part) -> bool {
        part == Part::Blockers || part == Part::Questions && self.placed.catch_all != Part::Plan
    }

    /// What an entry still says, if anything.
    fn words(&self, entry: &Entry, vocabulary: &Vocabulary) -> Option<String> {
        let doc = &self.placed.file.doc;
        if !entry.is_note() || entry.is_title() || entry.is_table_header() || doc.is_in_conflict(entry.range.start) {
            return None;
        }
        if self.placed.stale.doubted.covers(&entry.range) {
            return None;
        }
        // A label such as "Blocked by:" says only which list the entry is in.
        let part_of_label = vocabulary.label_topic(entry.label).and_then(Part::of);
        let range = if part_of_label.is_some_and(|part| self.waits(part)) || names_person(entry.label) {
            &entry.value
        } else {
            &entry.range
        };
        let live = self.placed.stale.live(doc, range);
        let words = if matches!(entry.block.kind, Kind::Row { .. }) {
            let cells = inline::cells(&live).into_iter().map(|cell| inline::plain(&live[cell]));
            cells.filter(|cell| !cell.is_empty()).collect::<Vec<_>>().join("; ")
        } else {
            plain(&live)
        };
        (!words.is_empty() && !note_words::is_empty_entry(&words)).then_some(words)
    }

    fn note(&self, words: &str, offset: usize, is_request: bool) -> WaitingNote {
        let file = self.placed.file;
        WaitingNote {
            text: text::shorten(words, MAX_NOTE_CHARS),
            file: file.path.clone(),
            line: file.doc.line_number(offset),
            handoff: self.handoff.map(|block| block.date.to_string()),
            is_request,
        }
    }
}

fn list_for(attention: &mut Attention, part: Part, is_for_person: bool) -> &mut Vec<WaitingNote> {
    if is_for_person || part == Part::Questions {
        &mut attention.needs_person
    } else {
        &mut attention.blockers
    }
}

/// The project's own headings for blockers count too.
fn heads_blockers(title: &str, vocabulary: &Vocabulary) -> bool {
    vocabulary.plain_topic(title) == Some(Topic::Blockers) || note_words::heads_blockers(title)
}
