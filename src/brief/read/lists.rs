//! Ranks that depend on a whole list, and so are settled once every line has been read.

use crate::brief::candidates::Candidates;
use crate::brief::part::Part;
use crate::brief::rank::{self, DECISIONS, FILLER, NEVER, Rank};

/// A longer list is cut like any other, and the mark of the cut says so.
const MAX_ANNOUNCED_MEMBERS: usize = 7;

pub fn settle_ranks(candidates: &mut Candidates) {
    rank_announced_lists_as_one(candidates);
    put_constraints_before_late_decisions(candidates);
}

/// After "three faults:", two members would pass for all of them. So the members' headlines are needed together.
fn rank_announced_lists_as_one(candidates: &mut Candidates) {
    let mut members = vec![Vec::new(); candidates.lines.len()];
    for line in candidates.lines.iter().filter(|line| line.rank_of_place < FILLER) {
        if let Some(parent) = line.parent
            && candidates.lines[parent].announces_list
        {
            members[parent].push(line.pieces.start);
        }
    }
    for (parent, headlines) in members.into_iter().enumerate() {
        if !(2..=MAX_ANNOUNCED_MEMBERS).contains(&headlines.len()) {
            continue;
        }
        let announcement = candidates.lines[parent].pieces.end - 1;
        let ranks = headlines.iter().map(|&piece| candidates.pieces[piece].rank);
        let best = ranks.fold(NEVER, Rank::min);
        let announcement_rank = &mut candidates.pieces[announcement].rank;
        if *announcement_rank != NEVER {
            *announcement_rank = announcement_rank.min(best);
        }
        for &piece in &headlines {
            candidates.pieces[piece].rank = best;
        }
    }
}

/// Every decision's headline ranks early, so a very long log of them would crowd out what the user has ruled out.
fn put_constraints_before_late_decisions(candidates: &mut Candidates) {
    let headlines_of = |part: Part| -> Vec<usize> {
        let lines = candidates.lines.iter();
        lines
            .filter(|line| line.part == part && line.is_counted() && line.rank_of_place < FILLER)
            .map(|line| line.pieces.start)
            .collect()
    };
    let decisions = headlines_of(Part::Decisions);
    let constraints = headlines_of(Part::Constraints);
    let mut ranks: Vec<Rank> = decisions.iter().map(|&piece| candidates.pieces[piece].rank).collect();
    ranks.sort_by(Rank::total_cmp);
    let Some(&first_late) = ranks.get(DECISIONS.before_constraints) else {
        return;
    };
    for piece in constraints {
        let rank = &mut candidates.pieces[piece].rank;
        *rank = rank::pressed_below(first_late, *rank);
    }
}
