//! List entries that are no steps but only head what is nested in them, as "- Acceptance criteria:" does.

use super::outline::heading_key;
use crate::markdown::{Block, Document};
use crate::vocabulary::item_words::names_criteria;

/// An entry with more words than this may say what to do, as "Add these criteria:" does.
const MAX_WORDS: usize = 2;

/// Where a label stands proves nothing: "- Tests:" may end every phase's list too, and is work.
pub fn heads_criteria(plan: &Document, entry: &Block) -> bool {
    let plain = plan.plain(entry);
    let key = heading_key(&plain);
    // A label with code in it names something to change.
    let is_label = plain.ends_with([':', '：']) && !plain.contains('`') && key.split(' ').count() <= MAX_WORDS;
    is_label && entry.parent.is_none() && names_criteria(&key)
}
