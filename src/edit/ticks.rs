//! Setting the state of items, and keeping the context file's boxes in step.

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;

use super::select::{self, Ids, Phases};
use super::{Editor, quote, require_text};
use crate::error::fail;
use crate::markdown::{Document, inline, literal};
use crate::task::items::MarkStyle;
use crate::task::{Effect, Item, NewItem, Role, State, ids};
use crate::text;

impl Editor<'_> {
    pub(super) fn set_state(&mut self, typed: &str, state: State) -> Result<()> {
        require_text(typed, "the item")?;
        let chosen = select::items(&self.task, typed, state)?;
        self.set_states(chosen.into_iter().map(|index| (index, state)).collect())
    }

    /// Gives one state to the items with these ids in one edit. Where any text is not an id, the item that it names may
    /// depend on the ticks before it, so each is taken in turn.
    pub(super) fn set_state_of_all(&mut self, typed: &[&str], state: State) -> Result<()> {
        let known_ids = Ids::new(&self.task.checklist.items);
        let wanted: Option<BTreeMap<usize, State>> =
            typed.iter().map(|id| Some((known_ids.find(id)?, state))).collect();
        if let Some(wanted) = wanted {
            return self.set_states(wanted);
        }
        self.count_steps(typed.len() - 1)?;
        typed.iter().try_for_each(|item| self.set_state(item, state))
    }

    fn set_states(&mut self, mut wanted: BTreeMap<usize, State>) -> Result<()> {
        let items = &self.task.checklist.items;
        // A dropped item leaves nothing to look at, and its check would keep the task unfinished.
        for (index, item) in items
            .iter()
            .enumerate()
            .filter(|(_, item)| item.bare_text() == super::add::VISUAL_CHECK)
        {
            if !item.state.is_closed()
                && item
                    .parent
                    .is_some_and(|parent| wanted.get(&parent) == Some(&State::Dropped))
            {
                wanted.entry(index).or_insert(State::Dropped);
            }
        }
        wanted.retain(|&index, state| items[index].state != *state || items[index].source.state != *state);
        if wanted.is_empty() {
            return Ok(());
        }
        self.copy_list_to_tasks_file()?;
        let (checklist, tasks, context) = (&self.task.checklist, self.doc(Role::Tasks), self.doc(Role::Context));
        let (mut own, mut twins, mut lines) = (Vec::new(), Vec::new(), Vec::new());
        for (&index, &state) in &wanted {
            let item = &checklist.items[index];
            own.extend(if item.source.state == state {
                Vec::new()
            } else {
                item.source.set(tasks, state)
            });
            lines.push(Effect::StateSet {
                item: item.label(),
                state,
            });
            lines.extend(replaced_status(tasks, item));
        }
        for echo in &checklist.context_boxes {
            let state = echo
                .twin_of
                .and_then(|index| wanted.get(&index))
                .filter(|&&state| state != echo.source.state);
            twins.extend(state.into_iter().flat_map(|&state| echo.source.set(context, state)));
        }
        let expected: Vec<_> = checklist
            .items
            .iter()
            .enumerate()
            .map(|(index, item)| *wanted.get(&index).unwrap_or(&item.source.state))
            .collect();
        self.receipt.effects.append(&mut lines);
        self.edit(Role::Tasks, own)?;
        self.edit_undated(Role::Context, twins)?;
        self.verify(expected.into_iter())
    }

    /// Writes "done in either" to both files, and sets each mirror to its phase's state.
    pub(super) fn merge_state(&mut self) -> Result<()> {
        let (checklist, tasks, context) = (&self.task.checklist, self.doc(Role::Tasks), self.doc(Role::Context));
        let (mut own, mut echoed, mut lines) = (Vec::new(), Vec::new(), Vec::new());
        for item in checklist.items.iter().filter(|item| item.state != item.source.state) {
            own.extend(item.source.set(tasks, item.state));
            lines.push(Effect::TickMerged { item: item.label() });
            lines.extend(replaced_status(tasks, item));
        }
        for echo in checklist.context_boxes.iter().filter(|echo| echo.lags()) {
            echoed.extend(
                echo.source
                    .set(context, if echo.done { State::Done } else { State::Open }),
            );
            lines.push(Effect::ContextBoxSet {
                text: echo.source.text.clone(),
                is_ticked: echo.done,
            });
        }
        let expected: Vec<_> = checklist.items.iter().map(|item| item.state).collect();
        self.receipt.effects.append(&mut lines);
        self.edit(Role::Tasks, own)?;
        self.edit_undated(Role::Context, echoed)?;
        self.verify(expected.into_iter())
    }

    /// Copies a list that stands in from another file into the tasks file, so that it can be changed.
    pub(super) fn copy_list_to_tasks_file(&mut self) -> Result<()> {
        let checklist = &self.task.checklist;
        let Some(source) = self.task.list_file().filter(|_| checklist.role != Role::Tasks) else {
            return Ok(());
        };
        let (mut copy, mut depths) = (String::new(), Vec::new());
        for phase in &checklist.phases {
            let named = !phase.name.is_empty() && !source.doc.is_title(phase.section);
            copy.push_str(&format!(
                "\n## {}\n\n",
                if named {
                    literal::line(&phase.name)
                } else {
                    super::add::DEFAULT_PHASE.to_owned()
                }
            ));
            for item in checklist.items_of(phase) {
                depths.push(item.parent.map_or(0, |parent| depths[parent] + 1));
                let indent = "  ".repeat(depths[depths.len() - 1]);
                copy.push_str(&format!(
                    "{indent}- [{}] {}\n",
                    item.state.mark(),
                    literal::line(&item.source.text)
                ));
            }
        }
        let expected: Vec<_> = checklist.items.iter().map(|item| item.state).collect();
        self.receipt.effects.push(Effect::ChecklistCopied {
            from_file: source.name().to_owned(),
        });
        self.require(Role::Tasks);
        let tasks = self.doc(Role::Tasks);
        self.edit(
            Role::Tasks,
            vec![tasks.insert_after(tasks.content_end(), copy.trim(), true)],
        )?;
        // A copy that is not read as a list leaves the original standing in, with the very same states.
        if self.task.checklist.role == Role::Tasks {
            self.verify(expected.into_iter())
        } else {
            Err(self.misread())
        }
    }

    pub(super) fn merge_boxes(&mut self, boxes: &[NewItem]) -> Result<()> {
        let (mut wanted, mut new, mut warnings) = (BTreeMap::new(), Vec::new(), Vec::new());
        let matcher = Matcher::new(self);
        for written in boxes {
            match matcher.find(written)? {
                Match::Item(index) => {
                    let item = &self.task.checklist.items[index];
                    let state = item.state;
                    warnings.extend(doubt(item, written).map(Into::into));
                    if written.state == State::Done || written.state != State::Open && !state.is_closed() {
                        wanted.insert(index, written.state);
                    }
                }
                Match::Mirror => {}
                Match::New(text) => new.push(NewItem {
                    text,
                    ..written.clone()
                }),
            }
        }
        self.receipt.warnings.append(&mut warnings);
        self.set_states(wanted)?;
        self.add(&new)
    }
}

/// The receipt's line for a status cell in someone's own words, which a new state overwrites.
fn replaced_status(tasks: &Document, item: &Item) -> Option<Effect> {
    let old = tasks.slice(&item.source.mark);
    let is_own_words = item.source.style == MarkStyle::Word
        && old.contains(char::is_alphanumeric)
        && State::of_words(old.trim_start_matches(|c: char| !c.is_alphanumeric())).is_none();
    is_own_words.then(|| Effect::StatusCellReplaced {
        item_id: item.id.clone(),
        old_text: old.to_owned(),
    })
}

/// A warning where a note's checkbox may mean something other than the item that it matched.
fn doubt(item: &Item, written: &NewItem) -> Option<String> {
    let text = inline::plain(&written.text);
    let after_id = ids::leading(&text)
        .map(|leading| leading.rest)
        .or(text.strip_prefix(&item.id));
    let said = after_id.unwrap_or(&text).trim_start_matches([':', '.', ' ']);
    let agrees = said.is_empty() || select::is_quote_of(said, &item.source.text) || text::key(&text) == item.key();
    if written.state == State::Open && item.state.is_closed() {
        Some(format!(
            "{} is {} and stays so; see --reopen, or --add with --phase",
            item.label(),
            item.state.word()
        ))
    } else if written.state != State::Open && !agrees {
        Some(format!(
            "{} was taken for {} by its id, and its words were not saved; if it is other work, undo and use --add",
            quote(&text),
            item.label()
        ))
    } else {
        None
    }
}

enum Match {
    Item(usize),
    /// It has a phase's name, and never feeds back.
    Mirror,
    New(String),
}

/// Finds the item that a note's checkbox means.
struct Matcher<'a> {
    editor: &'a Editor<'a>,
    phases: Phases<'a>,
    known_ids: Ids<'a>,
    by_text: HashMap<String, Vec<usize>>,
}

impl<'a> Matcher<'a> {
    fn new(editor: &'a Editor<'a>) -> Self {
        let checklist = &editor.task.checklist;
        let mut by_text: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, item) in checklist.items.iter().enumerate() {
            by_text.entry(item.key()).or_default().push(index);
        }
        let known_ids = Ids::new(&checklist.items);
        Self {
            editor,
            phases: Phases::new(&editor.task, editor.doc(checklist.role)),
            known_ids,
            by_text,
        }
    }

    fn find(&self, written: &NewItem) -> Result<Match> {
        let (task, text) = (&self.editor.task, inline::plain(&written.text));
        let items = &task.checklist.items;
        let first_word = text.split_once(' ').unwrap_or((&text, ""));
        let (id, rest) = ids::leading(&text).map_or(first_word, |leading| (leading.id, leading.rest));
        let with_id = self.known_ids.find_exact(id);
        let has_id = with_id.is_some() || ids::leading(&text).is_some_and(|leading| !leading.doubtful);
        let with_text = self.by_text.get(&text::key(&text)).or(self
            .by_text
            .get(&text::key(rest))
            .filter(|_| has_id && !rest.is_empty()));
        match (with_id, with_text) {
            (Some(index), Some(same)) if !same.contains(&index) => {
                // An open box changes no item, so its words count and a clash of numbers does no harm.
                if written.state == State::Open {
                    self.among(same, written)
                } else {
                    Err(select::ambiguous(task, &text, &[index, same[0]]))
                }
            }
            // The writer numbered a new item, and that number is taken.
            (Some(index), None)
                if written.state == State::Open
                    && !rest.is_empty()
                    && !select::is_quote_of(rest, &items[index].text) =>
            {
                Ok(Match::New(rest.to_owned()))
            }
            (Some(index), _) => Ok(Match::Item(index)),
            (None, Some(same)) => self.among(same, written),
            (None, None) if rest.is_empty() && self.known_ids.is_id(id) => match self.known_ids.find(id) {
                Some(index) => Ok(Match::Item(index)),
                None => select::items(task, id, written.state).map(|found| Match::Item(found[0])),
            },
            (None, None) if self.is_phase(&text) => Ok(Match::Mirror),
            (None, None) if text.is_empty() => Err(fail(
                "the note has a checkbox with no text",
                "give it an item's id or text",
            )),
            (None, None) => Ok(Match::New(written.text.clone())),
        }
    }

    fn is_phase(&self, text: &str) -> bool {
        let sections = self.editor.doc(self.editor.task.checklist.role).sections();
        let name = crate::task::heading_status::name_key;
        self.phases
            .find(text)
            .ok()
            .flatten()
            .is_some_and(|section| name(&sections[section].title) == name(text))
    }

    /// Of the items with the box's text, the one in the phase that its heading names.
    fn among(&self, same: &[usize], written: &NewItem) -> Result<Match> {
        let checklist = &self.editor.task.checklist;
        let section = written.phase.as_deref().map(|name| self.phases.find(name)).transpose();
        // An open box under another phase is more work of the same name. Any other heading may be just a remark.
        let is_numbered = written.phase.as_deref().and_then(ids::leading).is_some();
        let opens_in_phase = written.state == State::Open
            && section
                .as_ref()
                .is_ok_and(|section| is_numbered || section.flatten().is_some());
        if let ([only], false) = (same, opens_in_phase) {
            return Ok(Match::Item(*only));
        }
        let section = section?.flatten();
        let sections = self.editor.doc(checklist.role).sections();
        let section_of = |index: &usize| checklist.phases[checklist.items[*index].phase].section;
        let here = |section: usize| {
            &same[same.partition_point(|index| section_of(index) < section)
                ..same.partition_point(|index| section_of(index) < sections[section].nested.end)]
        };
        match section.map(here) {
            Some([only]) => Ok(Match::Item(*only)),
            Some([]) => Ok(Match::New(written.text.clone())),
            None if opens_in_phase => Ok(Match::New(written.text.clone())),
            _ if written.state == State::Open => Ok(Match::Item(same[0])),
            _ => Err(select::ambiguous(&self.editor.task, &written.text, same)),
        }
    }
}
