//! A note's checkboxes: each sets the state of the item that it names, or becomes a new item.

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;

use super::insert::Insertion;
use super::phases::PhaseNames;
use super::select::{self, ItemIds};
use super::spot::family;
use super::state::NewStates;
use crate::advice::{Advice, Argument, advice};
use crate::edit::Editor;
use crate::edit::phrases::is_quote_of;
use crate::error::ErrorKind;
use crate::markdown::{Document, inline};
use crate::task::heading_status::name_key;
use crate::task::{Item, NewItem, Relation, State, Task, ids};
use crate::text::{self, quote};

impl Editor<'_> {
    pub(in crate::edit) fn apply_boxes(&mut self, boxes: &[NewItem]) -> Result<()> {
        let matcher = BoxMatcher::new(&self.task, self.doc(self.task.checklist.role));
        let mut new_states = NewStates::new();
        let mut new_items = Vec::new();
        let mut children: BTreeMap<usize, Vec<NewItem>> = BTreeMap::new();
        let mut warnings = Vec::new();
        // The boxes that the next one may be nested in.
        let mut outer_boxes: Vec<OuterBox> = Vec::new();
        for checkbox in boxes {
            outer_boxes.retain(|outer| outer.depth < checkbox.depth);
            let parent = outer_boxes.last();
            let mut this_box = OuterBox {
                depth: checkbox.depth,
                is_new: false,
                known_item: parent.and_then(|outer| outer.known_item),
            };
            let new_text = match matcher.meaning_within(parent, checkbox)? {
                BoxMeaning::Item(index) => {
                    let item = &self.task.checklist.items[index];
                    warnings.extend(mismatch_warning(item, checkbox));
                    if may_set_state(item.state, checkbox.state) {
                        new_states.insert(index, checkbox.state);
                    }
                    this_box.known_item = matcher.can_have_children(index).then_some(index);
                    None
                }
                BoxMeaning::Phase => None,
                BoxMeaning::NewItem(text) => Some(text),
                BoxMeaning::TakenId { owner, words } => {
                    warnings.push(taken_id_warning(&self.task.checklist.items[owner], &words));
                    Some(words)
                }
            };
            if let Some(text) = new_text {
                this_box.is_new = true;
                let list = match this_box.known_item {
                    Some(parent) => children.entry(parent).or_default(),
                    None => &mut new_items,
                };
                list.push(NewItem {
                    text,
                    ..checkbox.clone()
                });
            }
            outer_boxes.push(this_box);
        }
        self.receipt.warnings.extend(warnings);
        self.set_states(new_states)?;
        let insertions = children.into_iter().map(|(anchor, items)| Insertion { anchor, items });
        self.insert(Relation::Under, insertions.collect())?;
        self.add_items(&new_items)
    }
}

/// A note's box that others are nested in.
struct OuterBox {
    depth: usize,
    is_new: bool,
    /// The item of the checklist that this box names, or else that the nearest box around it names.
    known_item: Option<usize>,
}

fn taken_id_warning(owner: &Item, words: &str) -> Advice {
    advice![
        format!("{} has other words, so {} is a new item; ", owner.label(), quote(words)),
        "to reword an item, undo and use ",
        Argument::Flag("edit"),
    ]
}

/// Whether `words` are the item's own with a remark after them.
fn starts_with_item(words: &str, item: &Item) -> bool {
    let key = text::key(words);
    key.starts_with(&item.key()) && text::has_phrase(&key, &item.key())
}

/// Either the id or the words may be the slip, and a write does not guess.
fn other_words_error(item: &Item, typed: &str) -> anyhow::Error {
    ErrorKind::Ambiguous.error(
        format!("{} has the id of {}, but other words", quote(typed), item.label()),
        advice![
            "nothing was written; give the id alone to mean that item, or the words alone to add new work. ",
            Argument::Flag("edit"),
            " rewords an item",
        ],
    )
}

/// A note may be a stale copy of the checklist, so none of its boxes reopens an item.
fn may_set_state(current: State, in_note: State) -> bool {
    match in_note {
        State::Done => true,
        State::Open => false,
        State::Doing | State::Blocked | State::Dropped => !current.is_closed(),
    }
}

/// A warning where a note's checkbox may mean something other than the item that it matched.
fn mismatch_warning(item: &Item, checkbox: &NewItem) -> Option<Advice> {
    if checkbox.state == State::Open {
        if !item.state.is_closed() {
            return None;
        }
        return Some(advice![
            format!("{} is {} and stays so; see ", item.label(), item.state.word()),
            Argument::Flag("reopen"),
            ", or ",
            Argument::Flag("add"),
            " with ",
            Argument::Flag("phase"),
        ]);
    }
    let text = inline::plain(&checkbox.text);
    let after_id = match ids::leading(&text) {
        Some(prefix) => prefix.rest,
        None => text.strip_prefix(&item.id).unwrap_or(&text),
    };
    let words = after_id.trim_start_matches([':', '.', ' ']);
    if words.is_empty() || is_quote_of(words, &item.source.text) || text::key(&text) == item.key() {
        return None;
    }
    Some(advice![
        format!("{} was taken for {} by its id, ", quote(&text), item.label()),
        "and its further words were not saved; if it is other work, undo and use ",
        Argument::Flag("add"),
        ", and to reword it use ",
        Argument::Flag("edit"),
    ])
}

enum BoxMeaning {
    /// The item with this index.
    Item(usize),
    /// A whole phase. Its state comes from its items, so the box changes nothing.
    Phase,
    /// An item to add, with this text.
    NewItem(String),
    /// An item to add, which the writer gave the id of the item `owner`.
    TakenId { owner: usize, words: String },
}

/// Finds what a note's checkbox means.
struct BoxMatcher<'a> {
    task: &'a Task,
    /// The file that the checklist is in.
    doc: &'a Document,
    phases: PhaseNames<'a>,
    known_ids: ItemIds<'a>,
    /// The indexes of the items with each key, in order.
    by_key: HashMap<String, Vec<usize>>,
}

impl<'a> BoxMatcher<'a> {
    fn new(task: &'a Task, doc: &'a Document) -> Self {
        let items = &task.checklist.items;
        let mut by_key: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, item) in items.iter().enumerate() {
            by_key.entry(item.key()).or_default().push(index);
        }
        Self {
            task,
            doc,
            phases: PhaseNames::new(task, doc),
            known_ids: ItemIds::new(items),
            by_key,
        }
    }

    fn can_have_children(&self, index: usize) -> bool {
        self.doc.blocks()[self.task.checklist.items[index].source.block].is_bullet()
    }

    /// Many items have a child such as "Tests", so a nested box goes by its parent before it goes by its words alone.
    fn meaning_within(&self, parent: Option<&OuterBox>, checkbox: &NewItem) -> Result<BoxMeaning> {
        let key = text::key(&inline::plain(&checkbox.text));
        let (Some(parent), Some(same_text)) = (parent, self.by_key.get(&key)) else {
            return self.meaning_of(checkbox);
        };
        let items = &self.task.checklist.items;
        if !parent.is_new {
            let Some(known) = parent.known_item else {
                return self.meaning_of(checkbox);
            };
            let later = &same_text[same_text.partition_point(|&index| index <= known)..];
            let family_end = family(self.doc, items, known).end;
            let mut within = later.iter().take_while(|&&index| index < family_end);
            if let Some(&child) = within.find(|&&index| items[index].parent == Some(known)) {
                return Ok(BoxMeaning::Item(child));
            }
            if later.first().is_some_and(|&index| index < family_end) {
                return self.meaning_of(checkbox);
            }
        }
        if checkbox.state == State::Open && items[same_text[0]].parent.is_some() {
            return Ok(BoxMeaning::NewItem(checkbox.text.clone()));
        }
        self.meaning_of(checkbox)
    }

    fn meaning_of(&self, checkbox: &NewItem) -> Result<BoxMeaning> {
        let text = inline::plain(&checkbox.text);
        let is_open = checkbox.state == State::Open;
        // A derived id has no digits, so the first word of any text may be one.
        let prefix = ids::leading(&text);
        let (id, words) = match prefix {
            Some(prefix) => (prefix.id, prefix.rest),
            None => text.split_once(' ').unwrap_or((&text, "")),
        };
        let with_id = self.known_ids.find_exact(id);
        let starts_with_id = with_id.is_some() || prefix.is_some_and(|prefix| !prefix.doubtful);
        let mut with_text = self.by_key.get(&text::key(&text));
        if with_text.is_none() && starts_with_id && !words.is_empty() {
            with_text = self.by_key.get(&text::key(words));
        }

        match (with_id, with_text) {
            (Some(index), Some(same_text)) if same_text.contains(&index) => Ok(BoxMeaning::Item(index)),
            // The id and the words name different items. Only an open box, which changes neither, goes by its words.
            (Some(index), Some(same_text)) if !is_open => {
                Err(select::ambiguous_error(self.task, &text, &[index, same_text[0]]))
            }
            (_, Some(same_text)) => self.choose_by_phase(same_text, checkbox),
            (Some(index), None) => {
                let item = &self.task.checklist.items[index];
                if is_open && !words.is_empty() && !is_quote_of(words, &item.text) {
                    // The writer numbered a new item, and that number is taken.
                    Ok(BoxMeaning::TakenId {
                        owner: index,
                        words: words.to_owned(),
                    })
                } else if words.is_empty() || is_quote_of(words, &item.text) || starts_with_item(words, item) {
                    Ok(BoxMeaning::Item(index))
                } else {
                    Err(other_words_error(item, &text))
                }
            }
            (None, None) if words.is_empty() && self.known_ids.is_meant_as_id(id) => match self.known_ids.find(id) {
                Some(index) => Ok(BoxMeaning::Item(index)),
                None => Ok(BoxMeaning::Item(select::items(self.task, id, checkbox.state)?[0])),
            },
            (None, None) if self.is_phase_title(&text) => Ok(BoxMeaning::Phase),
            (None, None) if text.is_empty() => {
                Err(ErrorKind::BadInput.error("the note has a checkbox with no text", "give it an item's id or text"))
            }
            (None, None) => Ok(BoxMeaning::NewItem(checkbox.text.clone())),
        }
    }

    fn is_phase_title(&self, text: &str) -> bool {
        match self.phases.find(text) {
            Ok(Some(section)) => name_key(&self.doc.sections()[section].title) == name_key(text),
            Ok(None) | Err(_) => false,
        }
    }

    /// Of the items with the box's text, the one in the phase that the box's heading names.
    fn choose_by_phase(&self, same_text: &[usize], checkbox: &NewItem) -> Result<BoxMeaning> {
        let is_open = checkbox.state == State::Open;
        let heading = checkbox.phase.as_deref();
        let section = heading.map_or(Ok(None), |heading| self.phases.find(heading));
        let is_under_phase = match section {
            Ok(Some(_)) => true,
            Ok(None) => heading.and_then(ids::leading).is_some(),
            Err(_) => false,
        };
        // An open box under another phase is more work of the same name. Any other heading may be just a remark.
        let may_be_new_work = is_open && is_under_phase;
        if let [only] = same_text
            && !may_be_new_work
        {
            return Ok(BoxMeaning::Item(*only));
        }
        match section?.map(|section| self.within_section(same_text, section)) {
            Some([only]) => Ok(BoxMeaning::Item(*only)),
            Some([]) => Ok(BoxMeaning::NewItem(checkbox.text.clone())),
            None if may_be_new_work => Ok(BoxMeaning::NewItem(checkbox.text.clone())),
            _ if is_open => Ok(BoxMeaning::Item(same_text[0])),
            _ => Err(select::ambiguous_error(self.task, &checkbox.text, same_text)),
        }
    }

    /// Those of `items`, which are in file order, that are in the section or its subsections.
    fn within_section<'i>(&self, items: &'i [usize], section: usize) -> &'i [usize] {
        let checklist = &self.task.checklist;
        let section_of = |index: usize| checklist.phases[checklist.items[index].phase].section;
        let next_outside = self.doc.sections()[section].nested.end;
        let start = items.partition_point(|&index| section_of(index) < section);
        let end = items.partition_point(|&index| section_of(index) < next_outside);
        &items[start..end]
    }
}
