//! Merge conflicts in a task's files. Each side is quoted on a line of its own, and neither is read as a note.

use super::condense;
use super::draft::{Draft, Entry};
use super::rank::{Part, Rank};
use crate::task::Task;
use crate::text::shorten;

const MAX_QUOTED: usize = 10;
const LONGEST_SIDE: usize = 400;

pub fn add(draft: &mut Draft, task: &Task) {
    let conflicts = task
        .files()
        .flat_map(|(_, file)| file.doc.conflicts().iter().map(move |one| (file, one)));
    for (index, (file, conflict)) in conflicts.take(MAX_QUOTED).enumerate() {
        let rank = Part::State.pace().first + index as Rank;
        let title = format!("Unresolved conflict at {}:", file.place(conflict.range.start));
        let parent = draft.add(Entry::new(Part::About, &condense::one_line(&title), rank));
        for markers in conflict.markers.windows(2).take(MAX_QUOTED) {
            let marker = match file.doc.slice(&markers[0]).chars().next() {
                Some('<') => "- Ours: ",
                Some('|') => "- Before both: ",
                _ => "- Theirs: ",
            };
            let side = condense::prose(&condense::within(
                file.doc.slice(&(markers[0].end..markers[1].start)),
                draft.budget,
            ));
            let side = if side.is_empty() {
                "(nothing)".to_owned()
            } else {
                shorten(&side, LONGEST_SIDE)
            };
            draft.add(Entry {
                parent: Some(parent),
                marker,
                ..Entry::new(Part::About, &side, rank)
            });
        }
    }
}
