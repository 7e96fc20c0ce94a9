//! Several handoffs of a task, merged into what they shipped and verified.

use std::collections::HashSet;

use serde::Serialize;

use super::sections::{HandoffSections, SHIPPED, VERIFIED};
use crate::markdown::Document;
use crate::text;
use crate::vocabulary::{Vocabulary, note_words};

/// How much is kept of one handoff's section.
const MAX_SECTION_CHARS: usize = 300;

/// The lists have a line for each handoff that says something new, the latest first.
#[derive(Default, Serialize)]
pub struct HandoffSummary {
    pub count: usize,
    pub shipped: Vec<String>,
    pub verified: Vec<String>,
}

impl HandoffSummary {
    /// `blocks` are the handoffs' texts, the latest first.
    pub fn of(blocks: &[&str], vocabulary: &Vocabulary) -> Self {
        let read = |block: &&str| {
            let mut sections = HandoffSections::default();
            sections.add_note(&Document::new(*block), vocabulary);
            sections
        };
        let handoffs: Vec<HandoffSections> = blocks.iter().map(read).collect();
        let merged = |heading: &str| {
            let mut seen = HashSet::new();
            let gists = handoffs
                .iter()
                .filter_map(|handoff| handoff.gist(heading, MAX_SECTION_CHARS));
            gists
                .filter(|gist| !note_words::is_empty_entry(gist) && seen.insert(text::key(gist)))
                .collect()
        };
        Self {
            count: blocks.len(),
            shipped: merged(SHIPPED),
            verified: merged(VERIFIED),
        }
    }
}
