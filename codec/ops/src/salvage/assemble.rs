//! Makes a tree of the nodes that have both a name and a place, with a mark where others are lost.

use std::ops::Range;

use savecheck_codec::Value;
use savecheck_codec::reload::{NodeId, Tree, TreeNode};
use savecheck_codec::rsav::SCHEMA;
use savecheck_codec::schema::{Kind, Place};
use savecheck_codec::text::escape;

use super::names::Names;
use super::scan::{PieceId, Remains, Standing};
use super::shapes;
use crate::account::Account;

/// The name of a mark. No node can have it, since no name holds a zero byte.
pub(super) const GAP: &str = "\0";

/// So many nodes that follow a hole are looked for in the schema. Once one of them is known to be a
/// child, or to be the next entry of a list, the others need no search.
const MOST_SEARCHES: usize = 500;

const NAME_IS_LOST: &str = "its name is lost, and the schema does not tell it";

pub(super) struct Assembler<'a, 'r> {
    remains: &'r Remains<'a>,
    names: &'r Names<'a>,
    account: &'r mut Account,
    tree: Tree,
    searches: usize,
}

/// Enters each whole node that has to be dropped into the account.
pub(super) fn assemble(remains: &Remains<'_>, names: &Names<'_>, account: &mut Account) -> Tree {
    // The root's name is the table's first. With another index, the root's own bytes are damaged.
    let root = remains.node(Remains::ROOT).filter(|root| root.name == 1);
    let root_name = root.and_then(|root| names.get(root.name));
    // A table that is read from a byte too early has a length in its first name.
    let root_name = root_name.filter(|name| name.iter().all(u8::is_ascii_graphic));
    let mut assembler = Assembler {
        remains,
        names,
        account,
        tree: Tree::new(root_name.unwrap_or(SCHEMA.root_name.as_bytes())),
        searches: 0,
    };
    let root = assembler.tree.root().id();
    assembler.add_children(Remains::ROOT, root, SCHEMA.root());
    assembler.tree
}

/// A node of the new tree, and its row.
#[derive(Clone, Copy)]
struct Spot {
    node: NodeId,
    place: Place,
}

impl Assembler<'_, '_> {
    /// It recurses only where the schema has a row, and so no deeper than that goes.
    fn add_children(&mut self, piece: PieceId, node: NodeId, place: Place) {
        let parent = Spot { node, place };
        // Where the last node went, and the row that it had.
        let mut last = (parent, None);
        let mut is_level_known = false;
        for child in self.remains.children(piece) {
            let standing = self.remains.standing(child);
            if standing == Standing::Gap {
                self.mark(last.0.node);
                self.mark(node);
                is_level_known = false;
            } else if standing == Standing::Child || is_level_known {
                last = (parent, self.add(child, parent));
            } else if let Some(spot) = self.find_parent(child, parent, last) {
                is_level_known = spot.node == node;
                last = (spot, self.add(child, spot));
            } else {
                self.lose(child, node, "the damage has taken the node that it was in");
                self.mark(last.0.node);
            }
        }
    }

    /// Adds a node with all that is in it, and returns its row if it has one.
    fn add(&mut self, piece: PieceId, parent: Spot) -> Option<Place> {
        let node = self.remains.node(piece)?;
        let Some(name) = self.names.get(node.name) else {
            let reason = self.why_nameless(node.name);
            self.lose(piece, parent.node, &reason);
            return None;
        };
        let place = parent.place.child(name);
        // What a cut leaves of an unknown name can be the start of a known one.
        if place.is_none() && self.names.inferred.contains(&node.name) {
            self.lose(piece, parent.node, NAME_IS_LOST);
            return None;
        }
        match place.filter(|place| !place.row().open) {
            Some(place) => {
                let added = self.tree.append(parent.node, name, node.value);
                self.enter_borrowed_names(piece..piece + 1, added);
                self.add_children(piece, added, place);
            }
            None => self.add_whole(piece, parent.node),
        }
        place
    }

    /// Half of a slice or of an unknown node could do harm, so those come whole or not at all.
    fn add_whole(&mut self, top: PieceId, parent: NodeId) {
        let named = |piece| {
            let node = self.remains.node(piece)?;
            Some((self.names.get(node.name)?, node.value))
        };
        let all = self.remains.with_descendants(top);
        if all.clone().any(|piece| named(piece).is_none()) {
            return self.lose(top, parent, "a part of it is lost, or has lost its name");
        }
        // Each open node, and the first piece that is not inside it.
        let mut open = vec![(parent, all.end)];
        for piece in all.clone() {
            while open.pop_if(|&mut (_, after)| after <= piece).is_some() {}
            if let (Some(&(parent, _)), Some((name, value))) = (open.last(), named(piece)) {
                let added = self.tree.append(parent, name, value);
                open.push((added, self.remains.with_descendants(piece).end));
            }
        }
        if let Some(added) = self.tree.node(parent).last_child() {
            self.enter_borrowed_names(all, added.id());
        }
    }

    /// The other save may have had other nodes where this one has these, so the names are assumed.
    fn enter_borrowed_names(&mut self, pieces: Range<PieceId>, added: NodeId) {
        let mut nodes = pieces.filter_map(|piece| self.remains.node(piece));
        if nodes.any(|node| self.names.borrowed.contains(&node.name)) {
            let path = || SCHEMA.path_of(self.tree.node(added));
            self.account.assume_at(
                path,
                "a name here is lost, and is taken to be the one that the other save has",
            );
        }
    }

    fn why_nameless(&self, index: usize) -> String {
        const MOST_SHOWN: usize = 4;
        let candidates = self.names.candidates(index);
        let names: Vec<_> = candidates
            .map(|name| format!("`{}`", escape(name)))
            .collect();
        match names.len() {
            2..=MOST_SHOWN => format!("its name is lost, and could be {}", names.join(" or ")),
            _ => NAME_IS_LOST.into(),
        }
    }

    fn lose(&mut self, piece: PieceId, parent: NodeId, reason: &str) {
        let value = self.remains.node(piece).map(|node| node.value);
        let bytes = self.remains.extent(piece);
        let tree = &self.tree;
        self.account
            .lose_node(bytes, value.unwrap_or_default(), reason, || {
                SCHEMA.path_of(tree.node(parent))
            });
        self.mark(parent);
    }

    fn mark(&mut self, parent: NodeId) {
        let last = self.tree.node(parent).last_child();
        if !last.is_some_and(|last| last.is(GAP)) {
            self.tree.append(parent, GAP, Value::Null);
        }
    }

    /// The parent for a node that follows a hole somewhere below `top`. There is one only if a
    /// single row fits the node, and no key was lost on the way down to that.
    fn find_parent(
        &mut self,
        piece: PieceId,
        top: Spot,
        (last_parent, last_place): (Spot, Option<Place>),
    ) -> Option<Spot> {
        let name = self.names.get(self.remains.node(piece)?.name)?;
        let shapes = shapes::of(self.remains, piece);
        let fits = |place: Place| self.names.fits(&shapes, place);
        let is_next_entry = |place: Place| place.row().repeats() && fits(place);
        if last_place.is_some_and(is_next_entry) {
            return Some(last_parent);
        }
        self.searches += 1;
        if self.searches > MOST_SEARCHES {
            return None;
        }
        let earliest = last_place.map_or(0, Place::rank);
        let mut routes = Vec::new();
        routes_to(name, &mut vec![top.place], &mut routes);
        routes.retain(|route| route.last().is_some_and(|&place| fits(place)));
        // Below a row that repeats, the next entry starts the order again.
        routes.retain(|route| {
            route
                .iter()
                .any(|place| place.row().repeats() || place.rank() >= earliest)
        });
        let [route] = &routes[..] else { return None };
        let between = &route[1..route.len() - 1];
        // A node with a key or a value of its own cannot be made anew.
        let is_plain = |place: &Place| {
            let row = place.row();
            matches!(row.kind, Kind::Container | Kind::Any) && !row.repeats() && !row.open
        };
        if !between.iter().all(is_plain) {
            return None;
        }
        let mut spot = top;
        for &place in between {
            spot = self.enter(spot, place);
        }
        Some(spot)
    }

    /// The container of a row below a node. If its own bytes are lost, it is made anew.
    fn enter(&mut self, parent: Spot, place: Place) -> Spot {
        let name = place.row().name();
        let existing = self.tree.node(parent.node).child(name).map(TreeNode::id);
        let node = existing.unwrap_or_else(|| {
            let node = self.tree.append(parent.node, name, Value::Null);
            self.mark(node);
            node
        });
        Spot { node, place }
    }
}

/// Adds each way down from the end of `route` to a row with this name.
fn routes_to(name: &[u8], route: &mut Vec<Place>, found: &mut Vec<Vec<Place>>) {
    let Some(&above) = route.last() else { return };
    for place in above.children() {
        route.push(place);
        if place.row().name().as_bytes() == name {
            found.push(route.clone());
        }
        // A slice's children have the rows of a slice again.
        if !(above.row().open && place.row().name() == "children") {
            routes_to(name, route, found);
        }
        route.pop();
    }
}
