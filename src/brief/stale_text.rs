//! The stretches of one file that are removed or doubted, and the text that remains.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

use super::stale_reason::{Reason, StaleNote};
use crate::markdown::Document;
use crate::task::TaskFile;

#[derive(Default)]
pub struct StaleText {
    /// What structure shows to be past: a tick, a strike, a date, a session's number.
    pub removed: Stretches,
    /// Whole entries that only words speak against. They go under "May be out of date".
    pub doubted: Stretches,
}

/// By where they start. None overlaps another.
#[derive(Default)]
pub struct Stretches(BTreeMap<usize, Stretch>);

struct Stretch {
    end: usize,
    reason: Reason,
}

impl Stretches {
    /// The first reason that is given for a stretch stands, unless a wider stretch takes it in.
    pub fn add(&mut self, mut range: Range<usize>, reason: Reason) {
        if range.is_empty() || self.covers(&range) {
            return;
        }
        let overlapping: Vec<Range<usize>> = self.overlapping(&range).collect();
        for other in overlapping {
            self.0.remove(&other.start);
            range = range.start.min(other.start)..range.end.max(other.end);
        }
        self.0.insert(range.start, Stretch { end: range.end, reason });
    }

    pub fn covers(&self, range: &Range<usize>) -> bool {
        self.reason_for(range).is_some()
    }

    /// The reason of the stretch that holds all of `range`.
    pub fn reason_for(&self, range: &Range<usize>) -> Option<Reason> {
        let (_, stretch) = self.0.range(..=range.start).next_back()?;
        (range.start < stretch.end && range.end <= stretch.end).then_some(stretch.reason)
    }

    /// The last one first.
    fn overlapping(&self, range: &Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let earlier = self.0.range(..range.end).rev();
        earlier
            .map(|(&start, stretch)| start..stretch.end)
            .take_while(|other| other.end > range.start)
    }
}

impl StaleText {
    /// Whether `range` is removed.
    pub fn covers(&self, range: &Range<usize>) -> bool {
        self.removed.covers(range)
    }

    /// The text of `range` without what is removed.
    pub fn live<'d>(&self, doc: &'d Document, range: &Range<usize>) -> Cow<'d, str> {
        let mut stale: Vec<Range<usize>> = self.removed.overlapping(range).collect();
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

    /// What is removed.
    pub fn notes(&self, file: &TaskFile) -> Vec<StaleNote> {
        let note = |(&start, stretch): (&usize, &Stretch)| StaleNote {
            file: file.path.clone(),
            line: file.doc.line_number(start),
            reason: stretch.reason,
        };
        let mut notes: Vec<StaleNote> = self.removed.0.iter().map(note).collect();
        notes.dedup_by_key(|note| (note.line, note.reason));
        notes
    }
}
