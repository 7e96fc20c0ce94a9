//! A task's checklist: its items and phases, with state merged across the files.

use std::collections::HashMap;
use std::sync::OnceLock;

use enum_map::EnumMap;
use serde::Serialize;

use super::context_boxes::{self, ContextBox};
use super::heading_status::{self, HeadingStatus};
use super::items::{self, Checkbox};
use super::{Role, State, TaskFile, ids};
use crate::markdown::Document;
use crate::text;
use crate::vocabulary;

#[derive(Clone, Debug)]
pub struct Item {
    /// Unique in the checklist.
    pub id: String,
    /// Plain text, without the leading ID where that is the item's id.
    pub text: String,
    /// The merged state: done if its twin is.
    pub state: State,
    /// An index into the checklist's phases.
    pub phase: usize,
    /// The item that it is nested in.
    pub parent: Option<usize>,
    /// How it stands in its own file.
    pub source: Checkbox,
    /// The length of the leading ID and its punctuation in `written.text`, or 0.
    id_length: usize,
}

impl Item {
    /// What it is compared by: its text apart from case, markup and ID.
    pub fn key(&self) -> String {
        text::key(self.bare_text())
    }

    /// Its text without any leading ID, unique or not.
    pub fn bare_text(&self) -> &str {
        &self.source.text[self.id_length..]
    }

    /// The ID that its text starts with, unique or not.
    pub fn leading_id(&self) -> Option<&str> {
        ids::leading(&self.source.text)
            .filter(|_| self.id_length > 0)
            .map(|leading| leading.id)
    }

    /// An offset on the item's first line.
    pub fn offset(&self, doc: &Document) -> usize {
        doc.blocks()[self.source.block].start
    }

    /// Its id and its text, short enough for a receipt.
    pub fn label(&self) -> String {
        format!("{} {}", self.id, text::shorten(&self.text, 72))
    }
}

/// The items under one heading.
#[derive(Clone, Debug)]
pub struct Phase {
    /// The heading, after as many of its parents as tell it apart. Empty above the first heading.
    pub name: String,
    /// Its section in the checklist's file.
    pub section: usize,
    pub items: std::ops::Range<usize>,
    standing: OnceLock<HeadingStatus>,
}

impl Phase {
    /// What its heading says, or else the nearest heading above it that says anything.
    pub fn heading_status(&self, doc: &Document) -> HeadingStatus {
        *self.standing.get_or_init(|| {
            let said: Vec<_> = doc
                .ancestry(self.section)
                .map(|section| HeadingStatus::of(&doc.sections()[section].title))
                .collect();
            let nearest = said.iter().copied().find(|&standing| standing != HeadingStatus::None);
            if said.contains(&HeadingStatus::SetAside) {
                HeadingStatus::SetAside
            } else {
                nearest.unwrap_or_default()
            }
        })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Counts {
    /// Leaves dropped items out.
    pub total: usize,
    pub done: usize,
    pub open: usize,
    pub doing: usize,
    pub blocked: usize,
    pub dropped: usize,
}

impl Counts {
    pub fn of(items: &[Item]) -> Self {
        let mut by_state = [0; 5];
        for item in items {
            by_state[item.state as usize] += 1;
        }
        let [open, doing, blocked, done, dropped] = by_state;
        Self {
            total: items.len() - dropped,
            done,
            open,
            doing,
            blocked,
            dropped,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Checklist {
    /// The file that the items are in: the tasks file, unless it has none.
    pub role: Role,
    pub items: Vec<Item>,
    pub phases: Vec<Phase>,
    /// The context file's boxes that repeat an item or a phase.
    pub context_boxes: Vec<ContextBox>,
}

impl Checklist {
    pub(super) fn new(files: &EnumMap<Role, Option<TaskFile>>) -> Self {
        let doc = |role: Role| files[role].as_ref().map(|file| &file.doc);
        let mut lists = [Role::Tasks, Role::Context, Role::Plan]
            .into_iter()
            .filter_map(|role| Some(Self::read(doc(role)?, role)));
        let empty = || Self {
            role: Role::Tasks,
            items: Vec::new(),
            phases: Vec::new(),
            context_boxes: Vec::new(),
        };
        let mut checklist = lists.find(|list| !list.items.is_empty()).unwrap_or_else(empty);
        if let (Role::Tasks, Some(tasks), Some(context)) = (checklist.role, doc(Role::Tasks), doc(Role::Context)) {
            checklist.context_boxes = context_boxes::merge(&mut checklist.items, tasks, context);
        }
        checklist
    }

    /// The items of one file by itself.
    pub fn read(doc: &Document, role: Role) -> Self {
        let marked = if role == Role::Tasks {
            items::all(doc)
        } else {
            items::boxes(doc)
        };
        let phases = phases(doc, &marked);
        let labels = labels(doc, &marked, &phases);
        // For each block, the nearest item among itself and the bullets around it.
        let mut holder: Vec<Option<usize>> = Vec::new();
        let mut items: Vec<Item> = Vec::with_capacity(marked.len());
        let mut phase = 0;
        for (source, (id, text, id_length)) in marked.into_iter().zip(labels) {
            for block in &doc.blocks()[holder.len()..=source.block] {
                holder.push(block.parent.and_then(|parent| holder[parent]));
            }
            let parent = holder[source.block].replace(items.len());
            phase += usize::from(items.len() == phases[phase].items.end);
            items.push(Item {
                id,
                text,
                state: source.state,
                phase,
                parent,
                source,
                id_length,
            });
        }
        Self {
            role,
            items,
            phases,
            context_boxes: Vec::new(),
        }
    }

    pub fn counts(&self) -> Counts {
        Counts::of(&self.items)
    }

    pub fn items_of(&self, phase: &Phase) -> &[Item] {
        &self.items[phase.items.clone()]
    }

    /// Whether the item, an item that it is nested in, or its phase is for another time.
    pub fn is_set_aside(&self, doc: &Document, item: &Item) -> bool {
        const DEEPEST: usize = 8;
        let mut lineage = std::iter::successors(Some(item), |item| Some(&self.items[item.parent?])).take(DEEPEST);
        self.phases[item.phase].heading_status(doc) == HeadingStatus::SetAside
            || lineage.any(|item| vocabulary::is_set_aside(&item.text))
    }

    /// Whether the phase calls itself complete. A bare ✅ counts only if something beneath it is done.
    pub fn is_marked_complete(&self, doc: &Document, phase: &Phase) -> bool {
        match phase.heading_status(doc) {
            HeadingStatus::Complete => true,
            HeadingStatus::Ticked => self.items_of(phase).iter().any(|item| item.state == State::Done),
            HeadingStatus::None | HeadingStatus::SetAside => false,
        }
    }

    /// The first doing item, else the first open one, passing over what is set aside or in a phase marked complete
    /// while anything else is left.
    pub fn next(&self, doc: &Document) -> Option<&Item> {
        let first = |state| self.items.iter().find(|item| item.state == state);
        let first_current = |state| {
            let unfinished = self
                .phases
                .iter()
                .filter(|phase| self.items_of(phase).iter().any(|item| item.state == state));
            let current = unfinished.filter(|phase| !self.is_marked_complete(doc, phase));
            current
                .flat_map(|phase| self.items_of(phase))
                .find(|item| item.state == state && !self.is_set_aside(doc, item))
        };
        let first_required = || {
            self.items
                .iter()
                .find(|item| matches!(item.state, State::Open | State::Doing) && !self.is_set_aside(doc, item))
        };
        first_current(State::Doing)
            .or_else(|| first_current(State::Open))
            .or_else(first_required)
            .or_else(|| first(State::Doing))
            .or_else(|| first(State::Open))
    }
}

fn phases(doc: &Document, marked: &[Checkbox]) -> Vec<Phase> {
    let section_of = |marked: &Checkbox| {
        let section = doc.blocks()[marked.block].section;
        let own = &doc.sections()[section];
        if own.heading == Some(marked.block) {
            own.parent.unwrap_or(0)
        } else {
            section
        }
    };
    let mut phases: Vec<Phase> = Vec::new();
    for run in marked.chunk_by(|a, b| section_of(a) == section_of(b)) {
        let (section, start) = (section_of(&run[0]), phases.last().map_or(0, |last| last.items.end));
        let name = doc.sections()[section].title.clone();
        phases.push(Phase {
            name,
            section,
            items: start..start + run.len(),
            standing: OnceLock::new(),
        });
    }
    for depth in 1..6 {
        let mut order: Vec<usize> = (0..phases.len()).collect();
        order.sort_by(|&a, &b| phases[a].name.cmp(&phases[b].name));
        let alike = order.chunk_by(|&a, &b| phases[a].name == phases[b].name);
        let unclear: Vec<usize> = alike
            .filter(|group| group.iter().any(|&one| phases[one].section != phases[group[0]].section))
            .flatten()
            .copied()
            .collect();
        if unclear.is_empty() {
            break;
        }
        for phase in unclear {
            if let Some(outer) = doc.ancestry(phases[phase].section).nth(depth) {
                phases[phase].name = format!(
                    "{} > {}",
                    text::shorten(&doc.sections()[outer].title, 200),
                    phases[phase].name
                );
            }
        }
    }
    phases
}

/// Each item's id, its text to show, and the length of its leading ID.
fn labels(doc: &Document, marked: &[Checkbox], phases: &[Phase]) -> Vec<(String, String, usize)> {
    let leading = ids::leading_all(marked.iter().map(|marked| marked.text.as_str()));
    let mut uses: HashMap<&str, usize> = HashMap::new();
    for leading in leading.iter().flatten() {
        *uses.entry(leading.id).or_default() += 1;
    }
    let own = |index: usize| leading[index].filter(|leading| uses[leading.id] == 1);
    let unnamed: Vec<(&str, usize)> = phases
        .iter()
        .flat_map(|phase| phase.items.clone().map(move |index| (index, phase.section)))
        .filter(|&(index, _)| own(index).is_none())
        .map(|(index, section)| (marked[index].text.as_str(), section))
        .collect();
    let phase_key = |section| {
        doc.ancestry(section)
            .map(|section| heading_status::name_key(&doc.sections()[section].title))
            .collect()
    };
    let mut derived = ids::derive(&unnamed, phase_key).into_iter();
    let label = |(index, marked): (usize, &Checkbox)| {
        let id_length = leading[index]
            .filter(|leading| !leading.rest.is_empty())
            .map_or(0, |leading| marked.text.len() - leading.rest.len());
        match own(index) {
            Some(own) => (own.id.to_owned(), own.rest.to_owned(), id_length),
            None => (derived.next().unwrap_or_default(), marked.text.clone(), id_length),
        }
    };
    marked.iter().enumerate().map(label).collect()
}
