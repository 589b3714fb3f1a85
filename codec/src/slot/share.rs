//! Splits an RSAV tree among lumps, and merges it again.
//!
//! The schema gives each node a lump. A few containers are *shared*: their children go to several
//! lumps, each of which holds an empty copy of the container on the way to them. The functions here
//! recurse only through those, three levels at most.

use super::lumps::EXTRA;
use super::manifest::Layout;
use crate::Value;
use crate::reload::{NodeId, Tree, TreeNode};
use crate::rsav::SCHEMA;
use crate::schema::Place;

/// Where a child of a shared container goes.
#[derive(Clone, Copy)]
enum Destination {
    /// With all its descendants, to one lump.
    Whole(&'static str),
    /// It is itself shared. Only the first of its name is: a repeat stays whole.
    Shared(Place),
}

/// Each child of a shared container, with its rank among its siblings and where it goes.
fn destinations(
    node: TreeNode<'_>,
    place: Place,
) -> impl Iterator<Item = (TreeNode<'_>, usize, Destination)> {
    let mut shared_ranks = Vec::new();
    node.children()
        .map(move |child| match place.child(child.name()) {
            Some(place) if place.is_shared() && !shared_ranks.contains(&place.rank()) => {
                shared_ranks.push(place.rank());
                (child, place.rank(), Destination::Shared(place))
            }
            Some(place) => (child, place.rank(), Destination::Whole(place.lump())),
            None => (child, usize::MAX, Destination::Whole(EXTRA)),
        })
}

/// One lump's share of a tree.
pub(super) fn share(whole: &Tree, lump: &str) -> Tree {
    let mut tree = Tree::new(SCHEMA.root_name);
    let root = tree.root().id();
    copy_share(whole.root(), SCHEMA.root(), lump, &mut tree, root);
    tree
}

fn copy_share(node: TreeNode<'_>, place: Place, lump: &str, tree: &mut Tree, copy: NodeId) {
    if place.lump() == lump {
        tree.set_value(copy, node.value());
    }
    for (child, _, destination) in destinations(node, place) {
        match destination {
            Destination::Whole(owner) if owner == lump => _ = tree.append_copy(copy, child),
            Destination::Shared(place) if has_share(child, place, lump) => {
                let container = tree.append(copy, child.name(), Value::Null);
                copy_share(child, place, lump, tree, container);
            }
            _ => {}
        }
    }
}

fn has_share(node: TreeNode<'_>, place: Place, lump: &str) -> bool {
    place.lump() == lump
        || destinations(node, place).any(|(child, _, destination)| match destination {
            Destination::Whole(owner) => owner == lump,
            Destination::Shared(place) => has_share(child, place, lump),
        })
}

/// What [`merge`] needs to be told to give this very tree back.
pub(super) fn layout(whole: &Tree) -> Layout {
    let table = || {
        whole
            .names()
            .flat_map(|name| name.iter().copied().chain([0]))
            .collect()
    };
    let mut layout = Layout {
        names: (!whole.has_plain_names()).then(table),
        ..Layout::default()
    };
    let mut containers = vec![(whole.root(), SCHEMA.root())];
    while let Some((node, place)) = containers.pop() {
        let mut ranks = Vec::new();
        for (child, rank, destination) in destinations(node, place) {
            ranks.push(rank);
            if let Destination::Shared(place) = destination {
                containers.push((child, place));
            }
        }
        if !ranks.is_sorted() {
            let mut places: Vec<_> = (0..ranks.len()).collect();
            places.sort_by_key(|&place| ranks[place]);
            layout.orders.insert(place.row().path.into(), places);
        }
    }
    layout
}

/// The tree that the lumps' shares make up.
pub(super) fn merge(shares: &[(&'static str, Tree)], layout: &Layout) -> Tree {
    let names = layout
        .names
        .iter()
        .flat_map(|table| table.split(|&byte| byte == 0));
    let mut tree = Tree::with_names(names, SCHEMA.root_name.as_bytes());
    let roots: Vec<_> = shares
        .iter()
        .map(|(lump, share)| (*lump, share.root()))
        .collect();
    let root = tree.root().id();
    merge_container(&roots, SCHEMA.root(), layout, &mut tree, root);
    tree
}

enum Child<'t> {
    Whole(TreeNode<'t>),
    Shared(Place, Vec<(&'static str, TreeNode<'t>)>),
}

fn merge_container(
    copies: &[(&'static str, TreeNode<'_>)],
    place: Place,
    layout: &Layout,
    tree: &mut Tree,
    merged: NodeId,
) {
    let mut children = Vec::new();
    for &(lump, copy) in copies {
        if lump == place.lump() {
            tree.set_value(merged, copy.value());
        }
        for (child, rank, destination) in destinations(copy, place) {
            match destination {
                Destination::Whole(_) => children.push((rank, Child::Whole(child))),
                Destination::Shared(place) => {
                    match children.iter_mut().find(|(other, _)| *other == rank) {
                        Some((_, Child::Shared(_, copies))) => copies.push((lump, child)),
                        _ => children.push((rank, Child::Shared(place, vec![(lump, child)]))),
                    }
                }
            }
        }
    }
    children.sort_by_key(|(rank, _)| *rank);
    if let Some(places) = layout.orders.get(place.row().path.as_bytes())
        && places.len() == children.len()
    {
        children
            .iter_mut()
            .zip(places)
            .for_each(|(child, &place)| child.0 = place);
        children.sort_by_key(|(place, _)| *place);
    }
    for (_, child) in children {
        match child {
            Child::Whole(node) => _ = tree.append_copy(merged, node),
            Child::Shared(place, copies) => {
                let container = tree.append(merged, place.row().name(), Value::Null);
                merge_container(&copies, place, layout, tree, container);
            }
        }
    }
}
