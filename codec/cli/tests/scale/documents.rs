//! The nodes that make a RELOAD document, an RSAV file or a slot large.

use savecheck_codec::Value;
use savecheck_codec::limits::{MAX_DEPTH, MAX_NAME_BYTES, MAX_NAMES, MAX_REORDERED_NODES};
use savecheck_codec::reload::{NodeId, Tree};

use crate::saves::Plan;

/// The bytes of a node with no value, while the name table is short.
const EMPTY_NODE: usize = 7;
/// The same with an integer of one byte.
pub(crate) const SMALL_NODE: usize = 8;
/// The same with an integer of four bytes.
pub(crate) const NODE_WITH_ID: usize = 11;

#[derive(Clone, Copy)]
pub(crate) struct Bulk {
    /// The child of the root that it goes into.
    pub(crate) top: &'static str,
    pub(crate) add: fn(&mut Tree, Plan),
}

/// Chains of nodes with the longest names, each as deep as is allowed.
pub(crate) const DEEP: Bulk = Bulk {
    top: "bulk",
    add: |tree, plan| {
        let top = section(tree, "bulk");
        for _ in 0..plan.size.div_ceil(MAX_DEPTH * SMALL_NODE) {
            add_chain(tree, top, plan);
        }
    },
};

/// One such chain, with all the other nodes at its end.
pub(crate) const DEEP_AND_WIDE: Bulk = Bulk {
    top: "bulk",
    add: |tree, plan| {
        let top = section(tree, "bulk");
        let end = add_chain(tree, top, plan);
        for _ in 0..plan.size / SMALL_NODE {
            tree.append(end, "leaf", plan.int());
        }
    },
};

/// As many nodes as a file can hold. They have no value, so the versions differ in their name.
pub(crate) const TINY_NODES: Bulk = Bulk {
    top: "bulk",
    add: |tree, plan| {
        // With a table of its own, the name gets a number of one byte.
        let name = [plan.letter()];
        *tree = tree.clone().with_name_table([&name[..]]);
        let top = section(tree, "bulk");
        for _ in 0..plan.size / EMPTY_NODE {
            tree.append(top, name, Value::Null);
        }
    },
};

pub(crate) const MANY_NAMES: Bulk = Bulk {
    top: "bulk",
    add: |tree, plan| {
        // The rest of the table is for the save's own names.
        let names = MAX_NAMES - 500;
        let node_bytes = SMALL_NODE + 2;
        let top = section(tree, "bulk");
        for index in 0..plan.size / node_bytes {
            tree.append(top, format!("n{}", index % names), plan.int());
        }
    },
};

/// A control byte is the one that takes most room in every kind of output.
pub(crate) const LONG_STRING: Bulk = Bulk {
    top: "bulk",
    add: |tree, plan| {
        let top = section(tree, "bulk");
        tree.append(top, "text", &plan.control_bytes()[..]);
    },
};

/// One global, again and again.
pub(crate) const DUPLICATES: Bulk = Bulk {
    top: "script",
    add: |tree, plan| {
        let script = section(tree, "script");
        let globals = child(tree, script, "globals");
        for _ in 0..plan.size / (2 * SMALL_NODE) {
            let global = tree.append(globals, "global", 7);
            tree.append(global, "int", plan.int());
        }
    },
};

/// Every bit is set in one version, and clear in the other.
pub(crate) const BIT_SET: Bulk = Bulk {
    top: "tags",
    add: |tree, plan| {
        let tags = section(tree, "tags");
        let data = child(tree, tags, "data");
        let byte = if plan.is_other { 0 } else { 0xff };
        tree.set_value(data, &vec![byte; plan.size][..]);
    },
};

/// Each slice has one property, in an old form that makes a slot clear a fix bit.
pub(crate) const SLICES: Bulk = Bulk {
    top: "slices",
    add: |tree, plan| {
        let slices = section(tree, "slices");
        let layer = child(tree, slices, "sprite_layer");
        let children = child(tree, layer, "children");
        for _ in 0..plan.size / (EMPTY_NODE + SMALL_NODE + 1) {
            let slice = tree.append(children, "", Value::Null);
            tree.append(slice, "extra0", plan.int());
        }
    },
};

/// The leader's name, which `show` and `slots` print.
pub(crate) const LONG_HERO_NAME: Bulk = Bulk {
    top: "party",
    add: |tree, plan| {
        let leader = leader(tree);
        let name = child(tree, leader, "name");
        tree.set_value(name, &plan.control_bytes()[..]);
    },
};

/// A list in a hero, which the checks against a game walk through.
pub(crate) const LONG_LIST: Bulk = Bulk {
    top: "party",
    add: |tree, plan| {
        *tree = tree.clone().with_name_table([&b"weak"[..]]);
        let leader = leader(tree);
        let elements = child(tree, leader, "elements");
        for _ in 0..plan.size / SMALL_NODE {
            tree.append(elements, "weak", plan.int());
        }
    },
};

/// Keyed nodes of a kind whose keys have no bound.
pub(crate) const MANY_KEYS: Bulk = Bulk {
    top: "maps",
    add: |tree, plan| {
        let maps = section(tree, "maps");
        for id in 0..plan.size / NODE_WITH_ID {
            tree.append(maps, "map", 2 * id as i64 + plan.int());
        }
    },
};

/// Nodes that belong in two lumps by turns, and more of them than a manifest records the order of.
pub(crate) const OUT_OF_ORDER: Bulk = Bulk {
    top: "state",
    add: |tree, plan| {
        let state = section(tree, "state");
        let nodes = (plan.size / SMALL_NODE).max(MAX_REORDERED_NODES);
        for _ in 0..nodes / 2 {
            tree.append(state, "damage_cap", plan.int());
            tree.append(state, "random_battle_countdown", plan.int());
        }
    },
};

/// Returns the last node, which leaves room for one more level.
fn add_chain(tree: &mut Tree, top: NodeId, plan: Plan) -> NodeId {
    let name = [b'n'; MAX_NAME_BYTES];
    let mut end = top;
    // The root and `top` are the first two levels.
    for _ in 3..MAX_DEPTH {
        end = tree.append(end, name, plan.int());
    }
    end
}

fn leader(tree: &mut Tree) -> NodeId {
    let party = section(tree, "party");
    child(tree, party, "slot")
}

fn section(tree: &mut Tree, name: &str) -> NodeId {
    child(tree, tree.root().id(), name)
}

/// Finds a child, or adds it.
fn child(tree: &mut Tree, parent: NodeId, name: &str) -> NodeId {
    match tree.node(parent).child(name) {
        Some(found) => found.id(),
        None => tree.append(parent, name, Value::Null),
    }
}
