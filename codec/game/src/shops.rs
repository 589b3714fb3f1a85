//! What each shop sells.

use std::collections::BTreeMap;

use savecheck_codec::field::Entity;

use crate::game::{Files, SHOP_ENTRY};
use crate::records::Record;
use crate::{Error, Names};

const SHOP_BYTES: usize = 40;
const MOST_ENTRIES: i64 = 50;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Entry {
    /// An item or a hero.
    pub(crate) sells: (Entity, i64),
    /// -1 for unlimited.
    pub(crate) starting_stock: i64,
}

/// By stock index, which follows an entry when the author reorders the shop.
pub(crate) type Shop = BTreeMap<i64, Entry>;

/// What a type and an id, as a shop entry and a save's `orig_*` hold them, stand for.
pub(crate) fn on_sale(kind: i64, id: i64) -> (Entity, i64) {
    // Old games hold junk for "item".
    (
        if kind == 1 {
            Entity::Hero
        } else {
            Entity::Item
        },
        id,
    )
}

pub(crate) fn read(files: &Files, count: i64, names: &mut Names) -> Result<Vec<Shop>, Error> {
    let (shops, entries, size) = (
        files.read("sho")?,
        files.read("stf")?,
        files.record_size(SHOP_ENTRY),
    );
    let read_shop = |(id, shop): (i64, Record<'_>)| {
        names.insert_8_bit(Entity::Shop, id, &shop.wide_text(0, 1, 15));
        let read_entry = |place: i64| {
            let entry = Record::nth(&entries, size, (MOST_ENTRIES * id + place) as usize)
                .unwrap_or_default();
            let index = if entry.word(37) > 0 {
                entry.word(37) - 1
            } else {
                place
            };
            (
                index,
                Entry {
                    sells: on_sale(entry.word(17), entry.word(18)),
                    starting_stock: entry.word(19),
                },
            )
        };
        (0..=shop.word(16).min(MOST_ENTRIES - 1))
            .map(read_entry)
            .collect()
    };
    // `.sho` may run on with junk.
    Ok((0..count)
        .zip(Record::all(&shops, SHOP_BYTES))
        .map(read_shop)
        .collect())
}
