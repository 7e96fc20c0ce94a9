//! A task being changed: each `Change` becomes verified edits, and a line of the receipt.

mod add;
mod hypotheses;
mod log;
mod notes;
mod pattern;
mod removal;
mod rename;
mod sections;
mod tables;
mod ticks;

use anyhow::{Context, Result};
use jiff::ZonedDateTime;
use serde::Serialize;

pub(super) use self::notes::note_key;
pub(super) use self::tables::row_key;
use super::{Change, Role, State, Task, TaskFile, Vocabulary, dates};
use crate::error::fail;
use crate::markdown::{Document, Edit, Kind, front_matter, literal};

#[derive(Clone, Debug, Default, Serialize)]
pub struct Receipt {
    /// A line for each item that was ticked or added, and for each other change.
    pub changes: Vec<String>,
    /// The headings that notes were saved under.
    pub saved: Vec<String>,
    pub warnings: Vec<String>,
}

impl Receipt {
    /// The changes, then what was saved.
    pub fn lines(&self) -> Vec<String> {
        let saved = (!self.saved.is_empty()).then(|| format!("saved {}", self.saved.join(", ")));
        self.changes.iter().cloned().chain(saved).collect()
    }

    fn save(&mut self, heading: &str) {
        if !self.saved.iter().any(|saved| saved == heading) {
            self.saved.push(heading.to_owned());
        }
    }
}

pub struct Draft<'a> {
    pub task: Task,
    pub receipt: Receipt,
    now: &'a ZonedDateTime,
    vocabulary: &'a Vocabulary,
    /// Where each role's file is made if it is missing.
    new_paths: [String; 3],
    /// The files whose `Last Updated` date is to be refreshed.
    dated: [bool; 3],
}

impl<'a> Draft<'a> {
    pub fn new(task: Task, new_paths: [String; 3], now: &'a ZonedDateTime, vocabulary: &'a Vocabulary) -> Result<Self> {
        if let Some(place) = task.files().find_map(|(_, file)| Some(file.place(file.doc.conflict()?))) {
            return Err(fail(format!("{place} holds a merge conflict"), "resolve it, and run the command again"));
        }
        Ok(Self { task, receipt: Receipt::default(), now, vocabulary, new_paths, dated: [false; 3] })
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
            let date =
                if role == Role::Context { format!("\nLast Updated: {}\n", self.now.date()) } else { String::new() };
            let doc = Document::new(format!("# {}: {}\n{date}", self.task.name, role.word()));
            self.task.set_file(role, TaskFile { path: self.new_paths[role as usize].clone(), doc });
        }
    }

    fn edit(&mut self, role: Role, edits: Vec<Edit>) -> Result<()> {
        self.dated[role as usize] |= !edits.is_empty();
        self.edit_undated(role, edits)
    }

    /// For a box that only follows another file. A needless timestamp makes branches conflict.
    fn edit_undated(&mut self, role: Role, edits: Vec<Edit>) -> Result<()> {
        if let Some(file) = self.task.file(role).filter(|_| !edits.is_empty()) {
            let doc = file.doc.apply(edits).with_context(|| format!("cannot change {}", file.path))?;
            self.task.set_file(role, TaskFile { path: file.path.clone(), doc });
        }
        Ok(())
    }

    /// Refuses unless the checklist now reads as `expected`.
    fn verify(&self, expected: impl Iterator<Item = State>) -> Result<()> {
        if self.task.checklist.items.iter().map(|item| item.written.state).eq(expected) {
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

    fn pause(&mut self, paused: bool) -> Result<()> {
        if self.task.is_paused() == paused {
            return Ok(());
        }
        self.require(Role::Context);
        let doc = self.doc(Role::Context);
        let edit =
            if paused { Some(front_matter::set(doc, "status", "paused")) } else { front_matter::remove(doc, "status") };
        self.receipt.changes.push(if paused { "paused" } else { "taken up again" }.to_owned());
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
            self.edit(Role::Context, vec![front_matter::set(self.doc(Role::Context), "reviewed", &today.to_string())])?;
        }
        if self.doc(Role::Context).text() != before {
            self.receipt.changes.push(format!("reviewed on {today}"));
        }
        Ok(())
    }
}

/// Refuses a text that says nothing, as an unset shell variable does.
fn require_text(text: &str, purpose: &str) -> Result<()> {
    if literal::block(text).is_empty() {
        return Err(fail(format!("the text for {purpose} is empty"), "nothing was written; give it some words"));
    }
    Ok(())
}
