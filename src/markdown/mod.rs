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
pub mod visible;

pub use document::Document;
pub use edit::{Edit, splice};
pub use outline::{Block, Kind};

/// A 64-bit FNV-1a hash. Item ids and stored fingerprints depend on it, so it must never change.
pub fn fingerprint(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, |hash, &byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
    })
}
