//! The fix bits, and the upgrades that they stand for.

use super::int;
use crate::reference::{Node, Value};

/// How many fix bits are known.
pub const COUNT: usize = UPGRADES.len();

const UPGRADES: [fn(&mut Node); 3] = [move_script_ids, gather_extras, give_inventories_a_size];

/// The nodes that a slice's `extra` has replaced.
pub const OLD_EXTRAS: [&str; 3] = ["extra0", "extra1", "extra2"];

/// Whether a bit is set.
pub fn is_set(bits: &[u8], bit: usize) -> bool {
    let byte = bits.get(bit / 8);
    byte.is_some_and(|byte| byte >> (bit % 8) & 1 == 1)
}

/// Sets or clears a bit, for which the bytes grow if need be.
pub fn set(bits: &mut Vec<u8>, bit: usize, is_on: bool) {
    bits.resize(bits.len().max(bit / 8 + 1), 0);
    if is_set(bits, bit) != is_on {
        bits[bit / 8] ^= 1 << (bit % 8);
    }
}

/// The first bit that is set and stands for no known upgrade.
pub fn first_unknown(bits: &[u8]) -> Option<usize> {
    (COUNT..8 * bits.len()).find(|&bit| is_set(bits, bit))
}

/// The bits, without that of any upgrade which would change the tree.
pub fn without_needed(bits: &[u8], root: &Node) -> Vec<u8> {
    let mut bits = bits.to_vec();
    for (bit, upgrade) in UPGRADES.iter().enumerate() {
        let mut upgraded = root.clone();
        upgrade(&mut upgraded);
        if upgraded != *root {
            set(&mut bits, bit, false);
        }
    }
    bits
}

/// Applies each upgrade whose bit is clear, and sets the bit.
pub fn upgrade(bits: &mut Vec<u8>, root: &mut Node) {
    for (bit, upgrade) in UPGRADES.iter().enumerate() {
        if !is_set(bits, bit) {
            upgrade(root);
            set(bits, bit, true);
        }
    }
}

/// Every node at `section/name`, repeats included.
fn each<'a>(root: &'a mut Node, section: &str, name: &str) -> impl Iterator<Item = &'a mut Node> {
    let sections = root
        .children
        .iter_mut()
        .filter(move |node| node.is(section));
    let nodes = sections.flat_map(|section| &mut section.children);
    nodes.filter(move |node| node.is(name))
}

fn move_script_ids(root: &mut Node) {
    for name in ["gameover_script", "loadgame_script"] {
        for trigger in each(root, "script", name) {
            if let (Some(id), None) = (int(trigger), trigger.first("id")) {
                trigger.value = Value::Null;
                // The engine cuts any integer to 32 bits.
                trigger.add("id", i64::from(id as i32));
            }
        }
    }
}

fn gather_extras(root: &mut Node) {
    each(root, "slices", "sprite_layer").for_each(gather_extras_from);
}

fn gather_extras_from(slice: &mut Node) {
    let is_old = |node: &Node| OLD_EXTRAS.iter().any(|name| node.is(name));
    let value = |name| slice.first(name).and_then(|node| node.value.as_int());
    let values = OLD_EXTRAS.map(|name| value(name).unwrap_or(0));
    if slice.first("extra").is_none() && values != [0; 3] {
        let mut extra = Node::new("extra", 3);
        extra.children = values.map(|value| Node::new("int", value)).into();
        let at = slice.children.iter().position(is_old).unwrap();
        slice.children.insert(at, extra);
    }
    slice.children.retain(|node| !is_old(node));
    if let Some(list) = slice.first_mut("children") {
        list.children.iter_mut().for_each(gather_extras_from);
    }
}

fn give_inventories_a_size(root: &mut Node) {
    for size in each(root, "inventory", "size") {
        if size.value == Value::Int(0) {
            size.value = Value::Int(599);
        }
    }
}
