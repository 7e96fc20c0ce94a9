//! A task being changed: each `Change` becomes verified edits, and a line of the receipt.

mod add;
mod append;
mod headings;
mod hypotheses;
mod log;
mod notes;
mod pattern;
mod removal;
mod rename;
mod sections;
pub mod select;
mod tables;
#[cfg(test)]
pub mod tests;
mod ticks;

use anyhow::{Context, Result};
use jiff::ZonedDateTime;

use self::append::Addition;
use crate::error::fail;
use crate::markdown::{Document, Edit, Kind, front_matter, literal};
use crate::task::{Change, Effect, Receipt, Role, State, Task, TaskFile};
use crate::text::quote;
use crate::vocabulary::{Vocabulary, dates};

/// How many steps one call may take. Each step reads the files again, so without a limit the cost would be quadratic.
const MAX_STEPS: usize = 500;

pub struct Editor<'a> {
    pub task: Task,
    pub receipt: Receipt,
    now: &'a ZonedDateTime,
    vocabulary: &'a Vocabulary,
    /// Where each role's file is made if it is missing.
    new_paths: [String; 3],
    /// The files whose `Last Updated` date is to be refreshed.
    dated: [bool; 3],
    /// The steps taken and announced so far, of `MAX_STEPS`.
    steps: usize,
}

impl<'a> Editor<'a> {
    pub fn new(task: Task, new_paths: [String; 3], now: &'a ZonedDateTime, vocabulary: &'a Vocabulary) -> Result<Self> {
        if let Some(place) = task
            .files()
            .find_map(|(_, file)| Some(file.place(file.doc.conflict()?)))
        {
            return Err(fail(
                format!("{place} holds a merge conflict"),
                "resolve it, and run the command again",
            ));
        }
        Ok(Self {
            task,
            receipt: Receipt::default(),
            now,
            vocabulary,
            new_paths,
            dated: [false; 3],
            steps: 0,
        })
    }

    /// Applies the changes in order. A run of notes, or of ticks by id, is one step however long it is.
    pub fn apply_all(&mut self, changes: &[Change]) -> Result<()> {
        let runs: Vec<&[Change]> = changes
            .chunk_by(|earlier, later| self.share_a_step(earlier, later))
            .collect();
        self.count_steps(runs.len())?;
        for run in runs {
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
                [only] => self.apply(only)?,
                [Change::SetState { state, .. }, ..] => self.set_state_of_all(&items, *state)?,
                _ => self.append_all(&additions)?,
            }
        }
        Ok(())
    }

    fn share_a_step(&self, earlier: &Change, later: &Change) -> bool {
        match (earlier, later) {
            (Change::SetState { state: first, .. }, Change::SetState { state: second, .. }) => first == second,
            _ => self.is_plain_addition(earlier) && self.is_plain_addition(later),
        }
    }

    /// Counts steps before they are taken, so that a call with too many is refused at once.
    fn count_steps(&mut self, steps: usize) -> Result<()> {
        self.steps += steps;
        if self.steps > MAX_STEPS {
            return Err(fail(
                format!("this call needs more than {MAX_STEPS} separate edits"),
                "nothing was written; spread its hypotheses, tables or flags over several calls",
            ));
        }
        Ok(())
    }

    pub fn apply(&mut self, change: &Change) -> Result<()> {
        match change {
            Change::SetState { item, state } => self.set_state(item, *state),
            Change::Add(items) => self.add(items),
            Change::Steps(steps) => self.add_steps(steps),
            Change::Boxes(boxes) => self.merge_boxes(boxes),
            Change::Replace { topic, text } => self.replace(*topic, text),
            Change::Append { heading, entries } => self.append(heading, entries),
            Change::RemoveNote(words) => self.remove_note(words),
            Change::Hypothesis { text, findings } => self.hypothesis(text.as_deref(), findings),
            Change::RenamePaths(renames) => self.rename_paths(renames),
            Change::Pause(paused) => self.pause(*paused),
            Change::Reviewed => self.review(),
        }
    }

    /// Merges state across the files and refreshes the dates of those that changed.
    pub fn finish(mut self) -> Result<(Task, Receipt)> {
        self.merge_state()?;
        for role in Role::ALL {
            if self.dated[role as usize] {
                self.edit(role, dates::refresh(self.doc(role), self.now))?;
            }
        }
        Ok((self.task, self.receipt))
    }

    /// A role's text. A missing file is empty until `require` makes it.
    fn doc(&self, role: Role) -> &Document {
        static MISSING: std::sync::LazyLock<Document> = std::sync::LazyLock::new(|| Document::new(""));
        self.task.file(role).map_or(&MISSING, |file| &file.doc)
    }

    /// Makes the role's file if it is missing.
    fn require(&mut self, role: Role) {
        if self.task.file(role).is_none() {
            let date = if role == Role::Context {
                format!("\nLast Updated: {}\n", self.now.date())
            } else {
                String::new()
            };
            let doc = Document::new(format!("# {}: {}\n{date}", self.task.name, role.word()));
            self.task.set_file(
                role,
                TaskFile {
                    path: self.new_paths[role as usize].clone(),
                    doc,
                },
            );
        }
    }

    fn edit(&mut self, role: Role, edits: Vec<Edit>) -> Result<()> {
        self.dated[role as usize] |= !edits.is_empty();
        self.edit_undated(role, edits)
    }

    /// For a box that only follows another file. A needless timestamp makes branches conflict.
    fn edit_undated(&mut self, role: Role, edits: Vec<Edit>) -> Result<()> {
        if let Some(file) = self.task.file(role).filter(|_| !edits.is_empty()) {
            let doc = file
                .doc
                .apply(edits)
                .with_context(|| format!("cannot change {}", file.path))?;
            self.task.set_file(
                role,
                TaskFile {
                    path: file.path.clone(),
                    doc,
                },
            );
        }
        Ok(())
    }

    /// Refuses unless the checklist now reads as `expected`.
    fn verify(&self, expected: impl Iterator<Item = State>) -> Result<()> {
        if self
            .task
            .checklist
            .items
            .iter()
            .map(|item| item.source.state)
            .eq(expected)
        {
            Ok(())
        } else {
            Err(self.misread())
        }
    }

    fn misread(&self) -> anyhow::Error {
        let path = self.task.file(Role::Tasks).map_or("the tasks file", |file| &file.path);
        fail(
            format!("cannot change {path}: its items would not read back as intended"),
            "nothing was written; reword the text, or make this change by hand",
        )
    }

    fn saved(&mut self, heading: &str) {
        self.receipt.effects.push(Effect::NotesSaved {
            heading: heading.to_owned(),
        });
    }

    fn pause(&mut self, paused: bool) -> Result<()> {
        if self.task.is_paused() == paused {
            return Ok(());
        }
        self.require(Role::Context);
        let doc = self.doc(Role::Context);
        let edit = if paused {
            Some(front_matter::set(doc, "status", "paused"))
        } else {
            front_matter::remove(doc, "status")
        };
        let effect = if paused {
            Effect::Paused {
                old_status: front_matter::get(doc, "status"),
            }
        } else {
            Effect::Resumed
        };
        self.receipt.effects.push(effect);
        self.edit(Role::Context, edit.into_iter().collect())
    }

    fn review(&mut self) -> Result<()> {
        let before = self.doc(Role::Context).text().to_owned();
        self.require(Role::Context);
        let (doc, today) = (self.doc(Role::Context), self.now.date());
        let mut edits = dates::refresh(doc, self.now);
        if dates::stamps(doc).is_empty() {
            let line = format!("Last Updated: {today}");
            edits.push(match doc.blocks().first() {
                Some(title) if title.kind == Kind::Heading && doc.is_title(1) => {
                    doc.insert_after(title.end, &line, true)
                }
                Some(first) => doc.insert_before(first.start, &line),
                None => doc.insert_after(doc.content_end(), &line, true),
            });
        }
        self.edit(Role::Context, edits)?;
        // Every save moves the date, so an item that has long been doing or blocked needs a word of its own.
        let counts = self.task.checklist.counts();
        if counts.doing + counts.blocked > 0 && self.task.reviewed() != Some(today) {
            self.edit(
                Role::Context,
                vec![front_matter::set(
                    self.doc(Role::Context),
                    "reviewed",
                    &today.to_string(),
                )],
            )?;
        }
        if self.doc(Role::Context).text() != before {
            self.receipt.effects.push(Effect::Reviewed { date: today });
        }
        Ok(())
    }
}

/// Refuses a text that says nothing, as an unset shell variable does.
fn require_text(text: &str, purpose: &str) -> Result<()> {
    if literal::block(text).is_empty() {
        return Err(fail(
            format!("the text for {purpose} is empty"),
            "nothing was written; give it some words",
        ));
    }
    Ok(())
}
