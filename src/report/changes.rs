//! Compares two versions of one task.

use std::collections::HashSet;

use super::cause::has_outcome;
use super::entries::{self, Quote};
use super::{notes, pairing};
use crate::task::{State, Task, superseded};
use crate::text;
use crate::vocabulary::note_words::RULED_OUT;
use crate::vocabulary::{Topic, Vocabulary};

/// Items are given by their index in the later checklist, but for those that were removed.
#[derive(Debug, Default, PartialEq)]
pub struct Changes {
    pub done: Vec<usize>,
    pub started: Vec<usize>,
    /// Closed then, and unfinished now.
    pub reopened: Vec<usize>,
    pub blocked: Vec<usize>,
    pub unblocked: Vec<usize>,
    /// New, and not closed yet.
    pub added: Vec<usize>,
    pub dropped: Vec<usize>,
    /// By their index in the earlier checklist.
    pub removed: Vec<usize>,
    pub reworded: Vec<Reworded>,
    pub decisions: Vec<String>,
    pub superseded: Vec<String>,
    pub dead_ends: Vec<String>,
    /// Current State and Next Steps, where they were rewritten. Older ones may have been overtaken by the ticks.
    pub state: Option<String>,
    pub next_steps: Option<String>,
    pub has_new_blockers: bool,
}

#[derive(Debug, PartialEq)]
pub struct Reworded {
    pub earlier: usize,
    pub later: usize,
}

impl Changes {
    /// Without an earlier version, everything is new.
    pub fn between(then: Option<&Task>, now: &Task, vocabulary: &Vocabulary) -> Self {
        let nothing = Task::new(&now.name, Default::default());
        let then = then.unwrap_or(&nothing);
        let rewritten = |topic| {
            let lines = notes::current(now, vocabulary, topic);
            (!lines.is_empty() && lines != notes::current(then, vocabulary, topic)).then(|| entries::line(&lines))
        };
        let mut changes = Self {
            state: rewritten(Topic::State),
            next_steps: rewritten(Topic::Next),
            has_new_blockers: rewritten(Topic::Blockers).is_some(),
            ..Self::default()
        };
        changes.compare_items(then, now);
        changes.compare_notes(then, now, vocabulary);
        changes
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    fn compare_items(&mut self, then: &Task, now: &Task) {
        let old_items = &then.checklist.items;
        let old_marks = pairing::marks_of(&then.checklist);
        let new_marks = pairing::marks_of(&now.checklist);
        let pairs = pairing::pair(&old_marks, &new_marks);
        for (later, item) in now.checklist.items.iter().enumerate() {
            if item.not_work.is_some() {
                continue;
            }
            if let Some(earlier) = pairs[later]
                && old_marks[earlier].key != new_marks[later].key
            {
                self.reworded.push(Reworded { earlier, later });
            }
            let list = match (pairs[later].map(|earlier| old_items[earlier].state), item.state) {
                (Some(old), new) if old == new => continue,
                (_, State::Done) => &mut self.done,
                (_, State::Dropped) => &mut self.dropped,
                (None, _) => &mut self.added,
                (Some(State::Done | State::Dropped), _) => &mut self.reopened,
                (_, State::Blocked) => &mut self.blocked,
                (Some(State::Blocked), _) => &mut self.unblocked,
                (_, State::Doing) => &mut self.started,
                (_, State::Open) => continue,
            };
            list.push(later);
        }
        let kept: HashSet<usize> = pairs.into_iter().flatten().collect();
        let is_removed = |index: &usize| !kept.contains(index) && old_items[*index].not_work.is_none();
        self.removed = (0..old_items.len()).filter(is_removed).collect();
    }

    fn compare_notes(&mut self, then: &Task, now: &Task, vocabulary: &Vocabulary) {
        let old = entries::lessons(then, vocabulary);
        let new = entries::lessons(now, vocabulary);
        let fresh = |topic| -> Vec<&Quote> {
            let mut seen: HashSet<&str> = old.get(&topic).into_iter().flatten().map(|old| &*old.key).collect();
            let entries = new.get(&topic).into_iter().flatten();
            entries.filter(|entry| seen.insert(&entry.key)).collect()
        };

        let mut dead_ends = Vec::new();
        for entry in fresh(Topic::Avoid) {
            match entry.parts[0].split_once(": ") {
                Some((_, decision)) if superseded::read(&entry.parts[0]).is_some() => {
                    self.superseded.push(entries::line(&[decision]));
                }
                _ => dead_ends.push(entry),
            }
        }
        self.dead_ends = entries::lines(dead_ends);

        let ruled_out = |logged: Option<&Vec<Quote>>| -> Vec<String> {
            let hypotheses = entries::notes(logged.into_iter().flatten());
            let failed = hypotheses.iter().filter(|parts| has_outcome(parts, RULED_OUT));
            failed.map(|parts| entries::line(parts)).collect()
        };
        let known: HashSet<String> = ruled_out(old.get(&Topic::Hypotheses)).into_iter().collect();
        let failed = ruled_out(new.get(&Topic::Hypotheses));
        self.dead_ends
            .extend(failed.into_iter().filter(|line| !known.contains(line)));

        // A decision in the plan, or under a heading of its own, stays written after it is superseded.
        let avoided = new.get(&Topic::Avoid).into_iter().flatten();
        let retired = avoided.filter_map(|entry| superseded::read(&entry.parts[0]));
        let overridden: HashSet<String> = retired.filter(|old| old.is_left_in_place).map(|old| old.key).collect();
        let holds = |entry: &&Quote| {
            !overridden.contains(&entry.key)
                && !entry
                    .heading
                    .is_some_and(|title| overridden.contains(&text::key(title)))
        };
        self.decisions = entries::lines(fresh(Topic::Decisions).into_iter().filter(holds));
    }
}
