//! Finds the `type` of a node whose children depend on it, as a slice's properties do.

use std::ops::Range;

use super::row::Row;
use crate::reload::Node;

/// The types that have been looked up, of nodes that the pass is still inside.
///
/// Without them, a node with many faulty children would be searched once for each.
#[derive(Default)]
pub(super) struct Variants<'d> {
    known: Vec<Variant<'d>>,
}

struct Variant<'d> {
    /// The bytes of the node and its descendants.
    extent: Range<usize>,
    name: &'d [u8],
}

impl<'d> Variants<'d> {
    /// Whether the type of `parent` reads a child with this row. Parents come in a walk's order.
    pub(super) fn reads(&mut self, parent: Node<'d>, row: &Row) -> bool {
        if row.types.is_empty() {
            return true;
        }
        let name = self.type_of(parent);
        row.types.iter().any(|known| known.as_bytes() == name)
    }

    fn type_of(&mut self, parent: Node<'d>) -> &'d [u8] {
        let is_left = |known: &mut Variant<'_>| !known.extent.contains(&parent.start());
        while self.known.pop_if(is_left).is_some() {}
        if let Some(known) = self.known.last()
            && known.extent.start == parent.start()
        {
            return known.name;
        }
        let name = parent.child("type").and_then(|node| node.value().bytes());
        let name = name.unwrap_or_default();
        self.known.push(Variant {
            extent: parent.start()..parent.end(),
            name,
        });
        name
    }
}
