//! Hashes of decoded values, not of lumps: a newer editor rewrites lumps that it does not change.
//!
//! Slots store these hashes, so what goes into one, and in which order, is a part of their format.

use savecheck_codec::Entity;
use savecheck_codec::reload::Node;
use savecheck_codec::slot::{Fingerprints, Subject};
use xxhash_rust::xxh3::Xxh3Default;

use crate::bounds::{SAVE_OFFSET_X, SAVE_OFFSET_Y};
use crate::error::Error;
use crate::game::Game;
use crate::grid::Grid;
use crate::heroes::Spells;
use crate::layout::{self, MapLump};
use crate::maps::Npcs;
use crate::nodes::{child_bytes, int_of};
use crate::records::Record;
use crate::shops::Shop;

#[derive(Default)]
struct Hasher(Xxh3Default);

impl Hasher {
    /// The length of the bytes goes in too, so that one row cannot run into the next.
    fn add_row(&mut self, numbers: &[i64], bytes: &[u8]) {
        for number in numbers {
            self.0.update(&number.to_le_bytes());
        }
        self.0.update(&(bytes.len() as i64).to_le_bytes());
        self.0.update(bytes);
    }

    fn finish(&self) -> u64 {
        self.0.digest()
    }
}

impl Game {
    /// The fingerprint of each shop, hero, map and script. The first call reads every map.
    ///
    /// # Errors
    /// [`Error::Io`], [`Error::Damaged`] or [`Error::TooLarge`] if a map's lumps cannot be read.
    pub fn fingerprints(&self) -> Result<&Fingerprints, Error> {
        if let Some(known) = self.fingerprints.get() {
            return Ok(known);
        }
        let mut all = Fingerprints::new();
        for (id, shop) in (0..).zip(&self.shops) {
            all.insert((Subject::Shop, id), hash_shop(shop));
        }
        for (&id, hero) in &self.heroes {
            all.insert((Subject::Hero, id), hash_spells(&hero.spells));
        }
        let records = self.layout.read("map")?;
        let record_size = self.layout.record_size(layout::MAP);
        for id in 0..self.counts.maps {
            let record = Record::nth(&records, record_size, id as usize).unwrap_or_default();
            let [contents, lumps] = hash_map(self, id, record)?;
            all.insert((Subject::Map, id), contents);
            all.insert((Subject::MapLumps, id), lumps);
        }
        for (&id, &hash) in &self.scripts.code {
            all.insert((Subject::Script, id), hash);
        }
        Ok(self.fingerprints.get_or_init(|| all))
    }
}

fn hash_shop(shop: &Shop) -> u64 {
    let mut hasher = Hasher::default();
    for (&index, entry) in &shop.entries {
        let is_hero = entry.sells.entity == Entity::Hero;
        hasher.add_row(
            &[index, is_hero.into(), entry.sells.id, entry.starting_stock],
            &[],
        );
    }
    hasher.finish()
}

fn hash_spells(spells: &Spells) -> u64 {
    let mut hasher = Hasher::default();
    for (slot, spell) in spells {
        hasher.add_row(&[slot.list, slot.place, spell.attack, spell.level], &[]);
    }
    hasher.finish()
}

/// The hash of its contents, and that of its lumps.
fn hash_map(game: &Game, map: i64, record: Record<'_>) -> Result<[u64; 2], Error> {
    let layout = &game.layout;
    let parts = MapParts {
        tiles: Grid::read(layout, map, MapLump::Tiles)?,
        walls: Grid::read(layout, map, MapLump::Walls)?,
        npcs: Npcs::read(game, map)?,
    };
    let offset = [SAVE_OFFSET_X, SAVE_OFFSET_Y].map(|word| record.word(word));
    let mut hashers = [MapParts::add_contents, MapParts::add_lumps].map(|add| {
        let mut hasher = Hasher::default();
        hasher.add_row(&offset, &[]);
        add(&parts, &mut hasher);
        hasher
    });
    layout.read_document(&layout.map_lump_name(map, MapLump::Zones), |root| {
        for hasher in &mut hashers {
            add_zones(hasher, root);
        }
        Ok(())
    })?;
    Ok(hashers.map(|hasher| hasher.finish()))
}

struct MapParts<'g> {
    tiles: Grid,
    walls: Grid,
    npcs: Npcs<'g>,
}

impl MapParts<'_> {
    /// What the player meets. Editors pad the walls, and rewrite NPC definitions that are unused.
    fn add_contents(&self, hasher: &mut Hasher) {
        let size = self.tiles.size;
        hasher.add_row(&[size.x, size.y], Record(self.tiles.layers()).trimmed());
        for (y, row) in self.walls.rows() {
            let walls = Record(row).trimmed();
            if y < size.y && !walls.is_empty() {
                hasher.add_row(&[y], walls);
            }
        }
        let npcs = &self.npcs;
        for instance in npcs.in_use() {
            // No saved state of a map holds the definitions that all maps share.
            let own = npcs
                .definition(instance)
                .filter(|_| !npcs.is_global(instance));
            let numbers = [&[instance as i64][..], &npcs.placement(instance)].concat();
            hasher.add_row(&numbers, own.unwrap_or_default().trimmed());
        }
    }

    /// What the slots of release 0.1.0 hold in place of that.
    fn add_lumps(&self, hasher: &mut Hasher) {
        hasher.add_row(&[], Record(self.tiles.stored()).trimmed());
        hasher.add_row(&[], Record(self.walls.stored()).trimmed());
        hasher.add_row(&[], self.npcs.arrays().trimmed());
        for (index, definition) in (0..).zip(self.npcs.own_definitions()) {
            let bytes = definition.trimmed();
            if !bytes.is_empty() {
                hasher.add_row(&[index], bytes);
            }
        }
    }
}

fn add_zones(hasher: &mut Hasher, root: Node<'_>) {
    let Some(rows) = root.child("rows") else {
        return;
    };
    for row in rows.children() {
        for zone in row.children() {
            hasher.add_row(&[int_of(row), int_of(zone)], child_bytes(zone, "spans"));
        }
    }
}
