//! Splits an RSAV tree among lumps. Each share is encoded straight from the one tree.

use std::collections::BTreeMap;

use super::layout::Layout;
use super::route::{Destination, Rank, Route, Router};
use crate::error::invalid;
use crate::limits::MAX_REORDERED_NODES;
use crate::reload::{self, NodeId, Rewriter, Tree, TreeNode};
use crate::rsav::SCHEMA;
use crate::schema::Place;
use crate::{Error, Value};

/// A tree whose nodes have been assigned to lumps.
pub(super) struct Split<'t> {
    tree: &'t Tree,
    root: Container<'t>,
}

/// A shared container.
struct Container<'t> {
    node: TreeNode<'t>,
    place: Place,
    /// The children of each lump's copy of it. A lump that has no copy has no entry.
    children: BTreeMap<&'static str, Vec<NodeId>>,
    /// Those of its children that are shared too.
    shared: Vec<Container<'t>>,
    /// Whether merging puts the children in the order that they have.
    is_in_order: bool,
}

impl<'t> Split<'t> {
    pub(super) fn new(tree: &'t Tree) -> Self {
        Self {
            tree,
            root: Container::new(tree.root(), SCHEMA.root()),
        }
    }

    /// Whether a lump's share is nothing but a root with no value.
    pub(super) fn is_empty(&self, lump: &str) -> bool {
        self.root.children_in(lump).is_empty() && self.root.value_in(lump) == Value::Null
    }

    /// Builds one lump's share.
    pub(super) fn encode(&self, lump: &str) -> Result<Vec<u8>, Error> {
        reload::rewrite(self.tree, |out| {
            self.write(out, &self.root, SCHEMA.root_name, lump)
        })
    }

    fn write(
        &self,
        out: &mut Rewriter,
        container: &Container<'_>,
        name: &str,
        lump: &str,
    ) -> Result<(), Error> {
        let children = container.children_in(lump);
        out.node(name, container.value_in(lump), children.len())?;
        for &id in children {
            match container.shared.iter().find(|inner| inner.node.id() == id) {
                Some(inner) => self.write(out, inner, inner.place.row().name(), lump)?,
                None => out.copy(self.tree.node(id))?,
            }
        }
        Ok(())
    }

    /// What merging needs to be told to give this very tree back.
    pub(super) fn layout(&self) -> Result<Layout, Error> {
        let mut layout = Layout::of_names(self.tree);
        let mut reordered = 0;
        let mut containers = vec![&self.root];
        while let Some(container) = containers.pop() {
            containers.extend(&container.shared);
            if container.is_in_order {
                continue;
            }
            reordered += container.node.children().count();
            if reordered > MAX_REORDERED_NODES {
                return Err(invalid!(
                    "a slot can record the order of at most {MAX_REORDERED_NODES} nodes that are \
                     not in the engine's order, and this save has more"
                ));
            }
            let path = container.place.row().path;
            layout.orders.insert(path, container.positions());
        }
        Ok(layout)
    }
}

impl<'t> Container<'t> {
    fn new(node: TreeNode<'t>, place: Place) -> Self {
        let mut container = Self {
            node,
            place,
            // The container's own lump has a copy even if no child goes there.
            children: BTreeMap::from([(place.lump(), Vec::new())]),
            shared: Vec::new(),
            is_in_order: true,
        };
        let mut router = Router::new(place);
        let mut previous_rank = 0;
        for child in node.children() {
            let Route { rank, destination } = router.route(child.name());
            container.is_in_order &= previous_rank <= rank;
            previous_rank = rank;
            match destination {
                Destination::Whole(lump) => container.assign(child, lump),
                Destination::Shared(place) => {
                    let inner = Self::new(child, place);
                    for lump in inner.children.keys() {
                        container.assign(child, lump);
                    }
                    container.shared.push(inner);
                }
            }
        }
        container
    }

    fn assign(&mut self, child: TreeNode<'_>, lump: &'static str) {
        self.children.entry(lump).or_default().push(child.id());
    }

    fn children_in(&self, lump: &str) -> &[NodeId] {
        self.children.get(lump).map_or(&[], Vec::as_slice)
    }

    /// Only the copy in the container's own lump holds its value.
    fn value_in(&self, lump: &str) -> Value<'t> {
        if lump == self.place.lump() {
            self.node.value()
        } else {
            Value::Null
        }
    }

    /// For each child in merged order, the position that it has now.
    fn positions(&self) -> Vec<u32> {
        let mut router = Router::new(self.place);
        let rank = |child: TreeNode<'_>| router.route(child.name()).rank;
        let ranks: Vec<Rank> = self.node.children().map(rank).collect();
        let mut positions: Vec<u32> = (0..ranks.len() as u32).collect();
        positions.sort_by_key(|&position| ranks[position as usize]);
        positions
    }
}
