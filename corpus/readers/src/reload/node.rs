//! A node of a document that has been read.

use super::Value;

/// A node with all its descendants.
pub(crate) struct Node {
    pub(crate) name: String,
    pub(crate) value: Value,
    /// The offset just past the value in the node's file. A slot's manifest needs it to find the
    /// bytes of its own checksum.
    pub(crate) value_end: usize,
    pub(crate) children: Vec<Node>,
}

impl Node {
    /// Makes a node that stands in no file.
    pub(crate) fn new(name: &str, value: Value, children: Vec<Node>) -> Self {
        Self {
            name: name.to_owned(),
            value,
            value_end: 0,
            children,
        }
    }

    /// Gives the children that have this name, in order.
    pub(crate) fn children_named(&self, name: &str) -> impl Iterator<Item = &Node> {
        self.children.iter().filter(move |child| child.name == name)
    }
}
