//! The sessions' journals: whose they are, what they hold, and what the next session is told of them.

mod agents;
mod belonging;
pub mod by_hand;
mod growing;
mod import;
pub mod keeping;
mod recap;
