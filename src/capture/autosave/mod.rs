//! The note that a compaction's summariser writes: asking for it, finding it in the summary, and reading it.

pub mod entries;
pub mod held;
pub mod kept;
mod messages;
pub mod note;
mod quotation;
pub mod request;
pub mod saved_text;
pub mod session_note;
pub mod tag;

use jiff::civil::Date;
use strum::VariantArray;

use crate::vocabulary::{Autosave, Topic};

/// The topics that the note adds entries to, in the order of their priorities. `request.rs` describes each in words.
pub const LISTED_TOPICS: [Topic; 4] = {
    let mut listed = [Topic::Decisions; 4];
    let mut index = 0;
    while index < Topic::VARIANTS.len() {
        if let Autosave::Adds { priority } = Topic::VARIANTS[index].purpose().autosave {
            listed[priority] = Topic::VARIANTS[index];
        }
        index += 1;
    }
    listed
};
/// The most entries that one note adds, and the most that it retires.
pub const MAX_ENTRIES: usize = 25;
/// For Current State, and for Next Steps.
pub const MAX_TEXT_CHARS: usize = 3_000;
pub const MAX_ENTRY_CHARS: usize = 600;

const TICKS_HEADING: &str = "Checklist";
/// The note's heading over the labels of entries that have stopped being true.
const RETIRED_HEADING: &str = "Retired";

/// Whether the note may replace the topic's text.
fn is_rewritten(topic: Topic) -> bool {
    topic.purpose().autosave == Autosave::Rewrites
}

/// What a request calls an entry, such as `D3` for the third decision.
fn label(topic: Topic, number: usize) -> String {
    format!("{}{number}", label_prefix(topic))
}

/// No two of `LISTED_TOPICS` may start with the same letter, and none with the "M" of a message.
fn label_prefix(topic: Topic) -> &'static str {
    &topic.heading()[..1]
}

/// The context file's heading over retired entries. Its first word and its date keep the brief from reading it.
pub fn history_heading(today: Date) -> String {
    format!("Earlier Notes ({today})")
}
