//! Where on a map a hero can stand.

use std::fmt::{self, Display};
use std::ops::{Add, RangeInclusive, Sub};

use crate::error::Error;
use crate::layout::{self, Layout, MapLump};
use crate::records::{Record, after_header};

const TILE_PIXELS: i64 = 20;

// Words of a record of `.map`.
const EDGE_MODE: usize = 5;
/// The save offset, in tiles. It lets an author grow a map to the left or upwards and spoil no save.
pub(crate) const SAVE_OFFSET_X: usize = 20;
pub(crate) const SAVE_OFFSET_Y: usize = 21;

/// The edge mode of a map whose opposite edges are joined.
const WRAPS: i64 = 1;

/// The start of a lump of tiles or walls: the header, the width and the height.
pub(crate) const SIZE_BYTES: usize = 11;
const WIDTH: usize = 0;
const HEIGHT: usize = 1;

/// The engine takes a smaller map to be this large.
const LEAST_SIZE: Tile = Tile { x: 16, y: 10 };

/// A place, a size or a step, in tiles.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Tile {
    pub(crate) x: i64,
    pub(crate) y: i64,
}

impl Tile {
    pub(crate) fn is_within(self, size: Self) -> bool {
        (0..size.x).contains(&self.x) && (0..size.y).contains(&self.y)
    }
}

impl Add for Tile {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            x: self.x + other.x,
            y: self.y + other.y,
        }
    }
}

impl Sub for Tile {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self {
            x: self.x - other.x,
            y: self.y - other.y,
        }
    }
}

impl Display for Tile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.x, self.y)
    }
}

/// The size that the engine reads from the start of a lump of tiles or walls.
pub(crate) fn stated_size(lump: &[u8]) -> Tile {
    let words = Record(after_header(lump));
    Tile {
        x: words.word(WIDTH).max(LEAST_SIZE.x),
        y: words.word(HEIGHT).max(LEAST_SIZE.y),
    }
}

/// How saved positions lie on a map.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Bounds {
    pub(crate) size: Tile,
    /// The engine adds it to a position when it loads one.
    pub(crate) offset: Tile,
    wraps: bool,
}

impl Bounds {
    pub(crate) fn with_size(self, size: Tile) -> Self {
        Self { size, ..self }
    }

    /// The saved values of x that are on the map, in pixels.
    pub(crate) fn x(&self) -> RangeInclusive<i64> {
        self.positions(self.size.x, self.offset.x)
    }

    /// The same for y.
    pub(crate) fn y(&self) -> RangeInclusive<i64> {
        self.positions(self.size.y, self.offset.y)
    }

    fn positions(&self, tiles: i64, offset: i64) -> RangeInclusive<i64> {
        // Only on a wrapping map can a hero be part of the way from the last tile to the first.
        let last = if self.wraps {
            tiles * TILE_PIXELS - 1
        } else {
            (tiles - 1) * TILE_PIXELS
        };
        let first = -offset * TILE_PIXELS;
        first..=first + last
    }

    /// The tile of a saved position; `None` off the map.
    pub(crate) fn tile_at(&self, x: i64, y: i64) -> Option<Tile> {
        let saved = Tile {
            x: x.div_euclid(TILE_PIXELS),
            y: y.div_euclid(TILE_PIXELS),
        };
        let is_on_map = self.x().contains(&x) && self.y().contains(&y);
        is_on_map.then_some(saved + self.offset)
    }

    /// Where a step to `tile` ends; `None` if the edge of the map stops it.
    pub(crate) fn on_map(&self, tile: Tile) -> Option<Tile> {
        let wrapped = Tile {
            x: tile.x.rem_euclid(self.size.x),
            y: tile.y.rem_euclid(self.size.y),
        };
        (self.wraps || wrapped == tile).then_some(wrapped)
    }
}

pub(crate) fn read_settings(layout: &Layout, maps: usize) -> Result<Vec<Bounds>, Error> {
    let lump = layout.read("map")?;
    let records = Record::all(&lump, layout.record_size(layout::MAP));
    let settings = records.take(maps).map(|record| Bounds {
        size: LEAST_SIZE,
        offset: Tile {
            x: record.word(SAVE_OFFSET_X),
            y: record.word(SAVE_OFFSET_Y),
        },
        wraps: record.word(EDGE_MODE) == WRAPS,
    });
    Ok(settings.collect())
}

pub(crate) fn read_size(layout: &Layout, map: i64) -> Result<Option<Tile>, Error> {
    let name = layout.map_lump_name(map, MapLump::Tiles);
    let start = layout.lumps.read_start(&name, SIZE_BYTES as u64)?;
    Ok((start.len() == SIZE_BYTES).then(|| stated_size(&start)))
}
