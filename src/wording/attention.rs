//! What a task waits for, as the lists that `status` shows.

use crate::brief::{Attention, WaitingNote};
use crate::text;

/// `--json` has the rest of a longer list.
const MAX_LINES: usize = 10;

pub struct WaitingList {
    pub title: &'static str,
    pub lines: Vec<String>,
}

/// The lists that are not empty.
pub fn lists(attention: &Attention) -> Vec<WaitingList> {
    // The checklist above these lists has given each item's reason.
    let items = attention.blocked_items.iter();
    let items = items.map(|item| format!("{} {}", item.id, item.text));
    let blocked = items.chain(attention.blockers.iter().map(note_line));
    let needs = attention.needs_person.iter().map(note_line);
    let mut lists = vec![
        list("Blocked", blocked.collect()),
        list("Needs a person", needs.collect()),
    ];
    lists.retain(|list| !list.lines.is_empty());
    lists
}

fn list(title: &'static str, mut lines: Vec<String>) -> WaitingList {
    if lines.len() > MAX_LINES {
        let more = lines.len() - MAX_LINES;
        lines.truncate(MAX_LINES);
        lines.push(text::and_more(more));
    }
    WaitingList { title, lines }
}

fn note_line(note: &WaitingNote) -> String {
    match &note.handoff {
        Some(date) => format!("{} (handoff of {date})", note.text),
        None => note.text.clone(),
    }
}
