//! The project's tasks as git knew them at one commit, and what happened to each from there to the files on disk.

mod moves;
mod places;
mod record;
mod ticks;
mod version;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;

use self::moves::Move;
use self::record::Record;
use self::version::{Snapshot, Step, Version, VersionReader};
use crate::git::cat_file::BlobReader;
use crate::git::{Explained, Git};
use crate::project::{Location, Project};
use crate::sys::resolve_existing_part;
use crate::task::context_boxes::unique;
use crate::task::{Task, handoffs};

pub use self::ticks::Tick;

/// A task is known by its index among those that exist now.
pub struct Past<'a> {
    reader: VersionReader<'a>,
    /// Newest first.
    steps: Vec<Step>,
    shallow_ends: HashSet<String>,
    lives: Vec<Life>,
    deleted: Vec<Version>,
}

#[derive(Default)]
struct Life {
    /// The task at the base commit.
    then: Option<Version>,
    /// The task at HEAD, if it was where it is now.
    at_head: Option<Version>,
    /// The steps that touched the task, newest first, each with a place where the task then was.
    edits: Vec<(usize, PathBuf)>,
}

/// What a task was at the start of the period.
pub enum Earlier {
    Unchanged,
    Absent,
    Was(Box<Task>),
    /// Git ignores the task's files, or they lie outside the repository.
    NotInGit,
    Unreadable,
}

/// The repository that holds the task or, without one, the docs root.
pub fn repository(project: &Project, named: Option<&Location>) -> Option<Git> {
    let home = match named {
        Some(task) => &task.dir,
        None if project.has_root => &project.root,
        None => &project.dir,
    };
    Git::around(&resolve_existing_part(home)?)
}

/// The commits that a period lies between.
pub struct Span {
    /// `None` for all of history.
    pub base: Option<String>,
    /// `None` before the first commit.
    pub head: Option<String>,
}

impl<'a> Past<'a> {
    pub fn read(
        project: &'a Project,
        git: &Git,
        span: &Span,
        tasks: &[Location],
        named: Option<&Location>,
    ) -> Result<Self, Explained> {
        let Record {
            base, mut head, steps, ..
        } = Record::read(git, places::Places::new(project, git, named), span)?;
        let mut past = Self {
            reader: VersionReader {
                project,
                blobs: BlobReader::new(git.clone()),
            },
            steps,
            shallow_ends: git.shallow_ends(),
            lives: Vec::new(),
            deleted: Vec::new(),
        };
        for task in tasks {
            past.lives.push(Life {
                at_head: head.remove(&task.identity()),
                ..Life::default()
            });
        }
        past.trace(tasks, base);
        Ok(past)
    }

    /// Follows each task back through its moves, to the base.
    fn trace(&mut self, tasks: &[Location], base: Snapshot) {
        // Where each task was before the steps seen so far.
        let mut origins: Vec<PathBuf> = tasks.iter().map(Location::identity).collect();
        let mut owners: HashMap<PathBuf, usize> = origins.iter().cloned().zip(0..).collect();
        let mut unowned = Vec::new();
        for (index, step) in self.steps.iter().enumerate() {
            let vanished: Vec<Version> = step.edits.values().filter_map(|edit| edit.vanished()).collect();
            let mut moves = Vec::new();
            if !vanished.is_empty() {
                let appeared = step.edits.values().filter_map(|edit| edit.appeared()).collect();
                moves = moves::find(&self.reader, vanished, appeared);
            }
            for Move { from, to } in &moves {
                if let Some(&owner) = owners.get(to) {
                    owners.insert(from.clone(), owner);
                    origins[owner] = from.clone();
                }
            }
            for place in step.edits.keys() {
                match owners.get(place) {
                    Some(&owner) => self.lives[owner].edits.push((index, place.clone())),
                    None => unowned.push((index, place.clone())),
                }
            }
        }

        let mut gone = BTreeMap::new();
        for (place, version) in base {
            match owners.get(&place) {
                Some(&owner) if origins[owner] == place => self.lives[owner].then = Some(version),
                _ => drop(gone.insert(place, version)),
            }
        }
        // A move may have taken two commits: one that copied the task, and one that deleted it.
        let new_tasks = self.lives.iter().filter(|life| life.then.is_none());
        let appeared = new_tasks.filter_map(|life| life.at_head.clone()).collect();
        for Move { from, to } in moves::find(&self.reader, gone.values().cloned().collect(), appeared) {
            if let Some(&owner) = owners.get(&to) {
                self.lives[owner].then = gone.remove(&from);
                owners.insert(from, owner);
            }
        }
        self.deleted = gone.into_values().collect();

        // A branch may have edited a task where it was, while another moved it.
        let by_name = unique(tasks.iter().map(|task| task.name.clone()).zip(0..));
        for (step, place) in unowned {
            let name = &self.steps[step].edits[&place].place.name;
            if let Some(owner) = owners.get(&place).copied().or_else(|| *by_name.get(name)?) {
                self.lives[owner].edits.push((step, place));
            }
        }
        for life in &mut self.lives {
            life.edits.sort();
        }
    }

    pub fn earlier(&self, task: usize) -> Earlier {
        let life = &self.lives[task];
        match (&life.then, &life.at_head) {
            (None, None) if life.edits.is_empty() => Earlier::NotInGit,
            (None, _) => Earlier::Absent,
            (Some(then), Some(at_head)) if life.edits.is_empty() && then.files == at_head.files => Earlier::Unchanged,
            (Some(then), _) => match self.reader.task(then) {
                Some(task) => Earlier::Was(Box::new(task)),
                None => Earlier::Unreadable,
            },
        }
    }

    /// Whether the handoffs in the task's own folder changed.
    pub fn has_new_handoff(&self, task: usize) -> bool {
        let edits = self.lives[task].edits.iter();
        let mut files = edits.flat_map(|(step, place)| &self.steps[*step].edits[place].files);
        files.any(|file| file.name == handoffs::FILE_NAME)
    }

    /// The tasks that were there at the base and are gone, each with its files if they can be read.
    pub fn deleted(&self) -> impl Iterator<Item = (&Location, Option<Task>)> {
        self.deleted
            .iter()
            .map(|version| (&version.place, self.reader.task(version)))
    }
}
