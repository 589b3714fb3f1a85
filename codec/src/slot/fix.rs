//! `fixbits.bin`, and the upgrades that its bits stand for.

use crate::reload::{NodeId, Tree, TreeNode};
use crate::rsav::{LAST_INVENTORY_SLOT, SCRIPT_TRIGGERS};
use crate::{Value, bits};

/// Nodes, found one at a time, since most callers ask only whether there is any.
type Nodes<'t> = Box<dyn Iterator<Item = TreeNode<'t>> + 't>;

/// A format upgrade. Its bit is its place in [`FIXES`].
#[derive(Debug)]
pub struct Fix {
    /// What it changes.
    pub description: &'static str,
    /// The nodes that still need it.
    find: fn(&Tree) -> Nodes<'_>,
    apply: fn(&mut Tree, NodeId),
}

/// Every upgrade, in the order of applying.
pub static FIXES: [Fix; 3] = [
    Fix {
        description: "A script id held as its node's own value becomes an `id` child",
        find: old_triggers,
        apply: upgrade_trigger,
    },
    Fix {
        description: "A slice's `extra0` to `extra2` become the array `extra`",
        find: old_slices,
        apply: upgrade_extra,
    },
    Fix {
        description: "An `inventory/size` of 0 becomes 599",
        find: old_inventory_sizes,
        apply: |tree, size| tree.set_value(size, LAST_INVENTORY_SLOT),
    },
];

const OLD_EXTRAS: [&str; 3] = ["extra0", "extra1", "extra2"];

/// The children of every section that has this name.
fn children_of_section<'t>(tree: &'t Tree, name: &'t str) -> impl Iterator<Item = TreeNode<'t>> {
    let sections = tree.root().children_named(name);
    sections.flat_map(TreeNode::children)
}

fn old_triggers(tree: &Tree) -> Nodes<'_> {
    let triggers = children_of_section(tree, "script")
        .filter(|node| SCRIPT_TRIGGERS.iter().any(|name| node.is(name)));
    Box::new(triggers.filter(|node| node.value().int().is_some() && node.child("id").is_none()))
}

fn upgrade_trigger(tree: &mut Tree, trigger: NodeId) {
    let id = tree.node(trigger).int() as i32;
    tree.append(trigger, "id", id);
    tree.set_value(trigger, Value::Null);
}

fn old_slices(tree: &Tree) -> Nodes<'_> {
    let layers = children_of_section(tree, "slices").filter(|node| node.is("sprite_layer"));
    let slices = layers.flat_map(slices_from);
    Box::new(slices.filter(|slice| slice.children().any(is_old_extra)))
}

/// A slice and all the slices below it.
fn slices_from(top: TreeNode<'_>) -> impl Iterator<Item = TreeNode<'_>> {
    // For each level on the way down, the slices that are still to come.
    let mut levels = Vec::new();
    std::iter::successors(Some(top), move |slice| {
        if let Some(list) = slice.child("children") {
            levels.push(list.children());
        }
        loop {
            if let Some(next) = levels.last_mut()?.next() {
                return Some(next);
            }
            levels.pop();
        }
    })
}

fn is_old_extra(node: TreeNode<'_>) -> bool {
    OLD_EXTRAS.iter().any(|name| node.is(name))
}

fn upgrade_extra(tree: &mut Tree, slice: NodeId) {
    let value_of = |name| tree.node(slice).child(name)?.value().exact_int();
    let values = OLD_EXTRAS.map(|name| value_of(name).unwrap_or(0));
    // The engine reads the old nodes only where there is no array.
    if tree.node(slice).child("extra").is_none() && values.iter().any(|&value| value != 0) {
        let extra = tree.append(slice, "extra", values.len() as i64);
        for value in values {
            tree.append(extra, "int", value);
        }
        tree.move_before(extra, is_old_extra);
    }
    tree.retain_children(slice, |property| !is_old_extra(property));
}

fn old_inventory_sizes(tree: &Tree) -> Nodes<'_> {
    let sizes = children_of_section(tree, "inventory").filter(|node| node.is("size"));
    Box::new(sizes.filter(|size| size.value() == Value::Int(0)))
}

/// A bit for each upgrade that has been applied. Bits that this version does not know are kept.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct FixBits {
    pub(super) bytes: Vec<u8>,
}

impl FixBits {
    /// The bits for a tree: one is set for each upgrade that it does not need.
    pub(super) fn of(tree: &Tree) -> Self {
        let mut bits = Self::default();
        for bit in 0..FIXES.len() {
            bits.set(bit, true);
        }
        bits.clear_needed(tree);
        bits
    }

    /// Whether a bit is set.
    pub fn get(&self, bit: usize) -> bool {
        bits::is_set(&self.bytes, bit)
    }

    /// Sets or clears a bit.
    pub fn set(&mut self, bit: usize, on: bool) {
        // Unlike the engine's bit sets these grow by bytes, and for a clear bit too, so that the
        // lump is never empty.
        let index = bit / 8;
        if self.bytes.len() <= index {
            self.bytes.resize(index + 1, 0);
        }
        if on {
            self.bytes[index] |= mask(bit);
        } else {
            self.bytes[index] &= !mask(bit);
        }
    }

    /// Clears the bit of each upgrade that the tree needs.
    pub(super) fn clear_needed(&mut self, tree: &Tree) {
        for (bit, fix) in FIXES.iter().enumerate() {
            let is_applied = self.get(bit) && (fix.find)(tree).next().is_none();
            self.set(bit, is_applied);
        }
    }

    /// Applies each upgrade whose bit is clear, in order, and sets the bit.
    pub(super) fn upgrade(&mut self, tree: &mut Tree) {
        for (bit, fix) in FIXES.iter().enumerate() {
            if self.get(bit) {
                continue;
            }
            let nodes: Vec<_> = (fix.find)(tree).map(TreeNode::id).collect();
            for node in nodes {
                (fix.apply)(tree, node);
            }
            self.set(bit, true);
        }
    }
}

/// The bit within its byte.
fn mask(bit: usize) -> u8 {
    1 << (bit % 8)
}
