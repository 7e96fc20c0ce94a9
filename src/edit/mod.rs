//! The editor: it turns each `Change` into verified edits of a task's files, and records their effects. Pure.

mod items;
mod lists;
mod notes;
mod phrases;
pub mod renaming;
mod status;
#[cfg(test)]
pub mod tests;

use std::sync::LazyLock;

use anyhow::{Context, Result};
use enum_map::EnumMap;
use jiff::ZonedDateTime;

use self::notes::Addition;
pub use self::notes::hypothesis_log;
use crate::error::ErrorKind;
use crate::markdown::{Document, Edit, literal};
use crate::task::{Change, Effect, Receipt, Role, State, Task, TaskFile};
use crate::vocabulary::{Topic, Vocabulary, dates};

/// How many steps one call may take. Each step reads the files again, so without a limit the cost would be quadratic.
const MAX_STEPS: usize = 500;

/// A task that is being changed in memory. `items/` and `notes/` add a method for each kind of change.
pub struct Editor<'a> {
    pub task: Task,
    pub receipt: Receipt,
    now: &'a ZonedDateTime,
    vocabulary: &'a Vocabulary,
    /// Where each role's file is made if it is missing.
    new_paths: EnumMap<Role, String>,
    /// Whether each file's `Last Updated` date is to be refreshed.
    needs_new_date: EnumMap<Role, bool>,
    /// The sections whose text this call has given.
    saved_topics: Vec<Topic>,
    /// The template's comments in the sections that were empty before this call.
    open_guidance: Vec<String>,
    /// The steps counted so far against `MAX_STEPS`.
    steps: usize,
}

impl<'a> Editor<'a> {
    /// `replaced` are the sections that the caller will give new text. A merge conflict anywhere else is refused.
    pub fn new(
        task: Task,
        replaced: &[Topic],
        new_paths: EnumMap<Role, String>,
        now: &'a ZonedDateTime,
        vocabulary: &'a Vocabulary,
    ) -> Result<Self> {
        let mut editor = Self {
            task,
            receipt: Receipt::default(),
            now,
            vocabulary,
            new_paths,
            needs_new_date: EnumMap::default(),
            saved_topics: Vec::new(),
            open_guidance: Vec::new(),
            steps: 0,
        };
        editor.open_guidance = editor.guidance_of_empty_sections();
        editor.settle_conflicts(replaced)?;
        Ok(editor)
    }

    pub fn apply(&mut self, change: &Change) -> Result<()> {
        match change {
            Change::SetState { item, state } => self.set_state(item, *state),
            Change::Add(items) => self.add_items(items),
            Change::AddBeside { items, anchor } => self.add_beside(items, anchor),
            Change::Reword { item, text } => self.reword(item, text),
            Change::Move { items, to } => self.move_items(items, to),
            Change::Block { item, reason } => self.block_because(item, reason),
            Change::Steps(steps) => self.add_steps(steps),
            Change::Boxes(boxes) => self.apply_boxes(boxes),
            Change::Replace { topic, text } => self.replace_section(*topic, text),
            Change::Append { heading, entries } => self.append(heading, entries),
            Change::RemoveNote(words) => self.remove_note(words),
            Change::Supersede { words, new_decisions } => self.supersede(words, new_decisions),
            Change::Hypothesis { text, findings } => self.log_hypothesis(text.as_deref(), findings),
            Change::RenamePaths(renames) => self.rename_paths(renames),
            Change::Pause(paused) => self.set_paused(*paused),
            Change::Reviewed => self.mark_reviewed(),
        }
    }

    /// Applies the changes in order. A run of notes, or of ticks by id, is one step however long it is.
    pub fn apply_all(&mut self, changes: &[Change]) -> Result<()> {
        let runs: Vec<&[Change]> = changes
            .chunk_by(|earlier, later| self.share_a_step(earlier, later))
            .collect();
        self.count_steps(runs.len())?;
        let before = self.states_by_id();
        for run in runs {
            self.apply_run(run)?;
        }
        self.record_still_to_do(&before)
    }

    /// Merges state across the files and refreshes the dates of those that changed.
    pub fn finish(mut self) -> Result<(Task, Receipt)> {
        self.merge_state_across_files()?;
        self.remove_ended_block_reasons()?;
        self.mark_saved_texts()?;
        self.remove_spent_guidance()?;
        for role in Role::ALL {
            if self.needs_new_date[role] {
                self.edit(role, dates::refresh(self.doc(role), self.now))?;
            }
        }
        Ok((self.task, self.receipt))
    }

    fn share_a_step(&self, earlier: &Change, later: &Change) -> bool {
        match (earlier, later) {
            (Change::SetState { state: first, .. }, Change::SetState { state: second, .. }) => first == second,
            _ => self.is_plain_addition(earlier) && self.is_plain_addition(later),
        }
    }

    /// Applies changes that share a step: either all set one state, or all append notes.
    fn apply_run(&mut self, run: &[Change]) -> Result<()> {
        let mut additions = Vec::new();
        let mut items = Vec::new();
        for change in run {
            match change {
                Change::Append { heading, entries } => additions.push(Addition { heading, entries }),
                Change::SetState { item, .. } => items.push(item.as_str()),
                _ => {}
            }
        }
        match run {
            [only] => self.apply(only),
            [Change::SetState { state, .. }, ..] => self.set_state_of_all(&items, *state),
            _ => self.append_all(&additions),
        }
    }

    /// Counts steps before they are taken, so that a call with too many is refused at once.
    fn count_steps(&mut self, steps: usize) -> Result<()> {
        self.steps += steps;
        if self.steps > MAX_STEPS {
            return Err(ErrorKind::OverLimit.error(
                format!("this call needs more than {MAX_STEPS} separate edits"),
                "nothing was written; spread its hypotheses, tables or flags over several calls",
            ));
        }
        Ok(())
    }

    /// A role's text. A missing file is empty until `create_if_missing` makes it.
    fn doc(&self, role: Role) -> &Document {
        static MISSING: LazyLock<Document> = LazyLock::new(|| Document::new(""));
        self.task.file(role).map_or(&MISSING, |file| &file.doc)
    }

    fn create_if_missing(&mut self, role: Role) {
        if self.task.file(role).is_some() {
            return;
        }
        let mut text = format!("# {}: {}\n", self.task.name, role.word());
        if role == Role::Context {
            text.push_str(&format!("\nLast Updated: {}\n", self.now.date()));
        }
        let file = TaskFile {
            path: self.new_paths[role].clone(),
            doc: Document::new(text),
        };
        self.task.set_file(role, file);
    }

    /// Edits a file, and has its date refreshed at the end.
    fn edit(&mut self, role: Role, edits: Vec<Edit>) -> Result<()> {
        let is_foreign_list = role == Role::Tasks && self.task.conventions.is_foreign();
        if !edits.is_empty() && !is_foreign_list {
            self.needs_new_date[role] = true;
        }
        self.edit_keeping_date(role, edits)
    }

    /// For an edit that only follows another file, since a needless timestamp makes branches conflict.
    fn edit_keeping_date(&mut self, role: Role, edits: Vec<Edit>) -> Result<()> {
        if !edits.is_empty()
            && let Some(file) = self.task.file(role)
        {
            let path = file.path.clone();
            let doc = file.doc.apply(edits).with_context(|| format!("cannot change {path}"))?;
            self.task.set_file(role, TaskFile { path, doc });
        }
        Ok(())
    }

    fn record(&mut self, effect: Effect) {
        self.receipt.effects.push(effect);
    }

    fn record_saved(&mut self, heading: &str) {
        self.record(Effect::NotesSaved {
            heading: heading.to_owned(),
        });
    }

    /// Each item's state as its own file has it, before any merging with the context file.
    fn written_states(&self) -> Vec<State> {
        let items = &self.task.checklist.items;
        items.iter().map(|item| item.source.state).collect()
    }

    /// Refuses unless the edited checklist reads back with these states.
    fn verify_states(&self, expected: &[State]) -> Result<()> {
        if self.written_states() != expected {
            return Err(self.misread_error());
        }
        Ok(())
    }

    fn misread_error(&self) -> anyhow::Error {
        let path = self.task.file(Role::Tasks).map_or("the tasks file", |file| &file.path);
        ErrorKind::BadInput.error(
            format!("cannot change {path}: its items would not read back as intended"),
            "nothing was written; reword the text, or make this change by hand",
        )
    }
}

/// Refuses a text that says nothing, as an unset shell variable does.
fn require_text(text: &str, purpose: &str) -> Result<()> {
    if literal::block(text).is_empty() {
        return Err(ErrorKind::BadInput.error(
            format!("the text for {purpose} is empty"),
            "nothing was written; give it some words",
        ));
    }
    Ok(())
}
