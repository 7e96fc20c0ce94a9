//! What installing has in common for every agent.

pub mod json_text;
pub mod memory;
pub mod skills;

use crate::text::fingerprint;

/// A short fingerprint that stands in a generated text, and shows whether someone has edited it since. A checkout
/// that changes the line endings is no edit.
pub fn seal(text: &str) -> String {
    format!("{:08x}", fingerprint(text.replace('\r', "").trim().as_bytes()) as u32)
}
