//! The record of a task's last changes, and reverting them in turn.

use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::store::RecordStore;
use crate::error::fail;
use crate::project::boundary::Purpose;
use crate::project::{Location, Project};
use crate::sys::write::Lock;
use crate::sys::{Changeset, Env, FileChange, absolute, read};
use crate::text::fingerprint;

const MAX_CHANGES: usize = 20;
const MAX_BYTES: usize = 1 << 20;

#[derive(Deserialize, Serialize)]
struct Record {
    session: Option<String>,
    receipt: Vec<String>,
    files: Vec<Difference>,
}

/// Enough to get a file's earlier bytes from its later ones.
#[derive(Deserialize, Serialize)]
struct Difference {
    path: String,
    /// Fingerprints; `None` for no file.
    before: Option<u64>,
    after: Option<u64>,
    /// How many bytes at each end are the same, and the earlier bytes between them, one character for each.
    head: usize,
    tail: usize,
    middle: String,
}

impl Difference {
    fn new(project: &Project, file: &FileChange) -> Self {
        let (before, after) = (
            file.before.as_deref().unwrap_or_default(),
            file.after.as_deref().unwrap_or_default(),
        );
        let head = before.iter().zip(after).take_while(|(a, b)| a == b).count();
        let tail = before[head..]
            .iter()
            .rev()
            .zip(after[head..].iter().rev())
            .take_while(|(a, b)| a == b)
            .count();
        Self {
            path: crate::sys::relative(&project.dir, &file.path),
            before: file.before.as_deref().map(fingerprint),
            after: file.after.as_deref().map(fingerprint),
            head,
            tail,
            middle: before[head..before.len() - tail]
                .iter()
                .map(|&byte| char::from(byte))
                .collect(),
        }
    }

    /// The earlier content, if `now` is the later one or already the earlier one.
    fn revert(&self, now: Option<&[u8]>) -> Option<Option<Vec<u8>>> {
        if now.map(fingerprint) == self.before {
            return Some(now.map(<[u8]>::to_vec));
        }
        let later = (now.map(fingerprint) == self.after).then(|| now.unwrap_or_default())?;
        let middle: Vec<u8> = self.middle.chars().map(|c| c as u8).collect();
        let earlier = [
            later.get(..self.head)?,
            &middle,
            later.get(later.len().checked_sub(self.tail)?..)?,
        ]
        .concat();
        let earlier = self.before.map(|_| earlier);
        (earlier.as_deref().map(fingerprint) == self.before).then_some(earlier)
    }
}

/// One task's changes.
pub struct Journal<'a> {
    env: &'a Env,
    project: &'a Project,
    task: &'a Location,
}

impl<'a> Journal<'a> {
    pub fn new(env: &'a Env, project: &'a Project, task: &'a Location) -> Self {
        Self { env, project, task }
    }

    fn store(&self) -> RecordStore {
        RecordStore::new(self.project, "undo").for_large_records()
    }

    fn key(&self) -> String {
        self.project.display_path(&self.task.identity())
    }

    fn update<R>(&self, change: impl FnOnce(&mut Vec<Record>) -> R) -> std::io::Result<R> {
        self.store().update_atomically(&self.key(), change)
    }

    /// Returns a warning if the record cannot be kept. Saving the notes matters more than being able to undo that.
    pub fn record(&self, changeset: &Changeset, receipt: &[String]) -> Option<String> {
        let files = changeset
            .files
            .iter()
            .map(|file| Difference::new(self.project, file))
            .collect();
        let record = Record {
            session: self.env.actor.session().map(str::to_owned),
            receipt: receipt.iter().take(20).cloned().collect(),
            files,
        };
        let kept = self.update(|records| {
            records.push(record);
            let size = |records: &[Record]| {
                records
                    .iter()
                    .flat_map(|record| &record.files)
                    .map(|file| file.middle.len())
                    .sum::<usize>()
            };
            while records.len() > MAX_CHANGES || records.len() > 1 && size(records) > MAX_BYTES {
                records.remove(0);
            }
        });
        kept.err().map(|error| {
            format!(
                "this change cannot be undone: .devdocs/local is not writable ({})",
                read::cause(&error)
            )
        })
    }

    /// Reverts the last change, and returns the files and the receipt that it had.
    pub fn undo(&self) -> Result<(Changeset, Vec<String>)> {
        let lock = Lock::on(&[&self.task.dir])?;
        let store = self.store();
        store.require_own(self.project, &self.key())?;
        let records: Vec<Record> = store.read(&self.key());
        for (index, record) in records.iter().enumerate().rev() {
            let (changeset, ()) = lock.write(|| Ok((self.reversal(record)?, ())), |_, ()| {})?;
            // A change that was recorded and never landed has nothing to revert.
            if !changeset.files.is_empty() {
                let _ = self.update(|records| records.truncate(index));
                return Ok((changeset, record.receipt.clone()));
            }
        }
        Err(fail(
            format!("{} has no change to undo", self.task.name),
            "only the last 20 changes made by devdocs on this machine are kept; git has older ones",
        ))
    }

    fn reversal(&self, record: &Record) -> Result<Changeset> {
        let mut changeset = Changeset::default();
        for file in record.files.iter().rev() {
            let path = absolute(&self.project.dir, Path::new(&file.path));
            let shown = self.project.display_path(&path);
            // A record may have come with a clone, so it is trusted with nothing but Markdown in the project.
            if !crate::project::names::is_markdown(&path)
                || self.task.admit(self.project, &path, Purpose::Edit).is_err()
            {
                return Err(fail(
                    format!("the undo record names {shown}, which is not one of the project's notes"),
                    "delete .devdocs/local/undo",
                ));
            }
            let now = read::optional_bytes(&path, &shown)?;
            let earlier = file.revert(now.as_deref()).ok_or_else(|| {
                fail(
                    format!("{shown} was edited after the last change, and undo would lose that edit"),
                    "revert the change by hand, or with `devdocs update`",
                )
            })?;
            changeset.push(FileChange {
                path,
                shown,
                before: now,
                after: earlier,
            });
        }
        // A person at a terminal has no session, and may undo what an agent did.
        if !changeset.files.is_empty()
            && self.env.actor.session().is_some()
            && self.env.actor.session() != record.session.as_deref()
        {
            let message = format!(
                "the last change to {} was not made by this session: {}",
                self.task.name,
                record.receipt.join("; ")
            );
            return Err(fail(message, "run `devdocs undo` in that session, or in a terminal"));
        }
        Ok(changeset)
    }
}
