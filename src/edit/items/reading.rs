//! How each item reads: its text, state, parent and phase. An edit says what it expects, and is refused otherwise.

use anyhow::Result;

use super::grouping::TextKeys;
use crate::edit::Editor;
use crate::markdown::Document;
use crate::task::{Checklist, NewItem, Role, State};
use crate::text;

#[derive(Clone)]
pub struct Reading {
    /// The key that the item's text ends in. That of a new text lacks the id that is written before it.
    pub key: String,
    pub state: State,
    /// With the order of the items, their depths say which is whose parent.
    pub depth: usize,
    /// The heading above the item, as plain text.
    pub phase: String,
}

impl Reading {
    /// A new item in a list whose outermost items are at `list_depth`.
    pub fn of_new(item: &NewItem, list_depth: usize, phase: &str) -> Self {
        Self {
            key: TextKeys::new(&item.text).whole,
            state: item.state,
            depth: list_depth + item.depth,
            phase: phase.to_owned(),
        }
    }

    fn fits(&self, expected: &Self) -> bool {
        self.key.ends_with(&expected.key)
            && self.state == expected.state
            && self.depth == expected.depth
            && self.phase == expected.phase
    }
}

pub fn readings(doc: &Document, checklist: &Checklist) -> Vec<Reading> {
    let mut readings: Vec<Reading> = Vec::with_capacity(checklist.items.len());
    for item in &checklist.items {
        readings.push(Reading {
            key: text::key(&item.source.text),
            state: item.source.state,
            depth: item.parent.map_or(0, |parent| readings[parent].depth + 1),
            phase: doc.sections()[checklist.phases[item.phase].section].title.clone(),
        });
    }
    readings
}

impl Editor<'_> {
    pub(super) fn verify_readings(&self, expected: &[Reading]) -> Result<()> {
        let checklist = &self.task.checklist;
        if checklist.role != Role::Tasks || checklist.items.len() != expected.len() {
            return Err(self.misread_error());
        }
        let found = readings(self.doc(Role::Tasks), checklist);
        if !found.iter().zip(expected).all(|(found, expected)| found.fits(expected)) {
            return Err(self.misread_error());
        }
        Ok(())
    }
}
