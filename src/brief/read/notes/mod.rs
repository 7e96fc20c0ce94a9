//! Reads a file into the candidates: each entry becomes a line, under its heading and with a rank from where it stands.
//!
//! `Reader` walks the sections and their blocks here. Each other file adds the methods for one kind of block.

mod blocks;
mod heading_entries;
mod headings;
mod items;
mod labels;
mod parent;
mod prose;

use std::ops::Range;

use enum_map::EnumMap;

use self::parent::{EntryOrder, Parent};
use super::progress::Progress;
use crate::brief::candidates::{Candidates, LineSource};
use crate::brief::part::Part;
use crate::brief::rank::{self, Rank};
use crate::brief::sections::{PlacedFile, SectionPlace};
use crate::brief::stale_text::StaleText;
use crate::markdown::{Block, Document, Kind};
use crate::task::Role;
use crate::task::notes::FileNotes;
use crate::vocabulary::{Topic, Vocabulary, dates};

/// From this many entries on, a list that grows is read from both ends.
const LONG_LIST: usize = 12;
/// Every printed entry takes at least this many units, which bounds how many a budget can hold.
const MIN_ENTRY_UNITS: usize = 3;
/// Whatever the budget, this many blocks are read from each end of a section.
const MIN_BLOCKS_READ: usize = 2000;

pub fn read_task_file<'a>(candidates: &mut Candidates<'a>, file: &PlacedFile<'a>, progress: &Progress) {
    let mut reader = Reader::new(candidates, file, progress);
    reader.role = Some(file.role);
    for section in 0..reader.places.len() {
        reader.read_section(section);
    }
}

/// A section of a file that is not the task's own, with the sections nested in it.
#[derive(Clone, Copy)]
pub struct Quotation {
    pub section: usize,
    /// The line that introduces the quotation.
    pub under_line: usize,
    /// The rank of the first entry.
    pub rank: Rank,
}

pub fn quote<'a>(candidates: &mut Candidates<'a>, file: &PlacedFile<'a>, quotation: Quotation, progress: &Progress) {
    let Quotation {
        section,
        under_line,
        rank,
    } = quotation;
    let part = candidates.lines[under_line].part;
    let mut reader = Reader::new(candidates, file, progress);
    reader.section_parents[section] = Some(Parent::new(part, Some(under_line), rank));
    reader.remember_heading(section, part, Some(under_line));
    for section in section..reader.doc.sections()[section].nested.end {
        reader.read_section(section);
    }
}

struct Reader<'r, 'a> {
    candidates: &'r mut Candidates<'a>,
    vocabulary: &'r Vocabulary,
    progress: &'r Progress<'r>,
    doc: &'a Document,
    notes: &'r FileNotes<'a>,
    /// An index into `Candidates::files`.
    file: usize,
    /// None for a file that is not the task's own.
    role: Option<Role>,
    places: &'r [SectionPlace],
    stale: &'r StaleText,
    /// How many passages each part had before this file.
    earlier_passages: EnumMap<Part, usize>,
    /// For each section, what its entries go under, once it has an entry.
    section_parents: Vec<Option<Parent>>,
    /// For each section, its heading in each part that quotes from it.
    headings: Vec<Vec<HeadingLine>>,
    /// The order of the current section's entries.
    order: EntryOrder,
    /// The bullets that the current block is nested in, the outermost first.
    open_bullets: Vec<OpenBullet>,
    /// A label or a table's header that introduces the current block.
    open_label: Option<Parent>,
}

#[derive(Clone, Copy)]
struct HeadingLine {
    part: Part,
    /// None where the part's own heading says enough.
    line: Option<usize>,
}

struct OpenBullet {
    block: usize,
    /// What the blocks nested in the bullet go under. None if they are not quoted.
    parent: Option<Parent>,
}

impl<'r, 'a> Reader<'r, 'a> {
    fn new(candidates: &'r mut Candidates<'a>, placed: &'r PlacedFile<'a>, progress: &'r Progress<'r>) -> Self {
        let PlacedFile {
            file,
            notes,
            places,
            stale,
            ..
        } = placed;
        candidates.files.push(file);
        candidates.stale.extend(stale.notes(file));
        Self {
            file: candidates.files.len() - 1,
            earlier_passages: candidates.passages,
            candidates,
            vocabulary: &notes.vocabulary,
            progress,
            doc: notes.doc,
            notes,
            role: None,
            section_parents: vec![None; places.len()],
            headings: vec![Vec::new(); places.len()],
            places,
            stale,
            order: EntryOrder::AsWritten,
            open_bullets: Vec::new(),
            open_label: None,
        }
    }

    fn read_section(&mut self, index: usize) {
        let section = &self.doc.sections()[index];
        self.order = self.order_of(index);
        self.open_label = None;
        self.open_bullets.clear();

        let first_block = section.heading.unwrap_or(section.body.start);
        let mut items = self.items_in(first_block..section.body.end).peekable();
        match items.next_if(|&item| Some(self.block_of_item(item)) == section.heading) {
            Some(item) => self.add_heading_item(index, item),
            None => self.add_heading_as_entry(index),
        }
        for block in section.body.clone() {
            let item = items.next_if(|&item| self.block_of_item(item) == block);
            self.read_block(index, block, item);
        }
    }

    /// `item` is the checklist's item that the block is, if it is one.
    fn read_block(&mut self, section: usize, index: usize, item: Option<usize>) {
        let block = &self.doc.blocks()[index];
        let is_in_conflict = self.doc.is_in_conflict(block.start);
        if block.kind == Kind::Rule && !is_in_conflict && self.may_hold_footer(section) {
            self.start_footer(section);
        }
        while self
            .open_bullets
            .last()
            .is_some_and(|bullet| Some(bullet.block) != block.parent)
        {
            self.open_bullets.pop();
        }
        let parent = if let Some(item) = item {
            Some(self.add_item(section, item))
        } else if is_in_conflict || self.places[section].part.is_none() || self.is_stale(block) {
            None
        } else if self.is_beyond_reach(section, index) {
            self.count_unread(block);
            None
        } else if self.open_bullets.last().is_some_and(|bullet| bullet.parent.is_none()) {
            None
        } else {
            self.add_block(index)
        };
        if block.is_bullet() {
            self.open_bullets.push(OpenBullet { block: index, parent });
        }
    }

    fn is_stale(&self, block: &Block) -> bool {
        self.stale.covers(&(block.text.start..block.end))
    }

    fn may_hold_footer(&self, section: usize) -> bool {
        self.role.is_some() && section > 1 && section + 1 == self.places.len()
    }

    /// What follows a rule in a file's last section is the file's footer, not part of that section.
    fn start_footer(&mut self, section: usize) {
        let catch_all = self.places[0].part.unwrap_or(Part::Notes);
        let footer = Parent::new(catch_all, None, rank::weights(Part::Notes).first);
        self.open_label = None;
        self.section_parents[section] = Some(footer.demoted());
    }

    /// Whether a block lies so deep inside a huge section that the budget would be spent from either end before it.
    fn is_beyond_reach(&self, section: usize, block: usize) -> bool {
        let body = &self.doc.sections()[section].body;
        let distance_from_end = (block - body.start).min(body.end - block);
        distance_from_end > (self.candidates.budget / MIN_ENTRY_UNITS).max(MIN_BLOCKS_READ)
    }

    fn count_unread(&mut self, block: &Block) {
        if block.parent.is_none()
            && let Some(parent) = self
                .open_label
                .as_mut()
                .or(self.section_parents[block.section].as_mut())
        {
            parent.entry_count += 1;
            self.candidates.unread[parent.part] += 1;
        }
    }

    fn order_of(&self, section: usize) -> EntryOrder {
        let Some(part) = self.places[section].part else {
            return EntryOrder::AsWritten;
        };
        let count = || self.top_entries(section).count();
        if (part == Part::State || part.is_catch_all()) && self.is_log_with_newest_last(section) {
            return EntryOrder::LastFirst { count: count() };
        }
        let grows = matches!(part, Part::Decisions | Part::Avoid | Part::Hypotheses | Part::Blockers);
        if grows && count() >= LONG_LIST {
            EntryOrder::BothEnds { count: count() }
        } else {
            EntryOrder::AsWritten
        }
    }

    fn is_log_with_newest_last(&self, section: usize) -> bool {
        let date_of = |block: &Block| dates::find(self.doc.slice(&block.text)).map(|written| written.date);
        let Some(first) = self.top_entries(section).next().and_then(date_of) else {
            return false;
        };
        let Some(last) = self.top_entries(section).next_back().and_then(date_of) else {
            return false;
        };
        first < last || first == last && self.places[section].topic == Some(Topic::Session)
    }

    /// A section's paragraphs and bullets that are nested in nothing.
    fn top_entries(&self, section: usize) -> impl DoubleEndedIterator<Item = &'a Block> {
        self.doc
            .body(section)
            .iter()
            .filter(|block| block.parent.is_none() && block.is_prose())
    }

    /// The checklist's items among some blocks. Empty unless this is the checklist's file.
    fn items_in(&self, blocks: Range<usize>) -> Range<usize> {
        if self.is_checklist_file() {
            self.progress.items_in(blocks)
        } else {
            0..0
        }
    }

    /// The checklist's items in a section and in those nested in it.
    fn items_under(&self, section: usize) -> Range<usize> {
        let sections = self.doc.sections();
        let last_nested = sections[section].nested.end - 1;
        self.items_in(sections[section].body.start..sections[last_nested].body.end)
    }

    fn block_of_item(&self, item: usize) -> usize {
        self.progress.task.checklist.items[item].source.block
    }

    fn is_checklist_file(&self) -> bool {
        self.role == Some(self.progress.task.checklist.role)
    }

    /// Whether this is a plan that was written before the work and is not kept up to date.
    fn is_frozen_plan(&self) -> bool {
        self.role == Some(Role::Plan) && !self.progress.task.has_investigation()
    }

    /// Whether a block's text is quoted as it was typed.
    fn is_verbatim(&self, block: &Block) -> bool {
        let place = &self.places[block.section];
        place.has_own_heading && !matches!(place.part, Some(Part::KeyFiles | Part::Notes | Part::Plan))
    }

    fn source(&self, section: usize, range: Range<usize>) -> LineSource {
        LineSource {
            file: self.file,
            section,
            range,
        }
    }

    /// Where the text of a section's heading is. A heading is the block before its section's body.
    fn heading_range(&self, section: usize) -> Range<usize> {
        self.doc.blocks()[self.doc.sections()[section].body.start - 1]
            .text
            .clone()
    }

    fn remember_heading(&mut self, section: usize, part: Part, line: Option<usize>) {
        self.headings[section].push(HeadingLine { part, line });
    }
}
