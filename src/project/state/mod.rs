//! Stored state. It only helps: losing it fails nothing.

pub mod autosave;
pub mod last_word;
pub mod plans;
pub mod private;
pub mod said;
pub mod sessions;
pub mod store;
pub mod undo;
pub mod user;
