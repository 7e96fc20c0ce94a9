//! One entry of prose, which is a bullet or part of a paragraph: how it reads, where it goes, and its line.

use std::ops::Range;

use super::Reader;
use super::blocks::has_nested;
use super::labels::{Placement, is_about_notes, names_choice};
use super::parent::{EntrySlot, Parent};
use crate::brief::candidates::NewLine;
use crate::brief::condense;
use crate::brief::part::Part;
use crate::brief::rank::{self, DELAYS, FILLER_PENALTY, NEVER, STALE_PENALTY};
use crate::brief::sections::has_words;
use crate::markdown::fields::LabelledText;
use crate::markdown::{Block, Kind, fields};
use crate::vocabulary::{Topic, refers_back, says_nothing};

// All of these are in bytes.
/// Bold text of this length is emphasis, not a title.
const LONG_BOLD_TEXT: usize = 60;
/// An introduction of this length says something itself, and is no mere label.
const LONG_INTRODUCTION: usize = 80;
/// A shorter label says nothing without its value, so no cut comes between the two.
const LONG_LABEL: usize = 48;
/// A shorter value of a field such as `Effort:` or `Priority:` is an estimate or a grade.
const LONG_REFERENCE_VALUE: usize = 48;

/// A label of this many words is a sentence that announces its list.
const ANNOUNCEMENT_WORDS: usize = 4;

/// An entry's text, and how it relates to what follows it.
struct ProseEntry<'t> {
    block: &'t Block,
    text: &'t str,
    /// The text divided at its label. With no label, the label is empty and the value is the whole text.
    field: LabelledText<'t>,
    is_verbatim: bool,
    introduction: Introduction,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Introduction {
    /// The entry introduces nothing.
    None,
    /// The entry leads up to what follows, and says something itself.
    Sentence,
    /// The entry is a few words in bold or before a colon, which say nothing without what follows.
    Label,
}

impl ProseEntry<'_> {
    fn introduces(&self) -> bool {
        self.introduction != Introduction::None
    }

    /// Whether the entry is no more than a name for what follows it.
    fn is_title(&self) -> bool {
        self.introduction == Introduction::Label
    }

    /// Whether the entry is a hypothesis such as `H2: …` with no result under it.
    fn is_bare_hypothesis(&self) -> bool {
        let number = self.field.label.strip_prefix('H');
        self.block.parent.is_none()
            && !has_nested(self.block)
            && number.is_some_and(|number| number.parse::<u32>().is_ok())
    }

    fn to_line<'t>(&'t self, slot: EntrySlot, marker: &'t str) -> NewLine<'t> {
        let EntrySlot { parent, rank } = slot;
        let mut line = parent.entry(self.text, rank);
        if self.is_title() {
            line.rank = NEVER;
        }
        // Without a bullet, a note in the checklist would pass for a phase.
        line.marker = if parent.part == Part::Checklist && marker.is_empty() {
            "- "
        } else {
            marker
        };
        if self.is_verbatim {
            line.nesting_indent = marker.len();
        }
        if parent.part == Part::Hypotheses && self.is_bare_hypothesis() {
            line.tail = " (untested)";
        }
        if self.field.label.len() < LONG_LABEL {
            line.unbreakable_prefix = self.field.label.len();
        }
        if parent.names_decision && names_choice(self.field.label) && !refers_back(self.field.value) {
            line.is_detail = false;
        }
        let is_command = self.text.starts_with('`') && self.text.ends_with('`') && self.text.matches('`').count() == 2;
        line.is_step = parent.offers_action() && (self.is_verbatim || !is_command);
        line.announces_list = match self.introduction {
            Introduction::Sentence => true,
            Introduction::Label => parent.part == Part::Goal || self.text.split(' ').count() >= ANNOUNCEMENT_WORDS,
            Introduction::None => false,
        };
        line
    }

    /// What goes under this entry, which has become `line`.
    fn as_parent(&self, slot: EntrySlot, line: usize) -> Parent {
        let outer = slot.parent;
        // A hypothesis without its result invites a second test.
        let needs_what_follows = self.is_title() || outer.part == Part::Hypotheses;
        let delay = if needs_what_follows {
            DELAYS.under_name
        } else {
            rank::weights(outer.part).per_depth
        };
        let mut parent = outer.nested(Some(line), slot.rank + delay);
        parent.names_decision = !outer.holds_details;
        parent.holds_details |= outer.part == Part::Decisions && !self.is_title();
        parent
    }
}

impl Reader<'_, '_> {
    /// Adds `range` of a block as one entry. Returns what goes under the entry, if anything can.
    pub(super) fn add_prose(&mut self, index: usize, range: Range<usize>, marker: &str) -> Option<Parent> {
        let block = &self.doc.blocks()[index];
        let live = self.stale.live(self.doc, &range);
        let source = condense::within_budget(&live, self.candidates.budget);
        let is_verbatim = self.is_verbatim(block);
        let text = if is_verbatim {
            condense::verbatim(&source)
        } else {
            condense::prose(&source)
        };
        let text = condense::without_redundant_links(text);
        if text.is_empty() || !has_nested(block) && says_nothing(&text) || self.opens_with_none(block, &text) {
            return self.skip_to_nested(block);
        }

        let mut entry = ProseEntry {
            block,
            text: &text,
            field: LabelledText {
                label: "",
                value: &text,
            },
            is_verbatim,
            introduction: self.introduction(index, &range, &source, &text),
        };
        if let Some(field) = fields::labelled(&text) {
            entry.field = field;
        } else if entry.is_title() {
            entry.field = LabelledText {
                label: &text,
                value: "",
            };
        }
        self.add_entry(&entry, range, marker)
    }

    fn add_entry(&mut self, entry: &ProseEntry, range: Range<usize>, marker: &str) -> Option<Parent> {
        let mut slot = self.slot_for(entry)?;
        if self.is_estimate(entry) {
            slot.rank += FILLER_PENALTY;
        }
        let is_among_steps = slot.parent.holds_next_steps && !entry.is_verbatim;
        slot.parent.is_aside |= is_among_steps && self.is_aside_among_steps(entry.field.label);
        // Among prose on where things stand, the sentence that is labelled "Next:" is the step.
        let is_labelled_next = self.vocabulary.label_topic(entry.field.label) == Some(Topic::Next);
        if is_among_steps && is_labelled_next && slot.parent.offers_action() {
            slot.rank = slot.parent.first_rank - DELAYS.under_name;
        }
        let mut line = entry.to_line(slot, marker);
        if self.label_repeats_part_heading(entry, &slot.parent) {
            if entry.is_title() {
                return Some(slot.parent.nested(None, slot.rank));
            }
            if !entry.field.value.is_empty() {
                line.text = entry.field.value;
            }
            line.unbreakable_prefix = 0;
        }
        let line = self.add_quote(entry.block, range, line);
        if entry.block.is_bullet() || entry.introduces() && !entry.is_verbatim {
            Some(entry.as_parent(slot, line))
        } else {
            None
        }
    }

    /// Whether an entry among the blockers begins "None currently." and so only explains why there are none.
    fn opens_with_none(&self, block: &Block, text: &str) -> bool {
        let first_sentence = text.split(['.', '。']).next().unwrap_or(text);
        self.places[block.section].part == Some(Part::Blockers) && says_nothing(first_sentence)
    }

    fn is_estimate(&self, entry: &ProseEntry) -> bool {
        let is_short_field = !entry.introduces() && entry.field.value.len() < LONG_REFERENCE_VALUE;
        is_short_field && !entry.is_verbatim && self.vocabulary.label_topic(entry.field.label) == Some(Topic::Reference)
    }

    fn introduction(&self, index: usize, range: &Range<usize>, source: &str, text: &str) -> Introduction {
        let block = &self.doc.blocks()[index];
        let ends_in_colon = text.trim_end_matches('*').ends_with([':', '：']);
        let is_all_bold = source.starts_with("**") && source.trim_end().ends_with("**");
        let is_bold_title = is_all_bold && !block.is_bullet() && text.len() < LONG_BOLD_TEXT;
        if !ends_in_colon && !is_bold_title {
            return Introduction::None;
        }
        let ends_paragraph = !block.is_bullet() && range.end == block.text.end;
        let has_sequel = has_nested(block) || ends_paragraph && self.can_introduce_next_block(index, ends_in_colon);
        if !has_sequel {
            Introduction::None
        } else if fields::without_remark(text).len() >= LONG_INTRODUCTION || self.is_verbatim(block) {
            Introduction::Sentence
        } else {
            Introduction::Label
        }
    }

    /// A paragraph can introduce a list, a table or code beside it. Only a colon can introduce another paragraph.
    fn can_introduce_next_block(&self, index: usize, ends_in_colon: bool) -> bool {
        let block = &self.doc.blocks()[index];
        let Some(next) = self.doc.blocks().get(index + 1) else {
            return false;
        };
        if next.parent != block.parent || next.section != block.section {
            return false;
        }
        match next.kind {
            Kind::Paragraph => ends_in_colon,
            Kind::Heading => false,
            _ => has_words(next),
        }
    }

    fn placement_of(&self, entry: &ProseEntry) -> Placement {
        let has_label = !entry.field.label.is_empty();
        if !has_label && self.stands_in_for_goal(entry.block, entry.text) {
            Placement::MoveTo(Part::Goal)
        } else if has_label && !entry.is_verbatim {
            self.placement_by_label(entry.block, entry.field, entry.is_title())
        } else {
            Placement::Keep
        }
    }

    /// None for an entry that is dropped.
    fn slot_for(&mut self, entry: &ProseEntry) -> Option<EntrySlot> {
        let placement = self.placement_of(entry);
        let slot = match placement {
            Placement::Drop => return None,
            Placement::MoveTo(part) => self.slot_in_other_part(entry.block, part),
            Placement::Keep | Placement::Demote => self.next_slot(entry.block),
        };
        let parent = slot.parent;
        let step = if placement == Placement::Keep {
            entry.text
        } else {
            entry.field.value
        };
        let is_routine_step = parent.holds_next_steps && !entry.is_verbatim && is_about_notes(step);
        if placement == Placement::Demote || is_routine_step {
            return Some(EntrySlot {
                parent: parent.demoted(),
                rank: slot.rank + STALE_PENALTY,
            });
        }
        Some(slot)
    }

    /// An entry that leaves its section's part is a passage of its own.
    fn slot_in_other_part(&mut self, block: &Block, part: Part) -> EntrySlot {
        let mut parent = self.start_passage(part, 0.0, false);
        parent.line = self.heading_line(block.section, part);
        EntrySlot {
            parent,
            rank: parent.first_rank,
        }
    }

    /// "Goal: …" needs no second label directly under the brief's own.
    fn label_repeats_part_heading(&self, entry: &ProseEntry, parent: &Parent) -> bool {
        matches!(parent.part, Part::Goal | Part::Next)
            && parent.line.is_none()
            && !entry.is_verbatim
            && self.vocabulary.label_topic(entry.field.label).and_then(Part::of) == Some(parent.part)
    }
}
