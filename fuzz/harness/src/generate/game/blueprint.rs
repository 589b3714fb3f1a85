//! What a game holds. Most values come from short lists, so that a save or an update often meets them.

use std::collections::BTreeMap;

use arbitrary::{Result, Unstructured};

use crate::generate::edges::{self, list, one_in};
use crate::reference::game::pictures::{KINDS, Pictures, SIZED_ENEMIES};
use crate::reference::game::{
    Blueprint, Cells, Entry, Hero, Instance, Kind, Listing, Map, Name, Npc, Options, Scripts, Shop,
    Spell, Table, Zone,
};

pub(super) const TAGS: [i64; 6] = [2, 3, 999, 1000, 1001, 15_999];
pub(super) const GLOBALS: [i64; 3] = [7, 0, 50_000];
pub(super) const ONETIME_FLAGS: [i64; 3] = [2, 3, 1031];
pub(super) const INSTANCES: [i64; 3] = [0, 1, 299];
pub(super) const SCRIPT_IDS: [i64; 6] = [1, 2, 16_383, 16_385, 16_386, 32_767];
const SET_LOAD_SCRIPT: i64 = 500;
const HOOK_SCRIPTS: [i64; 6] = [0, 0, 1, 2, 16_384, 16_385];
pub(super) const ACHIEVEMENTS: [i64; 6] = [1, 0, 2, 7, 70_000, i32::MAX as i64];
pub(super) const POSITIONS: [i64; 6] = [0, 1, 0, 2, 48, 49];

pub(super) const OTHER_NAMED: [(Kind, i64); 8] = [
    (Kind::Vehicle, 0),
    (Kind::Vehicle, 1),
    (Kind::Vehicle, 2),
    (Kind::Stat, 0),
    (Kind::Stat, 4),
    (Kind::Stat, 6),
    (Kind::Stat, 9),
    (Kind::Stat, 11),
];
pub(super) const DEFINED: [(Kind, i64); 6] = [
    (Kind::Item, 0),
    (Kind::Item, 1),
    (Kind::Attack, 0),
    (Kind::Attack, 1),
    (Kind::Vehicle, 0),
    (Kind::Vehicle, 1),
];
pub(super) const STATS: [i64; 3] = [0, 1, 11];

/// The most bytes in the name of each kind of thing.
pub(super) mod longest {
    pub(crate) const ATTACK: usize = 10;
    pub(crate) const HERO: usize = 16;
    pub(crate) const ITEM: usize = 8;
    pub(crate) const MAP: usize = 39;
    pub(crate) const SCRIPT: usize = 36;
    pub(crate) const SHOP: usize = 15;
    pub(crate) const STAT: usize = 10;
    pub(crate) const TAG: usize = 20;
}

pub(super) fn blueprint(u: &mut Unstructured<'_>) -> Result<Blueprint> {
    Ok(Blueprint {
        options: options(u)?,
        maps: table(u, map)?,
        heroes: table(u, hero)?,
        items: table(u, |u| name(u, longest::ITEM))?,
        attacks: table(u, |u| name(u, longest::ATTACK))?,
        shops: table(u, shop)?,
        tag_names: tag_names(u)?,
        vehicles: u.int_in_range(1..=4)?,
        other_names: keyed(u, 2, &OTHER_NAMED, |u| name(u, longest::STAT))?,
        definitions: keyed(u, 3, &DEFINED, definition)?,
        global_npcs: list(u, 2, npc)?,
        scripts: scripts(u)?,
        pictures: pictures(u)?,
        achievements: list(u, 3, |u| pick(u, &ACHIEVEMENTS))?,
    })
}

pub(super) fn pick<T: Copy>(u: &mut Unstructured<'_>, values: &[T]) -> Result<T> {
    u.choose(values).copied()
}

/// About `usual` values under some of these keys.
fn keyed<K: Copy + Ord, T>(
    u: &mut Unstructured<'_>,
    usual: u8,
    keys: &[K],
    mut value: impl FnMut(&mut Unstructured<'_>) -> Result<T>,
) -> Result<BTreeMap<K, T>> {
    let pairs = list(u, usual, |u| Ok((pick(u, keys)?, value(u)?)))?;
    Ok(pairs.into_iter().collect())
}

fn tag_names(u: &mut Unstructured<'_>) -> Result<BTreeMap<i64, Name>> {
    // The name of a high tag makes a large lump.
    let tags: &[i64] = match u.int_in_range(0..=63)? {
        63 => &[15_999, 16_000],
        59..=62 => &[999, 1000, 1001],
        _ => &[2, 0, 3],
    };
    keyed(u, 2, tags, |u| name(u, longest::TAG))
}

/// Only the last three ids are filled, and sometimes deleted ones after them.
fn table<T>(
    u: &mut Unstructured<'_>,
    mut value: impl FnMut(&mut Unstructured<'_>) -> Result<T>,
) -> Result<Table<T>> {
    let count = if one_in(u, 40)? {
        pick(u, &[11, 100, 101, 102])?
    } else {
        u.int_in_range(1..=3)?
    };
    let deleted = pick(u, &[0, 0, 0, 0, 0, 1, 2])?;
    let mut filled = BTreeMap::new();
    for id in (count - 3).max(0)..count + deleted {
        filled.insert(id, value(u)?);
    }
    Ok(Table { count, filled })
}

pub(super) fn name(u: &mut Unstructured<'_>, longest: usize) -> Result<Name> {
    const USUAL: [&[u8]; 8] = [
        b"", b"Ada", b"Bo", b"Ada", b"Bo", b" Bo ", b"Zo\xeb", b"\x1b[2J",
    ];
    Ok(Name(match u.int_in_range(0..=9)? {
        8 => (b'A'..).take(longest).collect(),
        9 => edges::text(u, longest)?,
        usual => USUAL[usual].to_vec(),
    }))
}

pub(super) fn map(u: &mut Unstructured<'_>) -> Result<Map> {
    let size = [
        pick(u, &[16, 15, 17, 300, -1])?,
        pick(u, &[10, 9, 11, 256])?,
    ];
    let offsets = [0, 0, 0, 1, -2, 300];
    let instance = |u: &mut Unstructured<'_>| {
        Ok(Instance {
            definition: pick(u, &[0, 0, 1, 2])?,
            is_global: one_in(u, 4)?,
        })
    };
    let zone = |u: &mut Unstructured<'_>| {
        Ok(Zone {
            y: u.int_in_range(0..=2)?,
            id: pick(u, &[1, 10_000, 10_000, 9999])?,
            spans: [pick(u, &[0, 0, 1, 255])?, pick(u, &[1, 2, 0, 255])?],
        })
    };
    Ok(Map {
        name: name(u, longest::MAP)?,
        size: (!one_in(u, 6)?).then_some(size),
        tiles: keyed(u, 2, &SPOTS, |u| pick(u, &[1, 2, 255]))?,
        walls: walls(u)?,
        doors: list(u, 1, |u| pick(u, &SPOTS))?,
        save_offset: [pick(u, &offsets)?, pick(u, &offsets)?],
        edge_mode: u.int_in_range(0..=2)?,
        instances: keyed(u, 2, &INSTANCES, instance)?,
        npcs: list(u, 2, npc)?,
        zones: if one_in(u, 3)? {
            one_of_each(list(u, 2, zone)?)
        } else {
            Vec::new()
        },
    })
}

/// Tiles near the corner where the walls are, and just outside them.
const SPOTS: [[i64; 2]; 6] = [[0, 0], [1, 0], [0, 1], [2, 1], [8, 0], [15, 9]];

fn one_of_each(mut zones: Vec<Zone>) -> Vec<Zone> {
    zones.sort_by_key(|zone| (zone.y, zone.id));
    zones.dedup_by_key(|zone| (zone.y, zone.id));
    zones
}

/// Mostly a room in the first corner, with its walls on the inside or on the outside.
fn walls(u: &mut Unstructured<'_>) -> Result<Cells> {
    const EAST_AND_SOUTH: [u8; 2] = [2, 4];
    const WEST_AND_NORTH: [u8; 2] = [8, 1];
    let mut walls = keyed(u, 1, &SPOTS, |u| pick(u, &[15, 1, 6, 240]))?;
    if u.arbitrary()? {
        let [width, height] = pick(
            u,
            &[[1, 1], [2, 1], [2, 2], [8, 10], [9, 10], [10, 10], [11, 10]],
        )?;
        let (inset, [side, end]) = pick(u, &[(1, EAST_AND_SOUTH), (0, WEST_AND_NORTH)])?;
        for y in 0..height {
            *walls.entry([width - inset, y]).or_default() |= side;
        }
        for x in 0..width {
            *walls.entry([x, height - inset]).or_default() |= end;
        }
    }
    Ok(walls)
}

pub(super) fn definition(u: &mut Unstructured<'_>) -> Result<[i64; 3]> {
    Ok([
        pick(u, &[0, 1, 2])?,
        pick(u, &[0, 1])?,
        pick(u, &[0, 1, -1])?,
    ])
}

/// A compiled script that makes one call with a constant, or with a variable in its place.
fn calling_script(u: &mut Unstructured<'_>) -> Result<Name> {
    let [kind, id] = pick(u, &[[6, 74], [7, SET_LOAD_SCRIPT], [6, 75], [7, 74]])?;
    let argument = [pick(u, &[1, 1, 1, 3])?, pick(u, &[0, 1, 2, 16_385, -1])?];
    let words = [2, 0, 1, 4, kind, id, 1, 8, argument[0], argument[1]];
    let format: u8 = u.int_in_range(0..=1)?;
    let mut code = vec![8, 0, 0, 0, 0, 0, format, 0];
    for word in words {
        code.extend(&word.to_le_bytes()[..2 << format]);
    }
    Ok(Name(code))
}

fn npc(u: &mut Unstructured<'_>) -> Result<Npc> {
    let mut npc = Npc {
        vehicle: pick(u, &[None, Some(0), Some(0), Some(1), Some(2), Some(3)])?,
        ..Npc::default()
    };
    if u.arbitrary()? {
        let conditions = [0, 0, 0, 2, -2, 3, -3, 999];
        npc.tag_conditions = [pick(u, &conditions)?, pick(u, &conditions)?];
        npc.onetime_flag = pick(u, &[0, ONETIME_FLAGS[0], ONETIME_FLAGS[2]])?;
        npc.newest_word = pick(u, &[0, 0, 0, -1])?;
    }
    Ok(npc)
}

/// The lists and places in which heroes have spells.
pub(super) const SPELL_PLACES: [[i64; 2]; 7] =
    [[0, 0], [0, 1], [0, 23], [1, 0], [2, 5], [3, 0], [3, 23]];

pub(super) fn hero(u: &mut Unstructured<'_>) -> Result<Hero> {
    Ok(Hero {
        name: name(u, longest::HERO)?,
        stats: keyed(u, 2, &STATS, |u| {
            pick(u, &[[10, 10], [0, 990], [100, 5000]])
        })?,
        spells: keyed(u, 3, &SPELL_PLACES, spell)?,
    })
}

pub(super) fn spell(u: &mut Unstructured<'_>) -> Result<Spell> {
    Ok(Spell {
        attack: pick(u, &[0, 1, 2, 300])?,
        level: pick(u, &[Some(0), Some(1), Some(99), None])?,
    })
}

pub(super) fn shop(u: &mut Unstructured<'_>) -> Result<Shop> {
    Ok(Shop {
        name: name(u, longest::SHOP)?,
        stated_last: pick(u, &[0, 1, 1, 2, 2, 2, 3, -1, 48, 49, 50])?,
        entries: keyed(u, 3, &POSITIONS, entry)?,
    })
}

pub(super) fn entry(u: &mut Unstructured<'_>) -> Result<Entry> {
    Ok(Entry {
        kind: pick(u, &[0, 0, 1, 1, 2])?,
        id: pick(u, &[0, 1, 300])?,
        starting_stock: pick(u, &[0, -1, 5])?,
        stock_index: pick(u, &[None, None, None, Some(0), Some(1), Some(2), Some(49)])?,
    })
}

pub(super) fn scripts(u: &mut Unstructured<'_>) -> Result<Scripts> {
    let trigger = |u: &mut Unstructured<'_>| {
        Ok(Listing {
            // The trigger of a script that is gone has the id 0.
            id: if one_in(u, 5)? {
                0
            } else {
                pick(u, &SCRIPT_IDS)?
            },
            name: name(u, longest::SCRIPT)?,
        })
    };
    let global = |u: &mut Unstructured<'_>| {
        Ok(pick(u, &["boss count", "Zoë", "BossCount", "bosses"])?.to_owned())
    };
    let mut scripts = Scripts {
        code: keyed(u, 5, &SCRIPT_IDS, |u| name(u, 100))?,
        triggers: list(u, 2, trigger)?,
        names: keyed(u, 4, &SCRIPT_IDS, |u| name(u, longest::SCRIPT))?,
        globals: keyed(u, 2, &GLOBALS, global)?,
    };
    if one_in(u, 3)? {
        scripts.code.insert(SET_LOAD_SCRIPT + 1, calling_script(u)?);
        scripts
            .names
            .insert(SET_LOAD_SCRIPT, Name("setloadscript".into()));
    }
    Ok(scripts)
}

pub(super) fn pictures(u: &mut Unstructured<'_>) -> Result<Pictures> {
    let mut pictures = Pictures {
        stored_palettes: pick(u, &[None, Some(0), Some(1), Some(2), Some(257)])?,
        format: pick(u, &[22, 5, 4])?,
        ..Pictures::default()
    };
    for (&number, kind) in KINDS.iter() {
        if kind.old.is_some() && u.arbitrary()? {
            pictures.old_counts.insert(number, u.int_in_range(1..=2)?);
        }
        if one_in(u, 4)? {
            let frames = keyed(u, 3, &[0, 1, 0, 1, 2, 32_767], |u| u.int_in_range(0..=3))?;
            pictures.documents.insert(kind.document, frames);
        }
    }
    let old_ids = SIZED_ENEMIES.map(|size| [[size, 0], [size, 1]]);
    pictures.enemy_ids = keyed(u, 5, old_ids.as_flattened(), |u| u.int_in_range(0..=2))?;
    Ok(pictures)
}

pub(super) fn options(u: &mut Unstructured<'_>) -> Result<Options> {
    let unsafe_name = Name(b"a/\\:*?[]<>\x1f \x7f\x80\"|z".to_vec());
    Ok(Options {
        has_many_tags: u.arbitrary()?,
        ignores_saved_scripts: one_in(u, 4)?,
        keeps_strings: u.arbitrary()?,
        keeps_slices: u.int_in_range(0..=3)? != 0,
        save_name: if one_in(u, 4)? {
            unsafe_name
        } else {
            name(u, 60)?
        },
        stated_elements: pick(u, &[None, Some(1), Some(0), Some(-1), Some(17), Some(63)])?,
        stated_max_level: pick(u, &[None, Some(0), Some(50), Some(300)])?,
        hook_scripts: [pick(u, &HOOK_SCRIPTS)?, pick(u, &HOOK_SCRIPTS)?],
        caps: [pick(u, &[0, 999])?, pick(u, &[0, 50])?],
    })
}
