//! Takes pieces in the order of their rank while they fit, and prints them in the order in which they were written.

use std::collections::HashMap;

use super::draft::{Draft, Line};
use super::frame::Frame;
use super::rank::{self, NEVER, Part, Rank};
use super::{Brief, Section, left_out};
use crate::markdown::inline::list_marker;
use crate::text::utf16_len;

/// Stands where something was cut out of a line.
const CUT: &str = " …";
const CUT_UNITS: usize = 2;

pub struct Selection<'a> {
    draft: &'a Draft<'a>,
    /// For each piece, whether it is printed.
    pub taken: Vec<bool>,
    /// For each line, whether another has already said it.
    pub repeated: Vec<bool>,
    /// For each thing said, the part and the file that said it. Within those it may be said again, under another heading.
    said: HashMap<u64, (Part, Option<usize>)>,
    opened: [bool; Part::COUNT],
    /// For each part, how many entries it has.
    entries: [usize; Part::COUNT],
    /// For each part, whether an entry of it was refused for lack of room.
    full: [bool; Part::COUNT],
    room: usize,
}

pub fn fill(draft: &Draft, frame: &Frame) -> Brief {
    /// How far down the ranks the last of the room is offered.
    const LAST_TRIES: usize = 8;
    let mut order = order(draft);
    let room = draft
        .budget
        .saturating_sub(utf16_len(&frame.title) + utf16_len(&frame.closing));
    let reserve = left_out::reserve(draft).min(room / 3);
    let mut entries = draft.unread;
    draft
        .lines
        .iter()
        .filter(|line| is_counted(line))
        .for_each(|line| entries[line.part as usize] += 1);
    let mut selection = Selection {
        draft,
        taken: vec![false; draft.pieces.len()],
        repeated: vec![false; draft.lines.len()],
        said: HashMap::with_capacity(256),
        opened: [false; Part::COUNT],
        entries,
        full: [false; Part::COUNT],
        room: room - reserve,
    };
    order.retain(|&(_, piece)| !selection.take(piece));
    // What is missing may need less room than it would take to say that it is missing.
    let mut whole = reserve;
    let is_small = order.iter().all(|&(_, piece)| {
        let needed = selection.cost(piece, &mut Vec::new());
        whole.checked_sub(needed).map(|left| whole = left).is_some()
    });
    selection.room += reserve;
    if is_small {
        selection.full.fill(false);
        order.retain(|&(_, piece)| !selection.take(piece));
    }
    let (mut left_out, mut omissions) = left_out::list(draft, &selection, selection.room);
    if !order.is_empty() {
        // The room that the list did not need goes to the notes, and the list is then made anew.
        let (used, missing) = (utf16_len(&left_out), order.len());
        selection.room -= used;
        selection.full.fill(false);
        order.truncate(LAST_TRIES);
        order.retain(|&(_, piece)| !selection.take(piece));
        if order.len() < missing.min(LAST_TRIES) {
            (left_out, omissions) = left_out::list(draft, &selection, selection.room + used);
        }
    }
    let (body, sections) = selection.print();
    Brief {
        text: [&frame.title, &body, &left_out, &frame.closing]
            .map(String::as_str)
            .concat(),
        sections,
        left_out: omissions,
    }
}

/// The pieces that say something, the most needed first.
fn order(draft: &Draft) -> Vec<(Rank, usize)> {
    let mut order: Vec<(Rank, usize)> = draft.pieces.iter().map(|piece| piece.rank).zip(0..).collect();
    let mut best: [Option<usize>; Part::COUNT] = [None; Part::COUNT];
    for (index, piece) in draft.pieces.iter().enumerate() {
        let part = draft.lines[piece.line].part;
        let best = &mut best[part as usize];
        if !part.is_rest() && best.is_none_or(|best| piece.rank < draft.pieces[best].rank) {
            *best = Some(index);
        }
    }
    for index in best.into_iter().flatten() {
        order[index].0 = rank::opening(order[index].0);
    }
    order.retain(|&(rank, _)| rank != NEVER);
    order.sort_unstable_by_key(|&(rank, piece)| (rank.to_bits(), piece));
    order
}

impl Selection<'_> {
    /// Takes a piece with all that it cannot be read without. False if there is no room.
    fn take(&mut self, piece: usize) -> bool {
        /// With less room than this, a part stops at the first entry that does not fit, and leaves no holes.
        const NEARLY_FULL: usize = 120;
        let index = self.draft.pieces[piece].line;
        let line = &self.draft.lines[index];
        if self.taken[piece] || self.repeated[index] {
            return true;
        }
        if self.full[line.part as usize] {
            return false;
        }
        let is_new = !self.taken[line.pieces.start];
        let gist = is_new.then(|| gist(self.draft.words(index))).flatten();
        let place = (line.part, line.source.as_ref().map(|source| source.file));
        if !line.may_repeat
            && gist
                .and_then(|gist| self.said.get(&gist))
                .is_some_and(|said| *said != place)
        {
            self.repeated[index] = true;
            return true;
        }
        let mut needed = Vec::with_capacity(8);
        let cost = self.cost(piece, &mut needed);
        if cost > self.room {
            self.full[line.part as usize] = self.room < NEARLY_FULL;
            return false;
        }
        self.room -= cost;
        self.opened[line.part as usize] = true;
        self.said.extend(gist.map(|gist| (gist, place)));
        needed.into_iter().for_each(|piece| self.taken[piece] = true);
        true
    }

    /// The units that taking a piece adds. `needed` gets it, the start of its sentence and of its line, and the starts
    /// of the lines above.
    fn cost(&self, piece: usize, needed: &mut Vec<usize>) -> usize {
        let draft = self.draft;
        let line = &draft.lines[draft.pieces[piece].line];
        let heading = line.part.heading();
        let mut added = if self.opened[line.part as usize] || heading.is_empty() {
            0
        } else {
            heading.len() + 1
        };
        if !self.opened[line.part as usize] && self.entries[line.part as usize] > 1 {
            added += utf16_len(&more(self.entries[line.part as usize]));
        }
        let mut wanted = Some((line, piece));
        while let Some((line, last)) = wanted.filter(|&(_, last)| !self.taken[last] && added <= draft.budget) {
            let (head, mut first) = (line.pieces.start, last);
            let mut length = draft.pieces[last].units;
            while !draft.pieces[first].stands_alone && !self.taken[first - 1] && length <= draft.budget {
                first -= 1;
                length += draft.pieces[first].units;
            }
            needed.extend(first..=last);
            added += length
                + if last + 1 < line.pieces.end && !self.taken[last + 1] {
                    CUT_UNITS
                } else {
                    0
                };
            if first > head && (self.taken[first - 1] || first - 1 == head) {
                // It takes the place of a mark.
                added = added.saturating_sub(CUT_UNITS);
            }
            wanted = if first > head {
                Some((line, head))
            } else {
                added += utf16_len(draft.slice(&line.tail)) + 1 + if line.has_details { CUT_UNITS } else { 0 };
                line.parent
                    .map(|parent| (&draft.lines[parent], draft.lines[parent].pieces.start))
            };
        }
        added
    }

    fn print(&self) -> (String, Vec<Section>) {
        let draft = self.draft;
        let mut beneath: Vec<(Option<usize>, Part, usize)> = Vec::new();
        for (index, line) in draft
            .lines
            .iter()
            .enumerate()
            .filter(|(_, line)| self.taken[line.pieces.start])
        {
            beneath.push((line.parent, line.part, index));
        }
        beneath.sort_unstable();
        let children = |parent: Option<usize>| {
            let first = beneath.partition_point(|&(other, ..)| other < parent);
            &beneath[first..first + beneath[first..].partition_point(|&(other, ..)| other == parent)]
        };
        let (mut missing, mut lacks_details) = (draft.unread, vec![false; draft.lines.len()]);
        for (index, line) in draft.lines.iter().enumerate().rev() {
            let is_missing = !self.taken[line.pieces.start] && !self.repeated[index];
            missing[line.part as usize] += usize::from(is_missing && is_counted(line));
            if let Some(parent) = line.parent {
                lacks_details[parent] |= if line.is_label {
                    lacks_details[index]
                } else {
                    is_missing
                };
            }
        }
        let (mut body, mut sections) = (String::new(), Vec::new());
        for roots in children(None).chunk_by(|a, b| a.1 == b.1) {
            let (part, mut text) = (roots[0].1, String::new());
            let mut waiting: Vec<usize> = roots.iter().rev().map(|&(.., line)| line).collect();
            while let Some(line) = waiting.pop() {
                self.print_line(line, lacks_details[line], &mut text);
                waiting.extend(children(Some(line)).iter().rev().map(|&(.., line)| line));
            }
            if missing[part as usize] > 0 && self.entries[part as usize] > 1 {
                text.push_str(&more(missing[part as usize]));
            }
            body.push_str(part.heading());
            match part {
                Part::About => {}
                Part::Goal if list_marker(&text) == 0 && !text.starts_with("```") => body.push(' '),
                _ => body.push('\n'),
            }
            body.push_str(&text);
            text.pop();
            sections.push(Section {
                name: part.name(),
                text,
            });
        }
        (body, sections)
    }

    fn print_line(&self, line: usize, lacks_details: bool, out: &mut String) {
        let line = &self.draft.lines[line];
        for piece in line.pieces.clone() {
            if self.taken[piece] {
                out.push_str(self.draft.slice(&self.draft.pieces[piece].text));
            } else if self.taken[piece - 1] {
                out.push_str(CUT);
            }
        }
        out.push_str(self.draft.slice(&line.tail));
        if lacks_details && line.has_details && self.taken[line.pieces.end - 1] {
            out.push_str(CUT);
        }
        out.push('\n');
    }
}

/// Whether a line counts among the entries that its part leaves out.
fn is_counted(line: &Line) -> bool {
    line.part.is_counted() && line.is_entry && !line.is_label
}

fn more(count: usize) -> String {
    format!("… {count} more\n")
}

/// What a line says, apart from case and punctuation. None for a few words, which mean what their heading makes them.
fn gist(text: &str) -> Option<u64> {
    let letters = text
        .bytes()
        .filter(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii());
    let mix = |(hash, count): (u64, usize), byte: u8| {
        (
            hash.wrapping_mul(0x0100_0000_01b3) ^ u64::from(byte.to_ascii_lowercase()),
            count + 1,
        )
    };
    Some(letters.fold((0, 0), mix))
        .filter(|&(_, count)| count >= 12)
        .map(|(hash, _)| hash)
}
