//! Keeps an item that was just added, reopened or started from being taken for a leftover.
//!
//! Its box looks like one that was left open long ago, so its id is listed in the context file until it is closed.

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use crate::edit::Editor;
use crate::markdown::front_matter;
use crate::task::{Item, Role, STILL_TO_DO, Standing, State, Task};

impl Editor<'_> {
    /// The state of each item, by its id.
    pub(in crate::edit) fn states_by_id(&self) -> HashMap<String, State> {
        let items = self.task.checklist.items.iter();
        items.map(|item| (item.id.clone(), item.state)).collect()
    }

    /// Lists each item that is new or has a new state and would be passed over, and takes closed items off the list.
    pub(in crate::edit) fn record_still_to_do(&mut self, before: &HashMap<String, State>) -> Result<()> {
        if before.is_empty() || self.task.conventions.is_foreign() {
            return Ok(());
        }
        let listed = self.task.still_to_do();
        let was_listed: HashSet<&String> = listed.iter().collect();
        let mut ids = Vec::new();
        for (index, item) in self.task.checklist.items.iter().enumerate() {
            let is_touched = before.get(&item.id) != Some(&item.state);
            if item.is_unfinished()
                && (was_listed.contains(&item.id) || is_touched && is_passed_over(&self.task, index, item))
            {
                ids.push(item.id.clone());
            }
        }
        if ids == listed {
            return Ok(());
        }
        self.create_if_missing(Role::Context);
        let doc = self.doc(Role::Context);
        let edit = if ids.is_empty() {
            front_matter::remove(doc, STILL_TO_DO)
        } else {
            Some(front_matter::set(doc, STILL_TO_DO, &ids.join(", ")))
        };
        self.edit_keeping_date(Role::Context, edit.into_iter().collect())
    }
}

fn is_passed_over(task: &Task, index: usize, item: &Item) -> bool {
    let standings = task.standings();
    match standings.of(index) {
        Standing::Leftover(_) => true,
        Standing::SetAside => item.state == State::Doing,
        Standing::Live if item.state == State::Open => standings.next.is_some_and(|next| {
            let next_item = &task.checklist.items[next];
            next > index && next_item.state == State::Open && next_item.phase == item.phase
        }),
        _ => false,
    }
}
