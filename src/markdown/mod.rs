//! Bytes in, an outline with byte ranges out. Pure: no disk, clock or terminal.

mod conflict;
pub mod diff;
mod document;
mod edit;
mod encoding;
pub mod front_matter;
pub mod inline;
mod limits;
pub mod literal;
mod outline;
mod skeleton;

pub use document::Document;
pub use edit::{Edit, splice};
pub use outline::{Block, Kind};
