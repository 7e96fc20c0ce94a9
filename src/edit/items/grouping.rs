//! Which of the items to add are not there yet, and which phase each goes to.

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use super::phases::PhaseNames;
use super::{DEFAULT_PHASE, VISUAL_CHECK};
use crate::markdown::{Document, literal};
use crate::task::heading_status::HeadingStatus;
use crate::task::{NewItem, Phase, State, Task, TaskKind, ids, items};
use crate::text;

/// Where new items go.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Destination {
    Section(usize),
    /// A phase to make, with this title.
    NewPhase(String),
}

pub struct ItemGroup {
    pub destination: Destination,
    pub items: Vec<NewItem>,
}

/// The keys that a new item's text will be known by once it is written.
pub struct TextKeys {
    pub whole: String,
    pub without_id: String,
}

impl TextKeys {
    pub fn new(typed: &str) -> Self {
        let as_item = Document::new(format!("- [ ] {}", literal::line(typed)));
        let boxes = items::boxes(&as_item);
        let text = boxes.first().map_or("", |checkbox| &checkbox.text);
        let words = match ids::leading(text) {
            Some(prefix) if !prefix.doubtful && !prefix.rest.is_empty() => prefix.rest,
            _ => text,
        };
        Self {
            whole: text::key(text),
            without_id: text::key(words),
        }
    }
}

/// An item's key, and where the item is to be found.
#[derive(PartialEq, Eq, Hash)]
struct KeyInPhase {
    /// None stands for anywhere in the checklist.
    phase: Option<Destination>,
    key: String,
}

impl KeyInPhase {
    fn new(phase: &Option<Destination>, key: String) -> Self {
        Self {
            phase: phase.clone(),
            key,
        }
    }
}

/// Those of `items` that the task lacks, by where they go. `doc` is the file that the checklist is in.
pub fn missing_items(task: &Task, doc: &Document, items: &[NewItem]) -> Result<Vec<ItemGroup>> {
    let phases = PhaseNames::new(task, doc);
    let default = default_destination(task, doc, &phases)?;
    let needs_visual_checks = task.kind() == TaskKind::Ui;
    let mut present = present_keys(task, doc);
    let mut groups: Vec<ItemGroup> = Vec::new();
    let mut group_positions = HashMap::new();
    // The depths, as they were given, of the added items that the next one may be nested in.
    let mut outer_depths: Vec<usize> = Vec::new();
    for item in items {
        let named = match &item.phase {
            Some(name) => Some(destination_named(&phases, name)?),
            None => None,
        };
        outer_depths.retain(|&depth| depth < item.depth);
        // What is nested in an added item is new too, whatever it says.
        if outer_depths.is_empty() {
            let keys = TextKeys::new(&item.text);
            if present.contains(&KeyInPhase::new(&named, keys.without_id))
                || !present.insert(KeyInPhase::new(&named, keys.whole))
            {
                continue;
            }
        }

        let destination = named.unwrap_or_else(|| default.clone());
        let position = *group_positions.entry(destination.clone()).or_insert_with(|| {
            groups.push(ItemGroup {
                destination,
                items: Vec::new(),
            });
            groups.len() - 1
        });
        let group = &mut groups[position].items;
        let max_depth = group.last().map_or(0, |last| last.depth + 1);
        let depth = outer_depths.len().min(max_depth);
        group.push(NewItem { depth, ..item.clone() });
        if needs_visual_checks && depth == 0 && needs_visual_check(item) {
            group.push(visual_check());
        }
        outer_depths.push(item.depth);
    }
    Ok(groups)
}

/// Whether an outermost new item of a UI task gets a visual check.
pub fn needs_visual_check(item: &NewItem) -> bool {
    item.state != State::Dropped && !item.text.starts_with("Visual check")
}

pub fn visual_check() -> NewItem {
    NewItem {
        depth: 1,
        ..NewItem::new(VISUAL_CHECK, None)
    }
}

/// Each item's keys, with and without its id, in each section that holds it and in the checklist as a whole.
fn present_keys(task: &Task, doc: &Document) -> HashSet<KeyInPhase> {
    let checklist = &task.checklist;
    let mut present = HashSet::new();
    for item in &checklist.items {
        let section = checklist.phases[item.phase].section;
        let mut phases = vec![None, Some(Destination::Section(section))];
        phases.extend(doc.ancestry(section).map(|outer| Some(Destination::Section(outer))));
        for key in [item.key(), text::key(&item.source.text)] {
            for phase in &phases {
                present.insert(KeyInPhase::new(phase, key.clone()));
            }
        }
    }
    present
}

pub fn destination_named(phases: &PhaseNames, name: &str) -> Result<Destination> {
    Ok(match phases.find(name)? {
        Some(section) => Destination::Section(section),
        None => Destination::NewPhase(literal::line(name)),
    })
}

/// The phase of the next item, else the first that has no items yet, else the last that holds steps of the work.
fn default_destination(task: &Task, doc: &Document, names: &PhaseNames) -> Result<Destination> {
    let phases = &task.checklist.phases;
    let is_current =
        |phase: &&Phase| phase.heading_status(doc) != HeadingStatus::SetAside && task.standings().holds_steps(phase);
    let of_next_item = task.next_item().map(|item| &phases[item.phase]).filter(is_current);
    if of_next_item.is_none()
        && let Some(&section) = task.standings().empty_phases.first()
    {
        return Ok(Destination::Section(section));
    }
    match of_next_item.or_else(|| phases.iter().rfind(is_current)) {
        Some(phase) => Ok(Destination::Section(phase.section)),
        None => destination_named(names, DEFAULT_PHASE),
    }
}
