//! The names of items, attacks, tags, maps, vehicles and stats.

use savecheck_codec::Entity;

use crate::counts::Counts;
use crate::error::Error;
use crate::general::MOST_TAGS;
use crate::layout::{self, Layout, RecordSize};
use crate::names::Names;
use crate::nodes::{child_name, int_of};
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
const LONGEST_VEHICLE_NAME: usize = 15;

/// `.stt` holds the words of the game's menus. These are the names of the stats, in their order.
const STAT_STRINGS: [usize; 12] = [0, 1, 2, 3, 5, 6, 29, 30, 8, 7, 31, 4];
const STRING_BYTES: usize = 11;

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
            name: |record| narrow_text(record, LONGEST_MAP_NAME),
        },
        NamedRecords {
            entity: Entity::Vehicle,
            extension: "veh",
            size: layout::VEHICLE,
            count: counts.vehicles,
            name: |record| narrow_text(record, LONGEST_VEHICLE_NAME),
        },
    ];
    for kind in kinds {
        let lump = layout.read(kind.extension)?;
        let records = Record::all(&lump, layout.record_size(kind.size));
        for (id, record) in (0..kind.count).zip(records) {
            names.insert_8_bit(kind.entity, id, &(kind.name)(record));
        }
    }
    read_stat_names(layout, names)?;
    read_long_item_names(layout, counts.items, names)
}

fn read_stat_names(layout: &Layout, names: &mut Names) -> Result<(), Error> {
    let strings = layout.read("stt")?;
    for (stat, index) in (0..).zip(STAT_STRINGS) {
        let record = Record::nth(&strings, STRING_BYTES, index).unwrap_or_default();
        names.insert_8_bit(Entity::Stat, stat, &narrow_text(record, STRING_BYTES - 1));
    }
    Ok(())
}

/// Since 2025 editors also write items as nodes, whose names are not cut to 8 characters.
fn read_long_item_names(layout: &Layout, count: i64, names: &mut Names) -> Result<(), Error> {
    layout.read_document("items.reld", |root| {
        for item in root.children_named("item") {
            let id = int_of(item);
            if (0..count).contains(&id) {
                names.insert_8_bit(Entity::Item, id, child_name(item, "name")?);
            }
        }
        Ok(())
    })?;
    Ok(())
}

/// A name that is in bytes, not in words, and so is its length.
fn narrow_text(record: Record<'_>, longest: usize) -> Vec<u8> {
    let Some((&length, text)) = record.0.split_first() else {
        return Vec::new();
    };
    let length = usize::from(length).min(longest);
    text.iter().take(length).copied().collect()
}
