//! Merges the lumps' shares into one RSAV tree.

use super::layout::StoredLayout;
use super::route::{Destination, Rank, Route, Router};
use crate::Value;
use crate::reload::loose::ROOT_AT;
use crate::reload::{Document, Node, NodeId, Renumbering, Tree};
use crate::rsav::{SCHEMA, put_achievements_last};
use crate::schema::Place;

/// One lump's part of the tree.
pub(super) struct Share<'a> {
    pub(super) lump: &'static str,
    pub(super) document: Document<'a>,
}

/// A node of a share. There is one for each child of a shared container, so it is kept to 8 bytes.
///
/// The fields are in the order by which children are sorted.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Source {
    rank: Rank,
    /// The share's index among the shares.
    share: u8,
    /// Where the node starts in that share.
    start: u32,
}

/// A shared container, with its copy in each lump that has one.
struct Container {
    place: Place,
    copies: Vec<Source>,
}

struct Merger<'m> {
    shares: &'m [Share<'m>],
    layout: StoredLayout<'m>,
    /// For each share, from its name table to the tree's.
    numbers: Vec<Renumbering>,
    tree: Tree,
}

/// The tree that the shares make up. They are whole documents, in the order of the lump table.
pub(super) fn merge(shares: &[Share<'_>], layout: StoredLayout<'_>) -> Tree {
    let documents = shares.iter().map(|share| &share.document);
    let renumbering = |document: &Document<'_>| Renumbering::new(document.names().len());
    let mut merger = Merger {
        shares,
        layout,
        numbers: documents.clone().map(renumbering).collect(),
        tree: Tree::with_room_for(documents, layout.names(), SCHEMA.root_name.as_bytes()),
    };
    let root_of = |share| Source {
        rank: 0,
        share,
        start: ROOT_AT as u32,
    };
    let root = Container {
        place: SCHEMA.root(),
        copies: (0..shares.len() as u8).map(root_of).collect(),
    };
    merger.fill(merger.tree.root().id(), &root);
    // A recorded order can be older than the lumps, or be that of a save with this very fault.
    put_achievements_last(&mut merger.tree);
    merger.tree
}

impl<'m> Merger<'m> {
    fn share(&self, source: Source) -> &'m Share<'m> {
        &self.shares[usize::from(source.share)]
    }

    fn node(&self, source: Source) -> Node<'m> {
        self.share(source).document.at(source.start as usize)
    }

    /// Gives `merged` the value and the children of a container's copies.
    fn fill(&mut self, merged: NodeId, container: &Container) {
        for &copy in &container.copies {
            let share = self.share(copy);
            if share.lump == container.place.lump() {
                let value = self.node(copy).value();
                self.tree.set_value(merged, value);
            }
        }
        let (mut children, shared) = self.gather(container);
        children.sort_unstable();
        let path = container.place.row().path;
        let Some(positions) = self.layout.positions(path, children.len()) else {
            for child in children {
                self.append(merged, child, &shared);
            }
            return;
        };
        // The index breaks ties, so an unstable sort, which needs no buffer, acts as a stable one.
        let mut order = Vec::with_capacity(children.len());
        order.extend(positions.zip(0_u32..));
        order.sort_unstable();
        for (_, index) in order {
            self.append(merged, children[index as usize], &shared);
        }
    }

    /// The children of all the copies, and those of them that are shared. The first copy of a
    /// shared child stands for all its copies.
    fn gather(&self, container: &Container) -> (Vec<Source>, Vec<Container>) {
        let children_of = |copy: &Source| self.node(*copy).children();
        let most = container.copies.iter().flat_map(children_of).count();
        let mut children = Vec::with_capacity(most);
        let mut shared: Vec<Container> = Vec::new();
        for copy in &container.copies {
            let mut router = Router::new(container.place);
            for child in children_of(copy) {
                let Route { rank, destination } = router.route(child.name().unwrap_or_default());
                let source = Source {
                    rank,
                    share: copy.share,
                    start: child.start() as u32,
                };
                if let Destination::Shared(place) = destination {
                    let is_same = |known: &&mut Container| known.copies[0].rank == rank;
                    if let Some(known) = shared.iter_mut().find(is_same) {
                        known.copies.push(source);
                        continue;
                    }
                    let copies = vec![source];
                    shared.push(Container { place, copies });
                }
                children.push(source);
            }
        }
        (children, shared)
    }

    fn append(&mut self, parent: NodeId, child: Source, shared: &[Container]) {
        if let Some(container) = shared.iter().find(|inner| inner.copies[0] == child) {
            let name = container.place.row().name();
            let merged = self.tree.append(parent, name, Value::Null);
            self.fill(merged, container);
        } else {
            let node = self.node(child);
            let numbers = &mut self.numbers[usize::from(child.share)];
            self.tree.append_from_document(parent, node, numbers);
        }
    }
}
