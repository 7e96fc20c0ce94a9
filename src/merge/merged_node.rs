//! A node of the merged file.

use std::borrow::Cow;

use super::fields::Fields;
use super::shape::Shape;
use super::tree::Node;
use super::versions::Side;

pub struct MergedNode<'a> {
    pub shape: Shape,
    /// None if the base has the node, or both sides added it.
    pub added_by: Option<Side>,
    /// The blank lines above the node.
    pub gap: &'a str,
    pub text: Cow<'a, str>,
    pub children: Vec<MergedNode<'a>>,
    /// Where the text is a conflict, the ids of the nodes in it.
    pub ids_in_conflict: Vec<&'a str>,
}

impl<'a> MergedNode<'a> {
    /// A node with all that is nested in it, unchanged.
    pub fn copy(node: &Node<'a>, added_by: Option<Side>) -> Self {
        Self {
            shape: node.shape,
            added_by,
            gap: node.gap,
            text: node.own.into(),
            children: node.children.iter().map(|child| Self::copy(child, added_by)).collect(),
            ids_in_conflict: Vec::new(),
        }
    }

    /// A node whose text comes from both sides.
    pub fn new(shape: Shape, text: String) -> Self {
        Self {
            shape,
            added_by: None,
            gap: "",
            text: text.into(),
            children: Vec::new(),
            ids_in_conflict: Vec::new(),
        }
    }

    pub fn fields(&self) -> Fields<'_> {
        Fields::of(self.shape, &self.text)
    }

    pub fn id(&self) -> &str {
        self.fields().id()
    }

    /// Whether the node is a checklist item.
    pub fn is_item(&self) -> bool {
        self.shape == Shape::Bullet && self.fields().has_mark()
    }

    pub fn write(&self, out: &mut String) {
        out.push_str(self.gap);
        out.push_str(&self.text);
        for child in &self.children {
            child.write(out);
        }
    }
}
