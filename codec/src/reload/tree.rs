use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};

use super::write::{self, Flat};
use super::{Document, decode};
use crate::{Error, Value};

/// A node's handle in the [`Tree`] that gave it out. It stays valid through edits.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(u32);

impl NodeId {
    const ROOT: Self = Self(0);

    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }

    /// The root is nobody's child or sibling, so in a link it stands for none.
    fn linked(self) -> Option<Self> {
        (self != Self::ROOT).then_some(self)
    }
}

#[derive(Debug, Clone, Copy)]
enum Stored {
    Null,
    Int(i64),
    Float(f64),
    /// A range of `Tree::text`.
    Bytes(usize, usize),
}

#[derive(Debug, Clone, Copy)]
struct Links {
    name: u32,
    value: Stored,
    parent: NodeId,
    first: NodeId,
    last: NodeId,
    next: NodeId,
    children: u32,
}

/// An owned RELOAD document that can be edited. It keeps the name table as it was read.
///
/// Trees are equal when their nodes are, whatever their name tables.
#[derive(Debug, Clone)]
pub struct Tree {
    nodes: Vec<Links>,
    text: Vec<u8>,
    names: Vec<Box<[u8]>>,
    name_indices: HashTable<u32>,
    hasher: DefaultHashBuilder,
}

impl Tree {
    /// A tree with only a root, which has no value.
    pub fn new(root: impl AsRef<[u8]>) -> Self {
        Self::with_names([], root.as_ref())
    }

    /// As [`new`](Self::new), with a name table to start from. Repeated names are merged.
    pub fn with_names<'a>(names: impl IntoIterator<Item = &'a [u8]>, root: &[u8]) -> Self {
        let mut tree = Self {
            nodes: Vec::new(),
            text: Vec::new(),
            names: Vec::new(),
            name_indices: HashTable::new(),
            hasher: DefaultHashBuilder::default(),
        };
        for name in [&b""[..]].into_iter().chain(names) {
            tree.intern(name);
        }
        let name = tree.intern(root);
        tree.push(NodeId::ROOT, name, Value::Null);
        tree
    }

    /// Reads a whole document.
    ///
    /// # Errors
    /// [`Error::Damaged`] if it has an error.
    pub fn decode(bytes: &[u8]) -> Result<Self, Error> {
        decode(bytes)
            .into_result()
            .map(|document| Self::from(&document))
    }

    /// Builds the file.
    ///
    /// # Errors
    /// [`Error::Invalid`] if a name holds a NUL or one of the [limits](crate::limits) is passed.
    pub fn encode(&self) -> Result<Vec<u8>, Error> {
        let nodes = self.root().descendants().map(|node| {
            Flat::new(
                node.links().name as usize,
                node.value(),
                node.links().children as usize,
            )
        });
        write::encode(nodes, &self.names, self.nodes.len() * 10 + self.text.len())
    }

    /// The root.
    pub fn root(&self) -> TreeNode<'_> {
        self.node(NodeId::ROOT)
    }

    /// The node behind a handle.
    pub fn node(&self, id: NodeId) -> TreeNode<'_> {
        TreeNode { tree: self, id }
    }

    /// The stored names in the table's order.
    pub fn names(&self) -> impl Iterator<Item = &[u8]> {
        self.names[1..].iter().map(|name| &**name)
    }

    /// Whether the table is the one that the engine makes for a new document: the names in use, in
    /// the order of first use.
    pub(crate) fn has_plain_names(&self) -> bool {
        let next = |next: u32, node: TreeNode<'_>| {
            let name = node.links().name;
            (name <= next).then_some(next + u32::from(name == next))
        };
        self.root().descendants().try_fold(1, next) == Some(self.names.len() as u32)
    }

    /// A copy whose table starts with `names`, and goes on with the rest in order of first use.
    pub fn renamed<'a>(&self, names: impl IntoIterator<Item = &'a [u8]>) -> Self {
        let mut copy = Self::with_names(names, self.root().name());
        copy.set_value(NodeId::ROOT, self.root().value());
        for child in self.root().children() {
            copy.append_copy(NodeId::ROOT, child);
        }
        copy
    }

    /// Adds a last child.
    pub fn append<'v>(
        &mut self,
        parent: NodeId,
        name: impl AsRef<[u8]>,
        value: impl Into<Value<'v>>,
    ) -> NodeId {
        let name = self.intern(name.as_ref());
        self.attach(parent, name, value.into())
    }

    /// Adds a copy of another tree's node, with its descendants, as a last child.
    pub fn append_copy(&mut self, parent: NodeId, source: TreeNode<'_>) -> NodeId {
        let top = self.append(parent, source.name(), source.value());
        let mut copies = vec![(source.id, top)];
        for node in source.descendants().skip(1) {
            while copies
                .pop_if(|(original, _)| *original != node.links().parent)
                .is_some()
            {}
            let parent = copies.last().map_or(top, |&(_, copy)| copy);
            copies.push((node.id, self.append(parent, node.name(), node.value())));
        }
        top
    }

    /// Adds a keyed child to the root, in place of any that has this name and key.
    pub(crate) fn replace_keyed(&mut self, name: &str, key: i64) -> NodeId {
        let same = |child: TreeNode<'_>| child.value() == Value::Int(key) && child.is(name);
        if self.root().children().any(same) {
            self.retain_children(NodeId::ROOT, |child| !same(child));
        }
        self.append(NodeId::ROOT, name, key)
    }

    /// Changes a node's value.
    pub fn set_value<'v>(&mut self, id: NodeId, value: impl Into<Value<'v>>) {
        self.nodes[id.index()].value = self.store(value.into());
    }

    /// Removes the children of `parent` that `keep` refuses, with their descendants.
    pub fn retain_children(&mut self, parent: NodeId, mut keep: impl FnMut(TreeNode<'_>) -> bool) {
        let kept = self.node(parent).children().filter(|&child| keep(child));
        let kept: Vec<_> = kept.map(TreeNode::id).collect();
        self.relink(parent, kept);
    }

    /// Removes a node and its descendants. The root stays.
    pub fn remove(&mut self, id: NodeId) {
        self.retain_children(self.nodes[id.index()].parent, |child| child.id != id);
    }

    /// Moves a node in front of the first sibling that `is_later` picks, or else to the end.
    pub fn move_before(&mut self, id: NodeId, mut is_later: impl FnMut(TreeNode<'_>) -> bool) {
        if let Some(parent) = self.node(id).parent() {
            let mut order: Vec<_> = parent.children().filter(|child| child.id != id).collect();
            let place = order.iter().position(|&sibling| is_later(sibling));
            order.insert(place.unwrap_or(order.len()), self.node(id));
            let order = order.into_iter().map(TreeNode::id).collect();
            self.relink(parent.id, order);
        }
    }

    fn relink(&mut self, parent: NodeId, children: Vec<NodeId>) {
        let links = &mut self.nodes[parent.index()];
        (links.first, links.last, links.children) = (NodeId::ROOT, NodeId::ROOT, 0);
        for child in children {
            self.link(parent, child);
        }
    }

    fn attach(&mut self, parent: NodeId, name: u32, value: Value<'_>) -> NodeId {
        let id = self.push(parent, name, value);
        self.link(parent, id);
        id
    }

    fn link(&mut self, parent: NodeId, child: NodeId) {
        self.nodes[child.index()].next = NodeId::ROOT;
        let links = &mut self.nodes[parent.index()];
        links.children += 1;
        match std::mem::replace(&mut links.last, child).linked() {
            Some(previous) => self.nodes[previous.index()].next = child,
            None => links.first = child,
        }
    }

    fn push(&mut self, parent: NodeId, name: u32, value: Value<'_>) -> NodeId {
        let (value, none) = (self.store(value), NodeId::ROOT);
        let links = Links {
            name,
            value,
            parent,
            first: none,
            last: none,
            next: none,
            children: 0,
        };
        self.nodes.push(links);
        NodeId(self.nodes.len() as u32 - 1)
    }

    fn store(&mut self, value: Value<'_>) -> Stored {
        match value {
            Value::Null => Stored::Null,
            Value::Int(int) => Stored::Int(int),
            Value::Float(float) => Stored::Float(float),
            Value::Bytes(bytes) => {
                self.text.extend_from_slice(bytes);
                Stored::Bytes(self.text.len() - bytes.len(), self.text.len())
            }
        }
    }

    fn intern(&mut self, name: &[u8]) -> u32 {
        let Self {
            names,
            name_indices,
            hasher,
            ..
        } = self;
        let same = |&index: &u32| *names[index as usize] == *name;
        let rehash = |&index: &u32| hasher.hash_one(&*names[index as usize]);
        let new = names.len() as u32;
        let index = *name_indices
            .entry(hasher.hash_one(name), same, rehash)
            .or_insert(new)
            .get();
        if index == new {
            names.push(name.into());
        }
        index
    }
}

/// A node whose name is lost gets the empty name.
impl From<&Document<'_>> for Tree {
    fn from(document: &Document<'_>) -> Self {
        let root = document.root();
        let root_name = root.and_then(|root| root.name()).unwrap_or_default();
        let mut tree = Self::with_names(document.names().iter().copied(), root_name);
        let indices: Vec<_> = document
            .names()
            .iter()
            .map(|name| tree.intern(name))
            .collect();
        tree.set_value(
            NodeId::ROOT,
            root.map(|root| root.value()).unwrap_or_default(),
        );
        tree.nodes.reserve(document.cells.len());
        let mut parent = NodeId::ROOT;
        for node in document.nodes().skip(1) {
            while document.cells[parent.index()].after <= node.index {
                parent = tree.nodes[parent.index()].parent;
            }
            let name = indices.get(node.name_index()).copied().unwrap_or(0);
            parent = tree.attach(parent, name, node.value());
        }
        tree
    }
}

impl PartialEq for Tree {
    fn eq(&self, other: &Self) -> bool {
        fn flat(tree: &Tree) -> impl Iterator<Item = (&[u8], Value<'_>, u32)> {
            tree.root()
                .descendants()
                .map(|node| (node.name(), node.value(), node.links().children))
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
}

impl<'t> TreeNode<'t> {
    #[inline]
    fn links(self) -> &'t Links {
        &self.tree.nodes[self.id.index()]
    }

    #[inline]
    fn follow(self, link: NodeId) -> Option<Self> {
        link.linked().map(|id| Self { id, ..self })
    }

    /// The handle to edit it by.
    pub fn id(self) -> NodeId {
        self.id
    }

    /// The name.
    pub fn name(self) -> &'t [u8] {
        &self.tree.names[self.links().name as usize]
    }

    /// Whether the node has this name.
    pub fn is(self, name: &str) -> bool {
        self.name() == name.as_bytes()
    }

    /// The value.
    #[inline]
    pub fn value(self) -> Value<'t> {
        match self.links().value {
            Stored::Null => Value::Null,
            Stored::Int(int) => Value::Int(int),
            Stored::Float(float) => Value::Float(float),
            Stored::Bytes(start, end) => Value::Bytes(&self.tree.text[start..end]),
        }
    }

    /// The integer; 0 for any other value.
    pub fn int(self) -> i64 {
        self.value().int().unwrap_or(0)
    }

    /// The parent; the root has none.
    pub fn parent(self) -> Option<Self> {
        self.id
            .linked()
            .map(|_| self.tree.node(self.links().parent))
    }

    /// The children in order.
    pub fn children(self) -> impl Iterator<Item = Self> {
        std::iter::successors(self.follow(self.links().first), |node| {
            node.follow(node.links().next)
        })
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
    pub fn child_bytes(self, name: &str) -> Option<&'t [u8]> {
        self.child(name)?.value().bytes()
    }

    /// This node and all below it, parents first.
    #[inline]
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), move |&(mut node)| {
            if let Some(child) = node.follow(node.links().first) {
                return Some(child);
            }
            while node.id != self.id {
                if let Some(sibling) = node.follow(node.links().next) {
                    return Some(sibling);
                }
                node.id = node.links().parent;
            }
            None
        })
    }
}
