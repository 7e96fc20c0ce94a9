//! An item that one side moved to another list, and the other side changed where it was.
//!
//! By structure, that is a change to something deleted. So the change is carried over to the side that moved the item.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use crate::markdown::{Document, Edit, splice};
use crate::task::{Checklist, Conventions, Role};

/// An item that is a bullet, in one version.
struct Entry {
    id: String,
    heading: String,
    parent_id: Option<String>,
    /// From the start of its line to the end of its last child.
    lines: Range<usize>,
    /// Where its box starts.
    text_start: usize,
}

impl Entry {
    fn is_in_list_of(&self, other: &Self) -> bool {
        self.heading == other.heading && self.parent_id == other.parent_id
    }

    /// The entry from its box on, with its later lines indented to follow `other`'s marker.
    fn text_in_place_of(&self, doc: &Document, other: &Self) -> Option<String> {
        let text = &doc.text()[self.text_start..self.lines.end];
        let old_indent = " ".repeat(self.text_start - self.lines.start);
        let new_indent = " ".repeat(other.text_start - other.lines.start);
        if old_indent == new_indent {
            return Some(text.to_owned());
        }
        let mut indented = String::new();
        for (index, line) in text.split_inclusive('\n').enumerate() {
            if index == 0 || line.trim().is_empty() {
                indented.push_str(line);
            } else {
                indented.push_str(&new_indent);
                indented.push_str(line.strip_prefix(&old_indent)?);
            }
        }
        Some(indented)
    }

    fn replace_with(&self, text: String) -> Edit {
        Edit::new(self.text_start..self.lines.end, text)
    }
}

/// The two sides, once the changes to moved items have gone from one to the other.
pub struct Carried {
    pub mover: Document,
    pub changer: Document,
}

/// Carries `changer`'s changes to the items that `mover` has moved and left otherwise as they were.
pub fn carry_changes(base: &Document, mover: &Document, changer: &Document) -> Carried {
    let by_id = |doc| -> HashMap<String, Entry> { entries(doc).into_iter().map(|one| (one.id.clone(), one)).collect() };
    let in_mover = by_id(mover);
    let in_changer = by_id(changer);
    let movers_headings: HashSet<&String> = mover.sections().iter().map(|section| &section.title).collect();
    let mut mover_edits = Vec::new();
    let mut changer_edits = Vec::new();
    // An item within one that was carried has gone along with it.
    let mut carried_up_to = 0;
    for old in entries(base) {
        // Under a heading that was only reworded, an item has not moved.
        if old.lines.start >= carried_up_to
            && movers_headings.contains(&old.heading)
            && let Some(moved) = in_mover.get(&old.id)
            && let Some(changed) = in_changer.get(&old.id)
            && !moved.is_in_list_of(&old)
            && changed.is_in_list_of(&old)
            && moved.text_in_place_of(mover, &old).as_deref() == Some(&base.text()[old.text_start..old.lines.end])
            && let Some(with_changes) = changed.text_in_place_of(changer, moved)
            && let Some(without_changes) = old.text_in_place_of(base, changed)
        {
            mover_edits.push(moved.replace_with(with_changes));
            changer_edits.push(changed.replace_with(without_changes));
            carried_up_to = old.lines.end;
        }
    }
    if overlap(&mut mover_edits) || overlap(&mut changer_edits) {
        mover_edits.clear();
        changer_edits.clear();
    }
    Carried {
        mover: Document::new(splice(mover.text(), &mut mover_edits)),
        changer: Document::new(splice(changer.text(), &mut changer_edits)),
    }
}

fn overlap(edits: &mut [Edit]) -> bool {
    edits.sort_by_key(|edit| edit.range.start);
    edits.windows(2).any(|pair| pair[0].range.end > pair[1].range.start)
}

fn entries(doc: &Document) -> Vec<Entry> {
    let items = Checklist::read(doc, Role::Tasks, Conventions::default()).items;
    let mut entries = Vec::new();
    for item in &items {
        let block = &doc.blocks()[item.source.block];
        if block.is_bullet() {
            entries.push(Entry {
                id: item.id.clone(),
                heading: doc.sections()[block.section].title.clone(),
                parent_id: item.parent.map(|parent| items[parent].id.clone()),
                lines: doc.line_at(block.start).start..block.end,
                text_start: block.text.start,
            });
        }
    }
    entries
}
