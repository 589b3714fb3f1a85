//! Splitting the RSAV tree into shares, and merging them.

use std::collections::{BTreeMap, HashSet};

use super::key;
use super::lumps::{EXTRA, LUMPS};
use crate::reference::schema::Fault;
use crate::reference::table::{RSAV, Row};
use crate::reference::{Node, Value, rsav};

/// The children of a shared node, each with its row if it is itself shared. A repeat is not.
pub fn children<'a>(node: &'a Node, row: &Row) -> Vec<(&'a Node, Option<&'static Row>)> {
    let mut seen = Vec::new();
    let mut children = Vec::new();
    for child in &node.children {
        let row = RSAV.child(row, &child.name);
        let shared = row.filter(|row| row.is_shared && !seen.contains(&row.rank));
        seen.extend(shared.map(|row| row.rank));
        children.push((child, shared));
    }
    children
}

/// A child's row in the table, with unknown ones last.
fn rank(parent: &Row, child: &Node) -> usize {
    let row = RSAV.child(parent, &child.name);
    row.map_or(usize::MAX, |row| row.rank)
}

/// Each share that is required or has something to hold.
pub fn split(root: &Node) -> BTreeMap<&'static str, Node> {
    let empty = Node::new(RSAV.root_name, Value::Null);
    let mut shares = copies(root, RSAV.root(), RSAV.root_name);
    shares.retain(|_, share| *share != empty);
    for lump in LUMPS.iter() {
        if lump.is_share() && lump.is_required {
            shares.entry(lump.name).or_insert_with(|| empty.clone());
        }
    }
    shares
}

/// Each lump's copy of a shared node.
fn copies(node: &Node, row: &Row, name: &str) -> BTreeMap<&'static str, Node> {
    let mut all = BTreeMap::from([(row.lump, Node::new(name, node.value.clone()))]);
    for (child, shared) in children(node, row) {
        let parts = match shared {
            Some(shared) => copies(child, shared, shared.name),
            None => {
                let lump = RSAV.child(row, &child.name).map_or(EXTRA, |row| row.lump);
                BTreeMap::from([(lump, child.clone())])
            }
        };
        for (lump, part) in parts {
            let copy = all.entry(lump).or_insert(Node::new(name, Value::Null));
            copy.children.push(part);
        }
    }
    all
}

/// The children of the manifest's `layout` for a tree whose name table starts with `first_names`.
pub fn layout(root: &Node, first_names: &[Vec<u8>]) -> Vec<Node> {
    let mut layout = Vec::new();
    add_orders(root, RSAV.root(), &mut layout);
    layout.sort_by(|a, b| a.value.cmp(&b.value));
    let table = name_table(root, first_names);
    if table != name_table(root, &[]) {
        layout.insert(0, Node::new("names", Value::Bytes(table)));
    }
    layout
}

/// The name table, with a NUL after each name.
fn name_table(root: &Node, first_names: &[Vec<u8>]) -> Vec<u8> {
    let mut seen = HashSet::from([&b""[..]]);
    let mut table = Vec::new();
    let in_use = root.descendants().map(|node| &node.name);
    for name in first_names.iter().chain(in_use) {
        if seen.insert(name) {
            table.extend(name);
            table.push(0);
        }
    }
    table
}

fn add_orders(node: &Node, row: &Row, orders: &mut Vec<Node>) {
    let mut places: Vec<_> = (0..node.children.len()).collect();
    places.sort_by_key(|&place| rank(row, &node.children[place]));
    if !places.is_sorted() {
        let order = orders.push_mut(Node::new("order", row.path));
        for place in places {
            order.add("from", place as i64);
        }
    }
    for (child, shared) in children(node, row) {
        if let Some(shared) = shared {
            add_orders(child, shared, orders);
        }
    }
}

/// The names in `layout/names`.
pub fn recorded_names(layout: Option<&Node>) -> Vec<Vec<u8>> {
    let table = layout.and_then(|layout| layout.first("names")?.value.as_bytes());
    let names = table.unwrap_or_default().split(|&byte| byte == 0);
    let names = names.filter(|name| !name.is_empty());
    names.map(<[u8]>::to_vec).collect()
}

/// Steps 1 to 4 of the merge. The shares are in the order of the lump table.
pub fn merge(shares: &[(&str, Node)], layout: Option<&Node>) -> Node {
    let roots: Vec<_> = shares.iter().map(|(lump, root)| (*lump, root)).collect();
    merge_copies(&roots, RSAV.root(), RSAV.root_name, layout)
}

fn merge_copies(copies: &[(&str, &Node)], row: &Row, name: &str, layout: Option<&Node>) -> Node {
    let home = copies.iter().find(|(lump, _)| *lump == row.lump);
    let value = home.map_or(Value::Null, |(_, copy)| copy.value.clone());
    let mut merged = Node::new(name, value);
    for (child, shared) in copies.iter().flat_map(|(_, copy)| children(copy, row)) {
        match shared {
            None => merged.children.push(child.clone()),
            Some(shared) if merged.first(shared.name).is_some() => {}
            Some(shared) => {
                let inner = copies.iter();
                let inner =
                    inner.filter_map(|(lump, copy)| Some((*lump, copy.first(shared.name)?)));
                let child = merge_copies(&inner.collect::<Vec<_>>(), shared, shared.name, layout);
                merged.children.push(child);
            }
        }
    }
    merged.children.sort_by_key(|child| rank(row, child));

    let is_for_it = |order: &&Node| order.value.as_bytes().unwrap_or(b"") == row.path.as_bytes();
    if let Some(order) = layout.and_then(|layout| layout.named("order").rfind(is_for_it))
        && order.named("from").count() == merged.children.len()
    {
        let places = order.named("from").map(key);
        let mut placed: Vec<_> = places.zip(merged.children).collect();
        placed.sort_by_key(|(place, _)| *place);
        merged.children = placed.into_iter().map(|(_, child)| child).collect();
    }
    merged
}

/// Step 5 of the merge. Says whether anything had to move.
pub fn put_achievements_last(root: &mut Node) -> bool {
    let is_lost = |fault: &Fault<'_>| fault.rule == "rsav/section-order";
    let must_move = root.first("achievements").is_some() && rsav::faults(root).iter().any(is_lost);
    if must_move {
        root.children.sort_by_key(|node| node.is("achievements"));
    }
    must_move
}
