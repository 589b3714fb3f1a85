//! What code needs of a node to read a document and a tree alike.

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
}

impl<'a> NodeView<'a> for Node<'a> {
    fn name(self) -> &'a [u8] {
        Node::name(self).unwrap_or_default()
    }

    fn value(self) -> Value<'a> {
        Node::value(self)
    }

    fn children(self) -> impl Iterator<Item = Self> {
        Node::children(self)
    }
}

impl<'a> NodeView<'a> for TreeNode<'a> {
    fn name(self) -> &'a [u8] {
        TreeNode::name(self)
    }

    fn value(self) -> Value<'a> {
        TreeNode::value(self)
    }

    fn children(self) -> impl Iterator<Item = Self> {
        TreeNode::children(self)
    }
}
