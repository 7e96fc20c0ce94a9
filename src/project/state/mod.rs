//! Stored state. It only helps: losing it fails nothing.

pub mod announced;
pub mod autosave;
pub mod chosen;
pub mod compacting;
pub mod journals;
pub mod listening;
pub mod off_record;
pub mod plans;
pub mod replaced;
pub mod running;
pub mod seen;
pub mod sessions;
pub mod store;
pub mod taking_up;
pub mod transcripts;
pub mod undo;
