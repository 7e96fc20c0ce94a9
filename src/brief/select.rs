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
/// How many of the refused pieces are offered the last of the room.
const LAST_OFFERS: usize = 8;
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
    let mut refused = selector.offer(pieces_by_rank(candidates));

    // What is missing may need less room than it would take to say that it is missing.
    selector.room += reserve;
    if selector.would_all_fit(&refused, reserve) {
        refused = selector.offer(refused);
    }
    let mut left_out = left_out::list(candidates, &selector.selection, selector.room);

    // The room that the list did not need goes to the best of the refused pieces. If any fits, the list is made anew.
    if !refused.is_empty() {
        let list_units = left_out.utf16_len();
        selector.room -= list_units;
        refused.truncate(LAST_OFFERS);
        let offered = refused.len();
        if selector.offer(refused).len() < offered {
            left_out = left_out::list(candidates, &selector.selection, selector.room + list_units);
        }
    }
    Filled {
        selection: selector.selection,
        left_out,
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
    /// The parts that take nothing more in this round of offers.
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

    /// Takes each of `pieces` that fits, in order. Returns the others.
    fn offer(&mut self, mut pieces: Vec<usize>) -> Vec<usize> {
        self.is_full = EnumMap::default();
        pieces.retain(|&piece| !self.take(piece));
        pieces
    }

    fn would_all_fit(&self, pieces: &[usize], room: usize) -> bool {
        let mut units = 0;
        for &piece in pieces {
            units += self.cost(piece).units;
            if units > room {
                return false;
            }
        }
        true
    }

    /// Takes a piece with all that it cannot be read without, unless it is a repeat. False if there is no room.
    fn take(&mut self, piece: usize) -> bool {
        let line_index = self.candidates.pieces[piece].line;
        let line = &self.candidates.lines[line_index];
        if self.selection.taken[piece] || self.selection.repeated[line_index] {
            return true;
        }
        if self.is_full[line.part] {
            return false;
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
            return true;
        }
        let cost = self.cost(piece);
        let room = self.room_for(piece);
        let other_members = self.other_members(piece);
        let member_units = other_members.iter().map(|&member| self.units_of_headline(member));
        if cost.units + member_units.sum::<usize>() > room {
            self.is_full[line.part] = self.room < NEARLY_FULL;
            return false;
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
        for member in other_members {
            self.take(member);
        }
        true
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

    /// The headlines of the rest of an announced list, where a piece would be the first of that list to be shown.
    fn other_members(&self, piece: usize) -> Vec<usize> {
        let line = self.candidates.line_of(piece);
        let Some(parent) = line.parent else { return Vec::new() };
        let headlines = &self.candidates.lines[parent].member_headlines;
        let is_action = self.candidates.action == Some(self.candidates.pieces[piece].line);
        if is_action || headlines.iter().any(|&headline| self.selection.taken[headline]) {
            return Vec::new();
        }
        headlines
            .iter()
            .copied()
            .filter(|&headline| headline != line.pieces.start)
            .collect()
    }

    /// The most that a line's first piece costs once the lines above it are shown.
    fn units_of_headline(&self, piece: usize) -> usize {
        let tail = self.candidates.slice(&self.candidates.line_of(piece).tail);
        self.candidates.pieces[piece].units + utf16_len(tail) + 2 * CUT_MARK_UNITS + "\n".len()
    }

    /// What taking a piece adds: the piece, the start of its sentence and of its line, and the starts of the lines
    /// above. The count stops once it is past the whole budget, which bounds the work on a huge line.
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
            let mut first = last;
            let mut sentence_units = pieces[last].units;
            while !pieces[first].stands_alone && !taken[first - 1] && sentence_units <= *budget {
                first -= 1;
                sentence_units += pieces[first].units;
            }
            cost.pieces.extend(first..=last);
            cost.units += sentence_units;
            if last + 1 < line.pieces.end && !taken[last + 1] {
                cost.units += CUT_MARK_UNITS;
            }

            if first > line.pieces.start {
                // Where the sentence joins the piece before it, the cut mark after that piece goes.
                if taken[first - 1] || first - 1 == line.pieces.start {
                    cost.units = cost.units.saturating_sub(CUT_MARK_UNITS);
                }
                last = line.pieces.start;
                continue;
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
