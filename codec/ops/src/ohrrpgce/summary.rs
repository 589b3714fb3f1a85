//! A state as a player knows it, with names for its ids. These are the keys of `show`'s JSON.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use savecheck_codec::reload::TreeNode;
use savecheck_codec::rsav::{self, Save, Stat};
use savecheck_codec::schema::Resolved;
use savecheck_codec::slot::Slot;
use savecheck_codec::text::{Text, plural, printable};
use savecheck_codec::{Entity, StringId};
use savecheck_game::Names;
use serde::{Serialize, Serializer};

use super::stats::{Caps, HeroStat};
use crate::encode::Shown;

#[derive(Serialize)]
pub(super) struct Summary<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) format: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) slot: Option<usize>,
    pub(super) globals_only: bool,
    pub(super) game_version: Option<u32>,
    // These six are `None` only where damage has taken them.
    pub(super) play_time: Option<String>,
    pub(super) map: Option<NamedId>,
    pub(super) x: Option<i32>,
    pub(super) y: Option<i32>,
    pub(super) facing: Option<String>,
    pub(super) gold: Option<i32>,
    pub(super) vehicle: Option<Vehicle>,
    /// What scripts have suspended, by the names of the nodes in `script/suspend`.
    pub(super) suspended: Vec<&'static str>,
    pub(super) caps: Caps,
    pub(super) party: Vec<Hero<'a>>,
    pub(super) inventory: Vec<Item>,
    pub(super) tags: Vec<NamedId>,
    pub(super) onetime_flags: Vec<i32>,
    pub(super) globals: Vec<Global>,
    pub(super) strings: Vec<PlotString<'a>>,
    /// A phrase for each optional part that is there.
    pub(super) also: Vec<String>,
}

/// An id, with the game's name for it if that is known.
#[derive(Serialize)]
pub(super) struct NamedId {
    pub(super) id: i64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) name: Option<Name>,
}

/// A name is escaped as it is written, since that can make it four times as long.
pub(super) struct Name(String);

impl Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        printable(&self.0).fmt(f)
    }
}

impl Serialize for Name {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(self)
    }
}

#[derive(Serialize)]
pub(super) struct Vehicle {
    pub(super) id: Option<i32>,
    pub(super) npc: i32,
}

#[derive(Serialize)]
pub(super) struct Hero<'a> {
    pub(super) slot: i32,
    pub(super) name: Shown<Text<'a>>,
    pub(super) hero: NamedId,
    pub(super) level: i32,
    pub(super) experience: i32,
    pub(super) next_level: i32,
    /// The current value and the maximum.
    pub(super) hp: [i32; 2],
    pub(super) mp: [i32; 2],
    pub(super) stats: [HeroStat; Stat::ALL.len()],
    pub(super) locked: bool,
    pub(super) equipment: Vec<NamedId>,
    pub(super) spells: Vec<NamedId>,
}

#[derive(Serialize)]
pub(super) struct Item {
    pub(super) slot: i32,
    pub(super) count: i32,
    #[serde(flatten)]
    pub(super) item: NamedId,
}

#[derive(Serialize)]
pub(super) struct Global {
    #[serde(flatten)]
    pub(super) global: NamedId,
    pub(super) value: i32,
}

#[derive(Serialize)]
pub(super) struct PlotString<'a> {
    pub(super) id: i32,
    pub(super) text: Shown<Text<'a>>,
}

impl NamedId {
    fn new(id: impl Into<i64>, name: Option<&str>) -> Self {
        Self {
            id: id.into(),
            name: name.map(|name| Name(name.to_owned())),
        }
    }

    fn look_up(names: &Names, entity: Entity, id: impl Into<i64>) -> Self {
        let id = id.into();
        Self::new(id, names.get(entity, id))
    }
}

impl<'a> Summary<'a> {
    pub(super) fn of(slot: &'a Slot, names: &Names) -> Self {
        let save = &slot.save;
        let location = save.location();
        let item = |entry: rsav::InventorySlot| Item {
            slot: entry.slot,
            count: entry.count,
            item: NamedId::look_up(names, Entity::Item, entry.item),
        };
        let tag = |id| NamedId::look_up(names, Entity::Tag, id);
        let string = |(id, text): (StringId, _)| PlotString {
            id: id.0,
            text: Shown(text),
        };
        Self {
            format: None,
            slot: None,
            globals_only: save.version().is_none() && save.party().next().is_none(),
            game_version: slot.game_version,
            play_time: Some(save.play_time().to_string()),
            map: Some(NamedId::look_up(names, Entity::Map, location.map)),
            x: Some(location.x),
            y: Some(location.y),
            facing: Some(location.facing.to_string()),
            gold: Some(save.gold()),
            vehicle: save.vehicle().map(|vehicle| Vehicle {
                id: vehicle.id.map(|id| id.0),
                npc: vehicle.npc,
            }),
            suspended: suspended(save),
            caps: Caps::of(save, names),
            party: save.party().map(|hero| Hero::of(hero, names)).collect(),
            inventory: save.inventory().map(item).collect(),
            tags: save.tags().map(tag).collect(),
            onetime_flags: save.onetime_flags().map(|flag| flag.0).collect(),
            globals: globals(slot, names),
            strings: save.strings().into_iter().map(string).collect(),
            also: optional_parts(slot),
        }
    }

    /// In a sound save, what is absent is 0. In a damaged one it is unknown.
    pub(super) fn leave_out_what_is_lost(&mut self, save: &Save) {
        let lacks = |path: &str| !matches!(save.get(path), Ok(Some(_)));
        let time =
            ["days", "hours", "minutes", "seconds"].map(|part| format!("state/playtime/{part}"));
        self.play_time
            .take_if(|_| time.iter().any(|path| lacks(path)));
        self.map.take_if(|_| lacks("state/current_map"));
        self.x.take_if(|_| lacks("state/caterpillar/hero[0]/x"));
        self.y.take_if(|_| lacks("state/caterpillar/hero[0]/y"));
        self.facing
            .take_if(|_| lacks("state/caterpillar/hero[0]/d"));
        self.gold.take_if(|_| lacks("state/gold"));
        self.globals_only &= save.tree.root().children().count() == 1;
    }
}

fn suspended(save: &Save) -> Vec<&'static str> {
    let flags = save.root().at("script/suspend").into_iter();
    let places = flags
        .flat_map(Resolved::children)
        .filter_map(|flag| flag.place);
    places.map(|place| place.row().name()).collect()
}

/// A name that the user gives wins over the one that the slot has stored.
fn globals(slot: &Slot, names: &Names) -> Vec<Global> {
    let stored = slot.global_names.iter().flat_map(|stored| stored.by_id());
    let stored: BTreeMap<_, _> = stored.collect();
    let mut globals = Vec::new();
    for (id, value) in slot.save.globals() {
        let given_name = names.get(Entity::Global, id.into());
        let name = given_name.or(stored.get(&id).map(AsRef::as_ref));
        let global = NamedId::new(id, name);
        globals.push(Global { global, value });
    }
    globals
}

fn optional_parts(slot: &Slot) -> Vec<String> {
    let objects = slot.objects.as_ref();
    let interpreter = slot.interpreter.as_ref();
    let counts = [
        (count_stock(&slot.save), "stock count"),
        (count_npcs(&slot.save), "NPC"),
        (count_slices(&slot.save), "slice"),
        (slot.maps.len(), "map-state lump"),
        (
            objects.map_or(0, |all| all.index().count()),
            "script object",
        ),
        (
            interpreter.map_or(0, |all| all.thread_count()),
            "running script",
        ),
        (slot.manifest.fingerprints().len(), "fingerprint"),
        (slot.unknown_lumps.len(), "unknown lump"),
    ];
    let present = counts.into_iter().filter(|(count, _)| *count > 0);
    present
        .map(|(count, noun)| plural(count, noun).to_string())
        .collect()
}

fn count_stock(save: &Save) -> usize {
    let shops = save.root().entries("shops/shop");
    shops.map(|shop| shop.entries("slots/slot").count()).sum()
}

/// Only converted legacy saves, and saves of mid-2010, have any.
fn count_npcs(save: &Save) -> usize {
    let current = save.location().map;
    let map = save
        .root()
        .entries("maps/map")
        .find(|map| map.int() == current.0);
    map.map_or(0, |map| map.entries("npcs/npc").count())
}

fn count_slices(save: &Save) -> usize {
    let layer = save.root().at("slices/sprite_layer");
    let mut waiting = Vec::from_iter(layer.map(|layer| layer.node));
    let mut count = 0;
    while let Some(slice) = waiting.pop() {
        // Each node in `children` is a slice, whatever its name.
        for child in slice
            .child("children")
            .into_iter()
            .flat_map(TreeNode::children)
        {
            count += 1;
            waiting.push(child);
        }
    }
    count
}

impl<'a> Hero<'a> {
    fn of(hero: rsav::Hero<'a>, names: &Names) -> Self {
        let stat = |stat| {
            let values = hero.stat(stat).unwrap_or_default();
            [values.current, values.maximum]
        };
        let item = |equipped: rsav::Equipped| NamedId::look_up(names, Entity::Item, equipped.item);
        let attack = |spell: rsav::Spell| NamedId::look_up(names, Entity::Attack, spell.attack);
        Self {
            slot: hero.slot(),
            name: Shown(hero.name()),
            hero: NamedId::look_up(names, Entity::Hero, hero.id()),
            level: hero.level(),
            experience: hero.experience().earned,
            next_level: hero.experience().needed,
            hp: stat(Stat::Hp),
            mp: stat(Stat::Mp),
            stats: Stat::ALL.map(|stat| HeroStat::new(hero, stat, names)),
            locked: hero.is_locked(),
            equipment: hero.equipment().map(item).collect(),
            spells: hero.spells().map(attack).collect(),
        }
    }
}
