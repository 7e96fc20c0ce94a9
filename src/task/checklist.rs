//! A task's checklist: its items and phases, with state merged across the files.

use std::collections::HashMap;

use enum_map::EnumMap;

use super::context_boxes::{self, ContextBox};
use super::heading_status::{self, HeadingStatus};
use super::ids::{self, IdPrefix, Pin, UnnamedItem};
use super::items::{self, Checkbox, Counts, Item};
use super::phases::{self, Phase};
use super::{Conventions, Role, State, TaskFile};
use crate::markdown::Document;
use crate::vocabulary;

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
    /// The items of the first file that has any.
    pub(super) fn new(files: &EnumMap<Role, Option<TaskFile>>, conventions: Conventions) -> Self {
        for role in [Role::Tasks, Role::Context, Role::Plan] {
            let Some(file) = &files[role] else { continue };
            // The boxes in another workflow's spec are criteria, and its tool has yet to write the steps.
            if role != Role::Tasks && conventions.is_foreign() {
                continue;
            }
            let mut checklist = Self::read(&file.doc, role, conventions);
            if checklist.items.is_empty() {
                continue;
            }
            if role == Role::Tasks
                && let Some(context) = &files[Role::Context]
            {
                checklist.context_boxes = context_boxes::merge(&mut checklist.items, &file.doc, &context.doc);
            }
            return checklist;
        }
        Self {
            role: Role::Tasks,
            items: Vec::new(),
            phases: Vec::new(),
            context_boxes: Vec::new(),
        }
    }

    /// The items of one file by itself.
    pub fn read(doc: &Document, role: Role, conventions: Conventions) -> Self {
        let mut checkboxes = if role == Role::Tasks {
            items::all(doc, conventions.marks)
        } else {
            items::boxes(doc)
        };
        if conventions.is_foreign() {
            items::foreign::reread(doc, &mut checkboxes, conventions);
        }
        let phases = phases::group(doc, &checkboxes);
        let names = name_items(doc, &checkboxes, &phases);
        let mut items = Vec::with_capacity(checkboxes.len());
        let mut phase = 0;
        for (source, mut name) in checkboxes.into_iter().zip(names) {
            if conventions.has_tags {
                name.prefix_length += items::foreign::tags_length(&source.text[name.prefix_length..]);
            }
            if items.len() == phases[phase].items.end {
                phase += 1;
            }
            items.push(Item {
                id: name.id,
                text: source.text[name.text_start..].to_owned(),
                state: source.state,
                phase,
                parent: None,
                not_work: None,
                source,
                prefix_length: name.prefix_length,
            });
        }
        set_parents(doc, &mut items);
        items::not_work::mark(doc, &mut items);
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
        const MAX_LEVELS: usize = 8;
        if self.phases[item.phase].heading_status(doc) == HeadingStatus::SetAside {
            return true;
        }
        let item_and_parents = std::iter::successors(Some(item), |item| Some(&self.items[item.parent?]));
        item_and_parents
            .take(MAX_LEVELS)
            .any(|item| vocabulary::is_set_aside(&item.text) || items::foreign::is_optional(doc, &item.source))
    }

    /// Whether the phase calls itself complete. A bare ✅ counts only if something beneath it is done.
    pub fn is_marked_complete(&self, doc: &Document, phase: &Phase) -> bool {
        match phase.heading_status(doc) {
            HeadingStatus::Complete => true,
            HeadingStatus::Ticked => self.items_of(phase).iter().any(|item| item.state == State::Done),
            HeadingStatus::None | HeadingStatus::SetAside => false,
        }
    }
}

/// Gives each item the nearest item that it is nested in, through any plain bullets between them.
fn set_parents(doc: &Document, items: &mut [Item]) {
    // For each block so far, the nearest item among that block and those around it.
    let mut nearest_item: Vec<Option<usize>> = Vec::with_capacity(doc.blocks().len());
    for (index, item) in items.iter_mut().enumerate() {
        for block in &doc.blocks()[nearest_item.len()..=item.source.block] {
            nearest_item.push(block.parent.and_then(|parent| nearest_item[parent]));
        }
        item.parent = nearest_item[item.source.block];
        nearest_item[item.source.block] = Some(index);
    }
}

#[derive(Default)]
struct ItemName {
    id: String,
    /// Where the text to show starts: after the leading ID if that is the item's id.
    text_start: usize,
    /// As in `Item`.
    prefix_length: usize,
}

/// An item's id is its leading ID if no other item has the same, and is otherwise derived from its text.
fn name_items(doc: &Document, checkboxes: &[Checkbox], phases: &[Phase]) -> Vec<ItemName> {
    let prefixes = ids::leading_all(checkboxes.iter().map(|checkbox| checkbox.text.as_str()));
    let uses = count_uses(&prefixes);
    let mut names = Vec::with_capacity(checkboxes.len());
    let mut unnamed = Vec::new();
    for phase in phases {
        for index in phase.items.clone() {
            let text = &checkboxes[index].text;
            let mut name = ItemName::default();
            if let Some(prefix) = prefixes[index] {
                let length = text.len() - prefix.rest.len();
                if !prefix.rest.is_empty() {
                    name.prefix_length = length;
                }
                if uses[prefix.id] == 1 {
                    name.id = prefix.id.to_owned();
                    name.text_start = length;
                }
            }
            if name.id.is_empty() {
                let source = doc.slice(&doc.blocks()[checkboxes[index].block].text);
                unnamed.push(UnnamedItem {
                    text,
                    section: phase.section,
                    pinned_id: Pin::find(source).map(|pin| pin.id),
                });
            }
            names.push(name);
        }
    }
    let derived = ids::derive(&unnamed, |section| section_key(doc, section));
    for (name, id) in names.iter_mut().filter(|name| name.id.is_empty()).zip(derived) {
        name.id = id;
    }
    names
}

fn count_uses<'a>(prefixes: &[Option<IdPrefix<'a>>]) -> HashMap<&'a str, usize> {
    let mut uses = HashMap::with_capacity(prefixes.iter().flatten().count());
    for prefix in prefixes.iter().flatten() {
        *uses.entry(prefix.id).or_default() += 1;
    }
    uses
}

/// Names a section by its heading and those above it, apart from what they say about progress.
fn section_key(doc: &Document, section: usize) -> String {
    doc.ancestry(section)
        .map(|section| heading_status::name_key(&doc.sections()[section].title))
        .collect()
}
