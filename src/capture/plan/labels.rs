//! List entries that are no steps but only head what is nested in them, as "- Acceptance criteria:" does.

use std::collections::{HashMap, HashSet};

use super::outline::{has_any_word, heading_key};
use crate::markdown::{Block, Document};
use crate::vocabulary::plan_words::{CRITERIA, INTRODUCES_WORK};

/// An entry with more words than this may say what to do, as "Add these columns:" does.
const MAX_WORDS: usize = 2;

/// The starts of the entries that are known to head criteria, or that stand where criteria do in any language:
/// the same label ends the list of several sections, after the entries that say what to do.
pub fn of_criteria(plan: &Document) -> HashSet<usize> {
    let mut starts = HashSet::new();
    let mut closing: HashMap<String, Vec<usize>> = HashMap::new();
    for section in 0..plan.sections().len() {
        let blocks = plan.body(section).iter();
        let entries: Vec<&Block> = blocks
            .filter(|block| block.is_bullet() && block.parent.is_none())
            .collect();
        for entry in &entries {
            if label(plan, entry).is_some_and(|key| CRITERIA.occurs_in(&key)) {
                starts.insert(entry.start);
            }
        }
        // After another label, as "Frontend:" is after "Backend:", the last is one more part of the work.
        if let [.., before, last] = entries[..]
            && label(plan, before).is_none()
            && let Some(key) = label(plan, last)
            && !has_any_word(&key, INTRODUCES_WORK)
        {
            closing.entry(key).or_default().push(last.start);
        }
    }
    starts.extend(closing.into_values().filter(|same| same.len() > 1).flatten());
    starts
}

/// The key of an entry that is a word or two and a colon. One with code in it names something to change.
fn label(plan: &Document, entry: &Block) -> Option<String> {
    let plain = plan.plain(entry);
    let key = heading_key(&plain);
    let is_label = plain.ends_with([':', '：']) && !plain.contains('`') && key.split(' ').count() <= MAX_WORDS;
    is_label.then_some(key)
}
