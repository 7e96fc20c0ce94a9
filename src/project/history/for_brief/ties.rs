//! What ties a commit to a task: one of its files, its name, or the id of one of its items.

use std::path::Path;

use crate::project::Project;
use crate::task::{Task, mentions, paths};
use crate::text;

/// A shorter name is a word of any subject.
const MIN_NAME_BYTES: usize = 3;

pub struct Ties<'a> {
    task: &'a Task,
    /// The key of the task's name, without a date or a number before it.
    name: String,
    paths: Vec<&'a Path>,
}

impl<'a> Ties<'a> {
    /// `files` are the task's besides those that its items name.
    pub fn new(task: &'a Task, files: &'a [String]) -> Self {
        let items = task.checklist.items.iter();
        let in_items = items.flat_map(|item| paths::mentions(&item.text));
        let all = files.iter().map(String::as_str);
        let mut paths: Vec<&Path> = all
            .chain(in_items.map(|mention| mention.path.trim_start_matches("./")))
            // A folder at the top, such as `src/`, holds everybody's work.
            .filter(|path| path.strip_suffix('/').is_none_or(|folder| folder.contains('/')))
            .map(Path::new)
            .collect();
        paths.sort_unstable();
        paths.dedup();
        Self {
            task,
            name: text::key(task.name.trim_start_matches(|c: char| !c.is_alphabetic())),
            paths,
        }
    }

    pub fn is_named_in(&self, subject: &str) -> bool {
        self.name.len() >= MIN_NAME_BYTES && text::has_phrase(&text::key(subject), &self.name)
    }

    pub fn has_id_in(&self, subject: &str) -> bool {
        let items = &self.task.checklist.items;
        mentions::find(subject)
            .iter()
            .filter(|mention| !mention.is_doubtful && mention.stands_alone())
            .any(|mention| items.iter().any(|item| item.id.eq_ignore_ascii_case(&mention.number)))
    }

    /// Whether the notes name a file, given from the project's folder, or a folder that it is in. They may give just
    /// the end of its path, unless that is the whole path of another.
    pub fn has_file(&self, file: &str, project: &Project) -> bool {
        let is_named = |place: &Path| {
            let mut ends = place.ancestors().filter_map(|start| place.strip_prefix(start).ok());
            ends.any(|end| self.paths.binary_search(&end).is_ok() && (end == place || !project.dir.join(end).exists()))
        };
        Path::new(file).ancestors().any(is_named)
    }
}
