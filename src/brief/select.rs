//! Takes pieces in the order of their ranks while they fit.

use std::collections::HashMap;

use enum_map::EnumMap;

use super::candidates::{Candidates, Selection};
use super::left_out::{self, LeftOut};
use super::part::Part;
use super::rank::{self, BACKGROUND, FILLER, NEVER, Rank};
use super::render::{CUT_MARK_UNITS, more_line};
use crate::text::utf16_len;

/// The room divided by this is the most that is kept back for "Left out".
const LEFT_OUT_SHARE: usize = 3;
/// With less room than this, a part stops at the first entry that does not fit, and so leaves no holes.
const NEARLY_FULL: usize = 120;
/// A line with fewer letters means what its heading makes it mean, so it repeats nothing.
const MIN_REPEATED_BYTES: usize = 12;
/// Background is taken until the brief has this many units, or half its budget if that is more.
const SHORT_BRIEF_UNITS: usize = 4400;
/// With this much to quote in the parts that have a subject, "Other notes" and "From the plan" give only their rules.
const ENOUGH_NOTES_UNITS: usize = 2500;
const HASH_PRIME: u64 = 0x0100_0000_01b3;

pub struct Filled {
    pub selection: Selection,
    pub left_out: LeftOut,
}

/// In UTF-16 units.
#[derive(Clone, Copy)]
pub struct Room {
    pub units: usize,
    /// So many of the units are better spent on something else than on background.
    pub closed_to_background: usize,
}

/// Chooses the pieces and the "Left out" list that together fit in `room`.
pub fn fill(candidates: &Candidates, room: Room) -> Filled {
    // Offer every piece, keeping some room back for the list.
    let reserve = left_out::room_to_reserve(candidates).min(room.units / LEFT_OUT_SHARE);
    let mut selector = Selector::new(candidates, room.units - reserve, room.closed_to_background);
    for piece in pieces_by_rank(candidates) {
        selector.offer(piece);
    }
    Filled {
        left_out: left_out::list(candidates, &selector.selection, selector.room + reserve),
        selection: selector.selection,
    }
}

/// The pieces that say something, the most needed first.
fn pieces_by_rank(candidates: &Candidates) -> Vec<usize> {
    let mut ranks: Vec<Rank> = candidates.pieces.iter().map(|piece| piece.rank).collect();
    let mut best_of_part: EnumMap<Part, Option<usize>> = EnumMap::default();
    for (piece, &rank) in ranks.iter().enumerate() {
        let part = candidates.line_of(piece).part;
        if !part.is_catch_all() && best_of_part[part].is_none_or(|best| rank < ranks[best]) {
            best_of_part[part] = Some(piece);
        }
    }
    for &best in best_of_part.values().flatten() {
        ranks[best] = rank::of_part_opening(candidates.line_of(best).part, ranks[best]);
    }
    let is_worth_room =
        |&piece: &usize| ranks[piece] < FILLER || ranks[piece] != NEVER && candidates.line_of(piece).is_always_wanted;
    let mut pieces: Vec<usize> = (0..ranks.len()).filter(is_worth_room).collect();
    for &piece in &pieces {
        if candidates.line_of(piece).is_always_wanted && ranks[piece] >= BACKGROUND {
            ranks[piece] = rank::before_background(ranks[piece]);
        }
    }
    pieces.sort_unstable_by(|&a, &b| ranks[a].total_cmp(&ranks[b]).then(a.cmp(&b)));
    pieces
}

fn has_enough_notes(candidates: &Candidates) -> bool {
    let with_subject = candidates.pieces.iter().filter(|piece| {
        let line = &candidates.lines[piece.line];
        let is_own = line
            .source
            .as_ref()
            .is_some_and(|source| source.file < candidates.own_file_count);
        is_own && !line.part.is_catch_all() && piece.rank < BACKGROUND
    });
    with_subject.map(|piece| piece.units).sum::<usize>() >= ENOUGH_NOTES_UNITS
}

/// Where something was said. Within one part and file it may be said again, under another heading.
#[derive(Clone, Copy, PartialEq, Eq)]
struct SaidIn {
    part: Part,
    file: Option<usize>,
}

struct Selector<'a> {
    candidates: &'a Candidates<'a>,
    selection: Selection,
    /// The UTF-16 units that are still free.
    room: usize,
    closed_to_background: usize,
    has_enough_notes: bool,
    /// The units that the taken pieces have cost.
    used: usize,
    /// The lines taken so far, by their `wording_hash`.
    said: HashMap<u64, SaidIn>,
    entry_counts: EnumMap<Part, usize>,
    /// The parts whose heading is paid for.
    is_open: EnumMap<Part, bool>,
    /// The parts that take nothing more.
    is_full: EnumMap<Part, bool>,
}

impl<'a> Selector<'a> {
    fn new(candidates: &'a Candidates<'a>, room: usize, closed_to_background: usize) -> Self {
        Self {
            candidates,
            selection: Selection {
                taken: vec![false; candidates.pieces.len()],
                repeated: vec![false; candidates.lines.len()],
            },
            room,
            closed_to_background,
            has_enough_notes: has_enough_notes(candidates),
            used: 0,
            said: HashMap::with_capacity(candidates.lines.len()),
            entry_counts: candidates.entry_counts(),
            is_open: EnumMap::default(),
            is_full: EnumMap::default(),
        }
    }

    /// Takes a piece with all that it cannot be read without, if that fits and is no repeat.
    fn offer(&mut self, piece: usize) {
        let line_index = self.candidates.pieces[piece].line;
        let line = &self.candidates.lines[line_index];
        if self.selection.taken[piece] || self.selection.repeated[line_index] || self.is_full[line.part] {
            return;
        }
        let here = SaidIn {
            part: line.part,
            file: line.source.as_ref().map(|source| source.file),
        };
        let wording = if self.selection.shows(line) {
            None
        } else {
            wording_hash(self.candidates.words(line))
        };
        let said_in = wording.and_then(|wording| self.said.get(&wording));
        if !line.may_repeat && said_in.is_some_and(|said_in| *said_in != here) {
            self.selection.repeated[line_index] = true;
            return;
        }
        let cost = self.cost(piece);
        if cost.units > self.room_for(piece) {
            self.is_full[line.part] = self.room < NEARLY_FULL;
            return;
        }
        self.room -= cost.units;
        self.used += cost.units;
        self.is_open[line.part] = true;
        if let Some(wording) = wording {
            self.said.insert(wording, here);
        }
        for needed in cost.pieces {
            self.selection.taken[needed] = true;
        }
    }

    /// The budget is a ceiling, so background has less of it than the rest.
    fn room_for(&self, piece: usize) -> usize {
        if self.candidates.pieces[piece].rank < BACKGROUND || self.candidates.line_of(piece).is_always_wanted {
            return self.room;
        }
        if self.has_enough_notes && self.candidates.line_of(piece).part.is_catch_all() {
            return 0;
        }
        let short_brief = SHORT_BRIEF_UNITS.max(self.candidates.budget / 2);
        let room = short_brief.saturating_sub(self.used);
        // The last few units would go to whatever scraps are short enough.
        if room < NEARLY_FULL {
            0
        } else {
            room.min(self.room.saturating_sub(self.closed_to_background))
        }
    }

    /// What taking a piece adds: its line up to there, and the starts of the lines above. The count stops once it is past
    /// the whole budget, which bounds the work on a huge line.
    fn cost(&self, piece: usize) -> Cost {
        let Candidates {
            lines, pieces, budget, ..
        } = self.candidates;
        let taken = &self.selection.taken;
        let mut cost = Cost {
            units: self.units_to_open(self.candidates.line_of(piece).part),
            pieces: Vec::new(),
        };
        let mut last = piece;
        while !taken[last] && cost.units <= *budget {
            let line = self.candidates.line_of(last);
            for needed in (line.pieces.start..=last).rev() {
                if taken[needed] || cost.units > *budget {
                    break;
                }
                cost.pieces.push(needed);
                cost.units += pieces[needed].units;
            }
            if last + 1 < line.pieces.end {
                cost.units += CUT_MARK_UNITS;
            }
            if self.selection.shows(line) {
                // The mark of the line's earlier cut goes.
                cost.units = cost.units.saturating_sub(CUT_MARK_UNITS);
                break;
            }
            cost.units += utf16_len(self.candidates.slice(&line.tail)) + "\n".len();
            if line.has_details {
                cost.units += CUT_MARK_UNITS;
            }
            let Some(parent) = line.parent else { break };
            last = lines[parent].pieces.start;
        }
        cost
    }

    /// A part's first piece also pays for the part's heading and its count of further entries.
    fn units_to_open(&self, part: Part) -> usize {
        if self.is_open[part] {
            return 0;
        }
        let heading = part.names().heading;
        let mut units = 0;
        if !heading.is_empty() {
            units += heading.len() + "\n".len();
        }
        if self.entry_counts[part] > 1 {
            units += utf16_len(&more_line(self.entry_counts[part]));
        }
        units
    }
}

struct Cost {
    units: usize,
    /// The pieces that must be taken together.
    pieces: Vec<usize>,
}

/// A hash of what a line says, apart from case and punctuation. None for a very short line.
fn wording_hash(text: &str) -> Option<u64> {
    let mut hash: u64 = 0;
    let mut length = 0;
    for byte in text
        .bytes()
        .filter(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii())
    {
        hash = hash.wrapping_mul(HASH_PRIME) ^ u64::from(byte.to_ascii_lowercase());
        length += 1;
    }
    (length >= MIN_REPEATED_BYTES).then_some(hash)
}
