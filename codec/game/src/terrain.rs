//! Keeps what has been read of each map's shape.

use std::sync::OnceLock;

use crate::bounds::{Bounds, read_settings, read_size};
use crate::error::Error;
use crate::layout::Layout;
use crate::lazy::get_or_read;
use crate::walls::Walls;

/// Each map's bounds and walls, read when they are first needed.
pub(crate) struct Terrain {
    /// What the maps' records say, which is all of their bounds but the size.
    settings: OnceLock<Vec<Bounds>>,
    by_map: Vec<MapTerrain>,
}

#[derive(Default)]
struct MapTerrain {
    bounds: OnceLock<Option<Box<Bounds>>>,
    walls: OnceLock<Box<Walls>>,
}

impl Terrain {
    pub(crate) fn new(maps: i64) -> Self {
        Self {
            settings: OnceLock::new(),
            by_map: (0..maps).map(|_| MapTerrain::default()).collect(),
        }
    }

    fn of(&self, map: i64) -> Option<&MapTerrain> {
        self.by_map.get(usize::try_from(map).ok()?)
    }

    /// `None` if the game lacks the map, or does not give its size.
    pub(crate) fn bounds_of(&self, layout: &Layout, map: i64) -> Result<Option<&Bounds>, Error> {
        let Some(terrain) = self.of(map) else {
            return Ok(None);
        };
        let bounds = get_or_read(&terrain.bounds, || {
            let read_all = || read_settings(layout, self.by_map.len());
            let all = get_or_read(&self.settings, read_all)?;
            let settings = all.get(map as usize).copied().unwrap_or_default();
            let size = read_size(layout, map)?;
            Ok(size.map(|size| Box::new(settings.with_size(size))))
        })?;
        Ok(bounds.as_deref())
    }

    /// `None` for a map that has no [bounds](Self::bounds_of).
    pub(crate) fn walls_of(&self, layout: &Layout, map: i64) -> Result<Option<&Walls>, Error> {
        let Some((terrain, &bounds)) = self.of(map).zip(self.bounds_of(layout, map)?) else {
            return Ok(None);
        };
        let read = || Walls::read(layout, map, bounds).map(Box::new);
        Ok(Some(get_or_read(&terrain.walls, read)?))
    }
}
