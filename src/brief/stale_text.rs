//! The stretches of one file that are stale, and the text that remains without them.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

use super::stale_reason::{Reason, StaleNote};
use crate::markdown::Document;
use crate::task::TaskFile;

#[derive(Default)]
pub struct StaleText {
    /// By where they start. None overlaps another.
    stretches: BTreeMap<usize, Stretch>,
    /// What only words speak against, by where it starts. It stays in the text.
    doubts: BTreeMap<usize, Stretch>,
}

struct Stretch {
    end: usize,
    reason: Reason,
}

impl StaleText {
    /// The first reason that is given for a stretch stands, unless a wider stretch takes it in.
    pub fn add(&mut self, mut range: Range<usize>, reason: Reason) {
        if range.is_empty() || self.covers(&range) {
            return;
        }
        let overlapping: Vec<Range<usize>> = self.overlapping(&range).collect();
        for other in overlapping {
            self.stretches.remove(&other.start);
            range = range.start.min(other.start)..range.end.max(other.end);
        }
        self.stretches.insert(range.start, Stretch { end: range.end, reason });
    }

    /// Marks whole entries for "May be out of date".
    pub fn doubt(&mut self, range: Range<usize>, reason: Reason) {
        if self.doubt_at(range.start).is_none() {
            self.doubts.insert(range.start, Stretch { end: range.end, reason });
        }
    }

    pub fn doubt_at(&self, offset: usize) -> Option<Reason> {
        let (_, stretch) = self.doubts.range(..=offset).next_back()?;
        (offset < stretch.end).then_some(stretch.reason)
    }

    pub fn covers(&self, range: &Range<usize>) -> bool {
        let before = self.stretches.range(..=range.start).next_back();
        before.is_some_and(|(_, stretch)| range.start < stretch.end && range.end <= stretch.end)
    }

    /// The text of `range` without what is stale.
    pub fn live<'d>(&self, doc: &'d Document, range: &Range<usize>) -> Cow<'d, str> {
        let mut stale: Vec<Range<usize>> = self.overlapping(range).collect();
        if stale.is_empty() {
            return doc.slice(range).into();
        }
        let mut live = String::new();
        let mut from = range.start;
        while let Some(cut) = stale.pop() {
            live.push_str(doc.slice(&(from..cut.start.max(from))));
            from = cut.end.min(range.end);
        }
        live.push_str(doc.slice(&(from..range.end)));
        live.trim().trim_end_matches([';', ',', '；', '，']).to_owned().into()
    }

    pub fn notes(&self, file: &TaskFile) -> Vec<StaleNote> {
        let note = |(&start, stretch): (&usize, &Stretch)| StaleNote {
            file: file.path.clone(),
            line: file.doc.line_number(start),
            reason: stretch.reason,
        };
        let mut notes: Vec<StaleNote> = self.stretches.iter().map(note).collect();
        notes.dedup_by_key(|note| (note.line, note.reason));
        notes
    }

    /// The last one first.
    fn overlapping(&self, range: &Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let earlier = self.stretches.range(..range.end).rev();
        earlier
            .map(|(&start, stretch)| start..stretch.end)
            .take_while(|other| other.end > range.start)
    }
}
