//! Outside text, such as a note or a plan, read as changes to a task. Pure.

pub mod autosave;
pub mod note;
pub mod plan;

use crate::markdown::{Block, Kind};

/// How many bullets a block is nested in.
fn list_depth(block: &Block) -> usize {
    match block.kind {
        Kind::Bullet { depth, .. } => depth,
        _ => 0,
    }
}
