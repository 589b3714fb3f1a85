//! How many maps, heroes and so on the engine finds. It recounts most when it opens a game.

use crate::error::Error;
use crate::general::General;
use crate::layout::{self, Layout, MapLump, RecordSize};
use crate::limits::{MAX_HEROES, MAX_ITEMS, MAX_SHOPS};

/// The engine gives a game without a `.veh` lump this many vehicles.
const DEFAULT_VEHICLES: i64 = 3;

/// A map exists if it has any of these. Zones do not count.
const SIGNS_OF_A_MAP: [MapLump; 6] = [
    MapLump::Tiles,
    MapLump::Walls,
    MapLump::Foes,
    MapLump::NpcInstances,
    MapLump::NpcDefinitions,
    MapLump::DoorLinks,
];

#[derive(Debug, Clone, Copy)]
pub(crate) struct Counts {
    pub(crate) maps: i64,
    pub(crate) heroes: i64,
    pub(crate) items: i64,
    pub(crate) attacks: i64,
    pub(crate) shops: i64,
    pub(crate) vehicles: i64,
}

impl Counts {
    /// Counts without reading a lump, so that a game past a limit is refused at once.
    pub(crate) fn new(layout: &Layout, general: &General) -> Result<Self, Error> {
        // A container has no index, so one that is cut between lumps shows only in what it lacks.
        let lacks = |what| Error::Damaged(format!("it has no {what}"));
        let maps = count_maps(layout);
        if maps == 0 {
            return Err(lacks("map"));
        }
        // A deleted hero stays in `heroes.reld`, so its nodes cannot be counted.
        let heroes = if layout.lumps.has("heroes.reld") {
            general.heroes
        } else {
            count_records(layout, "dt0", layout::HERO).ok_or_else(|| lacks(".dt0 lump"))?
        };
        // Games from 2000 have no item lump until the author makes an item.
        let items = count_records(layout, "itm", layout::ITEM).unwrap_or(1);
        let attacks =
            count_records(layout, "dt6", layout::ATTACK).ok_or_else(|| lacks(".dt6 lump"))?;
        let vehicles = count_records(layout, "veh", layout::VEHICLE).unwrap_or(DEFAULT_VEHICLES);
        Ok(Self {
            maps,
            heroes: at_most(heroes, MAX_HEROES, "heroes")?,
            items: at_most(items, MAX_ITEMS, "items")?,
            attacks: attacks.max(general.attacks),
            // `.sho` may run on with junk, so here the engine believes `.gen`.
            shops: at_most(general.shops, MAX_SHOPS, "shops")?,
            vehicles,
        })
    }
}

fn at_most(count: i64, limit: usize, what: &str) -> Result<i64, Error> {
    if count > limit as i64 {
        return Err(Error::too_many(limit, what));
    }
    Ok(count)
}

/// A part of a record counts, and there is always one. `None` if the game lacks the lump.
fn count_records(layout: &Layout, extension: &str, size: RecordSize) -> Option<i64> {
    let len = layout.lumps.len_of(&layout.name(extension))?;
    let records = len.div_ceil(layout.record_size(size) as u64);
    Some(records.max(1) as i64)
}

/// A deleted map keeps its record and its name, so only its own lumps tell.
fn count_maps(layout: &Layout) -> i64 {
    let has_lump = |map, lump| layout.lumps.has(&layout.map_lump_name(map, lump));
    let mut maps = 0;
    while SIGNS_OF_A_MAP.iter().any(|&lump| has_lump(maps, lump)) {
        maps += 1;
    }
    maps
}
