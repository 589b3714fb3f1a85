//! What the engine takes from an RSAV tree, as plain values.

use std::collections::{BTreeMap, BTreeSet};

use super::node::Node;
use super::paths::resolve;
use super::table::{RSAV, Row};

/// What the engine calls the stats, unless the game has other names for them.
pub const STAT_NAMES: [&str; 12] = [
    "HP", "MP", "Atk", "Aim", "Def", "Dodge", "Magic", "Will", "Speed", "Ctr", "MP~", "Hits",
];

/// A node with its row, from which the nodes that count are reached.
#[derive(Debug, Clone, Copy)]
pub struct View<'a> {
    /// The node.
    pub node: &'a Node,
    row: &'static Row,
}

impl<'a> View<'a> {
    /// The root of a save.
    pub fn of(root: &'a Node) -> Self {
        Self {
            node: root,
            row: RSAV.root(),
        }
    }

    /// The node that counts at a path of names.
    pub fn at(self, path: &str) -> Option<Self> {
        path.split('/').try_fold(self, |parent, name| {
            Some(Self {
                node: resolve(&RSAV, parent.row, parent.node, name)?,
                row: RSAV.child(parent.row, name.as_bytes())?,
            })
        })
    }

    /// The integer at a path, cut to 32 bits; `None` if there is no node.
    pub fn optional_int(self, path: &str) -> Option<i32> {
        Some(self.at(path)?.node.value.as_int().unwrap_or(0) as i32)
    }

    /// As [`optional_int`](Self::optional_int), with 0 for no node.
    pub fn int(self, path: &str) -> i32 {
        self.optional_int(path).unwrap_or(0)
    }

    /// The string at a path, or an empty one.
    pub fn bytes(self, path: &str) -> &'a [u8] {
        let bytes = self.at(path).and_then(|view| view.node.value.as_bytes());
        bytes.unwrap_or_default()
    }

    /// The keyed nodes at a path: for each key that is in range, the last.
    pub fn entries(self, path: &str) -> BTreeMap<i32, Self> {
        let (above, name) = path.rsplit_once('/').expect(path);
        let mut entries = BTreeMap::new();
        let Some(parent) = self.at(above) else {
            return entries;
        };
        let row = RSAV.child(parent.row, name.as_bytes()).expect(path);
        for node in parent.node.named(name) {
            if let Some(key) = node.value.as_int().filter(|key| row.range.contains(key)) {
                entries.insert(key as i32, Self { node, row });
            }
        }
        entries
    }
}

/// The values of a saved game that a player would know.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct State {
    pub version: Option<i32>,
    pub gold: i32,
    pub map: i32,
    pub x: i32,
    pub y: i32,
    /// From 0 for up to 3 for left.
    pub facing: i32,
    /// Days, hours, minutes and seconds.
    pub play_time: [i32; 4],
    pub vehicle: Option<Vehicle>,
    /// By party slot.
    pub heroes: BTreeMap<i32, Hero>,
    /// Each used slot's item and count.
    pub inventory: BTreeMap<i32, [i32; 2]>,
    pub tags: BTreeSet<i32>,
    pub onetime_flags: BTreeSet<i32>,
    /// Those that are not 0.
    pub globals: BTreeMap<i32, i32>,
    pub strings: BTreeMap<i32, Vec<u8>>,
}

/// The vehicle that is being ridden.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Vehicle {
    pub id: Option<i32>,
    pub npc: i32,
}

/// The hero in a party slot.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Hero {
    pub id: i32,
    pub name: Vec<u8>,
    pub is_locked: bool,
    pub level: i32,
    pub experience: i32,
    pub experience_needed: i32,
    /// The bits of the float.
    pub experience_curve: u64,
    /// Each saved stat's current, maximum and base value.
    pub stats: BTreeMap<i32, [i32; 3]>,
    /// Each filled place's item.
    pub equipment: BTreeMap<i32, i32>,
    /// The attack at each filled list and place.
    pub spells: BTreeMap<[i32; 2], i32>,
}

impl State {
    /// Reads any tree.
    pub fn of(root: &Node) -> Self {
        let save = View::of(root);
        let leader = save.entries("state/caterpillar/hero").remove(&0);
        let of_leader = |name| leader.map_or(0, |leader| leader.int(name));
        let vehicle = Vehicle {
            id: save.optional_int("vehicle/id"),
            npc: save.int("vehicle/state/npc"),
        };
        let mut state = Self {
            version: save.optional_int("ver"),
            gold: save.int("state/gold"),
            map: save.int("state/current_map"),
            x: of_leader("x"),
            y: of_leader("y"),
            facing: of_leader("d").rem_euclid(4),
            play_time: ["days", "hours", "minutes", "seconds"]
                .map(|part| save.int(&format!("state/playtime/{part}"))),
            vehicle: (save.int("vehicle/state/active") != 0).then_some(vehicle),
            tags: loaded_bits(save.at("tags")),
            onetime_flags: loaded_bits(save.at("onetime")),
            ..Self::default()
        };
        for (slot, entry) in save.entries("party/slot") {
            if entry.optional_int("id").is_some_and(|id| id >= 0) {
                state.heroes.insert(slot, Hero::of(entry));
            }
        }
        for (slot, entry) in save.entries("inventory/slots/slot") {
            let stack = [entry.int("item"), entry.int("num")];
            state.inventory.insert(slot, stack);
        }
        for (id, entry) in save.entries("script/globals/global") {
            state.globals.insert(id, entry.int("int"));
        }
        state.globals.retain(|_, value| *value != 0);
        for (id, entry) in save.entries("script/strings/string") {
            state.strings.insert(id, entry.bytes("str").to_vec());
        }
        state
    }
}

/// Bits 0 and 1 are never loaded, nor are those from the count on.
fn loaded_bits(set: Option<View<'_>>) -> BTreeSet<i32> {
    let count = set.map_or(0, |set| set.int("count")).min(16_000);
    let data = set.map_or(&[][..], |set| set.bytes("data"));
    let mut bits = BTreeSet::new();
    for (byte, first) in data.iter().zip((0..count).step_by(8)) {
        if *byte != 0 {
            let on = (0..8).filter(|bit| byte >> bit & 1 == 1);
            bits.extend(on.map(|bit| first + bit));
        }
    }
    bits.retain(|bit| (2..count).contains(bit));
    bits
}

impl Hero {
    fn of(slot: View<'_>) -> Self {
        let curve = slot.at("exp_mult");
        let curve = curve.and_then(|curve| curve.node.value.as_float());
        let mut hero = Self {
            id: slot.int("id"),
            name: slot.bytes("name").to_vec(),
            is_locked: slot.at("locked").is_some(),
            level: slot.int("lev"),
            experience: slot.int("exp"),
            experience_needed: slot.int("exp_next"),
            experience_curve: curve.unwrap_or(0.0).to_bits(),
            ..Self::default()
        };
        for (stat, entry) in slot.entries("stats/stat") {
            let maximum = entry.int("max");
            let base = entry.optional_int("base").unwrap_or(maximum);
            hero.stats.insert(stat, [entry.int("cur"), maximum, base]);
        }
        for (place, entry) in slot.entries("equipment/equip") {
            let item = entry.optional_int("item").unwrap_or(-1);
            hero.equipment.insert(place, item);
        }
        for (list, spells) in slot.entries("spell_lists/list") {
            for (place, entry) in spells.entries("spells/spell") {
                hero.spells.insert([list, place], entry.int("attack"));
            }
        }
        hero.equipment.retain(|_, item| *item >= 0);
        hero.spells.retain(|_, attack| *attack >= 0);
        hero
    }
}
