//! Whether what the next items are to make is in the tree already. This reads a few files, and starts no git.

use std::collections::HashSet;
use std::path::Path;

use crate::brief::{MadeItem, Repository};
use crate::markdown::Document;
use crate::project::Project;
use crate::sys::{absolute, read};
use crate::task::new_files::{self, BegunWork};
use crate::task::{Item, State, Task};

/// How many items in a row are looked for.
const MAX_ITEMS: usize = 8;
/// How many files are searched for a name, and how large each may be.
const MAX_SEARCHED_FILES: usize = 40;
const MAX_SEARCHED_BYTES: u64 = 256 * 1024;

/// The next item and the live ones after it, for as long as each finds its work there. `task_files` are the paths that
/// the notes name.
pub fn already_made(
    project: &Project,
    task: &Task,
    task_files: &[String],
    repositories: &[Repository],
) -> Vec<MadeItem> {
    let (Some(file), Some(next)) = (task.list_file(), task.standings().next) else {
        return Vec::new();
    };
    let changed = repositories.iter().flat_map(|repository| {
        let uncommitted = repository.edited.iter().chain(&repository.uncommitted);
        uncommitted.chain(&repository.committed_files)
    });
    let tree = Tree {
        project,
        task_files,
        changed: changed.map(String::as_str).collect(),
    };
    let items = task.checklist.items.iter().enumerate().skip(next);
    let upcoming = items.filter(|&(index, _)| index == next || task.standings().of(index).is_live());
    let mut made: Vec<MadeItem> = upcoming
        .take(MAX_ITEMS)
        .map_while(|(index, item)| tree.work_of(&file.doc, index, item))
        .collect();
    if !made.is_empty() {
        let begun = BegunWork::of(&task.checklist, &file.doc);
        let unexplained = made.iter().take_while(|one| !begun.explains(one.item, &one.name));
        made.truncate(unexplained.count());
    }
    made
}

struct Tree<'a> {
    project: &'a Project,
    task_files: &'a [String],
    /// What is uncommitted or was committed lately, from the project's folder, the newest first.
    changed: Vec<&'a str>,
}

impl Tree<'_> {
    /// Some only if everything that the item makes or names is there.
    fn work_of(&self, doc: &Document, index: usize, item: &Item) -> Option<MadeItem> {
        let files = new_files::to_make(doc, &doc.blocks()[item.source.block]);
        let names = new_files::names_to_make(doc, item);
        if item.state != State::Open || files.is_empty() && names.is_empty() {
            return None;
        }
        let named = new_files::named(doc, item).into_iter().map(|path| self.locate(path));
        let named: Vec<&str> = named.collect::<Option<_>>()?;
        let mut found = Vec::new();
        for path in files {
            let file = self.locate(path)?;
            if self.size(file)? == 0 {
                return None;
            }
            found.push((path, file));
        }
        for name in names {
            found.push((name, self.file_with(name, &named)?));
        }
        let (name, file) = found.first()?;
        Some(MadeItem {
            item: index,
            name: (*name).to_owned(),
            file: (*file).to_owned(),
        })
    }

    /// A path from the project's folder, or else the one changed file that ends in it.
    fn locate<'p>(&'p self, path: &'p str) -> Option<&'p str> {
        // Notes often write the project's folder as `/`.
        let path = path.trim_start_matches('/');
        let exists = |path: &str| self.project.dir.join(path).exists();
        if exists(path) {
            return Some(path);
        }
        let changed = self.changed.iter().copied();
        let mut endings = changed.filter(|file| Path::new(file).ends_with(path) && exists(file));
        let first = endings.next()?;
        endings.all(|other| other == first).then_some(first)
    }

    /// None for what is not a plain file that the brief may speak of.
    fn size(&self, file: &str) -> Option<u64> {
        let path = absolute(&self.project.dir, Path::new(file));
        let metadata = path.metadata().ok()?;
        (metadata.is_file() && self.project.may_quote(&path)).then_some(metadata.len())
    }

    /// The file that holds a name: one of those that the item names or, if it names none, code that the work has touched.
    fn file_with<'p>(&'p self, name: &str, named: &[&'p str]) -> Option<&'p str> {
        if !named.is_empty() {
            return named.iter().copied().find(|file| self.holds(file, name));
        }
        let mut seen = HashSet::new();
        let task_files = self.task_files.iter().map(String::as_str);
        task_files
            .chain(self.changed.iter().copied())
            // A document may speak of a name long before the code has it.
            .filter(|file| !file.ends_with(".md") && seen.insert(*file))
            .take(MAX_SEARCHED_FILES)
            .find(|file| self.holds(file, name))
    }

    fn holds(&self, file: &str, name: &str) -> bool {
        if self.size(file).is_none_or(|size| size > MAX_SEARCHED_BYTES) {
            return false;
        }
        let Ok(Some(bytes)) = read::optional_bytes(&self.project.dir.join(file), file) else {
            return false;
        };
        let text = String::from_utf8_lossy(&bytes);
        text.contains(name)
            && text
                .split(|c| !new_files::is_name_character(c))
                .any(|word| word == name)
    }
}
