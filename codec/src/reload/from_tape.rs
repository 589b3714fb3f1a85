//! Copies a document's nodes into a tree.

use super::arena::{Arena, NodeId};
use super::document::{Document, Node};
use super::head::kind;
use super::name_set::{NameSet, Renumbering};
use super::tree::Tree;

/// A node whose name is lost gets the empty name.
impl From<&Document<'_>> for Tree {
    fn from(document: &Document<'_>) -> Self {
        let Some(root) = document.root() else {
            return Self::with_names(document.names().iter().copied(), b"");
        };
        let names = document.names().iter().copied();
        let mut tree = Self::with_room_for([document], names, root.name().unwrap_or_default());
        tree.set_value(NodeId::ROOT, root.value());
        let mut numbers = Renumbering::new(document.names().len());
        for child in root.children() {
            tree.append_from_tape(NodeId::ROOT, child, &mut numbers);
        }
        tree
    }
}

impl Tree {
    /// As [`with_names`](Self::with_names), with exactly the room for the nodes of `documents`.
    pub(crate) fn with_room_for<'d, 'n>(
        documents: impl IntoIterator<Item = &'d Document<'d>>,
        names: impl IntoIterator<Item = &'n [u8]>,
        root: &[u8],
    ) -> Self {
        let mut nodes = 0;
        let mut text = 0;
        for document in documents {
            nodes += document.cells.len();
            for node in document.nodes() {
                if node.cell().kind == kind::BYTES {
                    text += node.value_span().len;
                }
            }
        }
        let names = NameSet::table(names);
        Self::from_parts(Arena::with_capacity(nodes, text), names, root)
    }

    /// Adds a copy of a document's node, with its descendants, as a last child. `numbers` belongs
    /// to that document and this tree.
    pub(crate) fn append_from_tape(
        &mut self,
        parent: NodeId,
        top: Node<'_>,
        numbers: &mut Renumbering,
    ) {
        let document = top.document;
        // The copies are added in the tape's order, so a copy's handle tells its place on the tape.
        let top_copy = self.nodes.len() as u32;
        let end_of = |copy: NodeId| document.at(top.index + (copy.0 - top_copy)).cell().after;
        let mut previous = self.append_one(parent, top, numbers);
        for index in top.index + 1..top.cell().after {
            let mut parent = previous;
            while end_of(parent) <= index {
                parent = self.nodes[parent].parent;
            }
            previous = self.append_one(parent, document.at(index), numbers);
        }
    }

    #[inline]
    fn append_one(&mut self, parent: NodeId, node: Node<'_>, numbers: &mut Renumbering) -> NodeId {
        let name = node.name().unwrap_or_default();
        let name = numbers.intern(node.name_index(), name, &mut self.names);
        self.append_numbered(parent, name, node.value())
    }
}
