//! The words around a search's hits.

use crate::ops::search::{Hit, HitKind, SearchResults};
use crate::text::plural;

const MAX_WARNINGS: usize = 5;

pub fn owner(hit: &Hit) -> &str {
    match &hit.task {
        Some(task) => task,
        None if hit.kind == HitKind::Record => "record",
        None => "handoff",
    }
}

/// What follows the owner where the hit may no longer hold.
pub fn marks(hit: &Hit) -> String {
    let mut marks = String::new();
    if hit.archived {
        marks.push_str(" (archived)");
    }
    if hit.superseded {
        marks.push_str(" (superseded)");
    }
    marks
}

/// What follows the marks.
pub fn section(hit: &Hit) -> String {
    if hit.section.is_empty() {
        String::new()
    } else {
        format!(": {}", hit.section)
    }
}

/// The line after the hits, where there are none or too many.
pub fn closing(results: &SearchResults) -> Option<String> {
    if results.total == 0 {
        Some("No entry has all of those words. Try fewer, or shorter ones.".to_owned())
    } else if results.total > results.hits.len() {
        let more = results.total - results.hits.len();
        Some(format!("{more} more not shown. Add a word to narrow the search."))
    } else {
        None
    }
}

pub fn warnings(results: &SearchResults) -> Vec<String> {
    let mut warnings: Vec<String> = results.warnings.iter().take(MAX_WARNINGS).cloned().collect();
    if results.warnings.len() > MAX_WARNINGS {
        let more = plural(results.warnings.len() - MAX_WARNINGS, "more file");
        warnings.push(format!("{more} could not be searched"));
    }
    warnings
}
