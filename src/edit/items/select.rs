//! Which items a caller means by an id, a list of ids, a phase or a phrase. Nothing here guesses.

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use super::phases::PhaseNames;
use crate::advice::{Advice, Call, Operation, Value, advice};
use crate::edit::phrases::has_scattered_words;
use crate::error::ErrorKind;
use crate::markdown::{Document, inline};
use crate::task::{Item, State, Task, context_boxes, ids};
use crate::text::{self, likeness};

/// A bare number up to this long is taken for an id. A longer one, such as 404, may be a word of an item.
const MAX_BARE_ID_BYTES: usize = 2;
/// An item that is this like a phrase that matches nothing is suggested.
const MIN_LIKENESS_TO_SUGGEST: f64 = 0.78;
const MAX_SUGGESTED_ITEMS: usize = 3;
const MAX_LISTED_ITEMS: usize = 10;
const MAX_LISTED_PHASES: usize = 12;
const MAX_PHASE_NAME_CHARS: usize = 50;

/// The indexes of the items that `typed` names, which are to get `new_state`.
pub fn items(task: &Task, typed: &str, new_state: State) -> Result<Vec<usize>> {
    match by_ids_or_phase(task, typed, new_state)? {
        Some(found) => Ok(found),
        None => Ok(vec![item_with_phrase(task, typed, new_state)?]),
    }
}

/// The indexes of the items that `typed` names, where no new state can tell look-alikes apart.
pub fn named(task: &Task, typed: &str) -> Result<Vec<usize>> {
    // Any item can be reopened, so this leaves no item of a phase out.
    if let Some(found) = by_ids_or_phase(task, typed, State::Open)? {
        return Ok(found);
    }
    let found = items_with_phrase(task, typed);
    match found.len() {
        0 => Err(no_match_error(task, typed)),
        1 => Ok(found),
        _ => Err(ambiguous_error(task, typed, &found)),
    }
}

/// The index of the one item that `typed` names.
pub fn one(task: &Task, typed: &str) -> Result<usize> {
    match &named(task, typed)?[..] {
        [] => Err(no_match_error(task, typed)),
        [only] => Ok(*only),
        several => Err(ambiguous_error(task, typed, several)),
    }
}

/// None if `typed` is a phrase.
fn by_ids_or_phase(task: &Task, typed: &str, new_state: State) -> Result<Option<Vec<usize>>> {
    let items = &task.checklist.items;
    if items.is_empty() {
        let add = Call::on_task(Operation::Update, &task.argument).named("add", Value::Placeholder("TEXT"));
        return Err(ErrorKind::NotFound.error(
            format!("{} has no items", task.name),
            advice!["add one with `", add, "`"],
        ));
    }
    let known_ids = ItemIds::new(items);
    if let Some(index) = known_ids.find(typed) {
        return Ok(Some(vec![index]));
    }
    if let Some(name) = typed.strip_prefix("phase:") {
        return items_of_phase(task, name, new_state).map(Some);
    }
    let parts: Vec<&str> = typed
        .split(',')
        .map(str::trim)
        .filter(|part| !part.is_empty())
        .collect();
    let is_id = |part: &&str| known_ids.find(part).is_some() || known_ids.is_meant_as_id(part);
    let is_id_list = !parts.is_empty() && parts.iter().all(is_id);
    if is_id_list && !items.iter().any(|item| item.source.text == typed) {
        return parts
            .iter()
            .map(|id| known_ids.find(id).ok_or_else(|| unknown_id_error(task, id)))
            .collect::<Result<_>>()
            .map(Some);
    }
    Ok(None)
}

fn items_with_phrase(task: &Task, phrase: &str) -> Vec<usize> {
    let items = task.checklist.items.iter();
    let keys = items.map(|item| [item.key(), text::key(&format!("{} {}", item.id, item.text))]);
    find_phrase(phrase, keys)
}

/// The one item that holds the phrase. Of several, one that the change would alter wins.
fn item_with_phrase(task: &Task, phrase: &str, new_state: State) -> Result<usize> {
    let items = &task.checklist.items;
    let found = items_with_phrase(task, phrase);
    match found[..] {
        [] => return Err(no_match_error(task, phrase)),
        [only] => return Ok(only),
        _ => {}
    }
    let mut would_change = found.clone();
    would_change.retain(|&index| items[index].state != new_state);
    // A closed item is rarely what a tick or a start means, while an open look-alike is left.
    let mut likely = would_change.clone();
    likely.retain(|&index| is_usual_target(&items[index], new_state));
    match likely[..] {
        [only] if would_change.len() == 1 || new_state.is_closed() => Ok(only),
        _ => Err(ambiguous_error(task, phrase, &found)),
    }
}

/// Only reopening is meant for items that are closed.
fn is_usual_target(item: &Item, new_state: State) -> bool {
    new_state == State::Open || !item.state.is_closed()
}

/// The indexes of the texts that equal `phrase`, else of those that hold it. Each text comes as its keys.
fn find_phrase<const N: usize>(phrase: &str, texts: impl Iterator<Item = [String; N]>) -> Vec<usize> {
    let wanted = text::key(&inline::plain(phrase));
    if wanted.is_empty() {
        return Vec::new();
    }
    let mut equal = Vec::new();
    let mut holding = Vec::new();
    for (index, keys) in texts.enumerate() {
        if keys.contains(&wanted) {
            equal.push(index);
        } else if keys.iter().any(|key| text::has_phrase(key, &wanted)) {
            holding.push(index);
        }
    }
    if equal.is_empty() { holding } else { equal }
}

fn items_of_phase(task: &Task, name: &str, new_state: State) -> Result<Vec<usize>> {
    let Some(file) = task.list_file() else {
        return Ok(Vec::new());
    };
    let section = section_of_phase(task, &file.doc, name)?;
    let with_subsections = section..file.doc.sections()[section].nested.end;
    let checklist = &task.checklist;
    Ok(checklist
        .phases
        .iter()
        .filter(|phase| with_subsections.contains(&phase.section))
        .flat_map(|phase| phase.items.clone())
        .filter(|&index| is_usual_target(&checklist.items[index], new_state))
        .collect())
}

/// The section with this name, else that of the one phase whose name holds it as a phrase.
fn section_of_phase(task: &Task, doc: &Document, name: &str) -> Result<usize> {
    if let Some(section) = PhaseNames::new(task, doc).find(name)? {
        return Ok(section);
    }
    let phases = &task.checklist.phases;
    let kind = match find_phrase(name, phases.iter().map(|phase| [text::key(&phase.name)]))[..] {
        [only] => return Ok(phases[only].section),
        [] => ErrorKind::NotFound,
        _ => ErrorKind::Ambiguous,
    };
    let listed = phases.iter().take(MAX_LISTED_PHASES);
    let names: Vec<&str> = listed.map(|phase| phase.name.as_str()).collect();
    Err(kind.error(
        format!("{name:?} does not name one phase of {}", task.name),
        format!("its phases are: {}", names.join("; ")),
    ))
}

/// A checklist's items by their ids.
pub struct ItemIds<'a> {
    items: &'a [Item],
    exact: HashMap<&'a str, usize>,
    /// Ids in lower case, and "2.1" for "Task 2.1", which saves quoting. None where several items share one.
    loose: HashMap<String, Option<usize>>,
    /// What precedes the number in the items' ids, such as "T".
    series: HashSet<&'a str>,
}

impl<'a> ItemIds<'a> {
    pub fn new(items: &'a [Item]) -> Self {
        let mut exact = HashMap::new();
        let mut spellings = Vec::new();
        let mut series = HashSet::new();
        for (index, item) in items.iter().enumerate() {
            exact.insert(item.id.as_str(), index);
            spellings.push((item.id.to_ascii_lowercase(), index));
            if let Some((_, number)) = item.id.rsplit_once(' ') {
                spellings.push((number.to_ascii_lowercase(), index));
            }
            if let Some(prefix) = ids::leading(&item.source.text) {
                series.insert(&prefix.id[..prefix.series().len()]);
            }
        }
        Self {
            items,
            exact,
            loose: context_boxes::unique(spellings.into_iter()),
            series,
        }
    }

    pub fn find_exact(&self, id: &str) -> Option<usize> {
        self.exact.get(id).copied()
    }

    pub fn find(&self, id: &str) -> Option<usize> {
        let id = id.trim();
        self.find_exact(id)
            .or_else(|| *self.loose.get(&id.to_ascii_lowercase())?)
    }

    /// Whether `text` is meant as an id. A mistyped id must not be taken for words and find "upgrade to 1.4".
    pub fn is_meant_as_id(&self, text: &str) -> bool {
        // A bare number is read as an id only with punctuation after it.
        let punctuated = format!("{text}:");
        if let Some(prefix) = ids::leading(&punctuated)
            && prefix.rest.is_empty()
        {
            let is_short_number = prefix.series().is_empty() && text.len() <= MAX_BARE_ID_BYTES;
            if is_short_number || self.series.contains(prefix.series()) {
                return true;
            }
        }
        ids::looks_derived(text) && !self.items.iter().any(|item| text::has_phrase(&item.key(), text))
    }
}

pub fn ambiguous_error(task: &Task, typed: &str, found: &[usize]) -> anyhow::Error {
    let listed = list_items(task, found);
    ErrorKind::Ambiguous.error(
        format!("{typed:?} matches {} items of {}:{listed}", found.len(), task.name),
        "nothing was written; give the id of the one that you mean",
    )
}

/// An id is unknown if no item starts with it, and also if several do.
fn unknown_id_error(task: &Task, id: &str) -> anyhow::Error {
    let items = &task.checklist.items;
    let starting_with_id: Vec<usize> = (0..items.len())
        .filter(|&index| items[index].leading_id() == Some(id))
        .collect();
    if starting_with_id.is_empty() {
        let message = format!("{} has no item with the id {id}", task.name);
        return ErrorKind::NotFound.error(message, advice_to_list_items(task));
    }
    ambiguous_error(task, id, &starting_with_id)
}

fn no_match_error(task: &Task, typed: &str) -> anyhow::Error {
    let mut message = format!("no item of {} matches {typed:?}", task.name);
    let closest = closest_items(&task.checklist.items, typed);
    if !closest.is_empty() {
        message.push_str(&format!("; the closest:{}", list_items(task, &closest)));
    }
    ErrorKind::NotFound.error(message, advice_to_list_items(task))
}

/// The indexes of the few items that are most like `typed`, closest first.
fn closest_items(items: &[Item], typed: &str) -> Vec<usize> {
    const FULL_LIKENESS: f64 = 1.0;
    let wanted = text::key(&inline::plain(typed));
    let score = |item: &Item| {
        if has_scattered_words(&item.key(), &wanted) {
            FULL_LIKENESS
        } else {
            likeness(typed, item.bare_text())
        }
    };
    let scores: Vec<f64> = items.iter().map(score).collect();
    let mut closest: Vec<usize> = (0..items.len())
        .filter(|&index| scores[index] >= MIN_LIKENESS_TO_SUGGEST)
        .collect();
    closest.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
    closest.truncate(MAX_SUGGESTED_ITEMS);
    closest
}

fn advice_to_list_items(task: &Task) -> Advice {
    let status = Call::on_task(Operation::Status, &task.argument).flag("all");
    advice!["`", status, "` lists the items with their ids"]
}

/// The items for an error's message, each on a new line.
fn list_items(task: &Task, indexes: &[usize]) -> String {
    let mut list = String::new();
    for &index in indexes.iter().take(MAX_LISTED_ITEMS) {
        let item = &task.checklist.items[index];
        list.push_str(&format!("\n  [{}] {}", item.state.mark(), item.label()));
        let phase = &task.checklist.phases[item.phase].name;
        if !phase.is_empty() {
            list.push_str(&format!(" ({})", text::shorten(phase, MAX_PHASE_NAME_CHARS)));
        }
    }
    if indexes.len() > MAX_LISTED_ITEMS {
        list.push_str(&format!("\n  {}", text::and_more(indexes.len() - MAX_LISTED_ITEMS)));
    }
    list
}
