//! What code needs of a node to read a document and a tree alike.

use std::iter::successors;

use super::node::Node;
use super::tree::TreeNode;
use crate::value::Value;

/// A node of a [`Document`](super::Document) or of a [`Tree`](super::Tree).
pub trait NodeView<'a>: Copy {
    /// The name; empty if damage has taken it.
    fn name(self) -> &'a [u8];

    /// The value.
    fn value(self) -> Value<'a>;

    /// The children in order.
    fn children(self) -> impl Iterator<Item = Self>;

    /// A number that no other node has. In what has been read and not edited, a later node has a
    /// higher one.
    fn position(self) -> usize;

    /// The nodes from the root down to this one.
    fn lineage(self) -> Vec<Self>;
}

impl<'a> NodeView<'a> for Node<'a> {
    #[inline]
    fn name(self) -> &'a [u8] {
        Node::name(self).unwrap_or_default()
    }

    #[inline]
    fn value(self) -> Value<'a> {
        Node::value(self)
    }

    #[inline]
    fn children(self) -> impl Iterator<Item = Self> {
        Node::children(self)
    }

    fn position(self) -> usize {
        self.start()
    }

    fn lineage(self) -> Vec<Self> {
        self.document.lineage_at(self.start()).collect()
    }
}

impl<'a> NodeView<'a> for TreeNode<'a> {
    #[inline]
    fn name(self) -> &'a [u8] {
        TreeNode::name(self)
    }

    #[inline]
    fn value(self) -> Value<'a> {
        TreeNode::value(self)
    }

    #[inline]
    fn children(self) -> impl Iterator<Item = Self> {
        TreeNode::children(self)
    }

    fn position(self) -> usize {
        self.id().index()
    }

    fn lineage(self) -> Vec<Self> {
        let mut lineage: Vec<_> = successors(Some(self), |node| node.parent()).collect();
        lineage.reverse();
        lineage
    }
}
