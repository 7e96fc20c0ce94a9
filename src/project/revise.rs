//! Changing one task on disk: lock its folder, read it, let an editor change it, record the undo and write.

use std::path::Path;

use anyhow::Result;

use super::boundary::Access;
use super::lessons;
use super::state::undo::UndoLog;
use super::{Location, Project, workflows};
use crate::advice::{Advice, advice};
use crate::edit::Editor;
use crate::git;
use crate::sys::write::Lock;
use crate::sys::{Changeset, Env, FileChange};
use crate::task::{Change, Receipt, Role, Task, Wording};
use crate::text::secrets;
use crate::vocabulary::Topic;

/// The tasks file goes first, so that a killed process leaves the other files behind it and never ahead.
const WRITE_ORDER: [Role; 3] = [Role::Tasks, Role::Context, Role::Plan];

/// One write to one task.
pub struct Revision<'a> {
    pub env: &'a Env,
    pub project: &'a Project,
    pub location: &'a Location,
    /// Words the receipt for the undo log.
    pub wording: &'a dyn Wording,
    /// Work out the change and write nothing.
    pub dry_run: bool,
}

pub struct Revised<T> {
    /// The task as it is after the change.
    pub task: Task,
    pub receipt: Receipt,
    pub changeset: Changeset,
    /// What the caller's closure returned.
    pub value: T,
}

impl<'a> Revision<'a> {
    /// Lets `change` edit the task, and writes the files that differ. `change` may add other files to the changeset.
    /// It runs again if another program changes a file meanwhile.
    pub fn run<T>(&self, change: impl Fn(&mut Editor, &Location, &mut Changeset) -> Result<T>) -> Result<Revised<T>> {
        self.run_locking(&[], change)
    }

    /// As `run`, with the folders of those other files locked too.
    pub fn run_locking<T>(
        &self,
        other_folders: &[&Path],
        change: impl Fn(&mut Editor, &Location, &mut Changeset) -> Result<T>,
    ) -> Result<Revised<T>> {
        self.run_replacing(other_folders, &[], change)
    }

    /// As `run_locking`, for a change that gives the `replaced` sections new text, and so may settle a merge conflict in them.
    pub fn run_replacing<T>(
        &self,
        other_folders: &[&Path],
        replaced: &[Topic],
        change: impl Fn(&mut Editor, &Location, &mut Changeset) -> Result<T>,
    ) -> Result<Revised<T>> {
        self.commit(other_folders, |location| {
            let before = location.load(self.project)?;
            let mut editor = self.editor(before.clone(), replaced, location)?;
            let mut changeset = Changeset::default();
            let value = change(&mut editor, location, &mut changeset)?;
            let (task, receipt) = editor.finish()?;
            self.add_changed_files(&mut changeset, location, &before, &task)?;
            for file in &changeset.files {
                location.admit(self.project, &file.path, Access::Edit)?;
            }
            Ok(Revised {
                task,
                receipt,
                changeset,
                value,
            })
        })
    }

    /// Takes the lock, writes the changeset that `plan` works out, and records it for undo. `plan` is given the task's
    /// folder as it is once the lock is held.
    pub fn commit<T>(
        &self,
        other_folders: &[&Path],
        plan: impl Fn(&Location) -> Result<Revised<T>>,
    ) -> Result<Revised<T>> {
        let plan_afresh = || -> Result<Revised<T>> {
            let mut revised = plan(&self.location.rescan(self.project)?)?;
            let warnings = revised.changeset.files.iter().filter_map(secret_warning);
            revised.receipt.warnings.extend(warnings);
            let voided = workflows::attestation_warning(self.location, &revised.changeset);
            revised.receipt.warnings.extend(voided);
            Ok(revised)
        };
        if self.dry_run {
            return plan_afresh();
        }
        let mut folders = vec![self.location.dir.as_path()];
        folders.extend_from_slice(other_folders);
        let (changeset, revised) = Lock::on(&folders)?.write(
            || {
                let mut revised = plan_afresh()?;
                Ok((std::mem::take(&mut revised.changeset), revised))
            },
            |changeset, revised| self.record_undo(changeset, &mut revised.receipt),
        )?;
        lessons::after_change(self.env, self.project, &self.location.identity());
        Ok(Revised { changeset, ..revised })
    }

    /// An editor for `task`, which makes any missing file in `location`.
    pub fn editor(&self, task: Task, replaced: &[Topic], location: &Location) -> Result<Editor<'a>> {
        let new_paths =
            enum_map::EnumMap::from_fn(|role: Role| self.project.display_path(&location.new_path(role.word())));
        Editor::new(task, replaced, new_paths, self.env.now(), &self.project.config.sections)
    }

    /// In a team, records who saved notes, when and what.
    pub fn sign(&self, editor: &mut Editor) -> Result<()> {
        if !self.project.config.team || !editor.receipt.has_saved_notes() {
            return Ok(());
        }
        let headings = editor.receipt.saved_headings().join(", ");
        let signature = format!("{} {}: {headings}", self.env.today(), git::author(self.env));
        let effects_before = editor.receipt.effects.len();
        editor.apply(&Change::note(Topic::Contributors.heading(), &signature))?;
        // The signature is no note of the caller's, so the receipt leaves it out.
        editor.receipt.effects.truncate(effects_before);
        Ok(())
    }

    fn add_changed_files(
        &self,
        changeset: &mut Changeset,
        location: &Location,
        before: &Task,
        after: &Task,
    ) -> Result<()> {
        for role in WRITE_ORDER {
            let Some(file) = after.file(role) else { continue };
            let old = before.file(role).map(|file| &file.doc);
            if old.is_none_or(|old| old.text() != file.doc.text()) {
                changeset.write(location.writable_path(self.project, role)?, &file.path, old, &file.doc)?;
            }
        }
        Ok(())
    }

    fn record_undo(&self, changeset: &Changeset, receipt: &mut Receipt) {
        let lines = self.wording.receipt_lines(receipt);
        if let Some(warning) = UndoLog::new(self.env, self.project, self.location).record(changeset, &lines) {
            receipt.warnings.push(warning.into());
        }
    }
}

/// What someone saves on purpose is written as it was given, but notes get committed.
pub fn secret_warning(file: &FileChange) -> Option<Advice> {
    let before = String::from_utf8_lossy(file.before.as_deref().unwrap_or_default());
    let after = String::from_utf8_lossy(file.after.as_deref()?);
    let line = secrets::first_added_line(&before, &after)?;
    Some(advice![format!(
        "{}:{line} holds what looks like a key, a token or a password; take it out before you commit",
        file.shown
    )])
}
