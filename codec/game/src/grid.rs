//! A map's lump that has one byte for each tile.

use crate::bounds::{SIZE_BYTES, Tile, stated_size};
use crate::error::Error;
use crate::layout::{Layout, MapLump};
use crate::records::after_header;

/// The tiles or the walls of a map.
pub(crate) struct Grid {
    pub(crate) size: Tile,
    lump: Vec<u8>,
}

impl Grid {
    pub(crate) fn read(layout: &Layout, map: i64, kind: MapLump) -> Result<Self, Error> {
        let lump = layout.read_map_lump(map, kind)?;
        let size = stated_size(&lump);
        Ok(Self { size, lump })
    }

    /// The lump without its header.
    pub(crate) fn stored(&self) -> &[u8] {
        after_header(&self.lump)
    }

    /// Every layer, with whatever junk follows the last.
    pub(crate) fn layers(&self) -> &[u8] {
        self.lump.get(SIZE_BYTES..).unwrap_or_default()
    }

    /// The rows of the first layer, as far as the lump goes.
    pub(crate) fn rows(&self) -> impl Iterator<Item = (i64, &[u8])> {
        (0..self.size.y).zip(self.layers().chunks(self.size.x as usize))
    }

    /// Each byte of [`rows`](Self::rows), with its tile.
    pub(crate) fn cells(&self) -> impl Iterator<Item = (Tile, u8)> {
        self.rows().flat_map(|(y, row)| {
            let cells = (0..).zip(row);
            cells.map(move |(x, &cell)| (Tile { x, y }, cell))
        })
    }

    /// The byte of the first layer; 0 outside the lump.
    pub(crate) fn at(&self, tile: Tile) -> u8 {
        if !tile.is_within(self.size) {
            return 0;
        }
        let index = (tile.y * self.size.x + tile.x) as usize;
        self.layers().get(index).copied().unwrap_or(0)
    }
}
