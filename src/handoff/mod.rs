//! The text of a handoff, and where it goes in `SESSION_STATE.md`. Pure.
//!
//! Reading the blocks that a file already holds is in `task::handoffs`, since the brief and the merge do that too.

mod asking;
mod block;
mod sections;
mod summary;

pub use self::block::{HandoffFact, NewHandoff, progress};
pub use self::sections::{HandoffSections, NEEDS, NEXT, SHIPPED, VERIFIED};
pub use self::summary::HandoffSummary;
