//! The note that a compaction's summariser writes: asking for it, finding it in the summary, and reading it.

pub mod entries;
pub mod held;
pub mod kept;
pub mod note;
mod quotation;
pub mod request;
pub mod saved_text;
pub mod tag;

use jiff::civil::Date;

use crate::vocabulary::Topic;

/// The topics whose text the note replaces.
pub const REPLACED_TOPICS: [Topic; 2] = [Topic::State, Topic::Next];
/// The topics that the note adds entries to. Where it has too many, the earlier topics get theirs.
pub const LISTED_TOPICS: [Topic; 4] = [Topic::Constraints, Topic::Blockers, Topic::Decisions, Topic::Avoid];
/// The most entries that one note adds, and the most that it retires.
pub const MAX_ENTRIES: usize = 25;

const TICKS_HEADING: &str = "Checklist";
/// The note's heading over the labels of entries that have stopped being true.
const RETIRED_HEADING: &str = "Retired";

/// What a request calls an entry, such as `D3` for the third decision.
fn label(topic: Topic, number: usize) -> String {
    format!("{}{number}", label_prefix(topic))
}

fn label_prefix(topic: Topic) -> &'static str {
    &topic.heading()[..1]
}

/// The context file's heading over retired entries. Its first word and its date keep the brief from reading it.
pub fn history_heading(today: Date) -> String {
    format!("Earlier Notes ({today})")
}
