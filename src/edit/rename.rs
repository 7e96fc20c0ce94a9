//! Writing a file's new path in place of its old one.

use std::collections::{BTreeSet, HashMap};

use anyhow::Result;

use super::Editor;
use crate::markdown::{Document, Edit};
use crate::task::paths::{self, Mention};
use crate::task::{Effect, Rename, Role};

impl Editor<'_> {
    pub(super) fn rename_paths(&mut self, renames: &[Rename]) -> Result<()> {
        let states: Vec<_> = self.task.checklist.items.iter().map(|item| item.source.state).collect();
        let mut all = renames.to_vec();
        all.extend(self.in_twins(renames));
        all.sort_by_key(|rename| (rename.role, rename.range.start));
        all.dedup();
        let mut lines = BTreeSet::new();
        for role in [Role::Tasks, Role::Context] {
            let (doc, mut edits) = (self.doc(role), Vec::new());
            for rename in all.iter().filter(|rename| rename.role == role) {
                lines.insert((doc.slice(&rename.range).to_owned(), rename.to.clone()));
                edits.extend(
                    in_label(doc, rename)
                        .into_iter()
                        .chain([Edit::new(rename.range.clone(), &rename.to)]),
                );
            }
            // A corrected path is no sign that the notes were read, so their date stays.
            self.edit_undated(role, edits)?;
        }
        self.receipt
            .effects
            .extend(lines.into_iter().map(|(from, to)| Effect::PathRenamed { from, to }));
        self.verify(states.into_iter())
    }

    /// The same renames in the context file's twins, which would be twins no longer if their texts parted.
    fn in_twins(&self, renames: &[Rename]) -> Vec<Rename> {
        let (checklist, tasks, context) = (&self.task.checklist, self.doc(Role::Tasks), self.doc(Role::Context));
        let in_tasks = renames.iter().filter(|rename| rename.role == Role::Tasks);
        let new_paths: HashMap<_, &String> = in_tasks.map(|rename| (&rename.range, &rename.to)).collect();
        let mut found = Vec::new();
        for echo in &checklist.context_boxes {
            let Some(item) = echo.twin_of.map(|index| &checklist.items[index]) else {
                continue;
            };
            let own = readings(tasks, item.source.block);
            let renamed: HashMap<&str, &String> = own
                .iter()
                .flatten()
                .filter_map(|one| Some((one.path, *new_paths.get(&one.range)?)))
                .collect();
            for of_one_path in readings(context, echo.source.block) {
                let longest = of_one_path
                    .into_iter()
                    .rev()
                    .find_map(|one| Some((*renamed.get(one.path)?, one)));
                if let Some((to, mention)) = longest {
                    found.push(Rename {
                        role: Role::Context,
                        range: mention.range,
                        to: to.clone(),
                    });
                }
            }
        }
        found
    }
}

/// For each path in a block, the ways to read it, shortest first.
fn readings(doc: &Document, block: usize) -> Vec<Vec<Mention<'_>>> {
    let mut all = Vec::new();
    for mention in paths::mentions_in(doc, &doc.blocks()[block].text) {
        let longer = paths::longer_readings(doc, &doc.blocks()[block].text, &mention);
        all.push([vec![mention], longer].concat());
    }
    all
}

/// A link's label, where it repeats the target.
fn in_label(doc: &Document, rename: &Rename) -> Option<Edit> {
    let (old, before) = (
        doc.slice(&rename.range),
        doc.text()[..rename.range.start].strip_suffix("](")?,
    );
    let start = before.strip_suffix(old).filter(|rest| rest.ends_with('['))?.len();
    Some(Edit::new(start..before.len(), &rename.to))
}
