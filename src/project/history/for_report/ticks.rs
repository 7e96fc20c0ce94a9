//! Finds the step that ticked each item: the newest one after which the item is done, and before which it was not.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::version::{Content, FileEdit, Step};
use super::{Life, Past};
use crate::git::commits::Commit;
use crate::project::Location;
use crate::report::notes;
use crate::report::pairing::{self, ItemMarks};
use crate::task::{Checklist, Role, Task};
use crate::vocabulary::Topic;

#[derive(Clone, Copy)]
pub enum Tick<'a> {
    Committed(&'a Commit),
    Uncommitted,
    /// The clone lacks the history that would say.
    Unknown,
}

impl Past<'_> {
    /// The tick of each of the items `done`, which are indices into the checklist of `now`.
    pub fn ticks(&self, task: usize, now: &Task, done: &[usize]) -> Vec<Tick<'_>> {
        let mut search = Search {
            past: self,
            life: &self.lives[task],
            now,
            marks: pairing::marks_of(&now.checklist).into(),
            found: done.iter().map(|&item| (item, None)).collect(),
        };
        search.in_files_of(now.checklist.role);
        // An item is also done if the box that repeats it in the context file is.
        if now.checklist.role == Role::Tasks {
            search.in_files_of(Role::Context);
        }
        done.iter()
            .map(|item| search.found[item].unwrap_or(Tick::Unknown))
            .collect()
    }

    /// Whether the note on `topic` already read as it does now before the step that made the last of `ticks`.
    pub fn note_predates(&self, ticks: &[Tick], task: usize, now: &Task, topic: Topic) -> bool {
        let ticking_commits: HashSet<Option<&str>> = ticks
            .iter()
            .filter_map(|tick| match tick {
                Tick::Committed(commit) => Some(Some(&*commit.id)),
                Tick::Uncommitted => Some(None),
                Tick::Unknown => None,
            })
            .collect();
        if ticking_commits.is_empty() {
            return false;
        }
        let vocabulary = &self.reader.project.config.sections;
        let reads_as_now = |place: &Location, file: &FileEdit| {
            let mut versions = file
                .before
                .iter()
                .filter_map(|&content| self.reader.document(place, &file.name, content));
            versions.any(|doc| notes::in_document(&doc, vocabulary, topic) == notes::current(now, vocabulary, topic))
        };
        for (step, files) in self.edits_of_role(&self.lives[task], Role::Context) {
            if !files.is_empty() && !files.iter().any(|(place, file)| reads_as_now(place, file)) {
                return false;
            }
            if ticking_commits.contains(&step.commit.as_ref().map(|commit| &*commit.id)) {
                return true;
            }
        }
        false
    }

    /// Each step that touched the task, newest first, with what it did to the files of one role.
    fn edits_of_role<'s>(
        &'s self,
        life: &'s Life,
        role: Role,
    ) -> impl Iterator<Item = (&'s Step, Vec<(&'s Location, &'s FileEdit)>)> {
        // A step that moves a task edits two places.
        life.edits.chunk_by(|a, b| a.0 == b.0).map(move |places| {
            let step = &self.steps[places[0].0];
            let edits = places.iter().map(|(_, place)| &step.edits[place]);
            let files = edits.flat_map(|edit| edit.of_role(role).map(|file| (&edit.place, file)));
            (step, files.collect())
        })
    }
}

/// A merge seems to tick what a branch ticked under the task's earlier path, so an older commit may still claim that.
fn is_final(found: Option<Tick>) -> bool {
    found.is_some_and(|tick| !matches!(tick, Tick::Committed(commit) if commit.is_merge))
}

struct Search<'a, 'n> {
    past: &'a Past<'a>,
    life: &'a Life,
    now: &'n Task,
    marks: Rc<[ItemMarks]>,
    found: HashMap<usize, Option<Tick<'a>>>,
}

/// The items of the versions of one role's file that have been read.
type Versions = HashMap<Content, Rc<[ItemMarks]>>;

impl<'a> Search<'a, '_> {
    fn in_files_of(&mut self, role: Role) {
        let mut versions = self.version_in_hand(role);
        for (step, files) in self.past.edits_of_role(self.life, role) {
            if self.found.values().all(|&found| is_final(found)) {
                return;
            }
            let tick = match &step.commit {
                None => Tick::Uncommitted,
                Some(commit) if self.past.shallow_ends.contains(&*commit.id) => Tick::Unknown,
                Some(commit) => Tick::Committed(commit),
            };
            // Past a version that cannot be read, an older tick may not be the last one.
            if self.credit(tick, role, &files, &mut versions).is_none() {
                return;
            }
        }
    }

    /// The checklist on disk is read already, and is HEAD's version too unless it has been edited.
    fn version_in_hand(&self, role: Role) -> Versions {
        let is_committed = self
            .life
            .edits
            .first()
            .is_none_or(|(step, _)| self.past.steps[*step].commit.is_some());
        let mut versions = Versions::new();
        if is_committed
            && role == self.now.checklist.role
            && self
                .now
                .checklist
                .items
                .iter()
                .all(|item| item.state == item.source.state)
            && let (Some(at_head), Some(file)) = (&self.life.at_head, self.now.list_file())
            && let Some(&content) = at_head.files.get(file.name())
        {
            versions.insert(content, self.marks.clone());
        }
        versions
    }

    /// Gives `tick` to the items that these edits ticked. `None` if a version cannot be read.
    fn credit(
        &mut self,
        tick: Tick<'a>,
        role: Role,
        files: &[(&Location, &FileEdit)],
        versions: &mut Versions,
    ) -> Option<()> {
        let mut read = |place: &Location, file: &FileEdit, content: Content| {
            if let Some(marks) = versions.get(&content) {
                return Some(marks.clone());
            }
            let doc = self.past.reader.document(place, &file.name, content)?;
            let marks: Rc<[ItemMarks]> = pairing::marks_of(&Checklist::read(&doc, role, self.now.conventions)).into();
            if content != Content::OnDisk {
                versions.insert(content, marks.clone());
            }
            Some(marks)
        };
        let mut before = Vec::new();
        let mut after = Vec::new();
        for &(place, file) in files {
            for &content in &file.before {
                before.push(read(place, file, content)?);
            }
            if let Some(content) = file.after {
                after.push(read(place, file, content)?);
            }
        }
        let before: Vec<&[ItemMarks]> = before.iter().map(|marks| &**marks).collect();
        for version in after {
            let is_ticked = pairing::ticked(&before, &version);
            let as_it_was = pairing::pair(&version, &self.marks);
            for (&item, found) in &mut self.found {
                if !is_final(*found) && as_it_was[item].is_some_and(|earlier| is_ticked[earlier]) {
                    *found = Some(tick);
                }
            }
        }
        Some(())
    }
}
