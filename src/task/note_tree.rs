//! Where one note ends and the next begins, whether notes are headings, bullets, rows or the lines of a paragraph.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::ops::Range;

use super::section_ends::subtree_end;
use super::superseded;
use crate::markdown::{Block, Document, Kind, fields, inline};
use crate::text;
use crate::vocabulary::note_words::{CHOICE_LABELS, DETAIL_LABELS};
use crate::vocabulary::{Topic, Vocabulary};

/// A heading, a bullet, a row, or one field of a paragraph.
pub struct Note<'a> {
    pub block: &'a Block,
    /// The note's own text.
    pub text: Range<usize>,
    /// The note with its marker and all that stands under it.
    pub extent: Range<usize>,
    /// The key of the label, or nothing.
    pub label: String,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    /// Worked out once, since each child may ask.
    is_record: OnceCell<bool>,
}

impl Note<'_> {
    /// The note's own words on one line.
    pub fn words(&self, doc: &Document) -> String {
        superseded::words_in(doc, self.block, &self.text)
    }

    pub fn key(&self, doc: &Document) -> String {
        superseded::key(&self.words(doc))
    }

    /// Whether the note is a paragraph in which a line may start another note, though no label says so.
    pub fn may_be_several(&self, doc: &Document) -> bool {
        let mut later_lines = doc.lines_in(self.text.clone()).skip(1);
        self.block.kind == Kind::Paragraph
            && later_lines.any(|line| inline::plain(doc.slice(&line)).starts_with(char::is_uppercase))
    }

    /// Whether the label is one such as "Why", which only says more about a decision.
    pub fn is_detail(&self) -> bool {
        !self.label.is_empty() && DETAIL_LABELS.is(&self.label)
    }

    pub fn is_choice(&self) -> bool {
        !self.label.is_empty() && CHOICE_LABELS.is(&self.label)
    }

    pub fn is_part_of_decision(&self) -> bool {
        self.is_detail() || self.is_choice()
    }

    /// Whether the note names a subject of its own, as "Cache: Redis" does.
    fn has_own_subject(&self) -> bool {
        !self.label.is_empty() && !self.is_part_of_decision()
    }
}

/// A document's notes, in order.
pub struct NoteTree<'a> {
    pub doc: &'a Document,
    pub notes: Vec<Note<'a>>,
}

impl<'a> NoteTree<'a> {
    pub fn read(doc: &'a Document, vocabulary: &Vocabulary) -> Self {
        let mut tree = Self { doc, notes: Vec::new() };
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
            for text in fields::of_block(doc, block) {
                tree.push(block, text, parent);
            }
            if block.parent.is_none() && !block.is_bullet() {
                list_title = introduces_list(doc, index, vocabulary).then(|| tree.notes.len() - 1);
            }
        }
        tree
    }

    fn push(&mut self, block: &'a Block, text: Range<usize>, parent: Option<usize>) {
        let source = self.doc.slice(&text);
        let label = match block.kind {
            Kind::Heading => source,
            Kind::Row { .. } => "",
            _ => fields::labelled(source).map_or("", |field| field.label),
        };
        let extent = match block.kind {
            Kind::Heading => block.start..subtree_end(self.doc, block.section),
            Kind::Paragraph => text.clone(),
            _ => block.start..block.end,
        };
        let index = self.notes.len();
        if let Some(parent) = parent {
            let parent = &mut self.notes[parent];
            parent.children.push(index);
            parent.extent.end = parent.extent.end.max(extent.end);
        }
        self.notes.push(Note {
            block,
            text,
            extent,
            label: text::key(label),
            parent,
            children: Vec::new(),
            is_record: OnceCell::new(),
        });
    }

    /// The note, then those that it stands under.
    pub fn ancestry(&self, note: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(note), |&inner| self.notes[inner].parent)
    }

    pub fn children(&self, note: usize) -> impl Iterator<Item = &Note<'a>> {
        self.notes[note].children.iter().map(|&child| &self.notes[child])
    }

    /// Whether what stands under the note is the parts of one decision: "Decision", "Why" and the like, each once.
    pub fn is_record(&self, note: usize) -> bool {
        *self.notes[note].is_record.get_or_init(|| self.is_made_of_parts(note))
    }

    fn is_made_of_parts(&self, note: usize) -> bool {
        let parts = self.children(note).filter(|child| child.is_part_of_decision()).count();
        let subjects = self.children(note).filter(|child| child.has_own_subject()).count();
        let opens_as_one = self.children(note).next().is_some_and(|first| {
            first.is_part_of_decision() || (first.label.is_empty() && first.block.kind == Kind::Paragraph)
        });
        opens_as_one && parts >= subjects.max(1) && !self.repeats_a_part(note)
    }

    /// Whether the note gathers several others, as "Architecture" or a date does.
    pub fn is_group(&self, note: usize) -> bool {
        let subjects = self.children(note).filter(|child| child.has_own_subject()).count();
        let key = self.notes[note].key(self.doc);
        let words = key.split(' ').filter(|word| word.contains(char::is_alphabetic));
        let is_bare_title = words.count() <= 1 && self.notes[note].children.len() > 1;
        !self.is_record(note) && (subjects > 1 || is_bare_title || self.repeats_a_part(note))
    }

    fn repeats_a_part(&self, note: usize) -> bool {
        let mut seen = HashSet::new();
        let mut parts = self.children(note).filter(|child| child.is_part_of_decision());
        parts.any(|part| !seen.insert(&part.label))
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
fn introduces_list(doc: &Document, index: usize, vocabulary: &Vocabulary) -> bool {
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
    let gets_new_decisions = vocabulary.plain_topic(&section.title) == Some(Topic::Decisions)
        && rest
            .iter()
            .all(|later| later.is_bullet() || later.parent.is_some() || !later.is_prose());
    !gets_new_decisions
}
