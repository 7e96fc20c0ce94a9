//! The words that devdocs knows, and what they say about a heading or a sentence. Pure.

pub mod conversation;
pub mod dates;
mod headings;
pub mod id_prefix;
pub mod item_words;
pub mod note_words;
pub mod open_items;
pub mod path_words;
mod phrase_index;
mod phrase_table;
pub mod plan_words;
pub mod sentences;
mod topic;
mod word_filter;

pub use headings::{Hint, Vocabulary, session_number};
pub use open_items::{is_put_off, is_set_aside};
pub use phrase_table::{ANSWERS, Cue};
pub use sentences::{Cues, clauses, refers_back, says_nothing};
pub use topic::{Autosave, Content, Lesson, Lifespan, Saving, Topic};
