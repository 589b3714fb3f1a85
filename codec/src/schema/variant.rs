//! Finds the `type` of a node whose children depend on it, as a slice's properties do.

use super::row::Row;
use super::skim::Parent;
use crate::reload::Document;

/// The types that have been looked up, of nodes that the pass is still inside.
///
/// Without them, a node with many faulty children would be searched once for each.
#[derive(Default)]
pub(super) struct Variants<'d> {
    known: Vec<Variant<'d>>,
}

struct Variant<'d> {
    /// The node's index on the tape, and that of the first node that is not inside it.
    node: u32,
    after: u32,
    name: &'d [u8],
}

impl<'d> Variants<'d> {
    /// Whether a parent of this type reads the child at `index`, whose row is `row`.
    pub(super) fn reads(
        &mut self,
        document: &'d Document<'d>,
        parent: Parent,
        index: u32,
        row: &Row,
    ) -> bool {
        if row.types.is_empty() {
            return true;
        }
        let name = self.type_of(document, parent, index);
        row.types.iter().any(|known| known.as_bytes() == name)
    }

    fn type_of(&mut self, document: &'d Document<'d>, parent: Parent, index: u32) -> &'d [u8] {
        while self.known.pop_if(|known| known.after <= index).is_some() {}
        if let Some(known) = self.known.last()
            && known.node == parent.node
        {
            return known.name;
        }
        let node = document.at(parent.node).child("type");
        let name = node.and_then(|node| node.value().bytes());
        let name = name.unwrap_or_default();
        self.known.push(Variant {
            node: parent.node,
            after: parent.after,
            name,
        });
        name
    }
}
