//! The lines for what the handoffs ask of a person, and for how to close it.

use crate::advice::Spelling;
use crate::brief::candidates::{Candidates, NewLine};
use crate::brief::condense::{one_line, within_budget};
use crate::brief::facts::Facts;
use crate::brief::part::Part;
use crate::brief::rank::{self, NEVER};
use crate::task::{Task, requests};

pub fn add(candidates: &mut Candidates, task: &Task, facts: &Facts, spelling: &dyn Spelling) {
    let Some(handoff) = &facts.handoff else { return };
    let open = &handoff.block.open_requests;
    if open.is_empty() || task.archived {
        return;
    }
    let closing = spelling.call(&requests::closing_call(&task.argument));
    let text = format!("Needs a person (once the user has answered one, `{closing}`):");
    let label = candidates.add(NewLine {
        nesting_indent: 0,
        ..NewLine::whole(Part::Blockers, &one_line(&text), NEVER)
    });
    let weights = rank::weights(Part::Blockers);
    for (position, request) in open.iter().enumerate() {
        let rank = weights.first + rank::for_position(weights.per_entry, position);
        let text = one_line(&within_budget(&request.mention.text, candidates.budget)).to_string();
        let line = candidates.add(NewLine {
            parent: Some(label),
            marker: "- ",
            tail: &format!(" (asked {})", request.date),
            is_entry: Some(true),
            is_always_wanted: true,
            ..NewLine::new(Part::Blockers, &text, rank)
        });
        for detail in &request.mention.details {
            candidates.add(NewLine {
                parent: Some(line),
                marker: "- ",
                ..NewLine::new(Part::Blockers, &one_line(detail), rank + weights.per_depth)
            });
        }
    }
}
