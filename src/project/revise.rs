//! Changing one task on disk: read it under the lock, let a editor change it, write it and record the undo.

use anyhow::Result;

use super::boundary::Purpose;
use super::state::undo::Journal;
use super::{Location, Project};
use crate::edit::Editor;
use crate::sys::write::Lock;
use crate::sys::{Changeset, Env};
use crate::task::{Receipt, Role, Task, Wording};

pub struct Revised {
    /// As it is after the change.
    pub task: Task,
    pub receipt: Receipt,
    pub changeset: Changeset,
}

pub struct Revision<'a> {
    pub env: &'a Env,
    pub project: &'a Project,
    pub location: &'a Location,
    /// Words the receipt for the undo journal.
    pub wording: &'a dyn Wording,
    /// Work out the change and write nothing.
    pub dry_run: bool,
}

impl Revision<'_> {
    /// `change` may add other files to the changeset. It runs again if an editor changes a file meanwhile.
    pub fn run(&self, change: impl Fn(&mut Editor, &Location, &mut Changeset) -> Result<()>) -> Result<Revised> {
        self.run_locking(&[], change)
    }

    /// As `run`, with the folders of those other files locked too.
    pub fn run_locking(
        &self,
        folders: &[&std::path::Path],
        change: impl Fn(&mut Editor, &Location, &mut Changeset) -> Result<()>,
    ) -> Result<Revised> {
        let Self {
            env,
            project,
            location,
            wording,
            dry_run,
        } = *self;
        let plan = || {
            let location = location.rescan(project)?;
            let before = location.load(project)?;
            let new_paths = Role::ALL.map(|role| project.display_path(&location.new_path(role.word())));
            let mut editor = Editor::new(before.clone(), new_paths, env.now(), &project.config.sections)?;
            let mut changeset = Changeset::default();
            change(&mut editor, &location, &mut changeset)?;
            let (task, receipt) = editor.finish()?;
            // The list of record goes first, so that a kill leaves the other files behind it and never ahead.
            for role in [Role::Tasks, Role::Context, Role::Plan] {
                let old = before.file(role).map(|file| &file.doc);
                if let Some(file) = task
                    .file(role)
                    .filter(|file| old.is_none_or(|old| old.text() != file.doc.text()))
                {
                    changeset.write(location.writable_path(project, role)?, &file.path, old, &file.doc)?;
                }
            }
            for file in &changeset.files {
                location.admit(project, &file.path, Purpose::Edit)?;
            }
            Ok((changeset, (task, receipt)))
        };
        let record = |changeset: &Changeset, (_, receipt): &mut (Task, Receipt)| {
            let lines = wording.receipt_lines(receipt);
            if let Some(warning) = Journal::new(env, project, location).record(changeset, &lines) {
                receipt.warnings.push(warning.into());
            }
        };
        let (changeset, (task, receipt)) = if dry_run {
            plan()?
        } else {
            Lock::on(&[&[location.dir.as_path()], folders].concat())?.write(plan, record)?
        };
        Ok(Revised {
            task,
            receipt,
            changeset,
        })
    }
}
