use super::save::{int, keyed, last, leaf};
use crate::reload::TreeNode;

/// An occupied party slot.
#[derive(Debug, Clone, Copy)]
pub struct Hero<'a> {
    node: TreeNode<'a>,
}

/// One of a hero's twelve stats.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Stat {
    /// 0 is HP, 1 is MP.
    pub index: i64,
    /// The current value.
    pub current: i64,
    /// The maximum, with equipment.
    pub maximum: i64,
}

impl<'a> Hero<'a> {
    pub(super) fn in_slot(node: TreeNode<'a>) -> Option<Self> {
        node.child("id")
            .filter(|id| id.int() >= 0)
            .map(|_| Self { node })
    }

    /// The party slot's node.
    pub fn node(self) -> TreeNode<'a> {
        self.node
    }

    /// The party slot: 0 to 3 are active, the rest in reserve.
    pub fn slot(self) -> i64 {
        self.node.int()
    }

    /// The hero's definition.
    pub fn id(self) -> i64 {
        leaf(self.node, "id")
    }

    /// The name.
    pub fn name(self) -> &'a [u8] {
        last(self.node, "name")
            .and_then(|name| name.value().bytes())
            .unwrap_or_default()
    }

    /// The level.
    pub fn level(self) -> i64 {
        int(self.node, "lev")
    }

    /// The experience within this level, and what the next level needs.
    pub fn experience(self) -> (i64, i64) {
        (int(self.node, "exp"), int(self.node, "exp_next"))
    }

    /// Whether the player cannot swap the hero.
    pub fn is_locked(self) -> bool {
        self.node.child("locked").is_some()
    }

    /// The stats that the save holds.
    pub fn stats(self) -> impl Iterator<Item = Stat> {
        keyed(self.node, "stats/stat").map(|stat| Stat {
            index: stat.int(),
            current: leaf(stat, "cur"),
            maximum: leaf(stat, "max"),
        })
    }

    /// Each used equipment slot (0 is the weapon) with its item's id.
    pub fn equipment(self) -> impl Iterator<Item = (i64, i64)> {
        let all = keyed(self.node, "equipment/equip");
        all.filter_map(|equip| Some((equip.int(), equip.child_int("item").filter(|&id| id >= 0)?)))
    }

    /// Each known spell: its list, its place in the list, and its attack's id.
    pub fn spells(self) -> impl Iterator<Item = (i64, i64, i64)> {
        let all = keyed(self.node, "spell_lists/list").flat_map(|list| {
            let spells = keyed(list, "spells/spell");
            spells.map(move |spell| (list.int(), spell.int(), leaf(spell, "attack")))
        });
        all.filter(|&(_, _, attack)| attack >= 0)
    }
}
