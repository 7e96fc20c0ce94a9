//! How much of a session's id is shown.

use super::Journal;

/// Long enough that a later session will rarely share it.
const MIN_SHORT_CHARS: usize = 8;

/// Some agents' ids begin with the time, so those of one minute may need more than the usual length.
pub fn short_id<'a>(journals: &[Journal], id: &'a str) -> &'a str {
    let others = || {
        journals
            .iter()
            .map(|other| &other.head.session)
            .filter(|other| *other != id)
    };
    let mut starts = id.char_indices().skip(MIN_SHORT_CHARS).map(|(end, _)| &id[..end]);
    starts
        .find(|start| !others().any(|other| other.starts_with(start)))
        .unwrap_or(id)
}
