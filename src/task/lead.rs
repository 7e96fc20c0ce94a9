//! What another worktree's copy of a task has that this one lacks.

use std::collections::HashMap;

use serde::Serialize;

use super::{Counts, Item, State, Status, Task};

/// Items are named by this copy's ids, and the other copy's words are never held: its branch may be a stranger's.
#[derive(Clone, Debug, Serialize)]
pub struct Lead {
    pub status: Status,
    pub counts: Counts,
    /// The items that are unfinished here, by their state there.
    pub done: Vec<String>,
    pub doing: Vec<String>,
    pub dropped: Vec<String>,
    /// How many items that only the other copy has are done, and how many are in progress.
    pub added_done: usize,
    pub added_doing: usize,
    /// This copy's next item, if it is among those.
    pub next: Option<String>,
    /// The other copy is finished, archived or not, and has closed all that is unfinished here.
    pub is_finished: bool,
}

impl Lead {
    /// `base` is the task as it was when the two parted, if that is known. What the other copy only inherited from it is
    /// no lead. `None` where there is no lead.
    pub fn of(there: &Task, here: &Task, base: Option<&Task>) -> Option<Self> {
        let mut lead = Self {
            status: there.status(),
            counts: there.checklist.counts(),
            done: Vec::new(),
            doing: Vec::new(),
            dropped: Vec::new(),
            added_done: 0,
            added_doing: 0,
            next: None,
            is_finished: false,
        };
        let items_here = ItemIndex::new(here);
        let items_before = base.map(ItemIndex::new);
        for (key, item) in keyed_items(there) {
            let is_set_down = item.state == State::Doing && lead.status != Status::Active;
            if matches!(item.state, State::Open | State::Blocked) || is_set_down {
                continue;
            }
            let before = items_before.as_ref().and_then(|index| index.find(&key, item));
            // Two branches may each give a new item the same number, so an id counts only if both inherited it.
            let own = match before {
                Some(_) => items_here.find(&key, item),
                None => items_here.by_key.get(&key).copied(),
            };
            let known_before = if base.is_some() { before } else { own };
            if known_before.is_some_and(|known| known.state == item.state) {
                continue;
            }
            match own {
                Some(own) if own.state.is_closed() => {}
                Some(own) => lead.name(own, item.state, here),
                None if base.is_some() && before.is_none() => lead.count_added(item.state),
                None => {}
            }
        }
        // An item that was only reworded looks like a new one, but adds to no count.
        let counts_before = base.map(|base| base.checklist.counts()).unwrap_or_default();
        lead.added_done = lead.added_done.min(lead.counts.done.saturating_sub(counts_before.done));
        let unfinished_here = here.checklist.items.iter().filter(|item| item.is_unfinished()).count();
        lead.is_finished = there.is_finished() && lead.done.len() + lead.dropped.len() >= unfinished_here;
        let is_put_away = there.archived && lead.is_finished && base.is_some_and(|base| !base.archived);
        let is_news = lead.has_closed_items() || lead.has_items_in_progress() || is_put_away;
        is_news.then_some(lead)
    }

    /// Whether `of` could find a lead with any base. This spares asking git about a copy that is merely behind.
    pub fn is_possible(there: &Task, here: &Task) -> bool {
        let items_here = ItemIndex::new(here);
        let is_closed_here = |key| items_here.by_key.get(&key).is_some_and(|own| own.state.is_closed());
        let mut items = keyed_items(there).into_iter();
        there.archived
            || items.any(|(key, item)| !matches!(item.state, State::Open | State::Blocked) && !is_closed_here(key))
    }

    pub fn has_closed_items(&self) -> bool {
        !self.done.is_empty() || !self.dropped.is_empty() || self.added_done > 0
    }

    pub fn has_items_in_progress(&self) -> bool {
        !self.doing.is_empty() || self.added_doing > 0
    }

    fn name(&mut self, own: &Item, state_there: State, here: &Task) {
        let ids = match state_there {
            State::Done => &mut self.done,
            State::Dropped => &mut self.dropped,
            _ => &mut self.doing,
        };
        ids.push(own.id.clone());
        if here.next_item().is_some_and(|next| next.id == own.id) {
            self.next = Some(own.id.clone());
        }
    }

    fn count_added(&mut self, state: State) {
        match state {
            State::Done => self.added_done += 1,
            State::Doing => self.added_doing += 1,
            _ => {}
        }
    }
}

/// An item's words, and how many items before it have the same.
#[derive(PartialEq, Eq, Hash)]
struct ItemKey {
    words: String,
    repeat: usize,
}

fn keyed_items(task: &Task) -> Vec<(ItemKey, &Item)> {
    let mut uses: HashMap<String, usize> = HashMap::new();
    let mut keyed = Vec::new();
    for item in task.checklist.items.iter().filter(|item| item.not_work.is_none()) {
        let words = item.key();
        let count = uses.entry(words.clone()).or_default();
        keyed.push((ItemKey { words, repeat: *count }, item));
        *count += 1;
    }
    keyed
}

struct ItemIndex<'a> {
    by_key: HashMap<ItemKey, &'a Item>,
    by_id: HashMap<&'a str, &'a Item>,
}

impl<'a> ItemIndex<'a> {
    fn new(task: &'a Task) -> Self {
        let keyed = keyed_items(task);
        Self {
            by_id: keyed.iter().map(|(_, item)| (item.id.as_str(), *item)).collect(),
            by_key: keyed.into_iter().collect(),
        }
    }

    /// The item with the same words or, where it was reworded, the same id.
    fn find(&self, key: &ItemKey, item: &Item) -> Option<&'a Item> {
        let found = self.by_key.get(key).or_else(|| self.by_id.get(item.id.as_str()));
        found.copied()
    }
}
