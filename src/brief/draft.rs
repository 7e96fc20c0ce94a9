//! Everything that a brief could say: a tree of lines, each cut into ranked pieces.

use std::ops::Range;

use super::condense;
use super::rank::{self, NEVER, Part, Rank};
use crate::task::TaskFile;
use crate::text::utf16_len;
use crate::vocabulary::Cues;

pub struct Draft<'a> {
    pub budget: usize,
    /// The text of all the lines, end to end.
    text: String,
    pub lines: Vec<Line>,
    pub pieces: Vec<Piece>,
    pub files: Vec<&'a TaskFile>,
    /// How many of them, from the first, are the task's own.
    pub own_files: usize,
    /// For each part, how many passages it has so far.
    pub passages: [usize; Part::COUNT],
    /// For each part, how many entries have no line because they could never get room.
    pub unread: [usize; Part::COUNT],
}

pub struct Line {
    pub part: Part,
    /// The line that it makes no sense without: its heading, its table's header, the entry that it is nested in.
    pub parent: Option<usize>,
    pub pieces: Range<usize>,
    /// What is printed after it even when it is cut.
    pub tail: Range<usize>,
    /// Its own words, without indent or marker.
    words: Range<usize>,
    /// The indent of the lines beneath it.
    hang: usize,
    pub source: Option<Source>,
    /// Whether it is worth printing when another line has said the same.
    pub may_repeat: bool,
    /// It only names what is beneath it.
    pub is_label: bool,
    /// It is one of its part's own entries, not a detail of one.
    pub is_entry: bool,
    /// Lines that say more about it are nested in it.
    pub has_details: bool,
}

pub struct Piece {
    pub line: usize,
    pub text: Range<usize>,
    pub units: usize,
    pub rank: Rank,
    /// It can be read without the piece before it.
    pub stands_alone: bool,
}

/// Where a line was written.
#[derive(Clone)]
pub struct Source {
    /// An index into the draft's files.
    pub file: usize,
    pub section: usize,
    pub range: Range<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// Cut at sentences and clauses.
    Prose,
    /// Cut at lines.
    Code,
    /// Not cut.
    Whole,
}

/// A line to add.
pub struct Entry<'t> {
    pub part: Part,
    pub parent: Option<usize>,
    /// A blank line comes before it.
    pub after_gap: bool,
    pub marker: &'t str,
    pub text: &'t str,
    pub tail: &'t str,
    pub form: Form,
    /// The number of bytes of `text` that its first piece must go beyond.
    pub lead: usize,
    /// How much further the lines beneath it are indented.
    pub hang: usize,
    pub rank: Rank,
    /// It stands under a decision, and waits for every decision's headline.
    pub is_detail: bool,
    /// It was saved under one of devdocs's own headings, and is quoted whole if there is room.
    pub is_saved: bool,
    /// Whether it counts as one of its part's entries, where its place does not tell.
    pub is_entry: Option<bool>,
    /// Whether its own words and its length may move it.
    pub weighed: bool,
    pub source: Option<Source>,
    pub may_repeat: bool,
}

impl<'t> Entry<'t> {
    pub fn new(part: Part, text: &'t str, rank: Rank) -> Self {
        Self {
            part,
            parent: None,
            after_gap: false,
            marker: "",
            text,
            tail: "",
            form: Form::Prose,
            lead: 0,
            hang: 2,
            rank,
            is_detail: false,
            is_saved: false,
            is_entry: None,
            weighed: false,
            source: None,
            may_repeat: true,
        }
    }

    /// The rank of a piece that is `steps` sentences into the line.
    fn rank_of(&self, steps: Rank, text: &str, length: usize) -> Rank {
        let mut rank = self.rank + rank::spread(self.part.pace().depth, steps);
        if self.weighed && rank != NEVER {
            rank = (rank::cued(rank, Cues::of(text)) + rank::bulk(length)).max(1.);
        }
        if self.part != Part::Decisions {
            return if self.is_saved {
                rank::below(rank::SAVED_WHOLE, rank)
            } else {
                rank
            };
        }
        if steps == 0. && !self.is_detail {
            return rank::below(rank::DECISION_DETAIL, rank);
        }
        let detail = rank.max(rank::DECISION_DETAIL + rank / 4.);
        if self.is_saved {
            rank::DECISION_DETAIL + rank::below(rank::SAVED_WHOLE, rank) / 8.
        } else {
            detail
        }
    }
}

impl<'a> Draft<'a> {
    pub fn new(budget: usize) -> Self {
        Self {
            budget,
            text: String::with_capacity(32 * 1024),
            lines: Vec::with_capacity(512),
            pieces: Vec::with_capacity(1024),
            files: Vec::new(),
            own_files: 0,
            passages: [0; Part::COUNT],
            unread: [0; Part::COUNT],
        }
    }

    pub fn add(&mut self, entry: Entry) -> usize {
        const DEEPEST: usize = 12;
        let (line, first, start) = (self.lines.len(), self.pieces.len(), self.text.len());
        let indent = entry.parent.map_or(0, |parent| self.lines[parent].hang);
        if entry.after_gap {
            self.text.push('\n');
        }
        if entry.form != Form::Code {
            self.text.extend(std::iter::repeat_n(' ', indent));
            self.text.push_str(entry.marker);
            // Quoted text must not pass for a heading of the brief, or open a fence that swallows the rest.
            if entry.marker.trim().is_empty() && condense::opens_block(entry.text) {
                self.text.push('\\');
            }
        }
        let words = self.text.len()..self.text.len() + entry.text.len();
        self.text.push_str(entry.text);
        self.text.push_str(entry.tail);
        let (mut from, mut stands_alone, mut steps) = (start, true, 0.);
        condense::cuts(entry.text, entry.form, entry.lead, |end, ends_sentence| {
            let text = std::mem::replace(&mut from, words.start + end)..words.start + end;
            let piece = &self.text[text.clone()];
            let units = utf16_len(piece);
            let rank = entry.rank_of(steps, piece, units);
            self.pieces.push(Piece {
                line,
                text,
                units,
                rank,
                stands_alone,
            });
            stands_alone = ends_sentence;
            steps += if ends_sentence && entry.form == Form::Prose {
                1.
            } else {
                0.6
            };
        });
        let is_label = entry.rank == NEVER;
        let above = entry.parent.map(|parent| &mut self.lines[parent]);
        let is_entry = entry
            .is_entry
            .unwrap_or(above.as_ref().is_none_or(|above| above.is_label && above.is_entry));
        if let Some(above) = above.filter(|above| !above.is_label && above.part != Part::Checklist) {
            above.has_details = true;
        }
        self.lines.push(Line {
            is_label,
            is_entry,
            has_details: false,
            part: entry.part,
            parent: entry.parent,
            pieces: first..self.pieces.len(),
            tail: words.end..self.text.len(),
            words,
            hang: (indent + entry.hang).min(DEEPEST),
            source: entry.source,
            may_repeat: entry.may_repeat,
        });
        line
    }

    pub fn slice(&self, range: &Range<usize>) -> &str {
        &self.text[range.clone()]
    }

    pub fn words(&self, line: usize) -> &str {
        self.slice(&self.lines[line].words)
    }

    pub fn texts_of(&self, part: Part) -> impl Iterator<Item = &str> {
        self.lines
            .iter()
            .filter(move |line| line.part == part)
            .map(|line| self.slice(&line.words))
    }
}
