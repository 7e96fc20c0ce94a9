//! Headings that are entries themselves, as one decision among others is.

use super::Reader;
use super::labels::names_choice;
use crate::brief::candidates::NewLine;
use crate::brief::condense;
use crate::brief::part::Part;
use crate::brief::rank;
use crate::brief::sections::has_text;
use crate::markdown::fields;
use crate::task::State;

/// A heading with more sections nested in it is a group of entries.
const MAX_NESTED_SECTIONS: usize = 5;
/// A heading this short that names its own part, such as "Design decisions", is only a label.
const MAX_LABEL_WORDS: usize = 2;

impl Reader<'_, '_> {
    /// Adds a section's heading as an entry, if it is one.
    pub(super) fn add_heading_as_entry(&mut self, index: usize) {
        let section = &self.doc.sections()[index];
        let place = self.places[index];
        let Some(part) = place.part else { return };
        let Some(outer) = section.parent else { return };
        if !self.is_heading_an_entry(index, part) {
            return;
        }
        let mut parent = self.rank_section(index);
        parent.line = self.heading_line(if place.opens_passage { 0 } else { outer }, part);

        let title = without_numbering(condense::title(&section.title));
        let text = condense::within_budget(title, self.candidates.budget);
        let line = self.candidates.add(NewLine {
            marker: "- ",
            is_step: parent.offers_action(),
            source: Some(self.source(index, self.heading_range(index))),
            ..parent.entry(&text, parent.first_rank)
        });
        self.remember_heading(index, part, Some(line));
        let mut details = parent.nested(Some(line), parent.first_rank + rank::weights(part).per_depth);
        details.holds_details = part == Part::Decisions;
        details.names_decision = part == Part::Decisions;
        self.section_parents[index] = Some(details);
    }

    fn is_heading_an_entry(&self, index: usize, part: Part) -> bool {
        let section = &self.doc.sections()[index];
        let is_list = matches!(part, Part::Decisions | Part::Questions | Part::Hypotheses | Part::Avoid);
        if !is_list && !part.can_go_stale() {
            return false;
        }
        if self.role.is_none() || section.nested.len() > MAX_NESTED_SECTIONS || !self.items_under(index).is_empty() {
            return false;
        }
        // "Blocker: the API key has expired" makes a statement.
        if fields::labelled(&section.title).is_some_and(|field| !field.value.is_empty()) {
            return true;
        }
        if !is_list || self.places[index].opens_passage {
            return false;
        }
        let is_group = !section.nested.is_empty() && !has_text(self.doc, index);
        let is_label = section.title.split(' ').count() <= MAX_LABEL_WORDS
            && self.vocabulary.topic(&section.title).and_then(Part::of) == Some(part);
        !is_group && !is_label
    }
}

/// "Decision 3: Queues" is "Queues" in a list of decisions.
fn without_numbering(title: &str) -> &str {
    match fields::labelled(title) {
        Some(field) if !field.value.is_empty() && is_numbering(field.label) => field.value,
        _ => title,
    }
}

fn is_numbering(label: &str) -> bool {
    let word = label.trim_end_matches(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase() || " #".contains(c));
    names_choice(word) && State::of_emoji(word).is_none()
}
