//! Which id a new item's id follows. A moved item keeps its id, so a neighbour may be of another list's series.

use std::collections::{HashMap, HashSet};

use super::phases::title_number;
use crate::markdown::Document;
use crate::task::{Checklist, Item, ids};

/// Items with one phase and one parent.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct List {
    phase: usize,
    parent: Option<usize>,
}

impl List {
    fn of(item: &Item) -> Self {
        Self {
            phase: item.phase,
            parent: item.parent,
        }
    }
}

pub struct Series<'a> {
    doc: &'a Document,
    checklist: &'a Checklist,
    ids_by_list: HashMap<List, Vec<&'a str>>,
    lists_by_stem: HashMap<&'a str, HashSet<List>>,
}

impl<'a> Series<'a> {
    pub fn new(doc: &'a Document, checklist: &'a Checklist) -> Self {
        let mut ids_by_list: HashMap<List, Vec<&str>> = HashMap::new();
        let mut lists_by_stem: HashMap<&str, HashSet<List>> = HashMap::new();
        for item in &checklist.items {
            if let Some(id) = item.leading_id() {
                ids_by_list.entry(List::of(item)).or_default().push(id);
                lists_by_stem.entry(ids::stem(id)).or_default().insert(List::of(item));
            }
        }
        Self {
            doc,
            checklist,
            ids_by_list,
            lists_by_stem,
        }
    }

    /// The highest id of its series in `neighbour`'s list, so that a gap left by a deleted item is not filled.
    pub fn id_to_follow(&self, neighbour: &Item) -> Option<String> {
        let neighbours_id = neighbour.leading_id()?;
        let list = List::of(neighbour);
        let siblings = &self.ids_by_list[&list];
        let stem = self.stem_for(list, neighbours_id);
        let of_stem = siblings.iter().filter(|id| ids::stem(id) == stem);
        Some(match of_stem.max_by_key(|id| ids::last_number(id)) {
            Some(highest) => (*highest).to_owned(),
            None => format!("{stem}0"),
        })
    }

    /// The list's home stem if the list uses it. Else the neighbour's, unless another list has that dotted stem too.
    fn stem_for(&self, list: List, neighbours_id: &str) -> String {
        let is_shared = |stem: &str| stem.ends_with('.') && self.lists_by_stem[stem].len() > 1;
        let own = ids::stem(neighbours_id);
        if let Some(home) = self.home_stem(list, neighbours_id) {
            let fits = match self.lists_by_stem.get(home.as_str()) {
                Some(lists) => lists.contains(&list),
                None => is_shared(own),
            };
            if fits {
                return home;
            }
        }
        if !is_shared(own) {
            return own.to_owned();
        }
        let siblings = &self.ids_by_list[&list];
        let unshared = siblings.iter().rfind(|id| !is_shared(ids::stem(id)));
        ids::stem(unshared.unwrap_or(&siblings[0])).to_owned()
    }

    /// The stem that the list's parent or heading gives it: `2.` under "Phase 2".
    fn home_stem(&self, list: List, neighbours_id: &str) -> Option<String> {
        if let Some(parent) = list.parent {
            return Some(format!("{}.", self.checklist.items[parent].leading_id()?));
        }
        let title = &self.doc.sections()[self.checklist.phases[list.phase].section].title;
        let (_, number) = ids::split(title_number(title)?.id);
        let (series, _) = ids::split(neighbours_id);
        Some(format!("{series}{number}."))
    }
}
