//! An owned document, and the edits that it takes.

use std::iter::successors;

use super::arena::{Arena, NodeId, Record};
use super::name_set::{NameSet, Renumbering};
use crate::Value;

/// An owned RELOAD document that can be edited. It keeps the name table as it was read.
///
/// Trees are equal when their nodes are, whatever their name tables.
#[derive(Debug, Clone)]
pub struct Tree {
    pub(super) nodes: Arena,
    pub(super) names: NameSet,
}

impl Tree {
    /// A tree with only a root, which has no value.
    pub fn new(root: impl AsRef<[u8]>) -> Self {
        Self::with_names([], root.as_ref())
    }

    /// As [`new`](Self::new), with a name table to start from. Repeated names are merged.
    pub fn with_names<'a>(names: impl IntoIterator<Item = &'a [u8]>, root: &[u8]) -> Self {
        Self::from_parts(Arena::default(), NameSet::table(names), root)
    }

    /// Puts a root in an empty arena.
    pub(super) fn from_parts(mut nodes: Arena, mut names: NameSet, root: &[u8]) -> Self {
        nodes.push(NodeId::ROOT, names.intern(root), Value::Null);
        Self { nodes, names }
    }

    /// The root.
    pub fn root(&self) -> TreeNode<'_> {
        self.node(NodeId::ROOT)
    }

    /// The node behind a handle.
    #[inline]
    pub fn node(&self, id: NodeId) -> TreeNode<'_> {
        TreeNode {
            tree: self,
            id,
            record: &self.nodes[id],
        }
    }

    /// The stored names in the table's order.
    pub(crate) fn names(&self) -> impl Iterator<Item = &[u8]> {
        self.names.iter().skip(1)
    }

    /// Whether the table is the one that the engine makes for a new document: the names in use, in
    /// the order of first use.
    pub(crate) fn has_plain_names(&self) -> bool {
        let mut next_new = 1;
        for node in self.root().descendants() {
            let name = node.record.name();
            if name > next_new {
                return false;
            }
            if name == next_new {
                next_new += 1;
            }
        }
        next_new as usize == self.names.len()
    }

    /// The same tree with a table that starts with `names`, and goes on with the other names in use
    /// in the order of their first use. No node is copied.
    pub fn with_name_table<'a>(mut self, names: impl IntoIterator<Item = &'a [u8]>) -> Self {
        let mut table = NameSet::table(names);
        let mut numbers = Renumbering::new(self.names.len());
        for node in self.root().descendants() {
            numbers.intern(node.record.name() as usize, node.name(), &mut table);
        }
        for record in self.nodes.records_mut() {
            // A name that only removed nodes have becomes the empty one.
            record.set_name(numbers.get(record.name() as usize).unwrap_or(0));
        }
        self.names = table;
        self
    }

    /// Adds a last child.
    pub fn append<'v>(
        &mut self,
        parent: NodeId,
        name: impl AsRef<[u8]>,
        value: impl Into<Value<'v>>,
    ) -> NodeId {
        let name = self.names.intern(name.as_ref());
        self.append_numbered(parent, name, value.into())
    }

    /// Adds a last child whose name is in the table already.
    #[inline]
    pub(super) fn append_numbered(
        &mut self,
        parent: NodeId,
        name: u32,
        value: Value<'_>,
    ) -> NodeId {
        let id = self.nodes.push(parent, name, value);
        self.link(parent, self.nodes[parent].last_child(), id);
        id
    }

    /// Adds a copy of another tree's node, with its descendants, as a last child.
    pub fn append_copy(&mut self, parent: NodeId, source: TreeNode<'_>) -> NodeId {
        let top = self.append(parent, source.name(), source.value());
        let mut original = source.id;
        let mut copy = top;
        for node in source.descendants().skip(1) {
            // Climb in both trees from the previous node to this one's parent.
            while original != node.record.parent {
                original = source.tree.nodes[original].parent;
                copy = self.nodes[copy].parent;
            }
            original = node.id;
            copy = self.append(copy, node.name(), node.value());
        }
        top
    }

    /// Changes a node's value.
    pub fn set_value<'v>(&mut self, id: NodeId, value: impl Into<Value<'v>>) {
        self.nodes.set_value(id, value.into());
    }

    /// Removes the children of `parent` that `keep` refuses, with their descendants.
    pub fn retain_children(&mut self, parent: NodeId, mut keep: impl FnMut(TreeNode<'_>) -> bool) {
        let Some(last) = self.nodes[parent].last_child() else {
            return;
        };
        let mut previous = last;
        loop {
            let child = self.nodes[previous].next;
            if keep(self.node(child)) {
                previous = child;
            } else {
                self.unlink(parent, previous, child);
            }
            if child == last {
                return;
            }
        }
    }

    /// Removes a node and its descendants. The root stays.
    pub fn remove(&mut self, id: NodeId) {
        self.retain_children(self.nodes[id].parent, |child| child.id != id);
    }

    /// Moves a node in front of the first sibling that `is_later` picks, or else to the end.
    pub fn move_before(&mut self, id: NodeId, mut is_later: impl FnMut(TreeNode<'_>) -> bool) {
        let Some(parent) = self.node(id).parent() else {
            return;
        };
        let siblings = parent.children().filter(|child| child.id != id);
        let earlier = siblings.take_while(|&sibling| !is_later(sibling));
        let previous = earlier.last().map(TreeNode::id);
        let parent = parent.id;
        self.remove(id);
        self.link(parent, previous, id);
    }

    /// Makes these the children of `parent`, in this order. Each must be a child of it, or have been.
    pub fn set_children(&mut self, parent: NodeId, children: impl IntoIterator<Item = NodeId>) {
        self.retain_children(parent, |_| false);
        for child in children {
            self.reattach(parent, child);
        }
    }

    /// Makes a node that has been removed the last child of `parent`.
    pub(crate) fn reattach(&mut self, parent: NodeId, id: NodeId) {
        let last = self.nodes[parent].last_child();
        self.link(parent, last, id);
    }

    /// Puts `child` after `previous` among the children of `parent`, or else first.
    #[inline]
    fn link(&mut self, parent: NodeId, previous: Option<NodeId>, child: NodeId) {
        let last = self.nodes[parent].last_child();
        // In the ring, the first child is the one after the last.
        self.nodes[child].next = match previous.or(last) {
            Some(before) => std::mem::replace(&mut self.nodes[before].next, child),
            None => child,
        };
        if previous == last {
            self.nodes[parent].last_child = child;
        }
    }

    /// Takes `child` out of the ring, in which it follows `previous`.
    fn unlink(&mut self, parent: NodeId, previous: NodeId, child: NodeId) {
        self.nodes[previous].next = self.nodes[child].next;
        if previous == child {
            self.nodes[parent].last_child = NodeId::NONE;
        } else if self.nodes[parent].last_child == child {
            self.nodes[parent].last_child = previous;
        }
    }
}

impl PartialEq for Tree {
    fn eq(&self, other: &Self) -> bool {
        fn flat(tree: &Tree) -> impl Iterator<Item = (&[u8], Value<'_>, usize)> {
            let nodes = tree.root().descendants();
            nodes.map(|node| (node.name(), node.value(), node.children().count()))
        }
        flat(self).eq(flat(other))
    }
}

impl Eq for Tree {}

/// A node of a [`Tree`].
#[derive(Debug, Clone, Copy)]
pub struct TreeNode<'t> {
    tree: &'t Tree,
    id: NodeId,
    pub(super) record: &'t Record,
}

impl<'t> TreeNode<'t> {
    #[inline]
    fn first_child(self) -> Option<Self> {
        let last = self.record.last_child()?;
        Some(self.tree.node(self.tree.nodes[last].next))
    }

    /// The handle to edit it by.
    pub fn id(self) -> NodeId {
        self.id
    }

    /// The name.
    #[inline]
    pub fn name(self) -> &'t [u8] {
        self.tree.names.get(self.record.name())
    }

    /// Whether the node has this name.
    pub fn is(self, name: &str) -> bool {
        self.name() == name.as_bytes()
    }

    /// The value.
    #[inline]
    pub fn value(self) -> Value<'t> {
        self.tree.nodes.value(self.record)
    }

    /// The integer; 0 for any other value.
    pub fn int(self) -> i64 {
        self.value().int().unwrap_or(0)
    }

    /// The parent; the root has none.
    pub fn parent(self) -> Option<Self> {
        (self.id != NodeId::ROOT).then(|| self.tree.node(self.record.parent))
    }

    /// The children in order.
    #[inline]
    pub fn children(self) -> impl Iterator<Item = Self> {
        let last = self.record.last_child;
        successors(self.first_child(), move |child| {
            (child.id != last).then(|| self.tree.node(child.record.next))
        })
    }

    /// The last child.
    pub fn last_child(self) -> Option<Self> {
        Some(self.tree.node(self.record.last_child()?))
    }

    /// The children with this name.
    pub fn children_named(self, name: &'t str) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.is(name))
    }

    /// The first child with this name.
    pub fn child(self, name: &str) -> Option<Self> {
        self.children().find(|child| child.is(name))
    }

    /// The integer of the first child with this name.
    pub fn child_int(self, name: &str) -> Option<i64> {
        self.child(name)?.value().int()
    }

    /// The bytes of the first child with this name.
    pub(crate) fn child_bytes(self, name: &str) -> Option<&'t [u8]> {
        self.child(name)?.value().bytes()
    }

    /// This node and all below it, parents first.
    #[inline]
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        successors(Some(self), move |node| {
            node.first_child().or_else(|| node.next_within(self.id))
        })
    }

    /// The node that follows this one's descendants, if it is below `top`.
    #[inline]
    fn next_within(self, top: NodeId) -> Option<Self> {
        let mut node = self;
        while node.id != top {
            let parent = self.tree.node(node.record.parent);
            if parent.record.last_child != node.id {
                return Some(self.tree.node(node.record.next));
            }
            node = parent;
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A root whose children are named by the letters of `names`.
    fn siblings(names: &str) -> (Tree, Vec<NodeId>) {
        let mut tree = Tree::new("root");
        let append = |name| tree.append(NodeId::ROOT, [name], Value::Null);
        let ids = names.bytes().map(append).collect();
        (tree, ids)
    }

    #[test]
    fn any_children_can_be_removed_and_more_added() {
        for kept in ["", "a", "b", "c", "ab", "ac", "bc", "abc"] {
            let (mut tree, _) = siblings("abc");
            tree.retain_children(NodeId::ROOT, |child| kept.contains(child.name()[0] as char));
            tree.append(NodeId::ROOT, "z", Value::Null);
            assert!(tree == siblings(&format!("{kept}z")).0, "{kept}");
        }
    }

    #[test]
    fn a_node_moves_to_any_place() {
        for (moved, later, expected) in [
            (2, "a", "cabz"),
            (2, "b", "acbz"),
            (2, "none", "abcz"),
            (0, "b", "abcz"),
            (0, "none", "bcaz"),
        ] {
            let (mut tree, ids) = siblings("abc");
            tree.move_before(ids[moved], |sibling| sibling.is(later));
            tree.append(NodeId::ROOT, "z", Value::Null);
            assert!(tree == siblings(expected).0, "{expected}");
        }
    }
}
