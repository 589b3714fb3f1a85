//! What a game defines under a number, apart from the name. It tells a new name from a new thing.

use savecheck_codec::Entity;

use crate::error::Error;
use crate::game::Game;
use crate::grid::Grid;
use crate::layout::MapLump;

/// The numbers that define one thing, without the zeros at their end.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Definition(Vec<i16>);

impl Definition {
    fn new(numbers: impl IntoIterator<Item = i64>) -> Self {
        let mut numbers: Vec<_> = numbers.into_iter().map(|number| number as i16).collect();
        while numbers.pop_if(|last| *last == 0).is_some() {}
        Self(numbers)
    }

    /// Whether at least half of the numbers that either has set are the same.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        let mut same = 0;
        let mut different = 0;
        for index in 0..self.0.len().max(other.0.len()) {
            match [self, other].map(|one| one.0.get(index).copied().unwrap_or(0)) {
                [0, 0] => {}
                [one, other] if one == other => same += 1,
                _ => different += 1,
            }
        }
        same >= different
    }
}

impl Game {
    /// `None` for a thing that has only a name.
    pub(crate) fn definition(&self, entity: Entity, id: i64) -> Result<Option<Definition>, Error> {
        Ok(match entity {
            Entity::Hero => {
                let stats = self.heroes.get(&id).into_iter().flat_map(|hero| hero.stats);
                let ends = stats.flat_map(|stat| [stat.at_zero, stat.at_max]);
                Some(Definition::new(ends.map(i64::from)))
            }
            Entity::Shop => {
                let shop = self.shop(id).into_iter();
                let entries = shop.flat_map(|shop| shop.entries.values());
                Some(Definition::new(entries.map(|entry| entry.sells.id)))
            }
            Entity::Map => {
                let tiles = Grid::read(&self.layout, id, MapLump::Tiles)?;
                Some(Definition::new(tiles.cells().map(|(_, cell)| cell.into())))
            }
            _ => {
                let words = self.defining_lumps.words(&self.layout, entity, id)?;
                words.map(Definition::new)
            }
        })
    }
}
