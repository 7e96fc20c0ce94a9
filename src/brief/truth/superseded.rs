//! `update --supersede` leaves a decision in the plan, or under a heading of its own, and names it among the dead ends.

use std::collections::HashSet;

use super::file::WeighedFile;
use super::reason::Reason;
use crate::markdown::Block;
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
    let is_overridden = |block: &Block| overridden.contains(&key(&words(doc, block)));
    for section in file.sections() {
        let heading = doc.sections()[section].heading;
        if heading.is_some_and(|heading| is_overridden(&doc.blocks()[heading])) {
            file.drop_tree(section, Reason::Overruled);
        } else if file.role == Role::Plan {
            file.drop_entries(section, |_, entry| {
                is_overridden(entry.block).then_some(Reason::Overruled)
            });
        }
    }
}
