//! One file while it is weighed: its sections, its entries, and what has been found stale so far.

use std::ops::Range;

use crate::brief::part::Part;
use crate::brief::sections::{PlacedFile, SectionPlace};
use crate::brief::stale_reason::Reason;
use crate::brief::stale_text::StaleText;
use crate::markdown::Document;
use crate::task::Role;
use crate::task::notes::{Entry, FileNotes};
use crate::task::saved_mark::SavedMark;
use crate::vocabulary::Topic;

pub struct WeighedFile<'w, 'a> {
    pub doc: &'a Document,
    pub notes: &'w FileNotes<'a>,
    pub role: Role,
    pub catch_all: Part,
    pub places: &'w mut [SectionPlace],
    /// For each section. One that is never quoted has none.
    pub entries: Vec<&'w [Entry<'a>]>,
    /// For each section, the mark that says that `update` wrote its text.
    pub marks: Vec<Option<SavedMark>>,
    /// For each section, whether it is where `update` writes the state or the next steps.
    pub is_written_to: Vec<bool>,
    pub stale: &'w mut StaleText,
}

impl<'w, 'a> WeighedFile<'w, 'a> {
    pub fn new(placed: &'w mut PlacedFile<'a>) -> Self {
        let notes = &placed.notes;
        let doc = notes.doc;
        let places = &mut placed.places[..];
        let mut marks = vec![None; places.len()];
        let mut is_written_to = vec![false; places.len()];
        for topic in [Topic::State, Topic::Next] {
            if placed.role == Role::Context
                && let Some(section) = notes.vocabulary.section_to_write(doc, topic)
            {
                is_written_to[section] = true;
                marks[section] = SavedMark::of_section(doc, section);
                if marks[section].is_some() {
                    places[section].treat_as_saved(topic);
                }
            }
        }
        let entries_of = |(section, place): (usize, &SectionPlace)| match place.part {
            Some(_) => notes.entries(section),
            None => &[],
        };
        Self {
            doc,
            notes,
            role: placed.role,
            catch_all: placed.catch_all,
            entries: places.iter().enumerate().map(entries_of).collect(),
            places,
            marks,
            is_written_to,
            stale: &mut placed.stale,
        }
    }

    pub fn sections(&self) -> Range<usize> {
        0..self.places.len()
    }

    pub fn title(&self, section: usize) -> &'a str {
        &self.doc.sections()[section].title
    }

    pub fn is_top(&self, section: usize) -> bool {
        section == 0 || self.doc.is_title(section)
    }

    /// Whether the file is a plan that was written before the work and is not kept up to date.
    pub fn is_frozen_plan(&self) -> bool {
        self.catch_all == Part::Plan
    }

    /// The part that an entry speaks to: that of its label, or else that of its section.
    pub fn part_of(&self, section: usize, entry: &Entry) -> Option<Part> {
        Some(self.places[section].part?.for_entry(entry))
    }

    /// A section and the nested ones that go on with its subject.
    pub fn passage(&self, section: usize) -> Vec<usize> {
        let sections = self.doc.sections();
        let mut passage = vec![section];
        let mut inner = section + 1;
        while inner < sections[section].nested.end {
            if self.places[inner].opens_passage {
                inner = sections[inner].nested.end;
            } else {
                passage.push(inner);
                inner += 1;
            }
        }
        passage
    }

    /// Leaves a section out with all that is nested in it.
    pub fn drop_tree(&mut self, section: usize, reason: Reason) {
        for inner in section..self.doc.sections()[section].nested.end {
            self.drop_section(inner, reason);
        }
    }

    /// Doubts a section's heading and its own text.
    pub fn doubt_section(&mut self, section: usize, reason: Reason) {
        self.stale.doubted.add(own_text(self.doc, section), reason);
    }

    /// Doubts a section with all that is nested in it.
    pub fn doubt_tree(&mut self, section: usize, reason: Reason) {
        for inner in section..self.doc.sections()[section].nested.end {
            self.doubt_section(inner, reason);
        }
    }

    pub fn is_doubted(&self, section: usize) -> bool {
        self.stale.doubted.covers(&own_text(self.doc, section))
    }

    /// Leaves out a section's heading and its own text.
    pub fn drop_section(&mut self, section: usize, reason: Reason) {
        if self.places[section].part.take().is_none() {
            return;
        }
        self.entries[section] = &[];
        self.stale.removed.add(own_text(self.doc, section), reason);
    }

    /// Leaves a section out, apart from the entries that `lasts` accepts, which become ordinary notes.
    pub fn drop_section_except(&mut self, section: usize, reason: Reason, lasts: impl Fn(&Entry<'a>) -> bool) {
        let entries = self.entries[section];
        let mut is_kept = Vec::with_capacity(entries.len());
        for entry in entries {
            let is_in_kept = entry.parent.is_some_and(|outer| is_kept[outer]);
            is_kept.push(is_in_kept || lasts(entry));
        }
        if !is_kept.contains(&true) {
            return self.drop_section(section, reason);
        }
        // An entry that holds a lasting one stays, since it gives that one its meaning.
        for (index, entry) in entries.iter().enumerate().rev() {
            if !is_kept[index] {
                self.stale.removed.add(entry.extent.clone(), reason);
            } else if let Some(outer) = entry.parent {
                is_kept[outer] = true;
            }
        }
        self.places[section].move_to_catch_all(self.catch_all);
    }

    /// Leaves out each entry for which `judge` has a reason, with what is nested in it.
    pub fn drop_entries(&mut self, section: usize, judge: impl Fn(&Self, &Entry) -> Option<Reason>) {
        for index in 0..self.entries[section].len() {
            let entry = &self.entries[section][index];
            if entry.is_note()
                && !self.stale.covers(&entry.range)
                && let Some(reason) = judge(self, entry)
            {
                self.stale.removed.add(entry.extent.clone(), reason);
            }
        }
    }
}

/// Where a section's heading and its own text are.
pub fn own_text(doc: &Document, section: usize) -> Range<usize> {
    let own = &doc.sections()[section];
    let blocks = &doc.blocks()[own.heading.unwrap_or(own.body.start)..own.body.end];
    let end = blocks.iter().map(|block| block.end).max();
    end.map_or(0..0, |end| blocks[0].start..end)
}
