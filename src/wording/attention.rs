//! What a task waits for, as the lists that `status` shows.

use crate::advice::Spelling;
use crate::brief::{Attention, WaitingNote};
use crate::task::requests;
use crate::text;

/// `--json` has the rest of a longer list.
const MAX_LINES: usize = 10;

pub struct WaitingList {
    pub title: &'static str,
    pub lines: Vec<String>,
}

/// The lists that are not empty.
pub fn lists(attention: &Attention, task: &str, spelling: &dyn Spelling) -> Vec<WaitingList> {
    // The checklist above these lists has given each item's reason.
    let items = attention.blocked_items.iter();
    let items = items.map(|item| format!("{} {}", item.id, item.text));
    let blocked = items.chain(attention.blockers.iter().map(note_line));
    let needs = attention.needs_person.iter().map(note_line);
    let mut needs = list("Needs a person", needs.collect());
    if let Some(request) = attention.needs_person.iter().find(|note| note.is_request) {
        let closing = spelling.call(&requests::closing_call(task));
        let place = format!("{}:{}", request.file, request.line);
        needs
            .lines
            .push(format!("To close a request, tick it ({place}), or: {closing}"));
    }
    let mut lists = vec![list("Blocked", blocked.collect()), needs];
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
