//! Claude Code's formats and nothing else: events, settings, skills, memory files, rules and transcripts.

pub mod event;
mod json_text;
pub mod memory;
pub mod rules;
pub mod settings;
pub mod skills;
pub mod transcript;

use crate::markdown::fingerprint;

/// A short fingerprint that stands in a generated text, and shows whether someone has edited it since. A checkout
/// that changes the line endings is no edit.
fn seal(text: &str) -> String {
    format!("{:08x}", fingerprint(text.replace('\r', "").trim().as_bytes()) as u32)
}
