//! What one version of a task's notes says, each thing on a line.

use super::entries;
use crate::markdown::{Document, inline};
use crate::task::notes::FileNotes;
use crate::task::{Role, Task};
use crate::vocabulary::{Topic, Vocabulary};

/// The entries of the context file's section on a topic.
pub fn current(task: &Task, vocabulary: &Vocabulary, topic: Topic) -> Vec<String> {
    task.file(Role::Context)
        .map_or_else(Vec::new, |file| in_document(&file.doc, vocabulary, topic))
}

pub fn in_document(doc: &Document, vocabulary: &Vocabulary, topic: Topic) -> Vec<String> {
    let section = vocabulary.section_to_write(doc, topic);
    let notes = FileNotes::new(doc, vocabulary);
    section.map_or_else(Vec::new, |section| entries::lines(&entries::under(&notes, section)))
}

/// A section that is named for the goal comes first, then the field in which a workflow keeps it, then a summary.
pub fn goal(task: &Task, vocabulary: &Vocabulary) -> Option<String> {
    let vocabulary = vocabulary.with_titles(Topic::Goal, task.conventions.goal_titles);
    let under = |topic| {
        task.files().find_map(|(_, file)| {
            let section = vocabulary.section_to_write(&file.doc, topic)?;
            opening(&FileNotes::new(&file.doc, &vocabulary), section)
        })
    };
    let in_field = || {
        let field = task.conventions.goal_field?;
        let mut lines = task.file(Role::Plan)?.doc.text().lines();
        let value = lines.find_map(|line| line.strip_prefix(field))?;
        Some(entries::line(&[inline::plain(value)]))
    };
    under(Topic::Goal).or_else(in_field).or_else(|| under(Topic::Summary))
}

/// As much of a section as fits on a line.
pub(super) fn opening(notes: &FileNotes, section: usize) -> Option<String> {
    let lines = entries::lines(&entries::under(notes, section));
    (!lines.is_empty()).then(|| entries::line(&lines))
}
