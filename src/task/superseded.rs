//! The dead end that a superseded decision becomes: "Superseded on 2026-03-10: Use Postgres".

use jiff::civil::Date;

use crate::markdown::{Block, Kind, inline};
use crate::text;

const LABEL_START: &str = "Superseded on ";
/// Ends the label of a decision that is still written where it was, and that the brief must pass over.
const LEFT_IN_PLACE: &str = ", though still written elsewhere";

pub struct Superseded {
    /// The key of the old decision.
    pub key: String,
    pub is_left_in_place: bool,
}

pub fn entry(date: Date, old_decision: &str, is_left_in_place: bool) -> String {
    let remark = if is_left_in_place { LEFT_IN_PLACE } else { "" };
    format!("{LABEL_START}{date}{remark}: {old_decision}")
}

pub fn read(entry: &str) -> Option<Superseded> {
    let (label, old_decision) = entry.strip_prefix(LABEL_START)?.split_once(": ")?;
    Some(Superseded {
        key: key(old_decision),
        is_left_in_place: label.ends_with(LEFT_IN_PLACE),
    })
}

/// Some or all of a block's text on one line, as an entry quotes it.
pub fn words(block: &Block, source: &str) -> String {
    if matches!(block.kind, Kind::Row { .. }) {
        let cells: Vec<&str> = source.trim().trim_matches('|').split('|').map(str::trim).collect();
        return cells.join("; ");
    }
    source.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub fn key(words: &str) -> String {
    text::key(&inline::plain(words))
}
