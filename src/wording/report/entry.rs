//! One task's entry in a report.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::lines::{item, named_item, next_item, short};
use super::page::{Page, Style};
use crate::brief::WaitingNote;
use crate::ops::report::{Credit, DoneItem, ListedItem, TaskReport};
use crate::task::Status;
use crate::text::{list_with_more, plural};

const MAX_AUTHORS: usize = 3;

impl Page {
    pub(super) fn introduction(&mut self, task: &TaskReport) {
        self.field("Goal", task.goal.as_deref());
        let Some(diagnosis) = &task.diagnosis else { return };
        self.field("Cause", diagnosis.cause.as_deref().or(Some("not stated in the notes")));
        if diagnosis.cause.is_none() {
            self.field("Last hypothesis", diagnosis.last_hypothesis.as_deref());
        }
    }

    pub(super) fn news(&mut self, task: &TaskReport) {
        let news = &task.news;
        let is_brief = self.limits.style == Style::Brief;
        let is_over = task
            .now
            .as_ref()
            .is_some_and(|now| matches!(now.status, Status::Finished | Status::Archived));
        self.dated_field("State", news.state.as_deref(), news.state_predates_ticks);
        self.done(&news.done);
        self.handed_off("Shipped", &task.handoffs.shipped);
        self.handed_off("Verified", &task.handoffs.verified);

        let mut counts = Vec::new();
        for (label, lines) in self.other_changes(task) {
            if !is_brief {
                self.list(label, lines);
            } else if !lines.is_empty() {
                counts.push(format!("{} ({})", label.to_lowercase(), lines.len()));
            }
        }
        if !counts.is_empty() {
            self.is_cut = true;
            self.push(format!("**Not shown:** {}", counts.join(", ")));
        }

        let next = next_item(task);
        if !is_over && (!is_brief || next.is_none()) {
            self.dated_field("Next steps", news.next_steps.as_deref(), news.next_steps_predate_ticks);
        }
        if let Some(next) = next {
            self.push(format!("**Next item:** {next}"));
        }
    }

    /// What the period's handoffs say under one heading.
    fn handed_off(&mut self, label: &str, texts: &[String]) {
        if self.limits.style != Style::Brief {
            self.list(label, texts.iter().map(|text| self.quote(text)).collect());
        } else if !texts.is_empty() {
            self.field(label, Some(&texts.join("; ")));
        }
    }

    /// A note that the ticks may have overtaken says so, or makes room.
    fn dated_field(&mut self, label: &str, plain: Option<&str>, predates_ticks: bool) {
        if !predates_ticks {
            self.field(label, plain);
        } else if self.limits.style != Style::Brief {
            self.field(&format!("{label}, older than the last ticks"), plain);
        }
    }

    /// A list for each author and day or, where those would be too many, one for all.
    fn done(&mut self, done: &[DoneItem]) {
        let mut by_credit: BTreeMap<_, Vec<&DoneItem>> = BTreeMap::new();
        for done in done {
            let Credit {
                uncommitted, date, by, ..
            } = &done.credit;
            by_credit.entry((uncommitted, date, by)).or_default().push(done);
        }
        let mut lists: Vec<Vec<&DoneItem>> = by_credit.into_values().collect();
        if lists.len() > self.limits.lines || self.limits.style == Style::Brief {
            // The list may be cut, so the latest work comes first.
            lists = vec![lists.into_iter().rev().flatten().collect()];
        }
        for list in lists {
            let lines = self.items(list.iter().map(|done| &done.item));
            self.list(&done_label(&list), lines);
        }
    }

    fn other_changes(&self, task: &TaskReport) -> Vec<(&'static str, Vec<String>)> {
        let news = &task.news;
        let notes = |notes: &[String]| notes.iter().map(|note| self.quote(note)).collect();
        // All of a new task's items are new, and its progress says how many they are.
        let added = if task.then.is_some() { &news.added[..] } else { &[] };
        // A done item is shown in its new words already.
        let shown: HashSet<&str> = news.done.iter().map(|done| done.item.view.id.as_str()).collect();
        let reworded = news.reworded.iter().filter(|new| !shown.contains(new.item.id.as_str()));
        let reworded = reworded.map(|new| format!("{} (was: {})", item(&new.item), short(&new.was)));
        vec![
            ("Started", self.items(&news.started)),
            ("Reopened", self.items(&news.reopened)),
            ("No longer blocked", self.items(&news.unblocked)),
            ("Added", self.items(added)),
            ("Dropped", self.items(&news.dropped)),
            ("Removed from the checklist", self.items(&news.removed)),
            ("Reworded or replaced", reworded.collect()),
            ("Decisions", notes(&news.decisions)),
            ("Superseded decisions", notes(&news.superseded)),
            ("Dead ends", notes(&news.dead_ends)),
        ]
    }

    /// A line for each outermost item. A part means little without its item, so it never stands alone.
    fn items<'a>(&self, listed: impl IntoIterator<Item = &'a ListedItem>) -> Vec<String> {
        let mut groups: Vec<Vec<&ListedItem>> = Vec::new();
        let mut group_of: HashMap<&str, usize> = HashMap::new();
        for listed in listed {
            let index = *group_of.entry(listed.outermost().0).or_insert(groups.len());
            if index == groups.len() {
                groups.push(Vec::new());
            }
            groups[index].push(listed);
        }
        groups.iter().map(|group| self.item_with_parts(group)).collect()
    }

    fn item_with_parts(&self, group: &[&ListedItem]) -> String {
        let (id, text) = group[0].outermost();
        let mut line = named_item(id, text);
        let parts: Vec<_> = group.iter().filter(|listed| listed.part_of.is_some()).collect();
        if parts.len() == group.len() {
            line = format!("{} of: {line}", plural(parts.len(), "part"));
        } else if !parts.is_empty() {
            line = format!("{line} (with {})", plural(parts.len(), "part"));
        }
        if self.limits.style == Style::Everything {
            for part in parts {
                line.push_str(&format!("\n  - {}", item(&part.view)));
            }
        }
        line
    }

    /// What the task waits for. What a handoff asks comes before the notes' questions, which gather over time.
    pub(super) fn attention(&self, task: &TaskReport, with_notes: bool) -> Vec<String> {
        let labelled = |label: &str, plain: &str| format!("**{label}:** {}", self.quote(plain));
        let listed = |label: &str, notes: &[WaitingNote]| -> Vec<String> {
            let of_handoff = notes.iter().filter(|note| note.handoff.is_some());
            let of_notes = notes.iter().filter(|note| with_notes && note.handoff.is_none());
            of_handoff
                .chain(of_notes)
                .map(|note| labelled(label, &note.text))
                .collect()
        };
        let mut lines = Vec::from_iter(task.error.iter().map(|error| labelled("cannot be read", error)));
        lines.extend(task.conflicts.iter().map(|place| labelled("merge conflict", place)));
        lines.extend(listed("needs a person", &task.attention.needs_person));
        for blocked in &task.attention.blocked_items {
            let item = named_item(&blocked.id, &blocked.text);
            lines.push(match &blocked.reason {
                Some(reason) => format!("**blocked:** {item} ({})", short(reason)),
                None => format!("**blocked:** {item}"),
            });
        }
        lines.extend(listed("blocker", &task.attention.blockers));
        lines
    }
}

/// "Done by Ann, Bob from 2026-03-02 to 2026-03-04"
fn done_label(done: &[&DoneItem]) -> String {
    let credits = || done.iter().map(|done| &done.credit);
    let authors: BTreeSet<&str> = credits().filter_map(|credit| credit.by.as_deref()).collect();
    let authors: Vec<String> = authors.into_iter().map(short).collect();
    let dates: BTreeSet<&str> = credits().filter_map(|credit| credit.date.as_deref()).collect();
    let mut label = "Done".to_owned();
    if let (Some(first), Some(last)) = (dates.first(), dates.last()) {
        let by = list_with_more(&authors, MAX_AUTHORS, ", ");
        label = if first == last {
            format!("Done by {by} on {first}")
        } else {
            format!("Done by {by} from {first} to {last}")
        };
    }
    if credits().all(|credit| credit.uncommitted) {
        label.push_str(", not yet committed");
    } else if credits().any(|credit| credit.uncommitted) {
        label.push_str(", or not yet committed");
    }
    label
}
