//! A file's notes, as `items/` has its checkboxes: what each section is about, and the entries in it.
//!
//! | To learn | Ask |
//! |---|---|
//! | what a section is about, and its date | `FileNotes::subject` |
//! | the topic that a write may take a section to have | `FileNotes::saved_topic` |
//! | a section's entries, each with its label, topic, range, parent and date | `FileNotes::entries` |
//! | which entries make up one decision | `DecisionTree` |
//! | what a topic is for | `Topic::purpose` |

mod decision_tree;
mod entry;
mod file;
mod removal;
mod subject;
#[cfg(test)]
mod tests;
mod withdrawn;

pub use decision_tree::DecisionTree;
pub use entry::{Entry, plain};
pub use file::FileNotes;
pub use removal::remove_note_lines;
pub use subject::LogEntry;
pub use withdrawn::{is_praise, is_withdrawn, struck_spans};
