//! The spot in the checklist that is after an item or under it, and the lines that belong to an item.

use std::ops::Range;

use anyhow::Result;

use crate::edit::lists::indent_under;
use crate::error::ErrorKind;
use crate::markdown::{Document, Kind};
use crate::task::section_ends::subtree_end;
use crate::task::{Item, Relation, ids};

/// Where items go. Each number is an index into the checklist's items.
pub struct Spot {
    pub parent: Option<usize>,
    /// The item of the same list that comes before the spot. None for the first item under `parent`.
    pub previous: Option<usize>,
    /// The index that an item at the spot has.
    pub index: usize,
}

impl Spot {
    pub fn beside(doc: &Document, items: &[Item], relation: Relation, anchor: usize) -> Result<Self> {
        let anchor_family = family(doc, items, anchor);
        match relation {
            Relation::After => Ok(Self {
                parent: items[anchor].parent,
                previous: Some(anchor),
                index: anchor_family.end,
            }),
            Relation::Under => {
                require_bullet(doc, &items[anchor], "put the item after it instead")?;
                let last_child = anchor_family
                    .clone()
                    .rfind(|&index| items[index].parent == Some(anchor));
                Ok(Self {
                    parent: Some(anchor),
                    previous: last_child,
                    index: anchor_family.end,
                })
            }
        }
    }
}

/// An item's lines, with its children and notes, without the last line ending.
pub fn lines_of(doc: &Document, item: &Item) -> Range<usize> {
    let block = &doc.blocks()[item.source.block];
    let end = match block.kind {
        Kind::Heading => subtree_end(doc, block.section),
        _ => block.end,
    };
    doc.line_at(block.start).start..end
}

/// The indexes of an item and of all the items within its lines.
pub fn family(doc: &Document, items: &[Item], index: usize) -> Range<usize> {
    let end = lines_of(doc, &items[index]).end;
    index..items.partition_point(|item| item.offset(doc) < end)
}

/// The items that follow this one in its own list and are numbered as its parts, as `2.1` and `2.2` follow `2` in Kiro.
pub fn flat_subtasks(doc: &Document, items: &[Item], index: usize) -> Vec<usize> {
    let head = &items[index];
    let mut subtasks = Vec::new();
    let mut next = family(doc, items, index).end;
    while let Some(item) = items.get(next)
        && item.parent == head.parent
        && item.phase == head.phase
        && is_numbered_as_part(item, head)
    {
        subtasks.push(next);
        next = family(doc, items, next).end;
    }
    subtasks
}

/// The item that something must follow in order to come after this one and its flat subtasks.
pub fn last_flat_subtask_or_self(doc: &Document, items: &[Item], index: usize) -> usize {
    flat_subtasks(doc, items, index).pop().unwrap_or(index)
}

pub fn is_numbered_as_part(part: &Item, whole: &Item) -> bool {
    let (Some(part), Some(whole)) = (part.leading_id(), whole.leading_id()) else {
        return false;
    };
    let (_, parts_number) = ids::split(part);
    let (_, wholes_number) = ids::split(whole);
    parts_number
        .strip_prefix(wholes_number)
        .is_some_and(|rest| rest.starts_with('.'))
}

/// The indent of a bullet that is nested in `item`: that of the first one, where there is one.
pub fn nested_indent(doc: &Document, item: &Item) -> String {
    let own = item.source.block;
    let column = match doc.blocks().get(own + 1) {
        Some(first) if first.is_bullet() && first.parent == Some(own) => first.start,
        _ => doc.blocks()[own].text.start,
    };
    indent_under(&doc.text()[doc.line_at(column).start..column])
}

/// Refuses an item that is a heading or a table row, in which nothing can be nested.
pub fn require_bullet(doc: &Document, item: &Item, advice: &str) -> Result<()> {
    if doc.blocks()[item.source.block].is_bullet() {
        return Ok(());
    }
    Err(ErrorKind::BadInput.error(
        format!(
            "{} is a heading or a table row, so nothing can go under it",
            item.label()
        ),
        format!("nothing was written; {advice}"),
    ))
}
