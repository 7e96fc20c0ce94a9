//! Merging three trees into one: what is kept, what is added, and what the sides disagree on.

use super::changes::{both_restate, is_changed, is_disputed_heading, is_other_work};
use super::lines::{self, Markers};
use super::merged_node::MergedNode;
use super::shape::Shape;
use super::tree::{Node, text_of};
use super::versions::{Side, Versions};
use super::{list_numbers, order, own_text, slots, spacing};
use crate::markdown::inline;

/// The merge in progress, which counts its conflicts.
pub struct Combiner {
    pub conflicts: usize,
    /// How many of the conflicts are a change to something that the other side seems to have deleted.
    pub deletion_conflicts: usize,
    markers: Markers,
}

impl Combiner {
    pub fn new(markers: Markers) -> Self {
        Self {
            conflicts: 0,
            deletion_conflicts: 0,
            markers,
        }
    }

    pub fn merge_siblings<'a>(&mut self, siblings: Versions<&[Node<'a>]>) -> Vec<MergedNode<'a>> {
        let Some(ordered) = order::merge(&slots::line_up(siblings), siblings) else {
            let texts = siblings.map(text_of);
            return vec![self.merge_by_line(texts.each_ref().map(String::as_str))];
        };
        let mut merged = Vec::with_capacity(ordered.len());
        let mut above = None;
        for slot in ordered {
            if let Some(mut node) = self.merge_slot(slot.nodes(siblings), slot.is_replaced) {
                node.gap = spacing::gap(above, slot, siblings, self.markers.ending);
                merged.push(node);
                above = Some(slot);
            }
        }
        list_numbers::renumber(&mut merged, siblings.ours, siblings.theirs);
        merged
    }

    /// What becomes of one node, or None if it is deleted.
    fn merge_slot<'a>(&mut self, nodes: Versions<Option<&Node<'a>>>, is_replaced: bool) -> Option<MergedNode<'a>> {
        match (nodes.base, nodes.ours, nodes.theirs) {
            (Some(base), Some(ours), Some(theirs)) if !is_replaced && is_other_work(base, ours, theirs) => {
                Some(self.subtree_conflict(nodes))
            }
            (base, Some(ours), Some(theirs)) if !is_replaced => Some(self.merge_node(base, ours, theirs)),
            (None, Some(added), None) => Some(MergedNode::copy(added, Some(Side::Ours))),
            (None, None, Some(added)) => Some(MergedNode::copy(added, Some(Side::Theirs))),
            (_, None, None) => None,
            (Some(base), Some(kept), None) | (Some(base), None, Some(kept)) if !is_changed(base, kept) => None,
            _ => {
                self.deletion_conflicts += 1;
                Some(self.subtree_conflict(nodes))
            }
        }
    }

    /// Merges a node that both sides have.
    fn merge_node<'a>(&mut self, base: Option<&Node<'a>>, ours: &Node<'a>, theirs: &Node<'a>) -> MergedNode<'a> {
        if ours.whole == theirs.whole {
            return MergedNode::copy(ours, None);
        }
        // Rows written for other columns cannot be mixed.
        if ours.shape == Shape::Table && column_count(ours) != column_count(theirs) {
            let base_text = base.map_or("", |base| base.whole);
            return self.merge_by_line(Versions::new(base_text, ours.whole, theirs.whole));
        }
        let mut merged = self.merge_own_text(base, ours, theirs);
        let children = Versions {
            base: base.map(|base| base.children.as_slice()).unwrap_or_default(),
            ours: ours.children.as_slice(),
            theirs: theirs.children.as_slice(),
        };
        let bodies = children.map(|nodes| &nodes[..first_subsection(nodes)]);
        if ours.shape.is_statement() && both_restate(bodies) {
            let subsections = children.map(|nodes| &nodes[first_subsection(nodes)..]);
            merged.children.push(self.merge_statements(bodies));
            merged.children.extend(self.merge_siblings(subsections));
        } else {
            merged.children = self.merge_siblings(children);
        }
        merged
    }

    fn merge_own_text<'a>(&mut self, base: Option<&Node<'a>>, ours: &Node<'a>, theirs: &Node<'a>) -> MergedNode<'a> {
        let base_text = base.map(|base| base.own);
        let is_disputed = base.is_some_and(|base| is_disputed_heading(base, ours, theirs));
        if !is_disputed && let Some(text) = own_text::merge(ours.shape, base_text, ours.own, theirs.own) {
            return MergedNode::new(ours.shape, text);
        }
        if ours.shape == Shape::Verbatim {
            return self.merge_by_line(Versions::new(base_text.unwrap_or_default(), ours.own, theirs.own));
        }
        let mut conflict = self.conflict(ours.own, theirs.own);
        if let Some(id) = ours.id {
            conflict.ids_in_conflict.push(id);
        }
        conflict
    }

    /// Two accounts of one thing are easier to choose between whole than in pieces, so they make at most one conflict.
    fn merge_statements<'a>(&mut self, bodies: Versions<&[Node]>) -> MergedNode<'a> {
        let texts = bodies.map(text_of);
        match lines::merge_cleanly(texts.each_ref().map(String::as_str)) {
            Some(text) => MergedNode::new(Shape::Verbatim, text),
            None => self.conflict(&texts.ours, &texts.theirs),
        }
    }

    fn merge_by_line<'a>(&mut self, texts: Versions<&str>) -> MergedNode<'a> {
        let merged = lines::merge(texts, self.markers);
        self.conflicts += merged.conflicts;
        MergedNode::new(Shape::Verbatim, merged.text)
    }

    /// A conflict between the sides' nodes with all that is nested in them.
    fn subtree_conflict<'a>(&mut self, nodes: Versions<Option<&Node<'a>>>) -> MergedNode<'a> {
        let texts = nodes.map(|node| node.map_or("", |node| node.whole));
        let mut conflict = self.conflict(texts.ours, texts.theirs);
        for node in [nodes.ours, nodes.theirs].into_iter().flatten() {
            collect_ids(node, &mut conflict.ids_in_conflict);
        }
        conflict
    }

    fn conflict<'a>(&mut self, ours: &str, theirs: &str) -> MergedNode<'a> {
        self.conflicts += 1;
        MergedNode::new(Shape::Verbatim, lines::conflict(ours, theirs, self.markers))
    }
}

/// Where a section's body ends among its children.
fn first_subsection(children: &[Node]) -> usize {
    children.partition_point(|node| !node.shape.is_section())
}

fn column_count(table: &Node) -> usize {
    let header = lines::split(table.own).first().copied().unwrap_or_default();
    inline::cells(header.trim_end()).len()
}

fn collect_ids<'a>(node: &Node<'a>, ids: &mut Vec<&'a str>) {
    if let Some(id) = node.id {
        ids.push(id);
    }
    for child in &node.children {
        collect_ids(child, ids);
    }
}
