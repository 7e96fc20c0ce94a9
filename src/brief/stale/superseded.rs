//! `update --supersede` leaves a decision in the plan, or under a heading of its own, and names it among the dead ends.

use std::collections::HashSet;

use super::file::WeighedFile;
use crate::brief::stale_reason::Reason;
use crate::markdown::Kind;
use crate::task::notes::DecisionTree;
use crate::task::superseded::{key, read, words};
use crate::task::{Role, Task};

/// The keys of the decisions that are overridden.
pub fn overridden(task: &Task) -> HashSet<String> {
    let Some(context) = task.file(Role::Context) else {
        return HashSet::new();
    };
    let blocks = context.doc.blocks().iter();
    let retired = blocks.filter_map(|block| read(context.doc.slice(&block.text)));
    retired.filter(|old| old.is_left_in_place).map(|old| old.key).collect()
}

pub fn weigh(file: &mut WeighedFile, overridden: &HashSet<String>) {
    if overridden.is_empty() {
        return;
    }
    let doc = file.doc;
    let tree = DecisionTree::of(file.notes);
    for (index, note) in tree.notes.iter().enumerate() {
        if note.block.kind == Kind::Heading {
            // The same title elsewhere heads something else.
            if overridden.contains(&note.key()) && tree.decision_list(index, &file.notes.vocabulary).is_some() {
                file.drop_tree(note.block.section, Reason::Overruled);
            }
        } else if file.role == Role::Plan && overridden.contains(&note.key()) {
            file.stale
                .removed
                .add(tree.extent_with_details(index), Reason::Overruled);
        }
    }
    // A dead end may also quote all the fields of a paragraph.
    for block in doc.blocks() {
        if file.role == Role::Plan
            && block.kind == Kind::Paragraph
            && overridden.contains(&key(&words(block, doc.slice(&block.text))))
        {
            file.stale.removed.add(block.text.clone(), Reason::Overruled);
        }
    }
}
