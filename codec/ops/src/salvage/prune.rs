//! Drops what is left of an entry or a section that would mislead without the rest of it.

use savecheck_codec::Value;
use savecheck_codec::reload::{NodeId, Tree, TreeNode};
use savecheck_codec::rsav::SCHEMA;
use savecheck_codec::schema::{Kind, Place, Presence};

use super::assemble::GAP;
use crate::account::Account;

/// Containers whose children mean nothing without one another, and those children.
const INSEPARABLE: [(&str, [&str; 2]); 4] = [
    ("state/camera", ["mode", "arg1"]),
    ("tags", ["count", "data"]),
    ("onetime", ["count", "data"]),
    ("vehicle", ["id", "state"]),
];

/// A list in which a value's place is its index, so that a hole would move all that follow it.
const EXTRA_DATA: &str = "maps/map/npcs/npc/extravec";

pub(super) const PARTY_SLOT: &str = "party/slot";

/// Puts a mark in place of each such node. It recurses only as deep as the schema goes.
pub(super) fn prune(tree: &mut Tree, node: NodeId, place: Place, account: &mut Account) {
    let children: Vec<_> = tree.node(node).children().map(TreeNode::id).collect();
    let mut is_changed = false;
    let mut kept = Vec::with_capacity(children.len());
    for child in children {
        let row = place.child(tree.node(child).name());
        if let Some(row) = row.filter(|row| !row.row().open) {
            prune(tree, child, row, account);
            if is_misleading(tree.node(child), row) {
                lose_values(tree.node(child), row, account);
                kept.push(tree.append(node, GAP, Value::Null));
                is_changed = true;
                continue;
            }
        }
        kept.push(child);
    }
    if is_changed {
        tree.set_children(node, kept);
    }
}

fn is_misleading(node: TreeNode<'_>, place: Place) -> bool {
    if node.child(GAP).is_none() {
        return false;
    }
    let row = place.row();
    if row.path == EXTRA_DATA {
        return true;
    }
    let lacks = |name: &str| node.child(name).is_none();
    if let Some((_, names)) = INSEPARABLE.iter().find(|(path, _)| *path == row.path) {
        return names.iter().copied().any(lacks);
    }
    // A hero is worth keeping with whatever is left, since the engine fills in the rest.
    if row.path == PARTY_SLOT {
        return lacks("id");
    }
    let lacks_a_value = place.children().map(Place::row).any(|child| {
        let is_always_there = matches!(child.presence, Presence::Always | Presence::Essential);
        is_always_there && child.kind != Kind::Container && lacks(child.name())
    });
    lacks_a_value && matches!(row.presence, Presence::Optional | Presence::Obsolete)
}

/// The stale fields of an empty party slot are no loss.
fn lose_values(top: TreeNode<'_>, place: Place, account: &mut Account) {
    let starts_whole = top.children().next().is_some_and(|first| !first.is(GAP));
    if place.row().path == PARTY_SLOT && starts_whole {
        return;
    }
    if top
        .descendants()
        .skip(1)
        .any(|node| node.value() != Value::Null)
    {
        account.lose_part_at(
            || SCHEMA.path_of(top),
            "it is damaged, and half of it would mislead",
        );
    }
}
