//! Where a party on foot can walk to on a map.

use std::collections::{BTreeMap, HashSet, VecDeque};
use std::iter;
use std::ops::Range;

use savecheck_codec::reload::Node;

use crate::bounds::{Bounds, Tile};
use crate::error::Error;
use crate::grid::Grid;
use crate::layout::{Layout, MapLump};
use crate::nodes::{child_bytes, int_of};
use crate::records::Record;

/// A walk stops after this many tiles, since an area as large shuts nobody in.
const MOST_TILES: usize = 100_000;

// `.dox` has three arrays for each map: its doors' x, their y plus 1, and their bits.
const DOORS_PER_MAP: usize = 100;
const DOOR_RECORD_BYTES: usize = 600;
const DOOR_EXISTS: i64 = 1;

/// A tile in this zone can be left through its own walls.
const ONE_WAY_ZONE: i64 = 10_000;

// The bits of a tile's walls.
const NORTH: u8 = 1;
const EAST: u8 = 2;
const SOUTH: u8 = 4;
const WEST: u8 = 8;

/// A step, the wall that stops it on the tile that it leaves, and the one on the tile that it enters.
const STEPS: [(Tile, u8, u8); 4] = [
    (Tile { x: 0, y: -1 }, NORTH, SOUTH),
    (Tile { x: 1, y: 0 }, EAST, WEST),
    (Tile { x: 0, y: 1 }, SOUTH, NORTH),
    (Tile { x: -1, y: 0 }, WEST, EAST),
];

/// One map's walls and doors. NPCs and scripts are left out, since they may move or let the party by.
pub(crate) struct Walls {
    bounds: Bounds,
    grid: Grid,
    doors: HashSet<Tile>,
    /// For each row, the columns that are in the one-way zone, in order.
    one_way: BTreeMap<i64, Vec<Range<i64>>>,
}

impl Walls {
    pub(crate) fn read(layout: &Layout, map: i64, bounds: Bounds) -> Result<Self, Error> {
        let zones = layout.map_lump_name(map, MapLump::Zones);
        let one_way = layout.read_document(&zones, |root| Ok(one_way_rows(root)))?;
        Ok(Self {
            bounds,
            grid: Grid::read(layout, map, MapLump::Walls)?,
            doors: read_doors(layout, map)?,
            one_way: one_way.unwrap_or_default(),
        })
    }

    pub(crate) fn has_doors(&self) -> bool {
        !self.doors.is_empty()
    }

    pub(crate) fn is_door(&self, tile: Tile) -> bool {
        self.doors.contains(&tile)
    }

    /// The tiles that can be reached from a saved position, nearest first. None if it is off the map.
    pub(crate) fn reachable_from(&self, x: i64, y: i64) -> impl Iterator<Item = Tile> {
        let mut waiting = VecDeque::from_iter(self.bounds.tile_at(x, y));
        let mut seen: HashSet<_> = waiting.iter().copied().collect();
        let walk = iter::from_fn(move || {
            let tile = waiting.pop_front()?;
            waiting.extend(self.steps_from(tile).filter(|&next| seen.insert(next)));
            Some(tile)
        });
        walk.take(MOST_TILES)
    }

    fn steps_from(&self, tile: Tile) -> impl Iterator<Item = Tile> {
        let own_walls = if self.is_one_way(tile) {
            0
        } else {
            self.grid.at(tile)
        };
        STEPS.into_iter().filter_map(move |(step, near, far)| {
            let next = self.bounds.on_map(tile + step)?;
            let is_open = own_walls & near == 0 && self.grid.at(next) & far == 0;
            is_open.then_some(next)
        })
    }

    fn is_one_way(&self, tile: Tile) -> bool {
        let Some(spans) = self.one_way.get(&tile.y) else {
            return false;
        };
        let nearest = spans.partition_point(|span| span.end <= tile.x);
        spans.get(nearest).is_some_and(|span| span.start <= tile.x)
    }
}

fn read_doors(layout: &Layout, map: i64) -> Result<HashSet<Tile>, Error> {
    let lump = layout.read("dox")?;
    let arrays = Record::nth(&lump, DOOR_RECORD_BYTES, map as usize).unwrap_or_default();
    let mut doors = HashSet::new();
    for door in 0..DOORS_PER_MAP {
        let [x, y, bits] = [0, 1, 2].map(|array| arrays.word(array * DOORS_PER_MAP + door));
        if bits & DOOR_EXISTS != 0 {
            doors.insert(Tile { x, y: y - 1 });
        }
    }
    Ok(doors)
}

fn one_way_rows(zones: Node<'_>) -> BTreeMap<i64, Vec<Range<i64>>> {
    let mut rows = BTreeMap::new();
    for row in zones.child("rows").into_iter().flat_map(Node::children) {
        if let Some(zone) = row.children().find(|&zone| int_of(zone) == ONE_WAY_ZONE) {
            rows.insert(int_of(row), columns(child_bytes(zone, "spans")));
        }
    }
    rows
}

/// Spans are the lengths of runs that are outside and inside the zone by turns.
fn columns(spans: &[u8]) -> Vec<Range<i64>> {
    let mut columns = Vec::new();
    let mut end = 0;
    // No row has more runs than tiles, and the width is a word.
    for &[outside, inside] in spans.as_chunks().0.iter().take(i16::MAX as usize) {
        let start = end + i64::from(outside);
        end = start + i64::from(inside);
        columns.push(start..end);
    }
    columns
}
