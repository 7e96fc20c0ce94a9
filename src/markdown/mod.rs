//! Bytes in, an outline with byte ranges out. Pure: no disk, clock or terminal.
//!
//! A `Document` is decoded by `encoding` and held to the `limits`. Its `outline` is parsed from a `skeleton` of the
//! text, and `inline` reads inside a block. It changes only by an `Edit`, whose text `literal` has made safe.

mod block;
mod conflict;
pub mod diff;
mod document;
mod edit;
mod encoding;
pub mod fields;
pub mod front_matter;
mod front_matter_bounds;
pub mod github;
mod html;
pub mod inline;
mod limits;
mod lines;
pub mod literal;
mod outline;
mod skeleton;

pub use block::{Block, Kind};
pub use document::Document;
pub use edit::{Edit, splice};
