//! Setting the state of items, and keeping the context file's boxes in step.

use std::collections::BTreeMap;

use anyhow::Result;

use super::VISUAL_CHECK;
use super::select::{self, ItemIds};
use crate::edit::{Editor, require_text};
use crate::error::ErrorKind;
use crate::markdown::Document;
use crate::task::items::MarkStyle;
use crate::task::{Effect, Item, NewItem, Role, State};

/// The states that items are to get, by the items' indexes.
pub type NewStates = BTreeMap<usize, State>;

impl Editor<'_> {
    pub(in crate::edit) fn set_state(&mut self, typed: &str, state: State) -> Result<()> {
        require_text(typed, "the item")?;
        let chosen = select::items(&self.task, typed, state)?;
        self.set_states(chosen.into_iter().map(|index| (index, state)).collect())
    }

    /// Gives one state to several items, in one edit if all are named by id.
    pub(in crate::edit) fn set_state_of_all(&mut self, typed: &[&str], state: State) -> Result<()> {
        let known_ids = ItemIds::new(&self.task.checklist.items);
        let by_id: Option<NewStates> = typed.iter().map(|id| Some((known_ids.find(id)?, state))).collect();
        if let Some(new_states) = by_id {
            return self.set_states(new_states);
        }
        // Which item a phrase names may depend on the ticks before it, so each is taken in turn.
        self.count_steps(typed.len() - 1)?;
        for item in typed {
            self.set_state(item, state)?;
        }
        Ok(())
    }

    /// Refuses a new item in a state that the checklist's own tool has no such mark for.
    pub(super) fn require_mark_for(&self, item: &NewItem) -> Result<()> {
        if self.task.conventions.marks.mark(item.state) == Some(item.state.mark()) {
            return Ok(());
        }
        Err(ErrorKind::BadInput.error(
            format!(
                "a new item in {} can only be open or done, not {}",
                self.task.name,
                item.state.word()
            ),
            "nothing was written; add the item first, and then set its state",
        ))
    }

    pub(super) fn set_states(&mut self, mut new_states: NewStates) -> Result<()> {
        let items = &self.task.checklist.items;
        drop_orphaned_visual_checks(items, &mut new_states);
        new_states.retain(|&index, state| items[index].state != *state || items[index].source.state != *state);
        if new_states.is_empty() {
            return Ok(());
        }
        self.copy_list_to_tasks_file()?;

        let checklist = &self.task.checklist;
        let tasks = self.doc(Role::Tasks);
        let mut expected = self.written_states();
        let mut tasks_edits = Vec::new();
        let mut effects = Vec::new();
        for (&index, &state) in &new_states {
            let item = &checklist.items[index];
            expected[index] = state;
            if item.source.state != state {
                tasks_edits.extend(item.source.set(tasks, state));
            }
            effects.push(Effect::StateSet {
                item: item.label(),
                state,
            });
            record_replaced_status(tasks, item, &mut effects);
        }

        let mut context_edits = Vec::new();
        for context_box in &checklist.context_boxes {
            if let Some(index) = context_box.twin_of
                && let Some(&state) = new_states.get(&index)
                && state != context_box.source.state
            {
                context_edits.extend(context_box.source.set(self.doc(Role::Context), state));
            }
        }

        self.receipt.effects.extend(effects);
        self.edit(Role::Tasks, tasks_edits)?;
        self.edit_keeping_date(Role::Context, context_edits)?;
        self.verify_states(&expected)
    }

    /// Ticks in both files each item that is done in either, and sets each phase's box to the state of its phase.
    pub(in crate::edit) fn merge_state_across_files(&mut self) -> Result<()> {
        let checklist = &self.task.checklist;
        let tasks = self.doc(Role::Tasks);
        let mut tasks_edits = Vec::new();
        let mut effects = Vec::new();
        for item in checklist.items.iter().filter(|item| item.state != item.source.state) {
            tasks_edits.extend(item.source.set(tasks, item.state));
            effects.push(Effect::TickMerged { item: item.label() });
            record_replaced_status(tasks, item, &mut effects);
        }

        let mut context_edits = Vec::new();
        for context_box in checklist.context_boxes.iter().filter(|context_box| context_box.lags()) {
            let state = if context_box.done { State::Done } else { State::Open };
            context_edits.extend(context_box.source.set(self.doc(Role::Context), state));
            effects.push(Effect::ContextBoxSet {
                text: context_box.source.text.clone(),
                is_ticked: context_box.done,
            });
        }

        let expected: Vec<State> = checklist.items.iter().map(|item| item.state).collect();
        self.receipt.effects.extend(effects);
        self.edit(Role::Tasks, tasks_edits)?;
        self.edit_keeping_date(Role::Context, context_edits)?;
        self.verify_states(&expected)
    }
}

/// A dropped item leaves nothing to look at, and its visual check would keep the task unfinished.
fn drop_orphaned_visual_checks(items: &[Item], new_states: &mut NewStates) {
    for (index, item) in items.iter().enumerate() {
        if item.bare_text() == VISUAL_CHECK
            && !item.state.is_closed()
            && let Some(parent) = item.parent
            && new_states.get(&parent) == Some(&State::Dropped)
        {
            new_states.entry(index).or_insert(State::Dropped);
        }
    }
}

/// A new state overwrites a table's status cell. Where that was in someone's own words, the receipt keeps them.
fn record_replaced_status(tasks: &Document, item: &Item, effects: &mut Vec<Effect>) {
    let old_text = tasks.slice(&item.source.mark);
    let words = old_text.trim_start_matches(|c: char| !c.is_alphanumeric());
    if item.source.style == MarkStyle::Word && !words.is_empty() && State::of_words(words).is_none() {
        effects.push(Effect::StatusCellReplaced {
            item_id: item.id.clone(),
            old_text: old_text.to_owned(),
        });
    }
}
