//! What a game defines under a number, apart from the name. It tells a new name from a new thing.

use std::ops::Range;
use std::sync::OnceLock;

use savecheck_codec::Entity;

use crate::error::Error;
use crate::game::Game;
use crate::grid::Grid;
use crate::layout::{self, MapLump, RecordSize};
use crate::lazy::get_or_read;
use crate::records::Record;

/// A lump whose records define things.
struct Records {
    entity: Entity,
    extension: &'static str,
    size: RecordSize,
    /// The words that are no text, and that every editor has.
    words: Range<usize>,
}

const RECORDS: [Records; 3] = [
    Records {
        entity: Entity::Item,
        extension: "itm",
        size: layout::ITEM,
        words: 46..100,
    },
    Records {
        entity: Entity::Attack,
        extension: "dt6",
        size: layout::ATTACK,
        words: 0..24,
    },
    Records {
        entity: Entity::Vehicle,
        extension: "veh",
        size: layout::VEHICLE,
        words: 8..22,
    },
];

/// The lumps of [`RECORDS`], each read when it is first needed.
#[derive(Default)]
pub(crate) struct DefiningLumps([OnceLock<Vec<u8>>; RECORDS.len()]);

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
            _ => self.defining_record(entity, id)?,
        })
    }

    fn defining_record(&self, entity: Entity, id: i64) -> Result<Option<Definition>, Error> {
        let mut kinds = RECORDS.iter().zip(&self.defining_lumps.0);
        let Some((kind, lump)) = kinds.find(|(kind, _)| kind.entity == entity) else {
            return Ok(None);
        };
        let lump = get_or_read(lump, || self.layout.read(kind.extension))?;
        let size = self.layout.record_size(kind.size);
        let record = Record::nth(lump, size, id as usize).unwrap_or_default();
        let words = kind.words.clone().map(|index| record.word(index));
        Ok(Some(Definition::new(words)))
    }
}
