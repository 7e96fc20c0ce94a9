//! The words that devdocs knows, and what they say about a heading or a sentence. Pure.

pub mod dates;
pub mod index;
pub mod topics;
pub mod words;

pub use topics::{Cue, Cues, Hint, Topic, Vocabulary, says_nothing, session_number};
