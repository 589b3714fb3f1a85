//! The product's values as the reference's plain ones, and back.

use savecheck_codec::reload::{self, NodeId, Tree, TreeNode};
use savecheck_codec::tag;

use crate::reference::{self, Node, Value};

/// A value as a plain one.
pub fn value(value: savecheck_codec::Value<'_>) -> Value {
    match value {
        savecheck_codec::Value::Null => Value::Null,
        savecheck_codec::Value::Int(int) => int.into(),
        savecheck_codec::Value::Float(float) => float.into(),
        savecheck_codec::Value::Bytes(bytes) => bytes.into(),
    }
}

/// A plain value as the product's.
pub fn to_value(value: &Value) -> savecheck_codec::Value<'_> {
    match value {
        Value::Null => savecheck_codec::Value::Null,
        Value::Int(int) => savecheck_codec::Value::Int(*int),
        Value::Float(bits) => savecheck_codec::Value::Float(f64::from_bits(*bits)),
        Value::Bytes(bytes) => savecheck_codec::Value::Bytes(bytes),
    }
}

/// An owned tree as a plain one.
pub fn tree(tree: &Tree) -> Node {
    fn copy(node: TreeNode<'_>) -> Node {
        Node {
            children: node.children().map(copy).collect(),
            ..Node::new(node.name(), value(node.value()))
        }
    }
    copy(tree.root())
}

/// A node of a whole document as a plain tree.
pub fn decoded(node: reload::Node<'_>) -> Node {
    Node {
        children: node.children().map(decoded).collect(),
        ..Node::new(node.name().unwrap(), value(node.value()))
    }
}

/// A plain tree as the product's, built node by node.
pub fn to_tree(root: &Node) -> Tree {
    fn fill(tree: &mut Tree, id: NodeId, node: &Node) {
        for child in &node.children {
            let child_id = tree.append(id, &child.name, to_value(&child.value));
            fill(tree, child_id, child);
        }
    }
    let mut tree = Tree::new(&root.name);
    let id = tree.root().id();
    tree.set_value(id, to_value(&root.value));
    fill(&mut tree, id, root);
    tree
}

/// A TAG entry as a plain one.
pub fn entry(entry: tag::Entry<'_>) -> reference::tag::Entry {
    reference::tag::Entry {
        key: entry.key.to_vec(),
        string: entry.string.to_vec(),
        integer: entry.integer.to_string(),
    }
}
