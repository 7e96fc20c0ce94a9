//! Writing a file's new path in place of its old one.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use anyhow::Result;

use crate::edit::Editor;
use crate::markdown::{Document, Edit};
use crate::task::paths::{self, Mention};
use crate::task::{Effect, Rename, Role};

/// A moved file, however often it is mentioned.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct MovedFile {
    from: String,
    to: String,
}

impl Editor<'_> {
    pub(in crate::edit) fn rename_paths(&mut self, requested: &[Rename]) -> Result<()> {
        let states_before = self.written_states();
        let mut renames = requested.to_vec();
        renames.extend(self.renames_in_context_boxes(requested));
        renames.sort_by_key(|rename| (rename.role, rename.range.start));
        renames.dedup();

        let mut moved_files = BTreeSet::new();
        for role in [Role::Tasks, Role::Context] {
            let doc = self.doc(role);
            let mut edits = Vec::new();
            for rename in renames.iter().filter(|rename| rename.role == role) {
                moved_files.insert(MovedFile {
                    from: doc.slice(&rename.range).to_owned(),
                    to: rename.to.clone(),
                });
                if let Some(label) = label_repeating_target(doc, &rename.range) {
                    edits.push(Edit::new(label, &rename.to));
                }
                edits.push(Edit::new(rename.range.clone(), &rename.to));
            }
            // A corrected path is no sign that the notes were read, so their date stays.
            self.edit_keeping_date(role, edits)?;
        }
        for MovedFile { from, to } in moved_files {
            self.record(Effect::PathRenamed { from, to });
        }
        self.verify_states(&states_before)
    }

    /// The same renames in the context file's copies of items, which are matched to their items by text.
    fn renames_in_context_boxes(&self, renames: &[Rename]) -> Vec<Rename> {
        let checklist = &self.task.checklist;
        let new_path_at: HashMap<&Range<usize>, &String> = renames
            .iter()
            .filter(|rename| rename.role == Role::Tasks)
            .map(|rename| (&rename.range, &rename.to))
            .collect();
        let mut found = Vec::new();
        for context_box in &checklist.context_boxes {
            let Some(index) = context_box.twin_of else {
                continue;
            };
            let in_item = path_readings(self.doc(Role::Tasks), checklist.items[index].source.block);
            let mut new_path_of = HashMap::new();
            for mention in in_item.iter().flatten() {
                if let Some(&new_path) = new_path_at.get(&mention.range) {
                    new_path_of.insert(mention.path, new_path);
                }
            }
            for readings in path_readings(self.doc(Role::Context), context_box.source.block) {
                if let Some(longest) = readings.iter().rfind(|mention| new_path_of.contains_key(mention.path)) {
                    found.push(Rename {
                        role: Role::Context,
                        range: longest.range.clone(),
                        to: new_path_of[longest.path].clone(),
                    });
                }
            }
        }
        found
    }
}

/// For each path in a block, the ways to read it, shortest first. A path with spaces has several.
fn path_readings(doc: &Document, block: usize) -> Vec<Vec<Mention<'_>>> {
    let text = &doc.blocks()[block].text;
    let mut all = Vec::new();
    for mention in paths::mentions_in(doc, text) {
        let mut readings = paths::longer_readings(doc, text, &mention);
        readings.insert(0, mention);
        all.push(readings);
    }
    all
}

/// The range of a link's label, where `target` is the link's target and the label repeats it: `[a.rs](a.rs)`.
fn label_repeating_target(doc: &Document, target: &Range<usize>) -> Option<Range<usize>> {
    let up_to_label_end = doc.text()[..target.start].strip_suffix("](")?;
    let before_label = up_to_label_end.strip_suffix(doc.slice(target))?;
    if !before_label.ends_with('[') {
        return None;
    }
    Some(before_label.len()..up_to_label_end.len())
}
