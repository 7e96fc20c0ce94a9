//! The sessions' journals: whose they are, what they hold, and what the next session is told of them.

mod agents;
mod belonging;
mod growing;
pub mod keeping;
