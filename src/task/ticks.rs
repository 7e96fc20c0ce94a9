//! Whether the work that a note names, by id or by its words, is closed.

use std::cell::OnceCell;
use std::collections::HashMap;

use super::heading_status::HeadingStatus;
use super::mentions::{self, Mention};
use super::{Item, Role, State, Task, ids};
use crate::markdown::{Document, inline};
use crate::text;
use crate::vocabulary::item_words::{BESIDE_COMPLETE, DONE};
use crate::vocabulary::note_words::{PREPARATION, START};
use crate::vocabulary::{clauses, id_prefix};

/// A text repeats an item if it starts with the item's words, and they are at least this many and half of the text.
const MIN_REPEATED_WORDS: usize = 3;
/// A longer text repeats no item by its start alone.
const MAX_COMPARED_WORDS: usize = 24;
/// A word of this many bytes that a text shares with an item shows that a number beside it is that item's id.
const MIN_TELLING_BYTES: usize = 5;
const MAX_STATUS_LINE_BYTES: usize = 200;

/// An item, or a heading over items.
#[derive(Clone, Debug)]
pub struct NamedWork {
    /// Such as `1.2` or `phase 2`.
    pub name: String,
    pub is_closed: bool,
    pub is_heading: bool,
}

#[derive(Clone, Copy)]
struct Work<'a> {
    is_closed: bool,
    /// None for a heading.
    item: Option<&'a Item>,
}

/// Both tables are built on first use, since many tasks have no note that needs them.
pub struct Ticks<'a> {
    task: &'a Task,
    by_name: OnceCell<HashMap<String, Work<'a>>>,
    by_key: OnceCell<HashMap<String, Work<'a>>>,
}

impl<'a> Ticks<'a> {
    pub fn new(task: &'a Task) -> Self {
        Self {
            task,
            by_name: OnceCell::new(),
            by_key: OnceCell::new(),
        }
    }

    /// Whether anything more than preparation is done.
    pub fn has_work_begun(&self) -> bool {
        let is_work = |item: &Item| item.state == State::Done && !PREPARATION.occurs_in(&item.key());
        self.task.checklist.items.iter().any(is_work)
    }

    /// The work that a plain text names or repeats. A phase that the checklist lacks counts as open.
    pub fn named_in(&self, text: &str) -> Vec<NamedWork> {
        let mut named: Vec<NamedWork> = mentions::find(text)
            .iter()
            .filter_map(|mention| self.resolve(mention, text))
            .collect();
        for word in text.split([' ', '`', ',', '.', '(', ')']) {
            if ids::looks_derived(word)
                && let Some(work) = self.by_name().get(word)
            {
                named.push(work.named(word));
            }
        }
        named.extend(self.repeated_by(text));
        named
    }

    /// The item whose words a plain text repeats.
    pub fn repeated_by(&self, text: &str) -> Option<NamedWork> {
        let key = key_without_id(text);
        let after_verb = match key.split_once(' ') {
            Some((verb, rest)) if START.is(verb) => self.by_start_of(rest),
            _ => None,
        };
        let work = self.by_start_of(&key).or(after_verb)?;
        Some(work.named(&work.item?.id.to_lowercase()))
    }

    /// Whether a plain text has the words of a closed item, and no others.
    pub fn is_copy_of_closed_item(&self, text: &str) -> bool {
        let work = self.by_key().get(&key_without_id(text));
        work.is_some_and(|work| work.is_closed)
    }

    /// The work that a mention is the name of, if the checklist has it.
    pub fn look_up(&self, mention: &Mention) -> Option<NamedWork> {
        Some(self.work_of(mention)?.named(&mention.name()))
    }

    fn work_of(&self, mention: &Mention) -> Option<Work<'a>> {
        let by_name = self.by_name();
        match by_name.get(&mention.name()) {
            None if mention.stands_alone() || mention.word == Some("task") => by_name.get(&mention.number).copied(),
            found => found.copied(),
        }
    }

    fn resolve(&self, mention: &Mention, text: &str) -> Option<NamedWork> {
        let Some(work) = self.work_of(mention).or_else(|| self.item_called_a_step(mention, text)) else {
            let unknown = Work {
                is_closed: false,
                item: None,
            };
            return mention.word.map(|_| unknown.named(&mention.name()));
        };
        if mention.is_doubtful && work.is_closed && !work.item.is_some_and(|item| shares_a_word(item, text)) {
            return None;
        }
        Some(work.named(&mention.name()))
    }

    /// "Step 2" may be a step of the plan, so it names item 2 only if the text has a word of that item too.
    fn item_called_a_step(&self, mention: &Mention, text: &str) -> Option<Work<'a>> {
        let work = *self.by_name().get(&mention.number)?;
        (mention.word == Some("step") && shares_a_word(work.item?, text)).then_some(work)
    }

    fn by_start_of(&self, key: &str) -> Option<Work<'a>> {
        let by_key = self.by_key();
        if let Some(work) = by_key.get(key) {
            return Some(*work);
        }
        let word_ends: Vec<usize> = key.match_indices(' ').map(|(at, _)| at).collect();
        if word_ends.len() > MAX_COMPARED_WORDS {
            return None;
        }
        let long_enough = word_ends.iter().skip(MIN_REPEATED_WORDS - 1).rev();
        long_enough
            .filter(|&&end| 2 * end >= key.len())
            .find_map(|&end| by_key.get(&key[..end]).copied())
    }

    fn by_key(&self) -> &HashMap<String, Work<'a>> {
        self.by_key.get_or_init(|| index_by_key(self.task))
    }

    fn by_name(&self) -> &HashMap<String, Work<'a>> {
        self.by_name.get_or_init(|| index_by_name(self.task))
    }
}

impl Work<'_> {
    fn named(self, name: &str) -> NamedWork {
        NamedWork {
            name: name.to_owned(),
            is_closed: self.is_closed,
            is_heading: self.item.is_none(),
        }
    }
}

fn key_without_id(text: &str) -> String {
    match ids::leading(text) {
        Some(prefix) if !prefix.rest.is_empty() => text::key(prefix.rest),
        _ => text::key(text),
    }
}

fn shares_a_word(item: &Item, text: &str) -> bool {
    let key = text::key(text);
    let is_shared = |word: &str| word.len() >= MIN_TELLING_BYTES && text::has_phrase(&key, word);
    item.key().split(' ').any(is_shared)
}

/// What several pieces of work share is closed only if all of them are.
fn add<'a>(index: &mut HashMap<String, Work<'a>>, key: String, work: Work<'a>) {
    index.entry(key).or_insert(work).is_closed &= work.is_closed;
}

fn add_mention<'a>(index: &mut HashMap<String, Work<'a>>, mention: Mention, work: Work<'a>) {
    add(index, mention.name(), work);
    if mention.word.is_some() && mention.stands_alone() {
        add(index, mention.number, work);
    }
}

fn work_of_item(item: &Item) -> Work<'_> {
    Work {
        is_closed: item.state.is_closed(),
        item: Some(item),
    }
}

/// Each item under its key, and under those of the plain bullets nested in it.
fn index_by_key(task: &Task) -> HashMap<String, Work<'_>> {
    let mut index = HashMap::with_capacity(task.checklist.items.len());
    let Some(file) = task.list_file() else { return index };
    for item in &task.checklist.items {
        add(&mut index, item.key(), work_of_item(item));
        let following = file.doc.blocks()[item.source.block + 1..].iter();
        for detail in following.take_while(|block| block.parent == Some(item.source.block)) {
            if detail.is_bullet() && inline::box_mark(file.doc.slice(&detail.text)).is_none() {
                add(&mut index, text::key(&file.doc.plain(detail)), work_of_item(item));
            }
        }
    }
    index
}

fn index_by_name(task: &Task) -> HashMap<String, Work<'_>> {
    let mut index = HashMap::with_capacity(task.checklist.items.len());
    let Some(file) = task.list_file() else { return index };
    let checklist = &task.checklist;
    for item in &checklist.items {
        match item.leading_id().and_then(mentions::leading) {
            Some(mention) => add_mention(&mut index, mention, work_of_item(item)),
            None => add(&mut index, item.id.to_lowercase(), work_of_item(item)),
        }
    }
    for phase in &checklist.phases {
        let work = Work {
            is_closed: checklist.items_of(phase).iter().all(|item| is_behind(task, item)),
            item: None,
        };
        for section in file.doc.ancestry(phase.section) {
            if let Some(mention) = mentions::leading(&file.doc.sections()[section].title) {
                add_mention(&mut index, mention, work);
            }
        }
    }
    for (_, file) in task.files().filter(|(role, _)| *role != Role::Plan) {
        for mention in called_complete(&file.doc) {
            if let Some(work) = index.get_mut(&mention.name())
                && work.item.is_none()
            {
                work.is_closed = true;
            }
        }
    }
    index
}

/// Whether an item keeps no phase open: it is closed, is no work, or is a leftover that the work has moved beyond.
fn is_behind(task: &Task, item: &Item) -> bool {
    let is_next = || task.next_item().is_some_and(|next| next.id == item.id);
    !item.is_unfinished() || task.standing_of(item).is_leftover() && !is_next()
}

/// The phases that a line above a file's first section calls complete, as "Status: Phases 1 & 2 complete" does.
fn called_complete(doc: &Document) -> Vec<Mention> {
    let top = (0..doc.sections().len()).take_while(|&section| doc.ancestry(section).next().is_none());
    let blocks = top
        .flat_map(|section| doc.body(section))
        .filter(|block| block.is_prose());
    let mut found = Vec::new();
    for line in blocks.flat_map(|block| doc.lines_in(block.text.clone())) {
        if line.len() > MAX_STATUS_LINE_BYTES {
            continue;
        }
        let plain = inline::plain(doc.slice(&line));
        if HeadingStatus::of(&plain) == HeadingStatus::Complete {
            for clause in clauses(&plain).filter(|clause| only_says_complete(clause)) {
                found.extend(mentions::find(clause));
            }
        }
    }
    found
}

/// "Phase 2 complete" does, and "Phase 2 design complete" does not.
fn only_says_complete(clause: &str) -> bool {
    let key = text::key(clause);
    let is_expected = |word: &str| {
        word.bytes().all(|byte| byte.is_ascii_digit())
            || id_prefix::word_ending(word).is_some()
            || DONE.is(word)
            || BESIDE_COMPLETE.is(word)
    };
    DONE.occurs_in(&key) && key.split(' ').all(is_expected)
}
