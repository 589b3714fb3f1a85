//! The names of items, attacks, tags and maps, of whose records nothing else is needed.

use savecheck_codec::Entity;

use crate::counts::Counts;
use crate::error::Error;
use crate::general::MOST_TAGS;
use crate::layout::{self, Layout, RecordSize};
use crate::names::Names;
use crate::records::{Record, WideText};

const ITEM_NAME: WideText = WideText::at_start(8);
const TAG_NAME: WideText = WideText::at_start(20);
/// An attack's name has a word between its length and its characters.
const ATTACK_NAME: WideText = WideText {
    length_word: 24,
    first_word: 26,
    longest: 10,
};
const LONGEST_MAP_NAME: usize = 39;

/// A lump that has a record with a name for each id.
struct NamedRecords {
    entity: Entity,
    extension: &'static str,
    size: RecordSize,
    count: i64,
    name: fn(Record<'_>) -> Vec<u8>,
}

pub(crate) fn read(layout: &Layout, counts: Counts, names: &mut Names) -> Result<(), Error> {
    let kinds = [
        NamedRecords {
            entity: Entity::Item,
            extension: "itm",
            size: layout::ITEM,
            count: counts.items,
            name: |record| record.wide_text(ITEM_NAME),
        },
        NamedRecords {
            entity: Entity::Attack,
            extension: "dt6",
            size: layout::ATTACK,
            count: counts.attacks,
            name: |record| record.wide_text(ATTACK_NAME),
        },
        NamedRecords {
            entity: Entity::Tag,
            extension: "tmn",
            size: layout::TAG_NAME,
            count: MOST_TAGS as i64,
            name: |record| record.wide_text(TAG_NAME),
        },
        NamedRecords {
            entity: Entity::Map,
            extension: "mn",
            size: layout::MAP_NAME,
            count: counts.maps,
            name: map_name,
        },
    ];
    for kind in kinds {
        let lump = layout.read(kind.extension)?;
        let records = Record::all(&lump, layout.record_size(kind.size));
        for (id, record) in (0..kind.count).zip(records) {
            names.insert_8_bit(kind.entity, id, &(kind.name)(record));
        }
    }
    Ok(())
}

/// A map's name is in bytes, not in words, and so is its length.
fn map_name(record: Record<'_>) -> Vec<u8> {
    let Some((&length, text)) = record.0.split_first() else {
        return Vec::new();
    };
    let length = usize::from(length).min(LONGEST_MAP_NAME);
    text.iter().take(length).copied().collect()
}
