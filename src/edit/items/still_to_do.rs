//! Keeps an item that was just added or reopened from being taken for a leftover.
//!
//! Its box looks like one that was left open long ago, so its id is listed in the context file until it is closed.

use std::collections::HashSet;

use anyhow::Result;

use crate::edit::Editor;
use crate::markdown::front_matter;
use crate::task::{Item, Role, STILL_TO_DO, Standing, State, Task};

impl Editor<'_> {
    /// The ids of the items that are open.
    pub(in crate::edit) fn open_ids(&self) -> HashSet<String> {
        let items = self.task.checklist.items.iter();
        let open = items.filter(|item| item.state == State::Open);
        open.map(|item| item.id.clone()).collect()
    }

    /// Lists each item that was not open before and would be passed over, and takes closed items off the list.
    pub(in crate::edit) fn record_still_to_do(&mut self, open_before: &HashSet<String>) -> Result<()> {
        let listed = self.task.still_to_do();
        let was_listed: HashSet<&String> = listed.iter().collect();
        let mut ids = Vec::new();
        for (index, item) in self.task.checklist.items.iter().enumerate() {
            let is_newly_open = item.state == State::Open && !open_before.contains(&item.id);
            if item.is_unfinished()
                && (was_listed.contains(&item.id) || is_newly_open && is_passed_over(&self.task, index, item))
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
        Standing::Live => standings.next.is_some_and(|next| {
            let next_item = &task.checklist.items[next];
            next > index && next_item.state == State::Open && next_item.phase == item.phase
        }),
        _ => false,
    }
}
