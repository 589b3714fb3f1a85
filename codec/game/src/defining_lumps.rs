//! The records that define items, attacks and vehicles.

use std::ops::Range;
use std::sync::OnceLock;

use savecheck_codec::Entity;

use crate::error::Error;
use crate::layout::{self, Layout, RecordSize};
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

impl DefiningLumps {
    /// The words that define a thing; `None` if things of its kind have no such record.
    pub(crate) fn words(
        &self,
        layout: &Layout,
        entity: Entity,
        id: i64,
    ) -> Result<Option<Vec<i64>>, Error> {
        let mut kinds = RECORDS.iter().zip(&self.0);
        let Some((kind, lump)) = kinds.find(|(kind, _)| kind.entity == entity) else {
            return Ok(None);
        };
        let lump = get_or_read(lump, || layout.read(kind.extension))?;
        let size = layout.record_size(kind.size);
        let record = Record::nth(lump, size, id as usize).unwrap_or_default();
        let words = kind.words.clone().map(|index| record.word(index));
        Ok(Some(words.collect()))
    }
}
