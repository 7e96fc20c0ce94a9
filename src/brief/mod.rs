//! The brief: a task and some facts in, a text within a budget out. Pure.
//!
//! There is one mechanism. Everything that could be said becomes a line of a `Draft`, under the line that gives it its
//! meaning, and each line is cut into pieces. Each piece gets a rank (`rank`). Pieces are taken in that order while
//! they fit (`select`), and are printed in the order in which they were written.

mod age;
mod checklist;
mod condense;
mod conflicts;
mod draft;
mod facts;
mod frame;
mod left_out;
mod notes;
mod places;
mod rank;
mod select;
#[cfg(test)]
mod tests;

use serde::Serialize;

use self::draft::Draft;
pub use self::facts::{Commit, Facts, Head, QuotedHandoff, Repository};
pub use self::left_out::Omission;
use crate::task::{Task, paths};
use crate::vocabulary::Vocabulary;

#[derive(Debug, Serialize)]
pub struct Brief {
    #[serde(rename = "brief")]
    pub text: String,
    pub sections: Vec<Section>,
    pub left_out: Vec<Omission>,
}

#[derive(Debug, Serialize)]
pub struct Section {
    /// A name that does not change, such as `key_files`.
    pub name: &'static str,
    pub text: String,
}

/// A task's own files, read. This comes first, because the files that they name decide which facts are gathered.
pub struct Notes<'a> {
    task: &'a Task,
    vocabulary: &'a Vocabulary,
    draft: Draft<'a>,
    progress: checklist::Progress<'a>,
}

impl<'a> Notes<'a> {
    pub fn read(task: &'a Task, vocabulary: &'a Vocabulary, budget: usize) -> Self {
        let (mut draft, progress) = (Draft::new(budget), checklist::Progress::new(task));
        for (role, file, places) in places::of_task(&progress, vocabulary) {
            notes::Reader::new(&mut draft, file, places, vocabulary, &progress).read_task_file(role);
        }
        draft.own_files = draft.files.len();
        Self {
            task,
            vocabulary,
            draft,
            progress,
        }
    }

    /// The paths that the key files and the unfinished items name.
    pub fn files(&self) -> Vec<String> {
        const MOST: usize = 60;
        let unfinished = self.task.checklist.items.iter().filter(|item| !item.state.is_closed());
        let texts = self
            .draft
            .texts_of(rank::Part::KeyFiles)
            .chain(unfinished.map(|item| item.text.as_str()));
        let mentions = texts
            .filter(|text| text.contains('.') || text.contains('/'))
            .flat_map(paths::mentions);
        mentions
            .map(|mention| mention.path.trim_start_matches("./").to_owned())
            .take(MOST)
            .collect()
    }

    pub fn brief(mut self, facts: &'a Facts) -> Brief {
        facts::add(&mut self.draft, facts, self.vocabulary, &self.progress);
        let frame = frame::Frame::new(&mut self.draft, self.task, self.progress.next(), facts);
        select::fill(&self.draft, &frame)
    }
}

/// The project's pins and recent work alone, for when there is no task to brief on. Empty if there is nothing to say.
pub fn without_task(facts: &Facts, vocabulary: &Vocabulary, budget: usize) -> String {
    let (task, mut draft) = (Task::new("", enum_map::EnumMap::default()), Draft::new(budget));
    facts::add(&mut draft, facts, vocabulary, &checklist::Progress::new(&task));
    select::fill(&draft, &frame::Frame::default())
        .text
        .trim_start()
        .to_owned()
}
