//! Copies a document's nodes into a tree.

use super::arena::{Arena, NodeId};
use super::document::Document;
use super::head::kind;
use super::name_set::{NameSet, Renumbering};
use super::node::Node;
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
            tree.append_from_document(NodeId::ROOT, child, &mut numbers);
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
        for head in documents.into_iter().flat_map(Document::heads) {
            nodes += 1;
            if head.kind == kind::BYTES {
                text += head.count_at - head.value_at;
            }
        }
        let names = NameSet::table(names);
        Self::from_parts(Arena::with_capacity(nodes, text), names, root)
    }

    /// Adds a copy of a document's node, with its descendants, as a last child. `numbers` belongs
    /// to that document and this tree.
    pub(crate) fn append_from_document(
        &mut self,
        parent: NodeId,
        top: Node<'_>,
        numbers: &mut Renumbering,
    ) {
        let document = top.document;
        // The copy of each node that is not finished, with the end of its original.
        let mut open: Vec<(NodeId, usize)> = Vec::new();
        for head in document.heads_in(top.start()..top.end().min(document.stop)) {
            while open.pop_if(|(_, end)| *end <= head.start).is_some() {}
            let index = usize::from(head.name);
            let name = document.names.get(index).copied().unwrap_or_default();
            let name = numbers.intern(index, name, &mut self.names);
            let parent = open.last().map_or(parent, |&(copy, _)| copy);
            let copy = self.append_numbered(parent, name, head.value(document.bytes));
            if head.children_at < head.end {
                open.push((copy, head.end));
            }
        }
    }
}
