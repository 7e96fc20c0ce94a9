//! Timesheets: who worked for which client, and for how long.

pub mod csv;
pub mod entry;
