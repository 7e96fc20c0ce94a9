//! Everything that a brief could say: a tree of lines, each cut into ranked pieces.

use std::ops::Range;

use enum_map::EnumMap;

use super::age::Ages;
use super::condense;
use super::cuts::{self, Form};
use super::part::Part;
use super::rank::{self, DecisionPiece, FILLER, NEVER, PIECES, Rank};
use super::stale_reason::StaleNote;
use crate::task::{Item, State, TaskFile};
use crate::text::utf16_len;

/// How much further than a line the lines beneath it are indented, unless it says otherwise.
pub const NESTING_INDENT: usize = 2;
const MAX_INDENT: usize = 12;

// Enough for a usual task, so that reading one does not reallocate.
const USUAL_TEXT_BYTES: usize = 32 * 1024;
const USUAL_LINES: usize = 512;
const USUAL_PIECES: usize = 1024;

pub struct Candidates<'a> {
    /// The most UTF-16 units that the brief may have.
    pub budget: usize,
    /// The text of all the lines, end to end. Their ranges point into this.
    text: String,
    pub lines: Vec<Line>,
    pub pieces: Vec<Piece>,
    /// The files that lines quote. The task's own come first.
    pub files: Vec<&'a TaskFile>,
    pub own_file_count: usize,
    /// For each of the task's own files.
    pub ages: Vec<Ages>,
    /// How many passages each part has so far. A passage is a section or a field that starts a run of entries.
    pub passages: EnumMap<Part, usize>,
    /// How many entries of each part have no line, because they could never get room.
    pub unread: EnumMap<Part, usize>,
    /// The notes that are not given as current: those that have no line, and those that are doubted.
    pub stale: Vec<StaleNote>,
    /// The line that gives the one next action.
    pub action: Option<usize>,
}

pub struct Line {
    pub part: Part,
    pub kind: LineKind,
    /// The line that this one makes no sense without: its heading, its table's header, the entry that it is nested in.
    pub parent: Option<usize>,
    pub pieces: Range<usize>,
    /// What is printed after the line even when the line is cut.
    pub tail: Range<usize>,
    /// The line without indent, marker or tail.
    words: Range<usize>,
    pub indent: usize,
    child_indent: usize,
    pub source: Option<LineSource>,
    /// Whether the line is worth printing when another has said the same.
    pub may_repeat: bool,
    /// The line only names what is beneath it.
    pub is_label: bool,
    /// The line is one of its part's own entries, not a detail of one.
    pub is_entry: bool,
    /// Lines that say more about this one, or that it announces, are nested in it. A mark shows when one is missing.
    pub has_details: bool,
    /// The rank that the line has from where it stands, before its words are weighed.
    pub rank_of_place: Rank,
    pub is_code: bool,
    /// The line is a next step that could be the one action.
    pub is_step: bool,
    /// The line is shown whenever it fits, however late it ranks.
    pub is_always_wanted: bool,
    /// The line leads up to the list beneath it, as "Three faults remain:" does.
    pub announces_list: bool,
}

#[derive(Clone)]
pub enum LineKind {
    Text,
    Warning,
    /// An item of the checklist. The ranges are within the line's marker.
    Item {
        state: State,
        checkbox: Range<usize>,
        id: Range<usize>,
    },
}

/// The unit of selection: a sentence, a clause or a few lines of code. A piece is taken with all before it in its line,
/// so a quotation may stop early, but never has a hole.
pub struct Piece {
    pub line: usize,
    pub text: Range<usize>,
    /// The text's length in UTF-16 units.
    pub units: usize,
    pub rank: Rank,
}

/// Where a line was written.
#[derive(Clone)]
pub struct LineSource {
    /// An index into `Candidates::files`.
    pub file: usize,
    pub section: usize,
    pub range: Range<usize>,
}

/// Which of the candidates are printed.
pub struct Selection {
    /// For each piece, whether it is printed.
    pub taken: Vec<bool>,
    /// For each line, whether it is passed over because another has said the same.
    pub repeated: Vec<bool>,
}

impl Selection {
    /// Whether any of a line is printed. A line's first piece is taken along with any other.
    pub fn shows(&self, line: &Line) -> bool {
        self.taken[line.pieces.start]
    }
}

impl Line {
    /// Whether the line counts in its part's "… 3 more" when it is left out.
    pub fn is_counted(&self) -> bool {
        self.part.is_counted() && self.is_entry && !self.is_label
    }
}

/// A line to add. Fields that `Line` has too mean the same there.
pub struct NewLine<'t> {
    pub part: Part,
    pub kind: LineKind,
    pub parent: Option<usize>,
    pub after_blank_line: bool,
    /// What comes before the text, such as a bullet.
    pub marker: &'t str,
    pub text: &'t str,
    pub tail: &'t str,
    pub form: Form,
    /// The first piece goes beyond this many bytes of `text`.
    pub unbreakable_prefix: usize,
    /// How much further the lines beneath this one are indented.
    pub nesting_indent: usize,
    /// The rank of the first piece, before its words are weighed.
    pub rank: Rank,
    /// The line stands under a decision, and waits for every decision's headline.
    pub is_detail: bool,
    /// The line was saved under one of devdocs's own headings, and is quoted whole if there is room.
    pub is_saved: bool,
    /// None where the line's place in the tree tells.
    pub is_entry: Option<bool>,
    /// Whether the line's own words and its length may change its rank.
    pub is_weighed: bool,
    pub source: Option<LineSource>,
    pub may_repeat: bool,
    pub is_step: bool,
    pub is_always_wanted: bool,
    pub announces_list: bool,
}

impl<'t> NewLine<'t> {
    pub fn new(part: Part, text: &'t str, rank: Rank) -> Self {
        Self {
            part,
            kind: LineKind::Text,
            parent: None,
            after_blank_line: false,
            marker: "",
            text,
            tail: "",
            form: Form::Prose,
            unbreakable_prefix: 0,
            nesting_indent: NESTING_INDENT,
            rank,
            is_detail: false,
            is_saved: false,
            is_entry: None,
            is_weighed: false,
            source: None,
            may_repeat: true,
            is_step: false,
            is_always_wanted: matches!(
                part,
                Part::About | Part::Pinned | Part::Handoff | Part::Recent | Part::Knowledge
            ),
            announces_list: false,
        }
    }

    /// A line that is never cut.
    pub fn whole(part: Part, text: &'t str, rank: Rank) -> Self {
        Self {
            form: Form::Whole,
            ..Self::new(part, text, rank)
        }
    }

    /// The rank of a piece that is `steps` sentences into the line.
    fn rank_of_piece(&self, steps: Rank, text: &str, units: usize) -> Rank {
        let mut rank = self.rank + rank::for_steps(rank::weights(self.part).per_depth, steps);
        if rank >= FILLER {
            return rank;
        }
        if self.is_weighed {
            rank = rank::weighed(rank, text, units);
        }
        if self.part == Part::Decisions {
            let piece = if steps == 0.0 && !self.is_detail {
                DecisionPiece::Headline
            } else if self.is_saved {
                DecisionPiece::SavedDetail
            } else {
                DecisionPiece::Detail
            };
            rank::of_decision(piece, rank)
        } else if self.is_saved {
            rank::pressed_below(rank::SAVED_WHOLE, rank)
        } else {
            rank
        }
    }
}

impl Candidates<'_> {
    pub fn new(budget: usize) -> Self {
        Self {
            budget,
            text: String::with_capacity(USUAL_TEXT_BYTES),
            lines: Vec::with_capacity(USUAL_LINES),
            pieces: Vec::with_capacity(USUAL_PIECES),
            files: Vec::new(),
            own_file_count: 0,
            ages: Vec::new(),
            passages: EnumMap::default(),
            unread: EnumMap::default(),
            stale: Vec::new(),
            action: None,
        }
    }

    /// Adds a line with its pieces, and returns its index.
    pub fn add(&mut self, new: NewLine) -> usize {
        let start = self.text.len();
        let indent = new.parent.map_or(0, |parent| self.lines[parent].child_indent);
        let words = self.push_text(&new, indent);
        let pieces = self.push_pieces(&new, start, words.start);
        let mut is_under_labels_only = true;
        if let Some(parent) = new.parent {
            let parent = &mut self.lines[parent];
            is_under_labels_only = parent.is_label && parent.is_entry;
            parent.has_details |= (!parent.is_label || parent.announces_list) && parent.part != Part::Checklist;
        }
        self.lines.push(Line {
            part: new.part,
            kind: new.kind,
            parent: new.parent,
            pieces,
            tail: words.end..self.text.len(),
            words,
            indent,
            child_indent: (indent + new.nesting_indent).min(MAX_INDENT),
            source: new.source,
            may_repeat: new.may_repeat,
            is_label: new.rank == NEVER,
            is_entry: new.is_entry.unwrap_or(is_under_labels_only),
            has_details: false,
            rank_of_place: new.rank,
            is_code: new.form == Form::Code,
            is_step: new.is_step && is_under_labels_only && new.rank < FILLER,
            is_always_wanted: new.is_always_wanted,
            announces_list: new.announces_list,
        });
        self.lines.len() - 1
    }

    /// Adds `line` with an item's box and id before its text.
    pub fn add_item(&mut self, item: &Item, line: NewLine) -> usize {
        const BULLET: &str = "- ";
        let checkbox = format!("[{}]", item.state.mark());
        let checkbox_end = BULLET.len() + checkbox.len();
        let id_start = checkbox_end + " ".len();
        self.add(NewLine {
            kind: LineKind::Item {
                state: item.state,
                checkbox: BULLET.len()..checkbox_end,
                id: id_start..id_start + item.id.len(),
            },
            marker: &format!("{BULLET}{checkbox} {} ", item.id),
            ..line
        })
    }

    /// Stores a line as it will be printed. Returns where its own words are.
    fn push_text(&mut self, new: &NewLine, indent: usize) -> Range<usize> {
        if new.after_blank_line {
            self.text.push('\n');
        }
        if new.form != Form::Code {
            self.text.extend(std::iter::repeat_n(' ', indent));
            self.text.push_str(new.marker);
            // Quoted text must not pass for a heading of the brief, or open a fence that swallows the rest.
            if new.marker.trim().is_empty() && condense::opens_block(new.text) {
                self.text.push('\\');
            }
        }
        let words = self.text.len()..self.text.len() + new.text.len();
        self.text.push_str(new.text);
        self.text.push_str(new.tail);
        words
    }

    /// Cuts the line that is being added. Its first piece includes its indent and its marker.
    fn push_pieces(&mut self, new: &NewLine, line_start: usize, words_start: usize) -> Range<usize> {
        let first = self.pieces.len();
        let mut start = line_start;
        let mut steps = 0.0;
        cuts::find(new.text, new.form, new.unbreakable_prefix, |cut| {
            let end = words_start + cut.at;
            let text = &self.text[start..end];
            let units = utf16_len(text);
            self.pieces.push(Piece {
                line: self.lines.len(),
                text: start..end,
                units,
                rank: new.rank_of_piece(steps, text, units),
            });
            start = end;
            steps += if cut.ends_sentence {
                PIECES.sentence_steps
            } else {
                PIECES.clause_steps
            };
        });
        first..self.pieces.len()
    }

    pub fn slice(&self, range: &Range<usize>) -> &str {
        &self.text[range.clone()]
    }

    /// The step that comes first in the most trusted list of a part.
    pub fn first_step(&self, part: Part) -> Option<usize> {
        let lines = self.lines.iter().enumerate();
        lines
            .filter(|(_, line)| line.part == part && line.is_step)
            .min_by(|(_, a), (_, b)| a.rank_of_place.total_cmp(&b.rank_of_place))
            .map(|(index, _)| index)
    }

    pub fn words(&self, line: &Line) -> &str {
        self.slice(&line.words)
    }

    /// What is printed between a line's indent and its words, such as a bullet.
    pub fn marker(&self, line: &Line) -> &str {
        let start = self.pieces[line.pieces.start].text.start;
        self.text[start..line.words.start].trim_start().trim_end_matches('\\')
    }

    /// Puts `new` in the place of a line, whose own pieces are then never taken.
    pub fn replace(&mut self, index: usize, new: NewLine) {
        self.add(new);
        let old = self.lines.swap_remove(index);
        for piece in old.pieces {
            self.pieces[piece].rank = NEVER;
        }
        for piece in self.lines[index].pieces.clone() {
            self.pieces[piece].line = index;
        }
    }

    pub fn line_of(&self, piece: usize) -> &Line {
        &self.lines[self.pieces[piece].line]
    }

    pub fn texts_of(&self, part: Part) -> impl Iterator<Item = &str> {
        self.lines
            .iter()
            .filter(move |line| line.part == part)
            .map(|line| self.words(line))
    }

    /// How many entries each part has, whether they are printed or not.
    pub fn entry_counts(&self) -> EnumMap<Part, usize> {
        let mut counts = self.unread;
        for line in self.lines.iter().filter(|line| line.is_counted()) {
            counts[line.part] += 1;
        }
        counts
    }
}
