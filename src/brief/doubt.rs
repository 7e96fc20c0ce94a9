//! "May be out of date": where a line goes when its words suggest that it is past. Words can mislead, so the line is
//! still quoted, with the reason, and the reader judges it.

use super::candidates::{Candidates, Line, LineKind, NewLine};
use super::cuts::Form;
use super::part::Part;
use super::rank::{self, FILLER, Rank};
use super::stale_reason::{Reason, StaleNote};

/// Further entries are only named under "Left out", unless `update` saved them.
const MAX_ENTRIES: usize = 6;

impl Candidates<'_> {
    /// Moves each line for which `judge` has a reason, whole and with the lines beneath it. Call this before the next
    /// action is chosen, so that no such line leads.
    pub fn doubt(&mut self, judge: impl Fn(&Self, &Line) -> Option<Reason>) {
        let weights = rank::weights(Part::OutOfDate);
        let mut count = self.entry_counts()[Part::OutOfDate];
        // For each line that has been moved, the rank of the lines beneath it.
        let mut rank_beneath: Vec<Option<Rank>> = vec![None; self.lines.len()];
        for index in 0..self.lines.len() {
            let line = &self.lines[index];
            if line.part == Part::OutOfDate || !matches!(line.kind, LineKind::Text) {
                continue;
            }
            let rank = if let Some(rank) = line.parent.and_then(|parent| rank_beneath[parent]) {
                self.move_line(index, rank, None);
                rank
            } else if let Some(reason) = judge(self, line) {
                let rank = if count < MAX_ENTRIES {
                    weights.first + rank::for_position(weights.per_entry, count)
                } else {
                    FILLER
                };
                count += 1;
                self.move_line(index, rank, Some(reason));
                rank
            } else {
                continue;
            };
            let is_label = self.lines[index].is_label;
            rank_beneath[index] = Some(rank + if is_label { 0.0 } else { weights.per_depth });
        }
    }

    /// A line without a reason of its own stays beneath its parent.
    fn move_line(&mut self, index: usize, rank: Rank, reason: Option<Reason>) {
        let line = &self.lines[index];
        let words = self.words(line).to_owned();
        let mut marker = self.marker(line).to_owned();
        let mut tail = self.slice(&line.tail).to_owned();
        let mut parent = line.parent;
        if let Some(reason) = reason {
            parent = None;
            "- ".clone_into(&mut marker);
            if !line.is_code {
                tail += &format!(" ({})", reason.in_words());
            }
            if let Some(source) = &line.source {
                let file = self.files[source.file];
                self.stale.push(StaleNote {
                    file: file.path.clone(),
                    line: file.doc.line_number(source.range.start),
                    reason,
                });
            }
        }
        let moved = NewLine {
            parent,
            marker: &marker,
            tail: &tail,
            form: if line.is_code { Form::Code } else { Form::Whole },
            source: line.source.clone(),
            may_repeat: line.is_label,
            is_always_wanted: line.is_always_wanted,
            ..NewLine::new(Part::OutOfDate, &words, rank.max(line.rank_of_place))
        };
        self.replace(index, moved);
    }
}
