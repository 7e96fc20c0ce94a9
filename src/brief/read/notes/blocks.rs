//! Paragraphs, bullets, table rows and code as lines of the brief. `prose.rs` reads the text of the first two.

use std::ops::Range;

use super::Reader;
use super::parent::{EntryOrder, EntrySlot, Parent};
use crate::brief::candidates::NewLine;
use crate::brief::condense;
use crate::brief::cuts::Form;
use crate::brief::part::Part;
use crate::brief::rank::{DELAYS, NEVER};
use crate::brief::sections::has_words;
use crate::markdown::{Block, Kind, inline};
use crate::task::Role;
use crate::task::items::block_reason;
use crate::task::notes::Entry;
use crate::vocabulary::Topic;

/// A bullet that is nested deeper is shown at this depth.
const MAX_BULLET_DEPTH: usize = 6;
const CELL_SEPARATOR: &str = " | ";
// A table's header is shown, and an endpoint's row is kept whole, only below these many bytes.
const LONG_HEADER: usize = 400;
const LONG_ENDPOINT: usize = 120;
/// This many bytes of a row's first cell stay with the second cell.
const MAX_UNBREAKABLE_CELL: usize = 60;

impl Reader<'_, '_> {
    /// Adds a block's lines. For a bullet, returns what its nested blocks go under, if they are quoted.
    pub(super) fn add_block(&mut self, index: usize) -> Option<Parent> {
        let block = &self.doc.blocks()[index];
        match block.kind {
            Kind::Bullet { .. } => return self.add_bullet(index),
            Kind::Paragraph => self.add_paragraph(index),
            Kind::Row { header } if header == index => self.add_table_header(block),
            Kind::Row { .. } => self.add_row(index),
            Kind::Fence { .. } | Kind::IndentedCode => self.add_code(block),
            Kind::Heading | Kind::Html | Kind::Rule => {}
        }
        None
    }

    /// Counts one more entry under the bullet, the label or the section that a block stands in.
    pub(super) fn next_slot(&mut self, block: &Block) -> EntrySlot {
        let depth = self.open_bullets.len().min(MAX_BULLET_DEPTH);
        let bullet = self.open_bullets[..depth]
            .last_mut()
            .and_then(|bullet| bullet.parent.as_mut());
        if let Some(parent) = bullet.or(self.open_label.as_mut()) {
            let rank = parent.next_rank(EntryOrder::AsWritten);
            return EntrySlot { parent: *parent, rank };
        }
        let mut parent = self.section_parent(block.section);
        let rank = parent.next_rank(self.order);
        self.section_parents[block.section] = Some(parent);
        EntrySlot { parent, rank }
    }

    /// For a bullet that gets no line: what is nested in it takes its place.
    pub(super) fn skip_to_nested(&mut self, block: &Block) -> Option<Parent> {
        if has_nested(block) {
            Some(self.next_slot(block).parent)
        } else {
            None
        }
    }

    /// Adds a line that quotes `range` of a block, and returns the line's index.
    pub(super) fn add_quote(&mut self, block: &Block, range: Range<usize>, mut line: NewLine) -> usize {
        let is_verbatim = self.is_verbatim(block);
        line.is_saved = is_verbatim && (!self.is_frozen_plan() || line.part == Part::Goal) || line.part == Part::Pinned;
        line.after_blank_line = is_verbatim && self.follows_blank_line(block);
        line.may_repeat = line.is_saved || line.part == Part::Checklist || line.rank == NEVER;
        line.is_always_wanted |= line.is_saved || self.is_under_heading_of_update(block.section);
        line.source = Some(self.source(block.section, range));
        self.candidates.add(line)
    }

    /// Whether `devdocs update` may have saved a section's text, going by its file and its heading.
    fn is_under_heading_of_update(&self, section: usize) -> bool {
        let title = &self.doc.sections()[section].title;
        self.role == Some(Role::Context) && self.places[section].topic.is_some_and(|topic| topic.heading() == title)
    }

    /// Whether a blank line that shapes the text, and does not merely follow its heading, comes before a block.
    fn follows_blank_line(&self, block: &Block) -> bool {
        let line_start = self.doc.line_at(block.start).start;
        let previous_end = self.doc.text()[..line_start].trim_end().len();
        let is_apart = self.doc.lines_in(previous_end..line_start).nth(1).is_some();
        let is_loose_list = block.is_bullet() && self.places[block.section].part != Some(Part::State);
        let previous = self.doc.block_at(previous_end);
        let is_first = previous.is_none_or(|previous| previous.kind == Kind::Heading || !has_words(previous));
        is_apart && !is_loose_list && !is_first
    }

    fn add_paragraph(&mut self, index: usize) {
        let block = &self.doc.blocks()[index];
        let is_top_level = block.parent.is_none();
        for range in self.quoted_ranges(index) {
            // A label that stands alone introduces one paragraph at most.
            if is_top_level && self.open_label.is_some_and(|label| label.entry_count > 0) {
                self.open_label = None;
            }
            let introduced = self.add_prose(index, range, "");
            if is_top_level && introduced.is_some() {
                self.open_label = introduced;
            }
        }
    }

    /// What is quoted of each of a paragraph's entries. A paragraph that is quoted as it was typed stays whole.
    fn quoted_ranges(&self, index: usize) -> Vec<Range<usize>> {
        let block = &self.doc.blocks()[index];
        if self.is_verbatim(block) {
            let line_start = self.doc.line_at(block.start).start;
            let mut whole = block.text.clone();
            if block.parent.is_none() && self.doc.text()[line_start..].starts_with('>') {
                whole.start = line_start;
            }
            return vec![whole];
        }
        let without_indent =
            |entry: &Entry| entry.range.end - entry.source.trim_start_matches([' ', '\t', '>']).len()..entry.range.end;
        self.notes.entries_of_block(index).iter().map(without_indent).collect()
    }

    fn add_bullet(&mut self, index: usize) -> Option<Parent> {
        let block = &self.doc.blocks()[index];
        // The reason for a block is shown with its item among the blockers, and only while the block lasts.
        let is_in_checklist = self.role == Some(self.progress.task.checklist.role);
        if is_in_checklist && block.parent.is_some() && self.doc.slice(&block.text).starts_with(block_reason::LABEL) {
            return self.skip_to_nested(block);
        }
        let from_marker = &self.doc.text()[block.start..];
        let written_marker = &from_marker[..inline::list_marker(from_marker)];
        let is_numbered = written_marker.len() > 1;
        let mut range = block.text.clone();
        let checkbox = inline::box_mark(self.doc.slice(&range));
        if checkbox.is_some() && self.only_repeats_checklist(index) {
            return self.skip_to_nested(block);
        }
        // The plan's boxes are not kept up to date.
        if self.is_frozen_plan()
            && let Some(mark) = &checkbox
        {
            range.start += mark.end + "]".len();
        }
        if is_numbered || self.is_verbatim(block) {
            self.add_prose(index, range, &format!("{written_marker} "))
        } else {
            self.add_prose(index, range, "- ")
        }
    }

    /// A box in the context file that repeats the checklist says something only where it is listed as under way or next.
    fn only_repeats_checklist(&self, block: usize) -> bool {
        if self.role != Some(Role::Context) {
            return false;
        }
        let boxes = &self.progress.task.checklist.context_boxes;
        let Ok(found) = boxes.binary_search_by_key(&block, |context_box| context_box.source.block) else {
            return false;
        };
        let place = &self.places[self.doc.blocks()[block].section];
        let is_news = place.part_that_goes_stale().is_some() && place.topic != Some(Topic::Progress);
        boxes[found].done || !is_news
    }

    fn row_text(&self, block: &Block) -> String {
        let live = self.stale.live(self.doc, &block.text);
        let source = condense::within_budget(&live, self.candidates.budget);
        if self.is_verbatim(block) {
            condense::verbatim(&source)
        } else {
            condense::row(&source)
        }
    }

    fn add_table_header(&mut self, block: &Block) {
        let is_verbatim = self.is_verbatim(block);
        let mut text = self.row_text(block);
        if is_verbatim {
            let dashes = self
                .doc
                .line_at(self.doc.next_line(block.end).min(self.doc.text().len()));
            text = format!("{text}\n{}", condense::one_line(self.doc.slice(&dashes).trim()));
        }
        let EntrySlot { parent, rank } = self.next_slot(block);
        // Two columns read as "name | value" without their header.
        let is_needed = is_verbatim || text.matches(CELL_SEPARATOR).count() > 1 && parent.part != Part::KeyFiles;
        let mut line = parent.line;
        if is_needed && text.len() < LONG_HEADER {
            let header = NewLine {
                form: Form::Whole,
                nesting_indent: 0,
                marker: if is_verbatim { "" } else { "(" },
                tail: if is_verbatim { "" } else { ")" },
                ..parent.entry(&text, NEVER)
            };
            line = Some(self.add_quote(block, block.text.clone(), header));
        }
        self.open_label = Some(parent.nested(line, rank));
    }

    fn add_row(&mut self, index: usize) {
        let block = &self.doc.blocks()[index];
        let text = self.row_text(block);
        let EntrySlot { parent, rank } = self.next_slot(block);
        if !text.is_empty() {
            let mut row = parent.entry(&text, rank);
            if !self.is_verbatim(block) {
                row.marker = "- ";
            }
            if parent.part == Part::Endpoints && text.len() < LONG_ENDPOINT {
                row.form = Form::Whole;
            }
            // A file's path is of use alone, and other first cells are not.
            if parent.part != Part::KeyFiles {
                row.unbreakable_prefix = text.find(CELL_SEPARATOR).unwrap_or(0).min(MAX_UNBREAKABLE_CELL);
            }
            self.add_quote(block, block.text.clone(), row);
        }
        let is_last_row = self
            .doc
            .blocks()
            .get(index + 1)
            .is_none_or(|next| next.kind != block.kind);
        if is_last_row {
            self.open_label = None;
        }
    }

    fn add_code(&mut self, block: &Block) {
        let source = condense::within_budget(self.doc.slice(&block.text), self.candidates.budget);
        let is_verbatim = self.is_verbatim(block);
        let Some(code) = condense::code(&source, block.kind != Kind::IndentedCode, is_verbatim) else {
            return;
        };
        let EntrySlot { parent, rank } = self.next_slot(block);
        let delay = if is_verbatim || matches!(parent.part, Part::State | Part::Error | Part::Next) {
            0.0
        } else {
            DELAYS.code
        };
        let line = NewLine {
            tail: &code.closing,
            form: Form::Code,
            ..parent.entry(&code.text, rank + delay)
        };
        self.add_quote(block, block.text.clone(), line);
    }
}

pub fn has_nested(block: &Block) -> bool {
    block.text.end < block.end
}
