//! Short ways to build the trees of cases.

use savecheck_fuzz::generate::least_node;
use savecheck_fuzz::reference::table::{RSAV, Table};
use savecheck_fuzz::reference::{Node, Value};

/// A node that has no value.
pub(super) fn parent(name: &str, children: impl IntoIterator<Item = Node>) -> Node {
    holding(name, Value::Null, children)
}

/// A node with a value and children.
pub(super) fn holding(
    name: &str,
    value: impl Into<Value>,
    children: impl IntoIterator<Item = Node>,
) -> Node {
    Node {
        children: children.into_iter().collect(),
        ..Node::new(name, value)
    }
}

/// A document with only the nodes that its table demands.
pub(super) fn least(table: &Table) -> Node {
    Node {
        name: table.root_name.into(),
        ..least_node(table, table.root())
    }
}

/// The first node at a path of a table. One that is not there is added in its place in the table's
/// order, with the children that it must have.
pub(super) fn reach<'n>(root: &'n mut Node, table: &Table, path: &str) -> &'n mut Node {
    let mut node = root;
    let mut above = table.root();
    for name in path.split('/') {
        let row = table.child(above, name.as_bytes()).expect(path);
        if node.named(name).next().is_none() {
            let is_earlier = |other: &&Node| {
                let other = table.child(above, &other.name);
                other.is_some_and(|other| other.rank < row.rank)
            };
            let at = node.children.iter().take_while(is_earlier).count();
            node.children.insert(at, least_node(table, row));
        }
        node = node.ensure(name);
        above = row;
    }
    node
}

/// Gives the node at a path of the RSAV table a value, and returns the node.
pub(super) fn set<'n>(save: &'n mut Node, path: &str, value: impl Into<Value>) -> &'n mut Node {
    let node = reach(save, &RSAV, path);
    node.value = value.into();
    node
}

/// Removes the nodes at a path.
pub(super) fn remove(root: &mut Node, path: &str) {
    match path.rsplit_once('/') {
        Some((above, name)) => root.ensure(above).remove(name),
        None => root.remove(path),
    }
}

/// A small RSAV save with no error and no warning. Its values differ, so that a mix-up shows.
pub(super) fn small_save() -> Node {
    let mut save = least(&RSAV);
    #[rustfmt::skip]
    let values = [
        ("ver", 7), ("state/current_map", 3), ("state/camera/x", 40), ("state/camera/y", -60),
        ("state/gold", 1200), ("state/playtime/minutes", 5), ("script/globals/global", 9),
        ("script/globals/global/int", -70_000), ("script/gameover_script/id", 11),
        ("script/loadgame_script/id", 12), ("party/slot/id", 2), ("inventory/size", 599),
    ];
    for (path, value) in values {
        set(&mut save, path, value);
    }
    set(&mut save, "party/slot/name", "Ada");
    save
}

/// Adds a slice of a type below the sprite layer, which it adds too, and returns the slice.
pub(super) fn add_slice<'n>(save: &'n mut Node, kind: &str) -> &'n mut Node {
    set(save, "slices/sprite_layer/type", "Container");
    set(save, "slices/sprite_layer/lookup", -100_005);
    let list = reach(save, &RSAV, "slices/sprite_layer/children");
    let slice = list.add("", Value::Null);
    slice.add("type", kind);
    slice
}
