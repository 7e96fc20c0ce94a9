//! The last check of a merge, which compares the result as a whole with the three versions.

use serde::Serialize;

use super::versions::Versions;
use super::{MergedText, Options, copies, entries, lines, references, ticks};
use crate::markdown::Document;

/// Why changes that are sound apart cannot be trusted together.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Doubt {
    /// An item would be done that no side ticked in those words.
    Tick,
    /// Both sides moved, reworded or deleted this entry.
    Entry { text: String },
    /// A text mentions this id, which would name something else.
    Reference { id: String },
}

pub fn find(
    merged: &MergedText,
    docs: Versions<&Document>,
    options: &Options,
    markers: lines::Markers,
) -> Option<Doubt> {
    let is_clean = merged.conflicts == 0;
    if is_clean && ticks::has_unearned(&merged.text, [docs.ours, docs.theirs]) {
        return Some(Doubt::Tick);
    }
    let read = |doc: &Document| entries::read(doc, options.vocabulary);
    let versions = docs.map(read);
    let versions = versions.each_ref().map(Vec::as_slice);
    // Whoever settles a conflict trusts what lies outside its markers, so that part is checked too.
    let result = read(&Document::new(markers.outside_conflicts(&merged.text)));

    let entry = if options.has_handoffs() {
        // Each handoff may repeat what an earlier one said.
        None
    } else if is_clean {
        copies::miscounted(versions, &result).or_else(|| copies::untraceable(versions, &result))
    } else {
        copies::doubled(versions, &result)
    };
    if let Some(text) = entry {
        return Some(Doubt::Entry { text: text.to_owned() });
    }
    let other_notes = |side| read(&Document::new((options.other_notes)(side)));
    let id = references::misdirected(versions, &result)
        .or_else(|| references::misdirected_elsewhere(versions, &result, other_notes))?;
    Some(Doubt::Reference { id })
}
