//! What each shop sells.

use std::collections::BTreeMap;

use savecheck_codec::Entity;

use crate::error::Error;
use crate::layout::{self, Layout};
use crate::names::Names;
use crate::records::{Record, WideText};

/// `.stf` has room for this many entries of each shop, used or not.
const ENTRIES_PER_SHOP: i64 = 50;

// A record of `.sho`.
const NAME: WideText = WideText::at_start(15);
const LAST_ENTRY: usize = 16;

// Words of a record of `.stf`.
const KIND: usize = 17;
const ID: usize = 18;
const STARTING_STOCK: usize = 19;
const STOCK_INDEX: usize = 37;

/// The kind of an entry that hires out a hero.
const KIND_HERO: i64 = 1;

/// An item or a hero that is on sale.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Goods {
    pub(crate) entity: Entity,
    pub(crate) id: i64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Entry {
    pub(crate) sells: Goods,
    /// -1 for unlimited.
    pub(crate) starting_stock: i64,
}

impl Entry {
    pub(crate) fn is_unlimited(self) -> bool {
        self.starting_stock < 0
    }
}

#[derive(Debug)]
pub(crate) struct Shop {
    /// By stock index, which follows an entry when the author reorders the shop.
    pub(crate) entries: BTreeMap<i64, Entry>,
    /// The place of the last entry.
    pub(crate) last: i64,
}

impl Shop {
    pub(crate) fn has_limited_stock(&self) -> bool {
        self.entries.values().any(|entry| !entry.is_unlimited())
    }
}

/// What a kind and an id, as a shop entry and a save's `orig_*` hold them, stand for.
pub(crate) fn on_sale(kind: i64, id: i64) -> Goods {
    // Old games hold junk for "item".
    let entity = if kind == KIND_HERO {
        Entity::Hero
    } else {
        Entity::Item
    };
    Goods { entity, id }
}

/// The shops in order of id. Adds their names to `names`.
pub(crate) fn read(layout: &Layout, count: i64, names: &mut Names) -> Result<Vec<Shop>, Error> {
    let lump = layout.read("sho")?;
    let records = Record::all(&lump, layout.record_size(layout::SHOP));
    let entries = layout.read("stf")?;
    let entry_size = layout.record_size(layout::SHOP_ENTRY);

    let mut shops = Vec::new();
    for (id, record) in (0..count).zip(records) {
        names.insert_8_bit(Entity::Shop, id, &record.wide_text(NAME));
        let last = record.word(LAST_ENTRY).min(ENTRIES_PER_SHOP - 1);
        let mut shop = Shop {
            entries: BTreeMap::new(),
            last,
        };
        for place in 0..=last {
            let index = (ENTRIES_PER_SHOP * id + place) as usize;
            // In real games `.stf` can end before an entry that a shop lists.
            let entry = Record::nth(&entries, entry_size, index).unwrap_or_default();
            shop.entries
                .insert(stock_index(entry, place), entry_of(entry));
        }
        shops.push(shop);
    }
    Ok(shops)
}

/// The stock index is stored plus 1. Older editors leave 0, and the entry's place in the shop
/// serves.
fn stock_index(entry: Record<'_>, place: i64) -> i64 {
    let stored = entry.word(STOCK_INDEX);
    if stored > 0 { stored - 1 } else { place }
}

fn entry_of(record: Record<'_>) -> Entry {
    Entry {
        sells: on_sale(record.word(KIND), record.word(ID)),
        starting_stock: record.word(STARTING_STOCK),
    }
}
