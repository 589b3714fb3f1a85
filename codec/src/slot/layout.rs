//! The manifest's `layout`: what merging the lumps cannot tell of the RSAV file that was split.

use std::collections::BTreeMap;

use crate::Error;
use crate::limits::MAX_LAYOUT_NAMES;
use crate::reload::{Document, Node, Rewriter, Tree};

/// The children of `layout` that are made anew for each save.
pub(super) const OWN_NODES: [&str; 2] = ["names", "order"];

/// A layout to be written.
#[derive(Debug, Default)]
pub(super) struct Layout {
    /// The name table with a NUL after each name, unless it is a plain one.
    names: Option<Vec<u8>>,
    /// By the path of a shared node: for each child in merged order, the position that it had.
    pub(super) orders: BTreeMap<&'static str, Vec<u32>>,
}

impl Layout {
    /// The layout of a tree's names, with no order yet.
    pub(super) fn of_names(tree: &Tree) -> Self {
        let mut layout = Self::default();
        if !tree.has_plain_names() {
            let mut table = Vec::with_capacity(tree.names().map(|name| name.len() + 1).sum());
            for name in tree.names() {
                table.extend_from_slice(name);
                table.push(0);
            }
            layout.names = Some(table);
        }
        layout
    }

    /// How many children [`write`](Self::write) adds.
    pub(super) fn node_count(&self) -> usize {
        usize::from(self.names.is_some()) + self.orders.len()
    }

    pub(super) fn write(&self, out: &mut Rewriter) -> Result<(), Error> {
        if let Some(names) = &self.names {
            out.node("names", &names[..], 0)?;
        }
        for (path, positions) in &self.orders {
            out.node("order", path.as_bytes(), positions.len())?;
            for &position in positions {
                out.node("from", i64::from(position), 0)?;
            }
        }
        Ok(())
    }
}

/// A layout as a decoded manifest has it.
#[derive(Debug, Clone, Copy)]
pub(super) struct StoredLayout<'d>(Option<Node<'d>>);

impl<'d> StoredLayout<'d> {
    pub(super) fn of(manifest: &'d Document<'_>) -> Self {
        Self(manifest.root().and_then(|root| root.child("layout")))
    }

    /// The names that the merged tree's table starts with.
    pub(super) fn names(self) -> impl Iterator<Item = &'d [u8]> {
        let node = self.0.and_then(|layout| layout.child("names"));
        let table = node.and_then(|node| node.value().bytes());
        let names = table.unwrap_or_default().split(|&byte| byte == 0);
        names.filter(|name| !name.is_empty()).take(MAX_LAYOUT_NAMES)
    }

    /// The position that each child of the shared node at `path` had, if there is one for each.
    pub(super) fn positions(
        self,
        path: &str,
        children: usize,
    ) -> Option<impl Iterator<Item = u32>> {
        let is_for_path =
            |order: &Node<'_>| order.value().bytes().unwrap_or_default() == path.as_bytes();
        let order = self.0?.children_named("order").filter(is_for_path).last()?;
        if order.children_named("from").count() != children {
            return None;
        }
        // A position that is out of range is an error, and is met only when decoding leniently.
        let position = |from: Node<'_>| u32::try_from(from.value().int().unwrap_or(0));
        let positions = order.children_named("from").map(position);
        Some(positions.map(|position| position.unwrap_or(u32::MAX)))
    }
}
