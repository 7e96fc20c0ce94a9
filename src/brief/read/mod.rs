//! Files and facts in, candidates out. `task_files` has the steps for the task's own files.

pub mod about;
mod checklist_summary;
pub mod committed;
pub mod facts;
mod goal;
mod item_ranks;
pub mod lists;
mod notes;
pub mod opening;
pub mod overtaken;
mod progress;
mod recent_work;
pub mod requests;

pub use self::progress::Progress;
use super::candidates::{Candidates, NewLine};
use super::condense::one_line;
use super::part::Part;
use super::rank::Rank;
use super::{sections, stale};
use crate::text::list_with_more;
use crate::vocabulary::Vocabulary;

const MAX_LISTED_NAMES: usize = 12;

pub fn task_files<'a>(candidates: &mut Candidates<'a>, progress: &Progress<'a>, vocabulary: &Vocabulary) {
    // Each section gets a place in the brief, from its heading alone.
    let mut files = sections::place_task(progress.task, vocabulary);
    stale::weigh(&mut files, progress.task);
    goal::keep_one(&mut files, progress.task);
    // Each entry of a section that still has a place becomes a ranked line.
    for file in &files {
        notes::read_task_file(candidates, file, progress);
        candidates.ages.push(stale::age::of_file(file, progress.task));
    }
    candidates.doubt_marked(&files);
    candidates.own_file_count = candidates.files.len();
}

/// Adds a line of names, which says how many more there are where it cannot hold them all.
fn add_names(candidates: &mut Candidates, part: Part, label: &str, names: &[impl AsRef<str>], rank: Rank) {
    if names.is_empty() {
        return;
    }
    let text = format!("{label}: {}", list_with_more(names, MAX_LISTED_NAMES, ", "));
    candidates.add(NewLine {
        unbreakable_prefix: label.len(),
        ..NewLine::new(part, &one_line(&text), rank)
    });
}
