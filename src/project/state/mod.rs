//! Stored state. It only helps: losing it fails nothing.

pub mod announced;
pub mod autosave;
pub mod compacting;
pub mod last_word;
pub mod off_record;
pub mod plans;
pub mod running;
pub mod said;
pub mod sessions;
pub mod store;
pub mod undo;
