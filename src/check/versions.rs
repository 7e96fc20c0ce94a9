//! What two versions of one of a task's files say about whether someone worked on the task between them.

use std::collections::{HashMap, HashSet};

use crate::markdown::{Document, front_matter};
use crate::task::{Checklist, Conventions, Role, State};
use crate::vocabulary::dates;

/// The front matter that a review or a pause changes.
const PROGRESS_SETTINGS: [&str; 2] = ["reviewed", "status"];

/// Whether an item was added, removed or given another state, or the notes were dated, reviewed or paused. Markers of
/// a conflict count too, since whoever left them has to be told.
pub fn shows_progress(old: &Document, new: &Document) -> bool {
    dates::last_updated(old) != dates::last_updated(new)
        || PROGRESS_SETTINGS
            .iter()
            .any(|key| front_matter::get(old, key) != front_matter::get(new, key))
        || new.conflict().is_some()
        || states(old) != states(new)
}

fn states(doc: &Document) -> Vec<State> {
    let checklist = Checklist::read(doc, Role::Tasks, Conventions::default());
    checklist.items.iter().map(|item| item.state).collect()
}

/// The words that `new` has more often than `old`. Paths are left out, since a move gives each file other new ones.
pub fn added_words(old: &Document, new: &Document) -> HashSet<String> {
    let mut surplus: HashMap<&str, i64> = HashMap::new();
    for (doc, step) in [(old, -1), (new, 1)] {
        let prose = doc.text().split_whitespace().filter(|word| !word.contains('/'));
        for word in prose.flat_map(|word| word.split(|c: char| !c.is_alphanumeric())) {
            *surplus.entry(word).or_default() += step;
        }
    }
    let added = surplus
        .into_iter()
        .filter(|&(word, count)| count > 0 && !word.is_empty());
    added.map(|(word, _)| word.to_lowercase()).collect()
}
