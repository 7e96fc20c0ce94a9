//! A task or an item on one line of a report.

use crate::markdown::{github, inline};
use crate::ops::report::{Movement, Progress, TaskReport};
use crate::ops::view::ItemView;
use crate::task::{State, Status, ids};
use crate::text::{plural, progress};

/// Of an item's text, or a name.
const MAX_CHARS: usize = 200;

fn counted(state: &Progress) -> String {
    match state.counts.total {
        0 => "no items".to_owned(),
        total => progress(state.counts.done, total),
    }
}

/// "auth: 3 of 5 done, was 1 of 4 (renamed from login, paused)"
pub fn headline(task: &TaskReport, is_whole_life: bool) -> String {
    let mut line = short(&task.name);
    let Some(now) = task.now.as_ref().or(task.then.as_ref()) else {
        return line;
    };
    line.push_str(&format!(": {}", counted(now)));
    let mut remarks = Vec::new();
    if task.change == Movement::Created && !is_whole_life {
        remarks.push("new".to_owned());
    }
    if let Some(then) = &task.then {
        if counted(then) != counted(now) {
            line.push_str(&format!(", was {} of {}", then.counts.done, then.counts.total));
        }
        if then.name != now.name {
            remarks.push(format!("renamed from {}", short(&then.name)));
        }
        if then.status != Status::Active && then.status != now.status && now.status != Status::Archived {
            remarks.push(format!("no longer {}", then.status.word()));
        }
    }
    if now.status != Status::Active {
        remarks.push(now.status.word().to_owned());
    }
    if !remarks.is_empty() {
        line.push_str(&format!(" ({})", remarks.join(", ")));
    }
    line
}

pub fn one_line(task: &TaskReport) -> String {
    let mut line = headline(task, false);
    if !task.attention.blocked_items.is_empty() {
        line.push_str(&format!("; {} blocked", task.attention.blocked_items.len()));
    }
    if !task.attention.blockers.is_empty() {
        line.push_str(&format!("; {}", plural(task.attention.blockers.len(), "blocker")));
    }
    if !task.attention.needs_person.is_empty() {
        line.push_str(&format!("; {} for a person", task.attention.needs_person.len()));
    }
    if let Some(next) = next_item(task) {
        line.push_str(&format!("; next: {next}"));
    }
    line
}

/// An item that is blocked is not what comes next.
pub fn next_item(task: &TaskReport) -> Option<String> {
    task.next.as_ref().filter(|next| next.state != State::Blocked).map(item)
}

pub fn item(item: &ItemView) -> String {
    named_item(&item.id, &item.text)
}

/// An id that devdocs derived means nothing to someone who reads the files, so only a written one is shown.
pub fn named_item(id: &str, text: &str) -> String {
    if ids::looks_derived(id) {
        short(text)
    } else {
        short(&format!("{id} {text}"))
    }
}

pub fn short(plain: &str) -> String {
    github::text(&inline::shorten(plain, MAX_CHARS))
}
