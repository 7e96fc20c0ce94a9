//! Which entries make up one decision, whether it is a heading, a bullet, a row or the fields of a paragraph.
//!
//! `--supersede` takes out all that stands under a decision. So headings are entries here, and a paragraph is the
//! parent only of a list that is surely its own, which is less than a title labels in `Entry::parent`.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::ops::Range;

use super::entry::{self, Entry};
use super::file::FileNotes;
use crate::markdown::{Document, Kind};
use crate::task::section_ends::subtree_end;
use crate::text::{self, WordList};
use crate::vocabulary::note_words::{CHOICE_LABELS, DETAIL_LABELS};
use crate::vocabulary::{Topic, Vocabulary};

impl Entry<'_> {
    /// The key of a heading, or of a label that ends at a colon. Empty for any other entry.
    pub fn label_key(&self) -> String {
        match self.block.kind {
            Kind::Heading => text::key(self.source),
            _ if self.label == self.source => String::new(),
            _ => text::key(self.label),
        }
    }

    /// Whether the label is one such as "Why", which only says more about a decision.
    pub fn is_detail(&self) -> bool {
        self.has_label_among(DETAIL_LABELS)
    }

    pub fn is_choice(&self) -> bool {
        self.has_label_among(CHOICE_LABELS)
    }

    pub fn is_part_of_decision(&self) -> bool {
        self.is_detail() || self.is_choice()
    }

    fn has_label_among(&self, labels: WordList) -> bool {
        let key = self.label_key();
        !key.is_empty() && labels.is(&key)
    }

    /// Whether the entry names a subject of its own, as "Cache: Redis" does.
    fn has_own_subject(&self) -> bool {
        !self.label_key().is_empty() && !self.is_part_of_decision()
    }
}

pub struct DecisionTree<'a> {
    pub doc: &'a Document,
    /// The file's headings and its entries of prose, in order. Their parents and extents are those of this tree.
    pub notes: Vec<Entry<'a>>,
    /// For each note.
    pub children: Vec<Vec<usize>>,
    /// For each note. Worked out once, since each child may ask.
    records: Vec<OnceCell<bool>>,
}

impl<'a> DecisionTree<'a> {
    pub fn of(file: &FileNotes<'a>) -> Self {
        let doc = file.doc;
        let mut tree = Self {
            doc,
            notes: Vec::new(),
            children: Vec::new(),
            records: Vec::new(),
        };
        let mut note_of_block = vec![None; doc.blocks().len()];
        // The paragraph that introduces the list at hand.
        let mut list_title = None;
        for (index, block) in doc.blocks().iter().enumerate() {
            if !block.is_prose() || block.kind == (Kind::Row { header: index }) {
                continue;
            }
            let heading_of = |section: usize| note_of_block[doc.sections()[section].heading?];
            let parent = match block.parent {
                Some(bullet) => note_of_block[bullet],
                None if block.kind == Kind::Heading => doc.sections()[block.section].parent.and_then(heading_of),
                None if block.is_bullet() => list_title.or(heading_of(block.section)),
                None => heading_of(block.section),
            };
            note_of_block[index] = Some(tree.notes.len());
            if block.kind == Kind::Heading {
                tree.push(entry::read(doc, index, block.text.clone(), &file.vocabulary), parent);
            }
            for entry in file.entries_of_block(index) {
                tree.push(entry.clone(), parent);
            }
            if block.parent.is_none() && !block.is_bullet() {
                list_title = introduces_list(file, index).then(|| tree.notes.len() - 1);
            }
        }
        tree
    }

    fn push(&mut self, mut note: Entry<'a>, parent: Option<usize>) {
        note.parent = parent;
        match note.block.kind {
            Kind::Heading => note.extent.end = subtree_end(self.doc, note.block.section),
            Kind::Paragraph => note.extent.end = note.range.end,
            _ => {}
        }
        if let Some(parent) = parent {
            self.children[parent].push(self.notes.len());
            let outer = &mut self.notes[parent].extent;
            outer.end = outer.end.max(note.extent.end);
        }
        self.notes.push(note);
        self.children.push(Vec::new());
        self.records.push(OnceCell::new());
    }

    /// The note, then those that it stands under.
    pub fn ancestry(&self, note: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(note), |&inner| self.notes[inner].parent)
    }

    pub fn children(&self, note: usize) -> impl Iterator<Item = &Entry<'a>> {
        self.children[note].iter().map(|&child| &self.notes[child])
    }

    /// Whether what stands under the note is the parts of one decision: "Decision", "Why" and the like, each once.
    pub fn is_record(&self, note: usize) -> bool {
        *self.records[note].get_or_init(|| self.is_made_of_parts(note))
    }

    fn is_made_of_parts(&self, note: usize) -> bool {
        let parts = self.children(note).filter(|child| child.is_part_of_decision()).count();
        let subjects = self.children(note).filter(|child| child.has_own_subject()).count();
        let opens_as_one = self.children(note).next().is_some_and(|first| {
            first.is_part_of_decision() || (first.label_key().is_empty() && first.block.kind == Kind::Paragraph)
        });
        opens_as_one && parts >= subjects.max(1) && !self.repeats_a_part(note)
    }

    /// Whether the note gathers several others, as "Architecture" or a date does.
    pub fn is_group(&self, note: usize) -> bool {
        let subjects = self.children(note).filter(|child| child.has_own_subject()).count();
        let key = self.notes[note].key();
        let words = key.split(' ').filter(|word| word.contains(char::is_alphabetic));
        let is_bare_title = words.count() <= 1 && self.children[note].len() > 1;
        !self.is_record(note) && (subjects > 1 || is_bare_title || self.repeats_a_part(note))
    }

    fn repeats_a_part(&self, note: usize) -> bool {
        let mut seen = HashSet::new();
        let mut parts = self.children(note).filter(|child| child.is_part_of_decision());
        parts.any(|part| !seen.insert(part.label_key()))
    }

    /// The note with what stands under it, and with the details that follow it at its own level.
    pub fn extent_with_details(&self, note: usize) -> Range<usize> {
        let own = &self.notes[note];
        let mut extent = own.extent.clone();
        for later in &self.notes[note + 1..] {
            if later.extent.start < extent.end {
                continue;
            }
            if later.parent != own.parent || !later.is_detail() || later.block.kind == Kind::Heading {
                break;
            }
            extent.end = later.extent.end;
        }
        extent
    }

    /// The heading of the list of decisions that the note is in.
    pub fn decision_list(&self, note: usize, vocabulary: &Vocabulary) -> Option<usize> {
        let is_list = |&outer: &usize| {
            let block = self.notes[outer].block;
            block.kind == Kind::Heading && lists_decisions(self.doc, block.section, vocabulary)
        };
        self.ancestry(note).skip(1).filter(is_list).last()
    }
}

fn lists_decisions(doc: &Document, section: usize, vocabulary: &Vocabulary) -> bool {
    !doc.is_title(section) && vocabulary.topic(&doc.sections()[section].title) == Some(Topic::Decisions)
}

/// Whether the block is a paragraph that ends in a colon or a bold line, and the list after it is its own.
fn introduces_list(file: &FileNotes, index: usize) -> bool {
    let doc = file.doc;
    let block = &doc.blocks()[index];
    let last_line = doc.slice(&block.text).lines().last().unwrap_or_default().trim();
    let is_bold = last_line.starts_with("**") && last_line.ends_with("**");
    let is_title = is_bold || last_line.trim_end_matches('*').ends_with([':', '：']);
    if block.kind != Kind::Paragraph || !is_title {
        return false;
    }
    // `update` adds each new decision to the list that ends the section, whatever introduces that list.
    let section = &doc.sections()[block.section];
    let rest = &doc.blocks()[index + 1..section.body.end];
    let gets_new_decisions = file.plain_topic(block.section) == Some(Topic::Decisions)
        && rest
            .iter()
            .all(|later| later.is_bullet() || later.parent.is_some() || !later.is_prose());
    !gets_new_decisions
}
