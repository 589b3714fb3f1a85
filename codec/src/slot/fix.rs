//! `fixbits.bin`, and the upgrades that its bits stand for.

use super::Slot;
use crate::Value;
use crate::reload::{NodeId, Tree, TreeNode};
use crate::rsav::{LAST_INVENTORY_SLOT, Save};

/// A format upgrade. Its bit is its place in [`FIXES`].
#[derive(Debug)]
pub struct Fix {
    /// What it changes.
    pub description: &'static str,
    /// The nodes that still need it.
    find: fn(&Tree) -> Vec<NodeId>,
    apply: fn(&mut Tree, NodeId),
}

/// Every upgrade, in the order of applying.
pub static FIXES: [Fix; 3] = [
    Fix {
        description: "A script id held as its node's own value becomes an `id` child",
        find: |tree| {
            let triggers = sections(tree, "script").flat_map(TreeNode::children);
            let triggers =
                triggers.filter(|node| node.is("gameover_script") || node.is("loadgame_script"));
            let old =
                triggers.filter(|node| node.value().int().is_some() && node.child("id").is_none());
            old.map(TreeNode::id).collect()
        },
        apply: |tree, trigger| {
            tree.append(trigger, "id", tree.node(trigger).int() as i32);
            tree.set_value(trigger, Value::Null);
        },
    },
    Fix {
        description: "A slice's `extra0` to `extra2` become the array `extra`",
        find: |tree| {
            let mut slices: Vec<_> = sections(tree, "slices")
                .flat_map(|all| all.children_named("sprite_layer"))
                .collect();
            let mut old = Vec::new();
            while let Some(slice) = slices.pop() {
                slices.extend(
                    slice
                        .child("children")
                        .into_iter()
                        .flat_map(|all| all.children_named("")),
                );
                old.extend(slice.children().any(is_old_extra).then(|| slice.id()));
            }
            old
        },
        apply: upgrade_extra,
    },
    Fix {
        description: "An `inventory/size` of 0 becomes 599",
        find: |tree| {
            let sizes =
                sections(tree, "inventory").flat_map(|inventory| inventory.children_named("size"));
            sizes
                .filter(|size| size.value() == Value::Int(0))
                .map(TreeNode::id)
                .collect()
        },
        apply: |tree, size| tree.set_value(size, LAST_INVENTORY_SLOT),
    },
];

const OLD_EXTRAS: [&str; 3] = ["extra0", "extra1", "extra2"];

fn sections<'t>(tree: &'t Tree, name: &'t str) -> impl Iterator<Item = TreeNode<'t>> {
    tree.root().children_named(name)
}

fn is_old_extra(node: TreeNode<'_>) -> bool {
    OLD_EXTRAS.iter().any(|name| node.is(name))
}

fn upgrade_extra(tree: &mut Tree, slice: NodeId) {
    let values = OLD_EXTRAS.map(|name| tree.node(slice).child_int(name).unwrap_or(0));
    // The engine reads the old nodes only where there is no array.
    if tree.node(slice).child("extra").is_none() && values != [0; 3] {
        let extra = tree.append(slice, "extra", values.len() as i64);
        for value in values {
            tree.append(extra, "int", value);
        }
        tree.move_before(extra, is_old_extra);
    }
    tree.retain_children(slice, |property| !is_old_extra(property));
}

/// A bit for each upgrade that has been applied. Bits that this version does not know are kept.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct FixBits(pub Vec<u8>);

impl FixBits {
    /// Set for each upgrade that the save does not need.
    pub fn of(save: &Save) -> Self {
        let mut bits = Self(vec![(1 << FIXES.len()) - 1]);
        bits.clear_needed(save);
        bits
    }

    /// Whether a bit is set.
    pub fn get(&self, bit: usize) -> bool {
        self.0
            .get(bit / 8)
            .is_some_and(|byte| byte >> (bit % 8) & 1 != 0)
    }

    /// Whether a bit is set that stands for no upgrade in [`FIXES`].
    pub fn has_unknown(&self) -> bool {
        crate::field::set_bits(&self.0).any(|bit| bit >= FIXES.len())
    }

    /// Sets or clears a bit.
    pub fn set(&mut self, bit: usize, on: bool) {
        self.0.resize(self.0.len().max(bit / 8 + 1), 0);
        self.0[bit / 8] = self.0[bit / 8] & !(1 << (bit % 8)) | u8::from(on) << (bit % 8);
    }

    /// Clears the bit of each upgrade that the save needs.
    pub(super) fn clear_needed(&mut self, save: &Save) {
        for (bit, fix) in FIXES.iter().enumerate() {
            self.set(bit, self.get(bit) && (fix.find)(&save.tree).is_empty());
        }
    }
}

impl Slot {
    /// Applies each upgrade whose bit is clear, in order, and sets the bit.
    pub fn upgrade(&mut self) {
        for (bit, fix) in FIXES.iter().enumerate() {
            if !self.fix_bits.get(bit) {
                for node in (fix.find)(&self.save.tree) {
                    (fix.apply)(&mut self.save.tree, node);
                }
                self.fix_bits.set(bit, true);
            }
        }
    }
}
