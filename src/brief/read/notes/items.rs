//! The checklist's items as lines of the brief.

use super::Reader;
use super::parent::Parent;
use crate::brief::candidates::NewLine;
use crate::brief::condense;
use crate::brief::part::Part;
use crate::brief::rank::{self, CHECKLIST, NEVER};
use crate::brief::read::checklist_summary;
use crate::markdown::fields;
use crate::task::{Item, State};
use crate::vocabulary::Topic;

/// An item that is nested deeper is shown at this depth.
const MAX_ITEM_DEPTH: usize = 4;

impl Reader<'_, '_> {
    /// Adds an item's line. Returns what the item's notes go under.
    pub(super) fn add_item(&mut self, section: usize, index: usize) -> Parent {
        let item = &self.progress.task.checklist.items[index];
        let block = &self.doc.blocks()[item.source.block];
        let rank = self.progress.item_ranks[index];
        if index == 0 {
            checklist_summary::add_finished_phases(self.candidates, self.progress.task);
        }
        let parent = match self.enclosing_item() {
            Some(outer) => outer.line,
            None => self.heading_line(section, Part::Checklist),
        };

        let is_to_do = item.is_unfinished() && rank != NEVER;
        let text = condense::within_budget(&item.text, self.candidates.budget);
        let line = NewLine {
            parent,
            tail: if self.doc.is_in_conflict(block.start) {
                " (in a conflict)"
            } else {
                ""
            },
            is_entry: Some(is_to_do),
            source: Some(self.source(block.section, block.start..block.text.end)),
            ..NewLine::new(Part::Checklist, &text, rank)
        };
        let line = self.candidates.add_item(item, line);
        if item.state == State::Done {
            self.add_ticked_decision(section, item);
        }
        if index + 1 == self.progress.item_ranks.len() {
            checklist_summary::add_unlisted_work(self.candidates, self.progress.task);
        }
        let notes_rank = if is_to_do {
            rank.min(CHECKLIST.item_notes_limit) + rank::weights(Part::Checklist).per_depth
        } else {
            NEVER
        };
        Parent::new(Part::Checklist, Some(line), notes_rank)
    }

    /// A ticked item such as "Decision: no cache" is finished as work, and still holds as a decision.
    fn add_ticked_decision(&mut self, section: usize, item: &Item) {
        let text = condense::within_budget(&item.text, self.candidates.budget);
        let Some(field) = fields::labelled(&text) else { return };
        let topic = self.vocabulary.hint(field.label).map(|hint| hint.topic);
        if field.value.is_empty() || topic != Some(Topic::Decisions) {
            return;
        }
        let block = &self.doc.blocks()[item.source.block];
        let passage = self.start_passage(Part::Decisions, rank::DELAYS.hinted_topic, false);
        self.candidates.add(NewLine {
            marker: "- ",
            unbreakable_prefix: field.label.len(),
            source: Some(self.source(section, block.start..block.text.end)),
            ..passage.entry(&text, passage.first_rank)
        });
    }

    /// Adds an item that is a heading. Its section's entries are its notes.
    pub(super) fn add_heading_item(&mut self, section: usize, item: usize) {
        let outer_section = self.doc.sections()[section].parent.unwrap_or(0);
        let parent = self.add_item(outer_section, item);
        self.remember_heading(section, Part::Checklist, parent.line);
        self.section_parents[section] = Some(parent);
    }

    fn enclosing_item(&self) -> Option<Parent> {
        let innermost_first = self.open_bullets.iter().take(MAX_ITEM_DEPTH).rev();
        innermost_first
            .filter_map(|bullet| bullet.parent)
            .find(|parent| parent.part == Part::Checklist)
    }
}
