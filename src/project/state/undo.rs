//! The undo log of a task's last changes, and reverting them in turn.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::store::Store;
use crate::advice::{Call, Operation, advice};
use crate::error::ErrorKind;
use crate::project::boundary::Access;
use crate::project::moves::TaskMove;
use crate::project::{Location, Project, names};
use crate::sys::write::Lock;
use crate::sys::{Actor, Changeset, Env, FileChange, absolute, read, relative};
use crate::text::fingerprint;
use crate::text::visible::printable;

const MAX_ENTRIES: usize = 20;
const MAX_RECEIPT_LINES: usize = 20;
/// For the earlier bytes of all the entries together. The newest entry is kept whatever its size.
const MAX_BYTES: usize = 1 << 20;

#[derive(Deserialize, Serialize)]
struct UndoEntry {
    /// The agent's session that made the change, if there was one.
    session: Option<String>,
    /// An agent made the change, and its session is not known.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    by_unknown_session: bool,
    receipt: Vec<String>,
    files: Vec<FileDifference>,
    /// The name that the task had before, where the change was a rename.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    old_name: Option<String>,
}

impl UndoEntry {
    /// A person may undo anything. An agent may undo only its own session's changes. One that has no session, for
    /// want of hooks, may undo only what was done with none.
    fn may_be_undone_by(&self, actor: &Actor) -> bool {
        match actor {
            Actor::Person => true,
            Actor::Agent { session: None } => self.by_unknown_session,
            Actor::Agent { session } => *session == self.session,
        }
    }
}

/// Enough to get a file's earlier bytes from its later ones.
#[derive(Deserialize, Serialize)]
struct FileDifference {
    /// From the folder that holds the log, so that it does not depend on where a command runs.
    path: String,
    /// The fingerprint of the earlier bytes, or `None` where there was no file. Likewise `after`.
    before: Option<u64>,
    after: Option<u64>,
    /// How many bytes at the start are the same in both.
    head: usize,
    /// How many bytes at the end are the same in both.
    tail: usize,
    /// The earlier bytes between the head and the tail, one character for each.
    middle: String,
}

impl FileDifference {
    fn new(project: &Project, file: &FileChange) -> Self {
        let before = file.before.as_deref().unwrap_or_default();
        let after = file.after.as_deref().unwrap_or_default();
        let head = before.iter().zip(after).take_while(|(a, b)| a == b).count();
        let from_the_end = before[head..].iter().rev().zip(after[head..].iter().rev());
        let tail = from_the_end.take_while(|(a, b)| a == b).count();
        Self {
            path: relative(&project.notes_home, &file.path),
            before: file.before.as_deref().map(fingerprint),
            after: file.after.as_deref().map(fingerprint),
            head,
            tail,
            middle: before[head..before.len() - tail]
                .iter()
                .copied()
                .map(char::from)
                .collect(),
        }
    }

    /// Turns the file's content into its earlier content, where `None` is no file. Returns whether it could, which it
    /// cannot once the file has been edited again.
    fn revert(&self, content: &mut Option<Vec<u8>>) -> bool {
        let current = content.as_deref().map(fingerprint);
        if current == self.before {
            return true;
        }
        if current != self.after {
            return false;
        }
        *content = match self.before {
            Some(_) => self.earlier_bytes(content.as_deref().unwrap_or_default()),
            None => None,
        };
        content.as_deref().map(fingerprint) == self.before
    }

    /// `None` if the entry is damaged.
    fn earlier_bytes(&self, later: &[u8]) -> Option<Vec<u8>> {
        let head = later.get(..self.head)?;
        let tail = &later[later.len().checked_sub(self.tail)?..];
        let middle: Vec<u8> = self.middle.chars().map(|c| c as u8).collect();
        Some([head, &middle, tail].concat())
    }
}

/// A change that was reverted.
pub struct RevertedChange {
    /// What reverting it did to the files.
    pub changeset: Changeset,
    /// The receipt that the change had.
    pub receipt: Vec<String>,
    /// The move that gives a renamed task its name back. The caller makes it.
    pub move_back: Option<TaskMove>,
}

/// One task's changes.
pub struct UndoLog<'a> {
    env: &'a Env,
    project: &'a Project,
    task: &'a Location,
}

impl<'a> UndoLog<'a> {
    pub fn new(env: &'a Env, project: &'a Project, task: &'a Location) -> Self {
        Self { env, project, task }
    }

    /// Returns a warning if the entry cannot be kept. Saving the notes matters more than being able to undo that.
    pub fn record(&self, changeset: &Changeset, receipt: &[String]) -> Option<String> {
        self.record_entry(changeset, receipt, None)
    }

    /// As `record`, for the change of text that follows a rename.
    pub fn record_rename(&self, changeset: &Changeset, receipt: &[String], old_name: &str) -> Option<String> {
        self.record_entry(changeset, receipt, Some(old_name.to_owned()))
    }

    /// Moves the entries to the task's undo log under its new name. `new_path` says where each file has gone.
    pub fn hand_to(&self, renamed: &Location, new_path: impl Fn(&Path) -> PathBuf) {
        // A log that came with the repository must not become the user's own by being copied.
        if self.store().require_own(self.project, &self.key()).is_err() {
            return;
        }
        let mut entries = self.update(std::mem::take).unwrap_or_default();
        for file in entries.iter_mut().flat_map(|entry| &mut entry.files) {
            let path = absolute(&self.project.notes_home, Path::new(&file.path));
            file.path = relative(&self.project.notes_home, &new_path(&path));
        }
        let _ = UndoLog::new(self.env, self.project, renamed).update(|stored| *stored = entries);
    }

    fn record_entry(&self, changeset: &Changeset, receipt: &[String], old_name: Option<String>) -> Option<String> {
        let entry = UndoEntry {
            old_name,
            session: self.env.actor.session().map(str::to_owned),
            by_unknown_session: self.env.actor == Actor::Agent { session: None },
            receipt: receipt.iter().take(MAX_RECEIPT_LINES).cloned().collect(),
            files: changeset
                .files
                .iter()
                .map(|file| FileDifference::new(self.project, file))
                .collect(),
        };
        let kept = self.update(|entries| {
            entries.push(entry);
            while is_too_long(entries) {
                entries.remove(0);
            }
        });
        let cause = read::cause(&kept.err()?);
        Some(format!(
            "this change cannot be undone: .devdocs/local is not writable ({cause})"
        ))
    }

    /// Reverts the last change. `plan_rename` works out the move to a name, and may refuse it before anything is written.
    pub fn undo(&self, plan_rename: impl Fn(&str) -> Result<TaskMove>) -> Result<RevertedChange> {
        let lock = Lock::on(&[&self.task.dir])?;
        let store = self.store();
        store.require_own(self.project, &self.key())?;
        let entries: Vec<UndoEntry> = store.read(self.key());
        for (index, entry) in entries.into_iter().enumerate().rev() {
            let move_back = entry.old_name.as_deref().map(&plan_rename).transpose()?;
            let (changeset, ()) = lock.write(|| Ok((self.reversal(&entry)?, ())), |_, ()| {})?;
            // A change that was recorded and never landed has nothing to revert.
            if !changeset.files.is_empty() || move_back.is_some() {
                let _ = self.update(|entries| entries.truncate(index));
                return Ok(RevertedChange {
                    changeset,
                    receipt: entry.receipt,
                    move_back,
                });
            }
        }
        Err(ErrorKind::NotFound.error(
            format!("{} has no change to undo", self.task.name),
            format!("only the last {MAX_ENTRIES} changes made by devdocs on this machine are kept; git has older ones"),
        ))
    }

    fn store(&self) -> Store {
        Store::in_project(self.project, "undo").for_large_records()
    }

    fn key(&self) -> String {
        printable(&relative(&self.project.notes_home, &self.task.identity())).into_owned()
    }

    fn update<R>(&self, change: impl FnOnce(&mut Vec<UndoEntry>) -> R) -> std::io::Result<R> {
        self.store().update(self.key(), change)
    }

    fn reversal(&self, entry: &UndoEntry) -> Result<Changeset> {
        let mut changeset = Changeset::default();
        for file in entry.files.iter().rev() {
            changeset.push(self.reversal_of_file(file)?);
        }
        let has_effect = !changeset.files.is_empty() || entry.old_name.is_some();
        if has_effect && !entry.may_be_undone_by(&self.env.actor) {
            return Err(ErrorKind::Forbidden.error(
                format!(
                    "the last change to {} was not made by this session: {}",
                    self.task.name,
                    entry.receipt.join("; ")
                ),
                advice![
                    "run `",
                    Call::new(Operation::Undo),
                    "` in that session, or in a terminal"
                ],
            ));
        }
        Ok(changeset)
    }

    fn reversal_of_file(&self, file: &FileDifference) -> Result<FileChange> {
        let path = absolute(&self.project.notes_home, Path::new(&file.path));
        let shown = self.project.display_path(&path);
        // A log may have come with a clone, so it is trusted with nothing but Markdown in the project.
        if !names::is_markdown(&path) || self.task.admit(self.project, &path, Access::Edit).is_err() {
            return Err(ErrorKind::Forbidden.error(
                format!("the undo record names {shown}, which is not one of the project's notes"),
                "delete .devdocs/local/undo",
            ));
        }
        let before = read::optional_bytes(&path, &shown)?;
        let mut after = before.clone();
        if !file.revert(&mut after) {
            return Err(ErrorKind::Conflict.error(
                format!("{shown} was edited after the last change, and undo would lose that edit"),
                advice![
                    "revert the change by hand, or with `",
                    Call::new(Operation::Update),
                    "`"
                ],
            ));
        }
        Ok(FileChange {
            path,
            shown,
            before,
            after,
        })
    }
}

fn is_too_long(entries: &[UndoEntry]) -> bool {
    let files = entries.iter().flat_map(|entry| &entry.files);
    let bytes: usize = files.map(|file| file.middle.len()).sum();
    entries.len() > MAX_ENTRIES || (entries.len() > 1 && bytes > MAX_BYTES)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(session: Option<&str>) -> UndoEntry {
        UndoEntry {
            session: session.map(str::to_owned),
            by_unknown_session: false,
            receipt: Vec::new(),
            files: Vec::new(),
            old_name: None,
        }
    }

    #[test]
    fn a_person_may_undo_any_change() {
        assert!(entry(Some("morning")).may_be_undone_by(&Actor::Person));
        assert!(entry(None).may_be_undone_by(&Actor::Person));
    }

    #[test]
    fn an_agent_may_undo_only_its_own_sessions_change() {
        let agent = Actor::Agent {
            session: Some("morning".into()),
        };
        assert!(entry(Some("morning")).may_be_undone_by(&agent));
        assert!(!entry(Some("evening")).may_be_undone_by(&agent));
        assert!(!entry(None).may_be_undone_by(&agent));
    }

    #[test]
    fn an_agent_with_no_session_does_not_pass_for_a_person() {
        let agent = Actor::Agent { session: None };
        assert!(!entry(Some("morning")).may_be_undone_by(&agent));
        assert!(!entry(None).may_be_undone_by(&agent));
    }
}
