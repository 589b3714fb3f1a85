//! A game's fingerprints, from the rows that the specification lists.

use std::collections::BTreeMap;

use super::blueprint::{Blueprint, Hero, Kind, Map, Shop};
use super::without_trailing_zeros;

/// A hash for each shop, hero, map and script.
pub type Fingerprints = BTreeMap<(Kind, i64), u64>;

/// All of a game's.
pub fn fingerprints(game: &Blueprint) -> Fingerprints {
    let mut keys = Vec::new();
    keys.extend((0..game.shops.count).map(|id| (Kind::Shop, id)));
    keys.extend((0..game.heroes.count).map(|id| (Kind::Hero, id)));
    keys.extend((0..game.maps.count).map(|id| (Kind::Map, id)));
    keys.extend(game.scripts.code.keys().map(|&id| (Kind::Script, id)));
    let with_hash = |(kind, id)| Some(((kind, id), fingerprint(game, kind, id)?));
    keys.into_iter().filter_map(with_hash).collect()
}

/// `None` if the game lacks the thing, or its kind has no fingerprints.
pub fn fingerprint(game: &Blueprint, kind: Kind, id: i64) -> Option<u64> {
    let hashed = match kind {
        Kind::Shop => shop_rows(&game.shops.get(id)?),
        Kind::Hero => hero_rows(&game.heroes.get(id)?),
        Kind::Map => map_rows(&game.maps.get(id)?),
        Kind::Script => game.scripts.code.get(&id)?.0.clone(),
        _ => return None,
    };
    Some(xxhash_rust::xxh3::xxh3_64(&hashed))
}

fn row(integers: &[i64], bytes: &[u8]) -> Vec<u8> {
    let mut row = Vec::new();
    for integer in integers.iter().chain([&(bytes.len() as i64)]) {
        row.extend(integer.to_le_bytes());
    }
    row.extend_from_slice(bytes);
    row
}

fn shop_rows(shop: &Shop) -> Vec<u8> {
    let mut rows = Vec::new();
    for (index, entry) in shop.by_stock_index() {
        let (kind, id) = entry.goods();
        let is_hero = i64::from(kind == Kind::Hero);
        rows.extend(row(&[index, is_hero, id, entry.starting_stock], &[]));
    }
    rows
}

fn hero_rows(hero: &Hero) -> Vec<u8> {
    let mut rows = Vec::new();
    for (&[list, place], spell) in &hero.spells {
        let level = spell.level.unwrap_or(-1);
        rows.extend(row(&[list, place, spell.attack, level], &[]));
    }
    rows
}

fn map_rows(map: &Map) -> Vec<u8> {
    let mut rows = row(&map.save_offset, &[]);
    rows.extend(row(&map.loaded_size(), &map.layer(&map.tiles)));
    let walls = map.layer(&map.walls);
    for (y, in_row) in (0..).zip(walls.chunks(map.loaded_size()[0] as usize)) {
        if in_row.iter().any(|&wall| wall != 0) {
            rows.extend(row(&[y], without_trailing_zeros(in_row)));
        }
    }
    for (&number, instance) in &map.instances {
        let npc = map
            .npcs
            .get(instance.definition)
            .filter(|_| !instance.is_global);
        let record = npc.copied().unwrap_or_default().bytes();
        let definition = instance.definition as i64 + 1;
        let integers = [number, 0, 0, definition, 0, instance.is_global.into()];
        rows.extend(row(&integers, without_trailing_zeros(&record)));
    }
    rows.extend(zone_rows(map));
    rows
}

/// The fingerprint that release 0.1.0 gave a map.
pub fn fingerprint_of_lumps(map: &Map) -> u64 {
    let mut rows = row(&map.save_offset, &[]);
    for lump in [map.tile_bytes(), map.wall_bytes(), map.instance_bytes()] {
        rows.extend(row(&[], without_trailing_zeros(&lump)));
    }
    for (index, npc) in (0..).zip(&map.npcs) {
        let record = npc.bytes();
        if record.iter().any(|&byte| byte != 0) {
            rows.extend(row(&[index], without_trailing_zeros(&record)));
        }
    }
    rows.extend(zone_rows(map));
    xxhash_rust::xxh3::xxh3_64(&rows)
}

fn zone_rows(map: &Map) -> impl Iterator<Item = u8> {
    let zones = map.zones.iter();
    zones.flat_map(|zone| row(&[zone.y, zone.id], &zone.spans))
}
