//! The words that devdocs knows, and what they say about a heading or a sentence. Pure.

pub mod abbreviations;
pub mod acknowledgements;
pub mod adr_words;
mod back_references;
mod clauses;
mod cue;
pub mod dates;
pub mod dependencies;
pub mod file_names;
pub mod file_talk;
pub mod handoff_words;
mod headings;
mod hints;
pub mod id_prefix;
mod index;
pub mod instructions;
pub mod item_words;
pub mod list_titles;
pub mod path_words;
pub mod phase_label;
pub mod plan_words;
mod sentences;
mod set_aside;
pub mod table_words;
mod topic;
pub mod truth_words;
mod words;

pub use back_references::refers_back;
pub use clauses::clauses;
pub use cue::Cue;
pub use headings::{Vocabulary, session_number};
pub use hints::Hint;
pub use sentences::{Cues, says_nothing};
pub use set_aside::{is_put_off, is_set_aside};
pub use topic::Topic;
pub use words::ANSWERS;
