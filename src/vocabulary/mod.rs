//! The words that devdocs knows, and what they say about a heading or a sentence. Pure.

pub mod adr_words;
mod clauses;
pub mod dates;
pub mod file_names;
pub mod handoff_words;
pub mod id_prefix;
pub mod index;
pub mod instructions;
pub mod plan_words;
mod set_aside;
pub mod table_words;
pub mod topics;
pub mod words;

pub use clauses::clauses;
pub use set_aside::is_set_aside;
pub use topics::{Cue, Cues, Hint, Topic, Vocabulary, says_nothing, session_number};
