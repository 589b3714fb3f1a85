//! Changes to a map that move a party, shut it in, or take its vehicle away.

use std::cmp::Ordering;

use savecheck_codec::Entity;
use savecheck_codec::slot::{Dependency, Subject};

use super::change::Change;
use super::{Update, harms};
use crate::bounds::Tile;
use crate::error::Error;
use crate::grid::Grid;
use crate::layout::MapLump;
use crate::maps::{NPC_INSTANCES, Npcs};

/// The most tiles of an area that counts as a closed room.
const ROOM: usize = 100;

impl Update<'_> {
    pub(super) fn changed_maps(self) -> Result<Vec<Change>, Error> {
        let mut changes = Vec::new();
        for map in self.kept_ids(Entity::Map)? {
            changes.extend(self.changed_bounds(map)?);
            changes.extend(self.changed_vehicles(map)?);
        }
        Ok(changes)
    }

    fn changed_bounds(self, map: i64) -> Result<Option<Change>, Error> {
        let Some((before, now)) = self.old.bounds_of(map)?.zip(self.new.bounds_of(map)?) else {
            return Ok(None);
        };
        let label = self.new.names().label(Entity::Map, map);
        let change = |harm, message| Ok(Some(Change::to(Entity::Map, map, harm, message)));
        let shift = now.offset - before.offset;
        let room = now.size - before.size;
        let has_every_position = (0..=room.x).contains(&shift.x) && (0..=room.y).contains(&shift.y);
        let is_displaced = shift != Tile::default()
            && match self.compare_alignments(map, shift)? {
                Ordering::Less => true,
                Ordering::Greater => false,
                // Blank tiles do not tell, and then only a map that has grown is trusted.
                Ordering::Equal => !has_every_position,
            };
        let offsets = format!("was {}, and is now {}", before.offset, now.offset);
        if is_displaced {
            let message = format!("the save offset of {label} {offsets}");
            return change(&harms::OFFSET_MOVED, message);
        }
        if has_every_position {
            return Ok(None);
        }
        let [before, now] = [before, now].map(|bounds| bounds.size);
        let mut message = format!(
            "{label} was {} by {} tiles, and is now {} by {}",
            before.x, before.y, now.x, now.y
        );
        if shift != Tile::default() {
            message += &format!("; its save offset {offsets}");
        }
        change(&harms::MAP_SHRANK, message)
    }

    /// Whether more of the old tiles are found `shift` further on in the new map than where they were.
    /// When the editor resizes a map at its left or top, it moves the tiles and the offset together.
    fn compare_alignments(self, map: i64, shift: Tile) -> Result<Ordering, Error> {
        let old_tiles = Grid::read(&self.old.layout, map, MapLump::Tiles)?;
        let new_tiles = Grid::read(&self.new.layout, map, MapLump::Tiles)?;
        let matches = |shift: Tile| {
            let drawn = old_tiles.cells().filter(|&(_, cell)| cell != 0);
            let same = drawn.filter(|&(tile, cell)| new_tiles.at(tile + shift) == cell);
            same.count()
        };
        Ok(matches(shift).cmp(&matches(Tile::default())))
    }

    /// A save holds the number of the NPC instance that it rides.
    fn changed_vehicles(self, map: i64) -> Result<Vec<Change>, Error> {
        let old_npcs = Npcs::read(self.old, map)?;
        let new_npcs = Npcs::read(self.new, map)?;
        let place = self.new.names().label(Entity::Map, map);
        let mut changes = Vec::new();
        for instance in 0..NPC_INSTANCES {
            // That the vehicle itself is gone has been reported.
            let before = old_npcs.vehicle(instance);
            let Some(before) = before.filter(|&id| id < self.new.counts.vehicles) else {
                continue;
            };
            let (harm, now) = match new_npcs.vehicle(instance) {
                Some(now) if now == before => continue,
                Some(now) => {
                    let vehicle = self.new.names().label(Entity::Vehicle, now);
                    (&harms::RIDE_CHANGED, vehicle.to_string())
                }
                None => (&harms::RIDE_REMOVED, "none".into()),
            };
            let vehicle = self.old.names().label(Entity::Vehicle, before);
            let message = format_args!("NPC {instance} of {place} was {vehicle}, and is now {now}");
            changes.push(Change::to(Entity::Map, map, harm, message));
        }
        Ok(changes)
    }

    /// How many tiles a party on foot at a saved position can still reach, if the update has shut it in.
    ///
    /// Any new wall can do that to some position, so only the check of a save asks.
    pub(crate) fn walled_in(self, map: i64, x: i64, y: i64) -> Result<Option<usize>, Error> {
        let dependency = Dependency {
            subject: Subject::Map,
            id: map,
        };
        if !dependency.has_changed(self.old.fingerprints()?, self.new.fingerprints()?) {
            return Ok(None);
        }
        let Some((old, new)) = self.old.walls_of(map)?.zip(self.new.walls_of(map)?) else {
            return Ok(None);
        };
        let before = || old.reachable_from(x, y);
        // Without doors, only a small area can be a trap.
        let enough = if new.has_doors() {
            usize::MAX
        } else {
            ROOM + 1
        };
        let now = || new.reachable_from(x, y).take(enough);
        if now().any(|tile| new.is_door(tile)) {
            return Ok(None);
        }
        let tiles = now().count();
        let old_tiles = before().take(2 * tiles).count();
        let is_in_a_new_room = tiles <= ROOM && old_tiles == 2 * tiles;
        let is_cut_off_from_doors =
            old_tiles > tiles && new.has_doors() && before().any(|tile| old.is_door(tile));
        // A party that is off the map reaches no tile, and another rule reports it.
        let is_shut_in = tiles > 0 && (is_in_a_new_room || is_cut_off_from_doors);
        Ok(is_shut_in.then_some(tiles))
    }
}
