//! An OHRRPGCE state, with names for its ids.

use savecheck_codec::field::Entity;
use savecheck_codec::rsav;
use savecheck_codec::slot::Slot;
use savecheck_codec::text::{escape, printable};
use savecheck_game::Names;
use serde::Serialize;

#[derive(Debug, Serialize)]
pub(super) struct State {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) slot: Option<usize>,
    pub(super) globals_only: bool,
    pub(super) game_version: Option<u32>,
    pub(super) play_time: String,
    pub(super) map: Named,
    pub(super) x: i64,
    pub(super) y: i64,
    pub(super) facing: &'static str,
    pub(super) gold: i64,
    pub(super) vehicle: Option<Vehicle>,
    pub(super) party: Vec<Hero>,
    pub(super) inventory: Vec<Item>,
    pub(super) tags: Vec<Named>,
    pub(super) onetime_flags: Vec<usize>,
    pub(super) globals: Vec<Global>,
    pub(super) strings: Vec<PlotString>,
    /// A phrase for each optional part that is there.
    pub(super) also: Vec<String>,
}

#[derive(Debug, Serialize)]
pub(super) struct Named {
    pub(super) id: i64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) name: Option<String>,
}

#[derive(Debug, Serialize)]
pub(super) struct Vehicle {
    pub(super) id: Option<i64>,
    pub(super) npc: i64,
}

#[derive(Debug, Serialize)]
pub(super) struct Hero {
    pub(super) slot: i64,
    pub(super) name: String,
    pub(super) hero: Named,
    pub(super) level: i64,
    pub(super) experience: i64,
    pub(super) next_level: i64,
    /// Current and maximum.
    pub(super) hp: [i64; 2],
    pub(super) mp: [i64; 2],
    pub(super) locked: bool,
    pub(super) equipment: Vec<Named>,
    pub(super) spells: Vec<Named>,
}

#[derive(Debug, Serialize)]
pub(super) struct Item {
    pub(super) slot: i64,
    pub(super) count: i64,
    #[serde(flatten)]
    pub(super) item: Named,
}

#[derive(Debug, Serialize)]
pub(super) struct Global {
    #[serde(flatten)]
    pub(super) global: Named,
    pub(super) value: i64,
}

#[derive(Debug, Serialize)]
pub(super) struct PlotString {
    pub(super) id: i64,
    pub(super) text: String,
}

impl Named {
    fn new(names: &Names, thing: Entity, id: i64) -> Self {
        Self {
            id,
            name: names.get(thing, id).map(|name| printable(name).to_string()),
        }
    }
}

impl State {
    pub(super) fn of(slot: &Slot, names: &Names, number: Option<usize>) -> Self {
        let (save, position) = (&slot.save, slot.save.position());
        let stored_names: std::collections::BTreeMap<_, _> = slot
            .global_names
            .iter()
            .flat_map(|names| names.iter())
            .collect();
        let global = |(id, value)| {
            let name = names
                .get(Entity::Global, id)
                .or(stored_names.get(&id).map(|name| &**name));
            Global {
                global: Named {
                    id,
                    name: name.map(|name| printable(name).to_string()),
                },
                value,
            }
        };
        let item = |item: rsav::Item| Item {
            slot: item.slot,
            count: item.count,
            item: Named::new(names, Entity::Item, item.id),
        };
        Self {
            slot: number,
            globals_only: save.version().is_none() && save.party().next().is_none(),
            game_version: slot.game_version,
            play_time: save.play_time().to_string(),
            map: Named::new(names, Entity::Map, save.map()),
            x: position.x,
            y: position.y,
            facing: ["up", "right", "down", "left"][position.direction.rem_euclid(4) as usize],
            gold: save.gold(),
            vehicle: save.vehicle().map(|vehicle| Vehicle {
                id: vehicle.id,
                npc: vehicle.npc,
            }),
            party: save.party().map(|hero| Hero::of(hero, names)).collect(),
            inventory: save.inventory().map(item).collect(),
            tags: save
                .tags()
                .map(|tag| Named::new(names, Entity::Tag, tag as i64))
                .collect(),
            onetime_flags: save.onetime_flags().collect(),
            globals: save.globals().into_iter().map(global).collect(),
            strings: save
                .strings()
                .map(|string| PlotString {
                    id: string.id,
                    text: escape(string.text).to_string(),
                })
                .collect(),
            also: optional_parts(slot),
        }
    }
}

fn optional_parts(slot: &Slot) -> Vec<String> {
    let slices = slot.save.sprite_layer().map_or(0, |layer| {
        layer.descendants().filter(|node| node.is("")).count()
    });
    let counts = [
        (slot.save.stock().count(), "stock count"),
        (slot.save.npcs().count(), "NPC"),
        (slices, "slice"),
        (slot.maps.len(), "map-state lump"),
        (
            slot.objects
                .as_ref()
                .map_or(0, |objects| objects.objects().len()),
            "script object",
        ),
        (
            slot.interpreter
                .as_ref()
                .map_or(0, |interpreter| interpreter.threads().count()),
            "running script",
        ),
        (slot.manifest.fingerprints().len(), "fingerprint"),
        (slot.unknown_lumps.len(), "unknown lump"),
    ];
    let present = counts.into_iter().filter(|(count, _)| *count > 0);
    present
        .map(|(count, noun)| savecheck_codec::text::plural(count, noun).to_string())
        .collect()
}

impl Hero {
    fn of(hero: rsav::Hero<'_>, names: &Names) -> Self {
        let stat = |index| {
            hero.stats()
                .find(|stat| stat.index == index)
                .map_or([0; 2], |stat| [stat.current, stat.maximum])
        };
        let (experience, next_level) = hero.experience();
        Self {
            slot: hero.slot(),
            name: escape(hero.name()).to_string(),
            hero: Named::new(names, Entity::Hero, hero.id()),
            level: hero.level(),
            experience,
            next_level,
            hp: stat(0),
            mp: stat(1),
            locked: hero.is_locked(),
            equipment: hero
                .equipment()
                .map(|(_, id)| Named::new(names, Entity::Item, id))
                .collect(),
            spells: hero
                .spells()
                .map(|(.., id)| Named::new(names, Entity::Attack, id))
                .collect(),
        }
    }
}
