//! "May be out of date": where a line goes when its words suggest that it is past. Words can mislead, so the line is
//! still quoted, with the reason, and the reader judges it.

use super::candidates::{Candidates, Line, LineKind, NewLine};
use super::cuts::Form;
use super::part::Part;
use super::rank::{self, FILLER, Rank};
use super::sections::PlacedFile;
use super::stale_reason::{Reason, StaleNote};

/// Further entries are only named under "Left out", unless `update` saved them.
const MAX_ENTRIES: usize = 6;
const LONG_LINE_BYTES: usize = 300;
const LONG_LINE_DELAY: Rank = 20.0;

impl Candidates<'_> {
    /// Moves what `stale/` has doubted in the files that were read last.
    pub fn doubt_marked(&mut self, files: &[PlacedFile]) {
        let first_file = self.files.len() - files.len();
        self.doubt(|_, line| {
            let source = line.source.as_ref()?;
            let doubted = &files[source.file.checked_sub(first_file)?].stale.doubted;
            // A decision or a rule outlasts the steps that it was written among.
            let lasts = matches!(
                line.part,
                Part::Pinned | Part::Decisions | Part::Avoid | Part::Constraints
            );
            let reason = doubted.reason_for(&source.range)?;
            (!lasts || matches!(reason, Reason::Overruled | Reason::WentWell)).then_some(reason)
        });
    }

    /// Moves each line for which `judge` has a reason, whole and with the lines beneath it. Call this before the next
    /// action is chosen, so that no such line leads.
    pub fn doubt(&mut self, judge: impl Fn(&Self, &Line) -> Option<Reason>) {
        let weights = rank::weights(Part::OutOfDate);
        let is_quoted = |line: &&Line| line.part == Part::OutOfDate && line.is_counted() && line.rank_of_place < FILLER;
        let mut count = self.lines.iter().filter(is_quoted).count();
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
                // What its own writer calls over needs no second look.
                let mut rank = FILLER;
                if count < MAX_ENTRIES && !matches!(reason, Reason::Settled | Reason::WentWell) {
                    rank = weights.first + rank::for_position(weights.per_entry, count);
                    count += 1;
                }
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
        let mut words = self.words(line).to_owned();
        let mut marker = self.marker(line).to_owned();
        let mut tail = self.slice(&line.tail).to_owned();
        let mut parent = line.parent;
        if let Some(reason) = reason {
            // A heading stays behind, so its words are repeated: "If the trial goes well: close the task".
            if let Some(above) = parent.take().map(|parent| &self.lines[parent])
                && above.is_label
                && above.source.is_none()
                && !line.is_code
            {
                words = format!("{}{} {words}", self.words(above), self.slice(&above.tail));
            }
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
        // A line is never cut here, so a long one waits for spare room.
        let delay = if words.len() > LONG_LINE_BYTES {
            LONG_LINE_DELAY
        } else {
            0.0
        };
        let moved = NewLine {
            parent,
            marker: &marker,
            tail: &tail,
            form: if line.is_code { Form::Code } else { Form::Whole },
            source: line.source.clone(),
            may_repeat: line.is_label,
            is_always_wanted: line.is_always_wanted,
            ..NewLine::new(Part::OutOfDate, &words, (rank + delay).max(line.rank_of_place))
        };
        self.replace(index, moved);
    }
}
