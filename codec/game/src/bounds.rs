//! Where on a map a hero can stand.

use std::ops::RangeInclusive;
use std::sync::OnceLock;

use crate::error::Error;
use crate::layout::{self, Layout, MapLump};
use crate::lazy::get_or_read;
use crate::records::{Record, after_header};

const TILE_PIXELS: i64 = 20;

// Words of a record of `.map`.
const EDGE_MODE: usize = 5;
/// The save offset, in tiles. It lets an author grow a map to the left or upwards and spoil no save.
pub(crate) const SAVE_OFFSET_X: usize = 20;
pub(crate) const SAVE_OFFSET_Y: usize = 21;

/// The edge mode of a map whose opposite edges are joined.
const WRAPS: i64 = 1;

/// The start of a tile lump: the header, the width and the height.
const TILES_START_BYTES: usize = 11;
const WIDTH: usize = 0;
const HEIGHT: usize = 1;

// The engine takes a smaller map to be this large, in tiles.
const LEAST_WIDTH: i64 = 16;
const LEAST_HEIGHT: i64 = 10;

/// The positions that are on a map, in pixels and as a save holds them.
#[derive(Debug, Clone)]
pub(crate) struct Bounds {
    pub(crate) x: RangeInclusive<i64>,
    pub(crate) y: RangeInclusive<i64>,
}

/// What a map's record says of positions.
#[derive(Debug, Clone, Copy, Default)]
struct Settings {
    wraps: bool,
    offset_x: i64,
    offset_y: i64,
}

/// Each map's bounds, read when a save is first found to be on that map.
pub(crate) struct MapBounds {
    settings: OnceLock<Vec<Settings>>,
    by_map: Vec<OnceLock<Option<Box<Bounds>>>>,
}

impl MapBounds {
    pub(crate) fn new(maps: i64) -> Self {
        Self {
            settings: OnceLock::new(),
            by_map: (0..maps).map(|_| OnceLock::new()).collect(),
        }
    }

    /// `None` if the game lacks the map, or does not give its size.
    pub(crate) fn of(&self, layout: &Layout, map: i64) -> Result<Option<&Bounds>, Error> {
        let index = usize::try_from(map).ok();
        let Some(index) = index.filter(|&index| index < self.by_map.len()) else {
            return Ok(None);
        };
        let bounds = get_or_read(&self.by_map[index], || {
            let all = get_or_read(&self.settings, || read_settings(layout, self.by_map.len()))?;
            let settings = all.get(index).copied().unwrap_or_default();
            Ok(read_bounds(layout, map, settings)?.map(Box::new))
        })?;
        Ok(bounds.as_deref())
    }
}

fn read_settings(layout: &Layout, maps: usize) -> Result<Vec<Settings>, Error> {
    let lump = layout.read("map")?;
    let records = Record::all(&lump, layout.record_size(layout::MAP));
    let settings = records.take(maps).map(|record| Settings {
        wraps: record.word(EDGE_MODE) == WRAPS,
        offset_x: record.word(SAVE_OFFSET_X),
        offset_y: record.word(SAVE_OFFSET_Y),
    });
    Ok(settings.collect())
}

fn read_bounds(layout: &Layout, map: i64, settings: Settings) -> Result<Option<Bounds>, Error> {
    let name = layout.map_lump_name(map, MapLump::Tiles);
    let start = layout.lumps.read_start(&name, TILES_START_BYTES as u64)?;
    if start.len() < TILES_START_BYTES {
        return Ok(None);
    }
    let size = Record(after_header(&start));
    let width = size.word(WIDTH).max(LEAST_WIDTH);
    let height = size.word(HEIGHT).max(LEAST_HEIGHT);
    Ok(Some(Bounds {
        x: positions(width, settings.offset_x, settings.wraps),
        y: positions(height, settings.offset_y, settings.wraps),
    }))
}

/// The saved positions along a side of so many tiles.
fn positions(tiles: i64, offset: i64, wraps: bool) -> RangeInclusive<i64> {
    // Only on a wrapping map can a hero be part of the way from the last tile to the first.
    let last = if wraps {
        tiles * TILE_PIXELS - 1
    } else {
        (tiles - 1) * TILE_PIXELS
    };
    // The engine adds the offset to a position when it loads one.
    let first = -offset * TILE_PIXELS;
    first..=first + last
}
