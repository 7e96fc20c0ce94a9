//! What a section's entries go under, and its heading as a line of the brief. A heading that only repeats its part's
//! heading is not printed.

use super::parent::{EntryOrder, Parent};
use super::{HeadingLine, Reader};
use crate::brief::candidates::NewLine;
use crate::brief::condense;
use crate::brief::finished;
use crate::brief::part::Part;
use crate::brief::rank::{self, CHECKLIST, NEVER, Rank, STALE_PENALTY};
use crate::vocabulary::{Cue, Cues, Topic};

/// For a heading that only labels what is under it.
const MAX_TITLE_CHARS: usize = 72;

impl Reader<'_, '_> {
    /// What a section's entries go under.
    pub(super) fn section_parent(&mut self, section: usize) -> Parent {
        if let Some(parent) = self.section_parents[section] {
            return parent;
        }
        let mut parent = self.rank_section(section);
        parent.line = self.heading_line(section, parent.part);
        self.section_parents[section] = Some(parent);
        parent
    }

    /// A section's part and rank, from its position among the passages or among its siblings. The caller sets the line.
    pub(super) fn rank_section(&mut self, section: usize) -> Parent {
        let place = self.places[section];
        let part = place.part.unwrap_or(Part::Notes);
        let items = self.items_under(section);
        if part.is_catch_all() && !items.is_empty() && self.heading_line(section, Part::Checklist).is_some() {
            // The notes of a phase stand with its items.
            return Parent::new(Part::Checklist, None, CHECKLIST.phase_notes);
        }
        let mut parent = match self.doc.sections()[section].parent {
            Some(outer) if !place.opens_passage => self.continue_passage(section, outer),
            _ => self.start_passage(part, place.delay, place.is_kept_up_to_date()),
        };
        parent.holds_next_steps |= place.topic == Some(Topic::Next);
        parent
    }

    /// Each passage starts later than the one before it in its part, unless devdocs keeps it up to date.
    pub(super) fn start_passage(&mut self, part: Part, delay: Rank, is_kept_up_to_date: bool) -> Parent {
        let position = if is_kept_up_to_date || part.is_catch_all() {
            0
        } else {
            self.candidates.passages[part]
        };
        self.candidates.passages[part] += 1;
        let weights = rank::weights(part);
        Parent::new(
            part,
            None,
            weights.first + delay + rank::for_position(weights.per_entry, position),
        )
    }

    /// A nested section ranks as the next entry of the section around it.
    fn continue_passage(&mut self, section: usize, outer_section: usize) -> Parent {
        let mut outer = self.section_parent(outer_section);
        // A handoff's next steps and blockers come first, wherever they were written.
        let comes_first =
            outer.part == Part::Handoff && matches!(self.places[section].topic, Some(Topic::Next | Topic::Blockers));
        let rank = if comes_first {
            outer.first_rank
        } else {
            outer.next_rank(EntryOrder::AsWritten)
        };
        self.section_parents[outer_section] = Some(outer);

        let title = &self.doc.sections()[section].title;
        let mut parent = outer.nested(outer.line, rank);
        if outer.holds_next_steps && self.is_aside_among_steps(title) {
            parent.is_aside = true;
            parent.first_rank += STALE_PENALTY;
        }
        let is_rejected = outer.part == Part::Decisions && Cues::of(title).has(Cue::Rejected);
        if is_rejected { parent.demoted() } else { parent }
    }

    /// Whether a heading or a label among the next steps stands over finished work, or over notes of another kind.
    pub(super) fn is_aside_among_steps(&self, title: &str) -> bool {
        match self.vocabulary.topic(title) {
            Some(Topic::Next | Topic::Steps) => false,
            Some(_) if self.vocabulary.plain_topic(title).is_some() => true,
            _ => finished::heads_finished_work(title),
        }
    }

    /// The line that a section's entries hang under in `part`, if they need one. The line is added on first use.
    pub(super) fn heading_line(&mut self, section: usize, part: Part) -> Option<usize> {
        if let Some(known) = self.known_heading(section, part) {
            return known.line;
        }
        let line = match self.doc.sections()[section].parent {
            _ if self.doc.is_title(section) => self.heading_line(0, part),
            None => self.source_file_label(part),
            Some(outer) if part == Part::Checklist => self.phase_line(section, outer),
            Some(outer) => self.notes_heading_line(section, outer, part),
        };
        self.remember_heading(section, part, line);
        line
    }

    fn known_heading(&self, section: usize, part: Part) -> Option<HeadingLine> {
        self.headings[section]
            .iter()
            .copied()
            .find(|heading| heading.part == part)
    }

    fn notes_heading_line(&mut self, section: usize, outer: usize, part: Part) -> Option<usize> {
        let place = self.places[section];
        let is_own_part = place.part == Some(part);
        let above = if is_own_part && !place.opens_passage || part.is_catch_all() {
            self.heading_line(outer, part)
        } else if part != Part::Goal && place.is_vague() && self.places[outer].is_specific() {
            // "Decisions" under "Session 3" needs that heading, and under "Overview" it does not.
            let file_label = self.heading_line(0, part);
            self.title_line(outer, part, file_label)
        } else {
            self.heading_line(0, part)
        };
        let is_about_whole_task = matches!(place.topic.and_then(Part::of), Some(Part::State | Part::Goal));
        let adds_nothing = place.has_plain_heading && !part.is_catch_all() && (is_own_part || is_about_whole_task);
        if adds_nothing || part == Part::Goal && place.opens_passage {
            above
        } else {
            self.title_line(section, part, above)
        }
    }

    /// Two files may disagree on where the work stands, so the second one that says anything on it is named.
    fn source_file_label(&mut self, part: Part) -> Option<usize> {
        if !part.can_go_stale() || self.earlier_passages[part] == 0 {
            return None;
        }
        let label = format!("In the {} file", self.role?.word());
        Some(self.candidates.add(NewLine {
            tail: ":",
            ..NewLine::new(part, &label, NEVER)
        }))
    }

    /// Adds a section's title as a label under `above`, unless the section's line in this part is already settled.
    fn title_line(&mut self, section: usize, part: Part, above: Option<usize>) -> Option<usize> {
        if let Some(known) = self.known_heading(section, part) {
            return known.line;
        }
        let title = condense::title(&self.doc.sections()[section].title);
        let title = condense::short_title(title.trim_end_matches([':', '：']), MAX_TITLE_CHARS);
        let tail = if title.ends_with(['?', '？']) { "" } else { ":" };
        let line = self.candidates.add(NewLine {
            parent: above,
            tail,
            ..NewLine::whole(part, &title, NEVER)
        });
        self.remember_heading(section, part, Some(line));
        Some(line)
    }

    /// A phase's line of progress. A heading around the whole checklist needs none.
    fn phase_line(&mut self, index: usize, outer: usize) -> Option<usize> {
        let section = &self.doc.sections()[index];
        let above = self.heading_line(outer, Part::Checklist);
        let items = self.items_under(index);
        let holds_all_items = items.len() == self.progress.item_ranks.len();
        let has_direct_items = !self.items_in(section.body.clone()).is_empty();
        if holds_all_items && (self.places[index].topic == Some(Topic::Steps) || !has_direct_items) {
            return above;
        }
        if items.is_empty() {
            return self.title_line(index, Part::Checklist, above);
        }

        let has_live_work = self.progress.task.standings().has_live_work(items.clone());
        let counts = self.progress.counts(items);
        let is_nested = above.is_some();
        let rank = if !has_live_work {
            NEVER
        } else if is_nested {
            CHECKLIST.phase + STALE_PENALTY
        } else {
            CHECKLIST.phase
        };
        let title = condense::short_title(&section.title, MAX_TITLE_CHARS);
        let indent = if is_nested { "  " } else { "" };
        Some(self.candidates.add(NewLine {
            parent: above,
            marker: indent,
            tail: &format!(" ({}/{})", counts.done, counts.total),
            nesting_indent: indent.len(),
            is_entry: Some(false),
            source: Some(self.source(index, self.heading_range(index))),
            ..NewLine::whole(Part::Checklist, &title, rank)
        }))
    }
}
